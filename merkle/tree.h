/* Walks hash trees for every scheme. The scheme supplies the hashing, and its nodes may have any
 * size. */
#ifndef HBS_TREE_H
#define HBS_TREE_H

#include "primitives/common.h"

/* A leaf of a hypertree. Layer 0 is the lowest, and trees are counted within their layer. */
typedef struct {
    size_t layer;
    uint64_t tree;
    size_t leaf;
} hbs_place;

/* Computes node `parent` of level height + 1 from its children. `out` may be either child. */
typedef void hbs_join_fn(void *context, void *out, const void *left, const void *right,
                         size_t height, size_t parent);

/* Joins the first `pairs` pairs of a level into its first `pairs` nodes. */
typedef void hbs_level_fn(void *context, void *nodes, size_t pairs, size_t height);

/* Joins `count` nodes in place until the first is their root. An odd last node moves up unchanged,
 * as in an L-tree. Unless `path` is NULL, it gets the siblings of node `position`. */
static inline void hbs_tree_reduce(hbs_level_fn *level, void *context, void *nodes,
                                   size_t node_bytes, size_t count, void *path, size_t position) {
    uint8_t *bytes = nodes;
    for (size_t h = 0; count > 1; h++, count = (count + 1) / 2) {
        if (path)
            memcpy((uint8_t *)path + h * node_bytes, bytes + (position >> h ^ 1) * node_bytes,
                   node_bytes);
        level(context, nodes, count / 2, h);
        if (count % 2)
            memcpy(bytes + count / 2 * node_bytes, bytes + (count - 1) * node_bytes, node_bytes);
    }
}

/* Takes `node`, which is leaf `position`, up a path of `height` siblings. */
static inline void hbs_tree_climb(hbs_join_fn *join, void *context, void *node, size_t node_bytes,
                                  size_t position, const void *path, size_t height) {
    for (size_t h = 0; h < height; h++, position /= 2) {
        const void *pair[2];
        pair[position % 2] = node;
        pair[1 - position % 2] = (const uint8_t *)path + h * node_bytes;
        join(context, node, pair[0], pair[1], h, position / 2);
    }
}

#endif
