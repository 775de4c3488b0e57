/* Computes the F and H of the signature schemes on n inputs, which lie in slots (primitive.h). */
#ifndef HBS_OTHER_BATCHED_H
#define HBS_OTHER_BATCHED_H

#include "primitives/batch/batch.h"

HBS_INLINE void hbs_batched_f(uint8_t *out, const uint8_t *in, size_t n,
                              const hbs_kernels *kernels) {
    hbs_batch_chains(kernels, (hbs_node *)out, (const hbs_node *)in, n, hbs_no_mask, 1);
}

HBS_INLINE void hbs_batched_h(uint8_t *out, const uint8_t *in, size_t n,
                              const hbs_kernels *kernels) {
    hbs_node *nodes = (hbs_node *)out;
    hbs_batch_level(kernels, nodes, (const hbs_node *)in, n, hbs_no_mask);
    for (size_t p = n - 1; p > 0; p--) /* into their slots */
        nodes[2 * p] = nodes[p];
}

#endif
