/* WOTS+ signatures, leaves and tree nodes, cut into batches for an engine. Values have n bytes. */
#ifndef HBS_XMSS_LEAVES_H
#define HBS_XMSS_LEAVES_H

#include "xmss-haraka/hash.h"

enum { XMSS_LEAVES_AT_ONCE = HBS_ROW_LANES };

/* Scratch space is aligned to 64 bytes. */
static inline size_t xmss_leaves_scratch_bytes(const xmss_set *set, size_t leaves) {
    return leaves * set->chains * xmss_rows(set) * sizeof(hbs_node);
}

/* Computes up to XMSS_LEAVES_AT_ONCE leaves, which end up at the start of `scratch`. */
void hbs_xmss_leaves(xmss_hasher *hasher, uint8_t *scratch, const xmss_place *places, size_t count);

/* The same for neighbours, of which the first is a multiple of XMSS_LEAVES_AT_ONCE. */
void hbs_xmss_neighbours(xmss_hasher *hasher, uint8_t *scratch, xmss_place first, size_t count);

void hbs_xmss_wots_sign(xmss_hasher *hasher, uint8_t *signature, const uint8_t *message,
                        xmss_place place);

/* The leaf that a WOTS+ signature of `message` leads to. `leaf` may be `message`. */
void hbs_xmss_leaf_from_signature(xmss_hasher *hasher, uint8_t *leaf, const uint8_t *signature,
                                  const uint8_t *message, xmss_place place);

/* Node `parent` of level height + 1 in the tree of `place`. `out` may be either child. */
void hbs_xmss_tree_node(xmss_hasher *hasher, uint8_t *out, const uint8_t *left,
                        const uint8_t *right, xmss_place place, size_t height, size_t parent);

/* Takes the leaf of `place` up its path to the root. */
void hbs_xmss_climb(xmss_hasher *hasher, uint8_t *node, const uint8_t *path, xmss_place place);

#endif
