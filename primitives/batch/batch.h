/* Computes F and H on plain arrays of nodes, of any length. `out` may be `in`. */
#ifndef HBS_BATCH_H
#define HBS_BATCH_H

#include "primitives/batch/hash.h"

/* An unmasked call takes these zeros as its mask. */
extern const hbs_node hbs_no_mask[2];

/* out[i] is in[i] after the steps x = F(x ^ masks[s]), for s = 0 to steps - 1. */
void hbs_batch_chains(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in, size_t count,
                      const hbs_node *masks, size_t steps);

/* out[i] = H((in[2i] ^ mask[0]) || (in[2i + 1] ^ mask[1])). */
void hbs_batch_level(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in, size_t count,
                     const hbs_node mask[2]);

/* *out = H((*left ^ mask[0]) || (*right ^ mask[1])). `out` may be either input. */
void hbs_single_join(const hbs_kernels *kernels, hbs_node *out, const hbs_node *left,
                     const hbs_node *right, const hbs_node mask[2]);

#endif
