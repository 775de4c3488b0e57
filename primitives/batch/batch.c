#include "primitives/batch/batch.h"

const hbs_node hbs_no_mask[2] = {{{0}}};

/* Packs `count` items of `arity` nodes each into `scratch`. Spare lanes get zeros. */
HBS_INLINE void pack(const hbs_kernel *kernel, hbs_node *scratch, const hbs_node *in, size_t count,
                     size_t arity) {
    const size_t batches = hbs_batches_for(kernel->layout, count);
    const size_t spare = batches * kernel->layout.lanes - count;
    if (spare) {
        memset(scratch + count * arity, 0, spare * arity * sizeof *in);
        in = memcpy(scratch, in, count * arity * sizeof *in);
    }
    (arity == 1 ? kernel->pack : kernel->pack_pairs)(scratch, in, batches);
}

HBS_INLINE void unpack(const hbs_kernel *kernel, hbs_node *out, hbs_node *scratch, size_t count) {
    const size_t batches = hbs_batches_for(kernel->layout, count);
    if (batches * kernel->layout.lanes == count) {
        kernel->unpack(out, scratch, batches);
    } else {
        kernel->unpack(scratch, scratch, batches);
        memcpy(out, scratch, count * sizeof *out);
    }
}

static void chains_in_batches(const hbs_kernel *kernel, hbs_node *out, const hbs_node *in,
                              size_t count, const hbs_node *masks, size_t steps) {
    alignas(64) hbs_node scratch[HBS_ROW_LANES];
    for (size_t done = 0; done < count; done += HBS_ROW_LANES) {
        const size_t now = hbs_min(count - done, HBS_ROW_LANES);
        pack(kernel, scratch, in + done, now, 1);
        kernel->chains(scratch, scratch, hbs_batches_for(kernel->layout, now), masks, steps);
        unpack(kernel, out + done, scratch, now);
    }
}

static void level_in_batches(const hbs_kernel *kernel, hbs_node *out, const hbs_node *in,
                             size_t count, const hbs_node mask[2]) {
    alignas(64) hbs_node scratch[2 * HBS_ROW_LANES];
    for (size_t done = 0; done < count; done += HBS_ROW_LANES) {
        const size_t now = hbs_min(count - done, HBS_ROW_LANES);
        pack(kernel, scratch, in + 2 * done, now, 2);
        kernel->join(scratch, scratch, scratch + kernel->layout.lanes, 2,
                     hbs_batches_for(kernel->layout, now), mask);
        unpack(kernel, out + done, scratch, now);
    }
}

/* A kernel with one lane needs no change of layout. */
HBS_INLINE void chains(const hbs_kernel *kernel, hbs_node *out, const hbs_node *in, size_t count,
                       const hbs_node *masks, size_t steps) {
    if (kernel->layout.lanes == 1)
        kernel->chains(out, in, count, masks, steps);
    else
        chains_in_batches(kernel, out, in, count, masks, steps);
}

HBS_INLINE void level(const hbs_kernel *kernel, hbs_node *out, const hbs_node *in, size_t count,
                      const hbs_node mask[2]) {
    if (kernel->layout.lanes == 1)
        kernel->join(out, in, in + 1, 2, count, mask);
    else
        level_in_batches(kernel, out, in, count, mask);
}

/* Returns how many of `count` nodes go to the wide kernel. */
static size_t wide_share(const hbs_kernels *kernels, size_t count) {
    const size_t rest = count & (kernels->wide->layout.lanes - 1);
    return rest <= kernels->narrow_up_to ? count - rest : count;
}

void hbs_batch_chains(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in, size_t count,
                      const hbs_node *masks, size_t steps) {
    const size_t wide = wide_share(kernels, count);
    if (wide > 0)
        chains(kernels->wide, out, in, wide, masks, steps);
    if (wide < count)
        chains(kernels->narrow, out + wide, in + wide, count - wide, masks, steps);
}

void hbs_batch_level(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in, size_t count,
                     const hbs_node mask[2]) {
    const size_t wide = wide_share(kernels, count);
    if (wide > 0)
        level(kernels->wide, out, in, wide, mask);
    if (wide < count)
        level(kernels->narrow, out + wide, in + 2 * wide, count - wide, mask);
}

void hbs_single_join(const hbs_kernels *kernels, hbs_node *out, const hbs_node *left,
                     const hbs_node *right, const hbs_node mask[2]) {
    if (kernels->narrow->layout.lanes == 1)
        kernels->narrow->join(out, left, right, 1, 1, mask);
    else
        level_in_batches(kernels->narrow, out, (const hbs_node[]){*left, *right}, 1, mask);
}
