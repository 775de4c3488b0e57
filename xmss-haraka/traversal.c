#include "xmss-haraka/traversal.h"

/* ---- Where each node lives ---- */

static size_t right_count(const xmss_set *set) {
    const size_t built = xmss_built_levels(set);
    return built + ((size_t)1 << (set->tree_height - built)) - 1;
}

/* Level j's stack has j + 1 slots, the last for its finished node. */
static size_t slots_below(size_t level) {
    return level * (level + 1) / 2;
}

enum { LEFTS, RIGHTS, STACKS, NEXT_RIGHTS, NEXT_STACK, SIGNATURE, PARTS };

/* Returns the size of the layer. */
static size_t part_offsets(size_t offsets[PARTS], const xmss_set *set, size_t layer) {
    const bool top = layer == set->layers - 1;
    const size_t nodes[PARTS] = {
        [LEFTS] = set->tree_height,
        [RIGHTS] = right_count(set),
        [STACKS] = slots_below(xmss_built_levels(set)),
        [NEXT_RIGHTS] = top ? 0 : right_count(set),
        [NEXT_STACK] = top ? 0 : set->tree_height + 1,
        [SIGNATURE] = layer == 0 ? 0 : set->chains,
    };
    size_t bytes = 0;
    for (size_t part = 0; part < PARTS; bytes += nodes[part++] * set->n)
        offsets[part] = bytes;
    return bytes;
}

size_t hbs_xmss_layer_bytes(const xmss_set *set, size_t layer) {
    size_t offsets[PARTS];
    return part_offsets(offsets, set, layer);
}

xmss_layer hbs_xmss_layer(const xmss_set *set, uint8_t *state, size_t layer) {
    size_t at[PARTS];
    for (size_t below = 0; below < layer; below++)
        state += hbs_xmss_layer_bytes(set, below);
    part_offsets(at, set, layer);
    return (xmss_layer){state + at[LEFTS],       state + at[RIGHTS],     state + at[STACKS],
                        state + at[NEXT_RIGHTS], state + at[NEXT_STACK], state + at[SIGNATURE]};
}

/* The right node of the pair at `level` above `leaf`. A built level holds only the present one. */
static uint8_t *right_node(const xmss_set *set, uint8_t *rights, size_t level, size_t leaf) {
    const size_t built = xmss_built_levels(set);
    const size_t kept_above = ((size_t)1 << (set->tree_height - level - 1)) - 1;
    return rights + set->n * (level < built ? level : built + kept_above + (leaf >> (level + 1)));
}

static uint8_t *stack_slot(const xmss_set *set, const xmss_layer *layer, size_t level,
                           size_t slot) {
    return layer->stacks + set->n * (slots_below(level) + slot);
}

/* The leaf that `level` adds next, when the tree is at `leaf`. It is under the right node of the
 * following pair, so it lies beyond the tree if there is no such pair. */
static size_t leaf_ahead(size_t level, size_t leaf) {
    const size_t steps = leaf & (((size_t)2 << level) - 1);
    return leaf - steps + ((size_t)3 << level) + (steps + 1 - level % 2) / 2;
}

static bool has_next_tree(const xmss_set *set, xmss_place place) {
    return (place.tree + 1) >> set->tree_height * (set->layers - 1 - place.layer) == 0;
}

/* ---- Building ---- */

/* What a tree needs to be at `leaf`. For a next tree, that is 0, and `layer` is NULL. */
typedef struct {
    const xmss_layer *layer;
    uint8_t *rights;
    size_t leaf;
} keeper;

static void keep_if_needed(const xmss_set *set, const keeper *keep, size_t level, size_t index,
                           const uint8_t *node) {
    const size_t built = xmss_built_levels(set);
    const bool in_path = index / 2 == keep->leaf >> (level + 1);
    if (index % 2 == 1 && (in_path || level >= built))
        memcpy(right_node(set, keep->rights, level, index << level), node, set->n);
    if (!keep->layer)
        return;
    if (index % 2 == 0 && in_path)
        memcpy(keep->layer->lefts + level * set->n, node, set->n);
    for (size_t owner = level; owner < built; owner++)
        if (index + 1 == leaf_ahead(owner, keep->leaf) >> level)
            memcpy(stack_slot(set, keep->layer, owner, level), node, set->n);
}

/* Adds the leaf at `place` to the stack of a subtree of `height`, whose slot j holds its last node
 * of level j. Overwrites `node`. `keep` may be NULL. */
static void push_leaf(xmss_hasher *hasher, uint8_t *stack, size_t height, uint8_t *node,
                      xmss_place place, const keeper *keep) {
    const xmss_set *set = &hasher->params->set;
    size_t level = 0;
    for (; level < height; level++) {
        const size_t index = place.leaf >> level;
        if (keep)
            keep_if_needed(set, keep, level, index, node);
        if (index % 2 == 0)
            break;
        hbs_xmss_tree_node(hasher, node, stack + level * set->n, node, place, level, index / 2);
    }
    memcpy(stack + level * set->n, node, set->n);
}

/* Pushes the first `leaves` leaves of the tree at `place`. */
static void grow(xmss_hasher *hasher, uint8_t *scratch, uint8_t *stack, xmss_place place,
                 size_t leaves, const keeper *keep, xmss_progress *progress) {
    const xmss_set *set = &hasher->params->set;
    for (size_t first = 0; first < leaves; first += XMSS_LEAVES_AT_ONCE) {
        const size_t count = hbs_min(leaves - first, XMSS_LEAVES_AT_ONCE);
        place.leaf = first;
        hbs_xmss_neighbours(hasher, scratch, place, count);
        for (size_t i = 0; i < count; i++, place.leaf++)
            push_leaf(hasher, stack, set->tree_height, scratch + i * set->n, place, keep);
        progress->done += count;
        if (progress->report)
            progress->report(progress->context, progress->done, progress->total);
    }
}

uint64_t hbs_xmss_layer_build_leaves(const xmss_set *set, xmss_place place) {
    return (UINT64_C(1) << set->tree_height) + (has_next_tree(set, place) ? place.leaf : 0);
}

void hbs_xmss_layer_build(xmss_hasher *hasher, uint8_t *scratch, const xmss_layer *layer,
                          xmss_place place, uint8_t *root, xmss_progress *progress) {
    const xmss_set *set = &hasher->params->set;
    uint8_t stack[(XMSS_MAX_TREE_HEIGHT + 1) * XMSS_MAX_N];
    grow(hasher, scratch, stack, place, (size_t)1 << set->tree_height,
         &(keeper){layer, layer->rights, place.leaf}, progress);
    memcpy(root, stack + set->tree_height * set->n, set->n);
    if (has_next_tree(set, place))
        grow(hasher, scratch, layer->next_stack, (xmss_place){place.layer, place.tree + 1, 0},
             place.leaf, &(keeper){NULL, layer->next_rights, 0}, progress);
}

/* ---- Signing ---- */

void hbs_xmss_layer_path(const xmss_set *set, const xmss_layer *layer, size_t leaf, uint8_t *path) {
    for (size_t level = 0; level < set->tree_height; level++)
        memcpy(path + level * set->n,
               leaf >> level & 1 ? layer->lefts + level * set->n
                                 : right_node(set, layer->rights, level, leaf),
               set->n);
}

void hbs_xmss_layer_sign(xmss_hasher *hasher, const xmss_layer *layer, xmss_place place,
                         uint8_t *signature, const uint8_t *message) {
    hbs_xmss_wots_sign(hasher, signature, message, place);
    if (place.leaf % 2 == 0)
        hbs_xmss_leaf_from_signature(hasher, layer->lefts, signature, message, place);
}

/* One step's leaves, in one batch: one for every other built level, and one for the next tree. */
static void build_ahead(xmss_hasher *hasher, uint8_t *scratch, const xmss_layer *layer,
                        xmss_place place) {
    const xmss_set *set = &hasher->params->set;
    xmss_place places[XMSS_MAX_TREE_HEIGHT / 2];
    size_t count = 0;
    for (size_t level = place.leaf % 2; level < xmss_built_levels(set); level += 2) {
        places[count] = (xmss_place){place.layer, place.tree, leaf_ahead(level, place.leaf)};
        if (places[count].leaf >> set->tree_height) /* done, and so are the levels above */
            break;
        count++;
    }
    const bool next = has_next_tree(set, place);
    places[count] = (xmss_place){place.layer, place.tree + 1, place.leaf};
    if (count + next > 0)
        hbs_xmss_leaves(hasher, scratch, places, count + next);

    for (size_t i = 0, level = place.leaf % 2; i < count; i++, level += 2)
        push_leaf(hasher, stack_slot(set, layer, level, 0), level, scratch + i * set->n, places[i],
                  NULL);
    if (next)
        push_leaf(hasher, layer->next_stack, set->tree_height, scratch + count * set->n,
                  places[count], &(keeper){NULL, layer->next_rights, 0});
}

const uint8_t *hbs_xmss_layer_advance(xmss_hasher *hasher, uint8_t *scratch,
                                      const xmss_layer *layer, xmss_place place) {
    const xmss_set *set = &hasher->params->set;
    build_ahead(hasher, scratch, layer, place);

    /* The path changes up to this level, where it gets a left node; below, it gets right ones. */
    const size_t turn = (size_t)__builtin_ctzll(place.leaf + 1);
    if (turn == set->tree_height) {
        memcpy(layer->rights, layer->next_rights, right_count(set) * set->n);
        return layer->next_stack + turn * set->n;
    }
    if (turn > 0)
        hbs_xmss_tree_node(hasher, layer->lefts + turn * set->n, layer->lefts + (turn - 1) * set->n,
                           right_node(set, layer->rights, turn - 1, place.leaf), place, turn - 1,
                           place.leaf >> turn);
    for (size_t level = 0; level < hbs_min(turn, xmss_built_levels(set)); level++)
        memcpy(layer->rights + level * set->n, stack_slot(set, layer, level, level), set->n);
    return NULL;
}
