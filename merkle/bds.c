#include "merkle/bds.h"

/* ---- Where each node is stored ---- */

static size_t right_count(size_t height) {
    const size_t built = hbs_bds_built_levels(height);
    return built + ((size_t)1 << (height - built)) - 1;
}

/* The stack of level j has j + 1 slots. The last one holds its finished node. */
static size_t slots_below(size_t level) {
    return level * (level + 1) / 2;
}

enum { LEFTS, RIGHTS, STACKS, NEXT_RIGHTS, NEXT_STACK, PARTS };

/* Returns the size of the state. */
static size_t part_offsets(size_t offsets[PARTS], hbs_bds_sizes sizes) {
    const size_t nodes[PARTS] = {
        [LEFTS] = sizes.height,
        [RIGHTS] = right_count(sizes.height),
        [STACKS] = slots_below(hbs_bds_built_levels(sizes.height)),
        [NEXT_RIGHTS] = sizes.last_tree ? right_count(sizes.height) : 0,
        [NEXT_STACK] = sizes.last_tree ? sizes.height + 1 : 0,
    };
    size_t bytes = 0;
    for (size_t part = 0; part < PARTS; bytes += nodes[part++] * sizes.node_bytes)
        offsets[part] = bytes;
    return bytes;
}

size_t hbs_bds_state_bytes(hbs_bds_sizes sizes) {
    size_t offsets[PARTS];
    return part_offsets(offsets, sizes);
}

hbs_bds hbs_bds_open(hbs_bds_sizes sizes, uint8_t *state, const hbs_bds_hashing *hashing,
                     void *context) {
    size_t at[PARTS];
    part_offsets(at, sizes);
    return (hbs_bds){sizes,
                     hashing,
                     context,
                     state + at[LEFTS],
                     state + at[RIGHTS],
                     state + at[STACKS],
                     state + at[NEXT_RIGHTS],
                     state + at[NEXT_STACK]};
}

/* Finds the right node of the pair at `level` above `leaf`. A level that is built ahead stores only
 * its present one. */
static uint8_t *right_node(const hbs_bds *bds, uint8_t *rights, size_t level, size_t leaf) {
    const size_t built = hbs_bds_built_levels(bds->sizes.height);
    const size_t stored_above = ((size_t)1 << (bds->sizes.height - level - 1)) - 1;
    const size_t slot = level < built ? level : built + stored_above + (leaf >> (level + 1));
    return rights + slot * bds->sizes.node_bytes;
}

static uint8_t *stack_slot(const hbs_bds *bds, size_t level, size_t slot) {
    return bds->stacks + bds->sizes.node_bytes * (slots_below(level) + slot);
}

/* Returns the leaf that `level` adds next while the tree is at `leaf`. That leaf is under the right
 * node of the following pair, so it lies beyond the tree if there is no such pair. */
static size_t leaf_ahead(size_t level, size_t leaf) {
    const size_t steps = leaf & (((size_t)2 << level) - 1);
    return leaf - steps + ((size_t)3 << level) + (steps + 1 - level % 2) / 2;
}

/* ---- Building ---- */

/* Says which of the nodes that a tree produces are stored: those for signing at `leaf`. */
typedef struct {
    bool is_next_tree; /* then `leaf` is 0, and only right nodes are needed */
    size_t leaf;
} node_filter;

static const node_filter for_next_tree = {true, 0};

static void store_if_needed(const hbs_bds *bds, const node_filter *filter, size_t level,
                            size_t index, const uint8_t *node) {
    const size_t n = bds->sizes.node_bytes, built = hbs_bds_built_levels(bds->sizes.height);
    const bool in_path = index / 2 == filter->leaf >> (level + 1);
    uint8_t *rights = filter->is_next_tree ? bds->next_rights : bds->rights;
    if (index % 2 == 1 && (in_path || level >= built))
        memcpy(right_node(bds, rights, level, index << level), node, n);
    if (filter->is_next_tree)
        return;
    if (index % 2 == 0 && in_path)
        memcpy(bds->lefts + level * n, node, n);
    for (size_t owner = level; owner < built; owner++)
        if (index + 1 == leaf_ahead(owner, filter->leaf) >> level)
            memcpy(stack_slot(bds, owner, level), node, n);
}

/* Adds the leaf at `place` to the stack of a subtree of `height`. Slot j of the stack holds the
 * last node of level j. This overwrites `node`. `filter` may be NULL. */
static void push_leaf(const hbs_bds *bds, uint8_t *stack, size_t height, uint8_t *node,
                      hbs_place place, const node_filter *filter) {
    const size_t n = bds->sizes.node_bytes;
    size_t level = 0;
    for (; level < height; level++) {
        const size_t index = place.leaf >> level;
        if (filter)
            store_if_needed(bds, filter, level, index, node);
        if (index % 2 == 0)
            break;
        bds->hashing->join(bds->context, node, stack + level * n, node, place, level, index / 2);
    }
    memcpy(stack + level * n, node, n);
}

/* Pushes the first `leaves` leaves of the tree at `place`. */
static void grow(const hbs_bds *bds, uint8_t *stack, hbs_place place, size_t leaves,
                 const node_filter *filter, hbs_bds_progress *progress) {
    for (size_t first = 0; first < leaves; first += HBS_BDS_LEAVES_AT_ONCE) {
        const size_t count = hbs_min(leaves - first, HBS_BDS_LEAVES_AT_ONCE);
        place.leaf = first;
        uint8_t *leaf = bds->hashing->consecutive_leaves(bds->context, place, count);
        for (size_t i = 0; i < count; i++, place.leaf++, leaf += bds->sizes.node_bytes)
            push_leaf(bds, stack, bds->sizes.height, leaf, place, filter);
        progress->done += count;
        if (progress->report)
            progress->report(progress->context, progress->done, progress->total);
    }
}

uint64_t hbs_bds_build_leaves(hbs_bds_sizes sizes, hbs_place place) {
    return (UINT64_C(1) << sizes.height) + (place.tree < sizes.last_tree ? place.leaf : 0);
}

void hbs_bds_build(const hbs_bds *bds, hbs_place place, uint8_t *root, hbs_bds_progress *progress) {
    const size_t n = bds->sizes.node_bytes, height = bds->sizes.height;
    uint8_t stack[(HBS_BDS_MAX_HEIGHT + 1) * HBS_BDS_MAX_NODE_BYTES];
    grow(bds, stack, place, (size_t)1 << height, &(node_filter){false, place.leaf}, progress);
    memcpy(root, stack + height * n, n);
    if (place.tree < bds->sizes.last_tree)
        grow(bds, bds->next_stack, (hbs_place){place.layer, place.tree + 1, 0}, place.leaf,
             &for_next_tree, progress);
}

/* ---- Signing ---- */

void hbs_bds_path(const hbs_bds *bds, size_t leaf, uint8_t *path) {
    const size_t n = bds->sizes.node_bytes;
    for (size_t level = 0; level < bds->sizes.height; level++)
        memcpy(path + level * n,
               leaf >> level & 1 ? bds->lefts + level * n
                                 : right_node(bds, bds->rights, level, leaf),
               n);
}

/* Computes the leaves of one step together: one for every other level that is built ahead, and one
 * for the next tree. */
static void build_ahead(const hbs_bds *bds, hbs_place place) {
    const size_t n = bds->sizes.node_bytes, height = bds->sizes.height;
    hbs_place places[HBS_BDS_MAX_HEIGHT / 2];
    size_t count = 0;
    for (size_t level = place.leaf % 2; level < hbs_bds_built_levels(height); level += 2) {
        places[count] = (hbs_place){place.layer, place.tree, leaf_ahead(level, place.leaf)};
        if (places[count].leaf >> height) /* this level is done, and so are those above it */
            break;
        count++;
    }
    const bool has_next_tree = place.tree < bds->sizes.last_tree;
    if (count == 0 && !has_next_tree)
        return;
    places[count] = (hbs_place){place.layer, place.tree + 1, place.leaf};
    uint8_t *leaves = bds->hashing->leaves(bds->context, places, count + has_next_tree);

    for (size_t i = 0, level = place.leaf % 2; i < count; i++, level += 2)
        push_leaf(bds, stack_slot(bds, level, 0), level, leaves + i * n, places[i], NULL);
    if (has_next_tree)
        push_leaf(bds, bds->next_stack, height, leaves + count * n, places[count], &for_next_tree);
}

const uint8_t *hbs_bds_advance(const hbs_bds *bds, hbs_place place) {
    const size_t n = bds->sizes.node_bytes, height = bds->sizes.height;
    build_ahead(bds, place);

    /* The path changes up to level tau. It gets a left node there, and right nodes below. */
    const size_t tau = (size_t)__builtin_ctzll(place.leaf + 1);
    if (tau == height) {
        memcpy(bds->rights, bds->next_rights, right_count(height) * n);
        return bds->next_stack + tau * n;
    }
    if (tau > 0)
        bds->hashing->join(bds->context, bds->lefts + tau * n, bds->lefts + (tau - 1) * n,
                           right_node(bds, bds->rights, tau - 1, place.leaf), place, tau - 1,
                           place.leaf >> tau);
    for (size_t level = 0; level < hbs_min(tau, hbs_bds_built_levels(height)); level++)
        memcpy(bds->rights + level * n, stack_slot(bds, level, level), n);
    return NULL;
}
