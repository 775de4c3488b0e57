/* Counts hash calls. Each function returns a copy of `scheme` that adds its calls to `calls`. The
 * copy works until the next one is made. */
#ifndef HBS_CALLS_H
#define HBS_CALLS_H

#include "lib/handles.h"
#include "scheme/instruments.h"

/* The copy counts the calls that the engine really makes, but no wasted lanes. */
hbs_scheme hbs_counting(const hbs_scheme *scheme, hbs_calls *calls);

/* The copy counts the fewest calls that give the same bytes. In XMSS and SLH-DSA these are the
 * calls in chains and trees, with every constant prefix already hashed. */
hbs_scheme hbs_counting_fewest(const hbs_scheme *scheme, hbs_calls *calls);

/* The copy of a stateful scheme counts the fewest calls without making them, so its bytes are
 * wrong. */
hbs_scheme hbs_counting_dry(const hbs_scheme *scheme, hbs_calls *calls);

#endif
