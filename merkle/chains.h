/* Winternitz chains whose steps are F with a mask for each step, as in SPHINCS-256. */
#ifndef HBS_CHAINS_H
#define HBS_CHAINS_H

#include "merkle/wots.h"
#include "primitives/batch/hash.h"

enum { HBS_FINISH_CHAINS = 3 * HBS_ROW_LANES, HBS_FINISH_STEPS = WOTS_STEPS };

/* Sets out[i] to in[i] after steps starts[i] to steps - 1. It takes at most HBS_FINISH_CHAINS
 * chains and HBS_FINISH_STEPS steps, and it branches on `starts`. `out` may be `in`. */
void hbs_finish_chains(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in,
                       const uint8_t *starts, size_t count, const hbs_node *masks, size_t steps);

#endif
