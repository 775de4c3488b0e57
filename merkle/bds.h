/* Computes the authentication paths of one layer of a stateful scheme, leaf after leaf and tree
 * after tree. The scheme supplies the hashing.
 *
 * This is the traversal of Buchmann, Dahmen and Schneider (BDS), "Merkle Tree Traversal
 * Revisited". A left node is one hash of two nodes that are at hand. The right nodes of the top K
 * levels are stored, and those of the L = H - K levels below are built ahead, at L / 2 leaves a
 * step.
 *
 * The schedule differs from that of BDS. Level j has 2^(j+1) steps to build its next right node
 * from 2^j leaves, so here the even levels take a leaf at even steps, and the odd levels at odd
 * steps. That costs a stack for each level instead of a shared one. In return, all leaves of a step
 * are known at once and can share lanes. Also, the place of every node follows from the index, so
 * the state holds no counter that damage could turn into a bad offset.
 *
 * In a layer of several trees, each step also adds a leaf to the next tree. */
#ifndef HBS_BDS_H
#define HBS_BDS_H

#include "hbs.h"
#include "merkle/tree.h"

enum { HBS_BDS_MAX_HEIGHT = 25, HBS_BDS_MAX_NODE_BYTES = 64, HBS_BDS_LEAVES_AT_ONCE = 32 };

/* Both functions for leaves return them one after another, in memory that the caller may change. */
typedef struct {
    /* Computes the leaves at up to hbs_bds_leaves_per_step places. */
    uint8_t *(*leaves)(void *context, const hbs_place *places, size_t count);
    /* Computes up to HBS_BDS_LEAVES_AT_ONCE neighbours. The first is a multiple of that number. */
    uint8_t *(*consecutive_leaves)(void *context, hbs_place first, size_t count);
    /* Computes node `parent` of level height + 1 in the tree of `place`. `out` may be a child. */
    void (*join)(void *context, uint8_t *out, const uint8_t *left, const uint8_t *right,
                 hbs_place place, size_t height, size_t parent);
} hbs_bds_hashing;

typedef struct {
    size_t node_bytes, height;
    uint64_t last_tree; /* 0 in the top layer */
} hbs_bds_sizes;

/* The pointers lead into the state, whose layout docs/xmss.md gives. */
typedef struct {
    hbs_bds_sizes sizes;
    const hbs_bds_hashing *hashing;
    void *context;
    uint8_t *lefts, *rights, *stacks, *next_rights, *next_stack;
} hbs_bds;

/* Returns L, for K = 6. */
static inline size_t hbs_bds_built_levels(size_t height) {
    return height - hbs_min(height, 6);
}

static inline size_t hbs_bds_leaves_per_step(size_t height) {
    return (hbs_bds_built_levels(height) + 1) / 2 + 1;
}

/* After this many steps, the work of a step repeats or becomes less. */
static inline uint64_t hbs_bds_period(size_t height) {
    const size_t built = hbs_bds_built_levels(height);
    return UINT64_C(1) << (built ? built + 1 : height);
}

size_t hbs_bds_state_bytes(hbs_bds_sizes sizes);
hbs_bds hbs_bds_open(hbs_bds_sizes sizes, uint8_t *state, const hbs_bds_hashing *hashing,
                     void *context);

typedef struct {
    hbs_progress_fn *report; /* may be NULL */
    void *context;
    uint64_t done, total; /* in leaves */
} hbs_bds_progress;

/* Returns how many leaves hbs_bds_build computes. */
uint64_t hbs_bds_build_leaves(hbs_bds_sizes sizes, hbs_place place);

/* Builds the state for signing at any place, and gives the root of that place's tree. */
void hbs_bds_build(const hbs_bds *bds, hbs_place place, uint8_t *root, hbs_bds_progress *progress);

void hbs_bds_path(const hbs_bds *bds, size_t leaf, uint8_t *path);

/* A left leaf is part of the next path. After signing with one, the scheme must store it where this
 * points, which is cheaper from the signature than from scratch. For a right leaf it is NULL. */
static inline uint8_t *hbs_bds_slot_for_leaf(const hbs_bds *bds, size_t leaf) {
    return leaf % 2 == 0 ? bds->lefts : NULL;
}

/* Moves on from `place`, which has signed and is not the last of its layer. If that starts a new
 * tree, it returns the root, which stays valid until the next tree is done. Otherwise it returns
 * NULL. */
const uint8_t *hbs_bds_advance(const hbs_bds *bds, hbs_place place);

#endif
