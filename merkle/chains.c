#include "merkle/chains.h"

/* Chains start at different steps but end together. Once they are sorted by their starts, the
 * chains that are under way at any step fill the first lanes, and share the mask of that step. */
void hbs_finish_chains(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in,
                       const uint8_t *starts, size_t count, const hbs_node *masks, size_t steps) {
    const hbs_kernel *kernel = kernels->wide;
    const hbs_layout layout = kernel->layout;
    uint8_t order[HBS_FINISH_CHAINS];
    const hbs_wots_ends ends = hbs_wots_order(order, starts, count);

    alignas(64) hbs_node batches[HBS_FINISH_CHAINS];
    memset(batches, 0, hbs_batches_for(layout, count) * layout.lanes * sizeof *batches);
    for (size_t step = 0, lane = 0; step <= steps; step++) {
        for (; lane < ends.of[step]; lane++)
            hbs_set_lane(layout, batches, lane, &in[order[lane]]);
        if (step < steps)
            kernel->chains(batches, batches, hbs_batches_for(layout, lane), &masks[step], 1);
    }
    kernel->unpack(batches, batches, hbs_batches_for(layout, count));
    for (size_t lane = 0; lane < count; lane++)
        out[order[lane]] = batches[lane];
}
