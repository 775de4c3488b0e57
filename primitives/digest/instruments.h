/* Counts the work of a digest. This is linked into the worker, but not into libhbs. */
#ifndef HBS_DIGEST_INSTRUMENTS_H
#define HBS_DIGEST_INSTRUMENTS_H

#include "primitives/digest/digest.h"

/* Replaces the kernels by one with a single lane, which adds what hbs_digest_calls counts to
 * `*calls`. Its `f` and `t` do not count. It works until this function is called again. */
void hbs_count_digest(hbs_digest_kernels *kernels, uint64_t *calls);

#endif
