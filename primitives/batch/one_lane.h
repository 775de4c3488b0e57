/* Helps to make a kernel with one lane from functions that take plain nodes. */
#ifndef HBS_ONE_LANE_H
#define HBS_ONE_LANE_H

#include "primitives/simd/kernel.h"

/* With one lane, packing and unpacking are plain copies. */
static inline void hbs_move_nodes(hbs_node *out, const hbs_node *in, size_t count) {
    memmove(out, in, count * sizeof *in);
}

static inline void hbs_move_pairs(hbs_node *out, const hbs_node *in, size_t count) {
    hbs_move_nodes(out, in, 2 * count);
}

#define HBS_ONE_LANE                                                                               \
    .layout = {1, sizeof(hbs_node)}, .pack = hbs_move_nodes, .pack_pairs = hbs_move_pairs,         \
    .unpack = hbs_move_nodes

#endif
