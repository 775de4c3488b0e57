/* The check that a scheme must pass before it is timed. */
#ifndef HBS_KNOWN_ANSWER_H
#define HBS_KNOWN_ANSWER_H

#include "lib/handles.h"

/* Stops the worker if the scheme is wrong. Otherwise says how it was checked: "known-answer", or
 * "self-checked" if it has no independent answer of its own. */
const char *hbs_check_scheme(const hbs_scheme *scheme);

/* Returns a set with low trees that hashes as `scheme` does, or the scheme itself if its family has
 * no such sets. */
hbs_scheme hbs_miniature(const hbs_scheme *scheme);

/* Stops the worker, and names the scheme and what it did wrong. */
_Noreturn void hbs_refuse(const hbs_scheme *scheme, const char *fault);

#endif
