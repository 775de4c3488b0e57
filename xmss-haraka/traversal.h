/* The authentication paths of one layer, leaf after leaf and tree after tree.
 *
 * This is the traversal of Buchmann, Dahmen and Schneider (BDS), "Merkle Tree Traversal
 * Revisited": a left node is one hash of two that are at hand, the right nodes of the top K levels
 * are kept, and those of the L = H - K levels below are built ahead, at L / 2 leaves a step.
 *
 * It departs from BDS in the schedule. Level j has 2^(j+1) steps to build its next right node from
 * 2^j leaves, so here the even levels take a leaf at even steps, and the odd ones at odd steps.
 * That costs a stack for each level instead of a shared one. In return, the leaves of a step are
 * known at once and can share lanes, and the place of every node follows from the index, so the
 * state holds no counter that damage could turn into a bad offset.
 *
 * Below the top layer, each step also adds a leaf to the next tree. */
#ifndef HBS_XMSS_TRAVERSAL_H
#define HBS_XMSS_TRAVERSAL_H

#include "hbs.h"
#include "xmss-haraka/leaves.h"

/* L, for K = 6. */
static inline size_t xmss_built_levels(const xmss_set *set) {
    return set->tree_height - hbs_min(set->tree_height, 6);
}

/* The most leaves that a step computes at once. */
static inline size_t xmss_leaves_a_step(const xmss_set *set) {
    return (xmss_built_levels(set) + 1) / 2 + 1;
}

/* Pointers into a secret key. docs/xmss.md gives the layout. */
typedef struct {
    uint8_t *lefts, *rights, *stacks;
    uint8_t *next_rights, *next_stack; /* not in the top layer */
    uint8_t *signature;                /* of the root below; not in layer 0 */
} xmss_layer;

size_t hbs_xmss_layer_bytes(const xmss_set *set, size_t layer);
xmss_layer hbs_xmss_layer(const xmss_set *set, uint8_t *state, size_t layer);

typedef struct {
    hbs_progress_fn *report; /* may be NULL */
    void *context;
    uint64_t done, total; /* in leaves */
} xmss_progress;

/* The leaves that hbs_xmss_layer_build computes. */
uint64_t hbs_xmss_layer_build_leaves(const xmss_set *set, xmss_place place);

/* Sets a layer up for any place, from nothing, and gives the root of its tree. */
void hbs_xmss_layer_build(xmss_hasher *hasher, uint8_t *scratch, const xmss_layer *layer,
                          xmss_place place, uint8_t *root, xmss_progress *progress);

void hbs_xmss_layer_path(const xmss_set *set, const xmss_layer *layer, size_t leaf, uint8_t *path);

/* Signs with the leaf at `place`. A left leaf is in the next path, so its chains are finished. */
void hbs_xmss_layer_sign(xmss_hasher *hasher, const xmss_layer *layer, xmss_place place,
                         uint8_t *signature, const uint8_t *message);

/* Moves on from `place`, which has signed and is not the layer's last. If that starts a new tree,
 * returns its root, which stays until the next tree is done. Otherwise returns NULL. */
const uint8_t *hbs_xmss_layer_advance(xmss_hasher *hasher, uint8_t *scratch,
                                      const xmss_layer *layer, xmss_place place);

#endif
