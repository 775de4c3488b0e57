/* FORS in the `tuned` engine.
 *
 * In signing, each lane builds a subtree depth first, so nodes stay in batches from PRF to the
 * subtree's root, and the only memory is one pair of rows for each height. Trees are taken in
 * groups of a power of two, each cut into as many subtrees as fill the row: 33 trees go as 32 whole
 * ones, and one in 32 parts. Only a group with fewer than 32 leaves has empty lanes. */
#include "sphincs-haraka/slhdsa/tuned.h"

typedef struct {
    hbs_row secret_seed, leaf;
    struct {
        hbs_row addresses; /* of each subtree's first node of this height */
        hbs_row pair[2];
    } levels[];
} fors_workspace;

size_t hbs_slhdsa_fors_workspace_bytes(const slhdsa_set *set) {
    const fors_workspace *w = NULL;
    return sizeof *w + (set->fors_height + 1) * sizeof *w->levels;
}

static size_t subtrees_in(const slhdsa_forest *group) {
    return group->count << (group->to - group->from);
}

/* Returns the lane of the subtree that holds a tree's selected leaf. */
static size_t lane_of(const slhdsa_forest *group, size_t tree) {
    const size_t parts = (size_t)1 << (group->to - group->from);
    return tree * parts + (group->trees[tree].leaf >> group->from & (parts - 1));
}

/* Copies a node of each tree in the mask, from that tree's lane of `row` to byte `offset` of its
 * path. */
HBS_INLINE void reveal(const slhdsa_hasher *hasher, const slhdsa_forest *group, uint32_t trees,
                       hbs_layout layout, const hbs_row *row, ptrdiff_t offset) {
    for (; trees; trees &= trees - 1) {
        const size_t tree = (size_t)__builtin_ctz(trees);
        slhdsa_get(layout, group->trees[tree].path + offset, row, lane_of(group, tree),
                   hasher->set->n);
    }
}

/* Follows which trees have their selected leaves below the nodes at work. These are masks of trees.
 */
typedef struct {
    uint32_t go_right[SLHDSA_MAX_FORS_HEIGHT]; /* whose path has a right node at this height */
    uint32_t below[SLHDSA_MAX_FORS_HEIGHT + 1];
} tracker;

static tracker start_tracking(const slhdsa_forest *group) {
    tracker t = {{0}, {0}};
    t.below[group->from] = UINT32_MAX >> (32 - group->count);
    for (size_t height = 0; height < group->from; height++)
        for (size_t tree = 0; tree < group->count; tree++)
            t.go_right[height] |= (uint32_t)(group->trees[tree].leaf >> height & 1) << tree;
    return t;
}

/* Moves on to `leaf`, above which only the nodes below `height` are new. */
static void track(tracker *t, size_t leaf, size_t height) {
    while (height-- > 0)
        t->below[height] = t->below[height + 1] &
                           (leaf >> height & 1 ? t->go_right[height] : ~t->go_right[height]);
}

/* Builds the subtrees. Their roots end up in the first row of the pair for their height. */
static void build_subtrees(const slhdsa_hasher *hasher, fors_workspace *w,
                           const slhdsa_forest *group) {
    const slhdsa_set *set = hasher->set;
    const ptrdiff_t n = (ptrdiff_t)set->n;
    const size_t top = group->from, first_leaf = group->trees->leaf >> group->to << group->to;
    const size_t lanes = subtrees_in(group);
    for (size_t height = 0; height <= top; height++)
        for (size_t lane = 0; lane < lanes; lane++)
            slhdsa_put_address((height ? hasher->t : hasher->f).kernel.layout,
                               &w->levels[height].addresses, lane,
                               slhdsa_address(set, group->trees->place, 0, height,
                                              (first_leaf + (lane << top)) >> height));
    tracker t = start_tracking(group);

    for (size_t leaf = 0; leaf < (size_t)1 << top; leaf++) {
        const hbs_row *addresses = &w->levels[0].addresses;
        track(&t, leaf, leaf ? (size_t)__builtin_ctzll(leaf) + 1 : top);
        slhdsa_hash_rows(hasher, &w->leaf, &w->secret_seed, 1, lanes, addresses, SLHDSA_FORS_PRF, 0,
                         leaf);
        reveal(hasher, group, t.below[0], hasher->f.kernel.layout, &w->leaf, -n);
        slhdsa_hash_rows(hasher, &w->leaf, &w->leaf, 1, lanes, addresses, SLHDSA_FORS_TREE, 0,
                         leaf);
        hbs_slhdsa_hand_over(hasher, &w->levels[0].pair[leaf % 2], &w->leaf, 0, lanes);
        if (leaf % 256 == 255)
            hbs_slhdsa_advance(hasher, SLHDSA_FORS_TREE, 256 * lanes);

        for (size_t height = 0, index = leaf; height < top; height++, index /= 2) {
            const hbs_row *pair = w->levels[height].pair;
            reveal(hasher, group, t.below[height + 1] & ~t.below[height], hasher->t.kernel.layout,
                   &pair[index % 2], (ptrdiff_t)height * n);
            if (index % 2 == 0)
                break;
            slhdsa_hash_rows(hasher, &w->levels[height + 1].pair[index / 2 % 2], pair, 2, lanes,
                             &w->levels[height + 1].addresses, SLHDSA_FORS_TREE, 0, index / 2);
        }
    }
}

void hbs_slhdsa_sign_fors(const slhdsa_hasher *hasher, void *workspace, uint8_t *signature,
                          uint8_t *roots, const slhdsa_selection *selection) {
    const slhdsa_set *set = hasher->set;
    const size_t n = set->n;
    fors_workspace *w = workspace;
    hbs_slhdsa_spread_secret(hasher, &w->secret_seed);

    slhdsa_forest group = {.type = SLHDSA_FORS_TREE,
                           .count = HBS_ROW_LANES,
                           .from = set->fors_height,
                           .to = set->fors_height};
    for (size_t first = 0; first < set->fors_trees; first += group.count) {
        for (; first + group.count > set->fors_trees; group.count /= 2)
            group.from -= group.from > 0;
        for (size_t tree = 0; tree < group.count; tree++) {
            group.trees[tree].place = selection->place;
            group.trees[tree].leaf = selection->leaves[first + tree];
            group.trees[tree].path = signature + (first + tree) * slhdsa_fors_tree_bytes(set) + n;
        }
        build_subtrees(hasher, w, &group);

        uint8_t nodes[HBS_ROW_LANES * SLHDSA_MAX_N];
        for (size_t lane = 0; lane < subtrees_in(&group); lane++)
            slhdsa_get(hasher->t.kernel.layout, nodes + lane * n, w->levels[group.from].pair, lane,
                       n);
        hbs_slhdsa_reduce(hasher, &group, nodes);
        memcpy(roots + first * n, nodes, group.count * n);
    }
}

/* Each lane climbs one path. */
HBS_INLINE void climb_paths(const slhdsa_hasher *hasher, uint8_t *roots, const uint8_t *signature,
                            const slhdsa_selection *selection, hbs_layout f, hbs_layout t,
                            size_t n) {
    const slhdsa_set copy = *hasher->set, *set = &copy; /* which no store can change */
    const hbs_place place = selection->place;
    hbs_row addresses, pair[2];
    for (size_t first = 0; first < set->fors_trees; first += HBS_ROW_LANES) {
        const size_t lanes = hbs_min(set->fors_trees - first, HBS_ROW_LANES);
        for (size_t height = 0; height <= set->fors_height; height++) {
            const hbs_layout layout = height ? t : f;
            for (size_t lane = 0, tree = first; lane < lanes; lane++, tree++) {
                const size_t leaf = selection->leaves[tree];
                const size_t side = height ? ~leaf >> (height - 1) & 1 : 0; /* of the given value */
                slhdsa_put_address(
                    layout, &addresses, lane,
                    slhdsa_address(set, place, SLHDSA_FORS_TREE, height, leaf >> height));
                slhdsa_put(layout, &pair[side], lane,
                           signature + tree * slhdsa_fors_tree_bytes(set) + height * n, n);
                if (height)
                    slhdsa_put(layout, &pair[1 - side], lane, roots + tree * n, n);
            }
            slhdsa_hash_rows(hasher, pair, pair, height ? 2 : 1, lanes, &addresses, 0, 0, 0);
            for (size_t lane = 0; lane < lanes; lane++)
                slhdsa_get(layout, roots + (first + lane) * n, pair, lane, n);
        }
    }
}

void hbs_slhdsa_fors_roots(const slhdsa_hasher *hasher, uint8_t *roots, const uint8_t *signature,
                           const slhdsa_selection *selection) {
    const hbs_layout f = hasher->f.kernel.layout, blocks = {f.lanes, 16};
    if (f.word_bytes == 16 && hasher->set->n == 16) /* AES is so fast that the copies count */
        climb_paths(hasher, roots, signature, selection, blocks, blocks, 16);
    else
        climb_paths(hasher, roots, signature, selection, f, hasher->t.kernel.layout,
                    hasher->set->n);
}
