/* Makes a one-lane kernel from a plug-in's single or batched F and H. Inputs are masked into one
 * buffer and hashed into another, so the plug-in never sees an overlap or a misaligned address. */
#include "primitives/batch/one_lane.h"

#if defined(HBS_PLUGIN_BATCHED)
#    define HBS_PLUGIN_FORM "batched"
#    define HBS_PLUGIN_AT_ONCE HBS_ROW_LANES
#else
#    define HBS_PLUGIN_FORM "single"
#    define HBS_PLUGIN_AT_ONCE 1
#endif

/* Computes F if each input has one node, and H if it has two. */
HBS_INLINE void hbs_plain_hash(hbs_node *out, const hbs_node *in, size_t count, size_t arity) {
#if defined(HBS_PLUGIN_BATCHED)
    if (count > 1) {
        (arity == 1 ? plugin_f_batch : plugin_h_batch)((uint8_t *)out, (const uint8_t *)in, count);
        return;
    }
#endif
    (void)count;
    if (arity == 1)
        plugin_f((uint8_t *)out, (const uint8_t *)in);
    else
        plugin_h((uint8_t *)out, (const uint8_t *)in);
}

/* All chains take each step together, so that neighbouring calls are independent and can
 * overlap. */
static void hbs_plain_chains(hbs_node *out, const hbs_node *in, size_t count, const hbs_node *masks,
                             size_t steps) {
    alignas(64) hbs_node inputs[HBS_PLUGIN_AT_ONCE], results[HBS_PLUGIN_AT_ONCE];
    if (steps == 0)
        hbs_move_nodes(out, in, count);
    for (size_t step = 0; step < steps; step++, in = out) {
        for (size_t at = 0; at < count; at += HBS_PLUGIN_AT_ONCE) {
            const size_t now = hbs_min(count - at, HBS_PLUGIN_AT_ONCE);
            for (size_t i = 0; i < now; i++)
                hbs_xor_nodes(&inputs[i], &in[at + i], &masks[step]);
            hbs_plain_hash(results, inputs, now, 1);
            memcpy(out + at, results, now * sizeof *out);
        }
    }
}

HBS_INLINE void hbs_plain_pairs(hbs_node *out, const hbs_node *left, size_t left_stride,
                                const hbs_node *right, size_t right_stride, size_t count,
                                const hbs_node mask[2], bool xor_into) {
    alignas(64) hbs_node inputs[2 * HBS_PLUGIN_AT_ONCE], results[HBS_PLUGIN_AT_ONCE];
    for (size_t at = 0; at < count; at += HBS_PLUGIN_AT_ONCE) {
        const size_t now = hbs_min(count - at, HBS_PLUGIN_AT_ONCE);
        for (size_t i = 0; i < now; i++) {
            hbs_xor_nodes(&inputs[2 * i], &left[(at + i) * left_stride], &mask[0]);
            hbs_xor_nodes(&inputs[2 * i + 1], &right[(at + i) * right_stride], &mask[1]);
        }
        hbs_plain_hash(results, inputs, now, 2);
        for (size_t i = 0; xor_into && i < now; i++)
            hbs_xor_nodes(&results[i], &results[i], &out[at + i]);
        memcpy(out + at, results, now * sizeof *out);
    }
}

static void hbs_plain_join(hbs_node *out, const hbs_node *left, const hbs_node *right,
                           size_t stride, size_t count, const hbs_node mask[2]) {
    hbs_plain_pairs(out, left, stride, right, stride, count, mask, false);
}

static void hbs_plain_extend(hbs_node *out, const hbs_left *left, const hbs_node *right,
                             size_t count, const hbs_node *mask, bool xor_into) {
    const hbs_node masks[2] = {{{0}}, *mask};
    hbs_plain_pairs(out, &left->node, 0, right, 1, count, masks, xor_into);
}

static const hbs_kernel hbs_plain_kernel = {
    .name = HBS_PLUGIN_FORM,
    .chains = hbs_plain_chains,
    .join = hbs_plain_join,
    .extend = hbs_plain_extend,
    HBS_ONE_LANE,
};
