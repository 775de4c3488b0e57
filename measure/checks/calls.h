/* Counting hash calls, at no cost to the code that is timed. Not reentrant: what each function
 * returns works until the next is called. */
#ifndef HBS_CALLS_H
#define HBS_CALLS_H

#include "lib/handles.h"

typedef struct {
    uint64_t f, h;
    uint64_t blocks;                   /* of SHA-2 or SHAKE, in a standard set */
    uint64_t f_by_eights, h_by_eights; /* the part that came in batches of exactly eight */
    uint64_t in_upper_layers;          /* the part of XMSS^MT's calls above layer 0 */
} hbs_calls;

static inline uint64_t hbs_calls_total(const hbs_calls *calls) {
    return calls->f + calls->h + calls->blocks;
}

/* A copy of `scheme` that gives the same bytes, and adds the calls of F and H that its engine
 * really makes to `calls`. No wasted lane is counted. For SLH-DSA these are the calls or blocks in
 * chains and trees, and a permutation of its sponge counts as an H. */
hbs_scheme hbs_counting(const hbs_scheme *scheme, hbs_calls *calls);

/* The same, for the fewest calls that give those bytes. For XMSS and SLH-DSA these are the calls in
 * chains and trees, with every constant prefix already hashed. */
hbs_scheme hbs_counting_fewest(const hbs_scheme *scheme, hbs_calls *calls);

/* For XMSS: the same count without the hashing, so the bytes are wrong. */
hbs_scheme hbs_counting_dry(const hbs_scheme *scheme, hbs_calls *calls);

#endif
