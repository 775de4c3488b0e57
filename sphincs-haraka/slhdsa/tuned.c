/* The `tuned` engine, and its hypertree.
 *
 * Each lane makes a whole leaf, so values stay in batches from PRF to the end of T. No tree depends
 * on another, so the low trees of the `f` sets share a row, across layers. Only the digits that a
 * leaf signs depend on the layer below: the signing leaf's chains are therefore kept at every step,
 * and its signature is a copy. A tall tree is built in parts, so that memory does not grow with it.
 */
#include "sphincs-haraka/slhdsa/tuned.h"

#include "merkle/wots.h"

enum {
    PART_HEIGHT = 9,
    STEP_ROWS = 16, /* a longer chain goes round these rows, which then stay in the L1 cache */
};

typedef struct {
    hbs_row secret_seed, addresses;
    hbs_row steps[STEP_ROWS]; /* of the chains at work */
    hbs_row ends[];           /* one for each chain; then the leaves, then the kept chains */
} tree_workspace;

static size_t trees_per_row(const slhdsa_set *set) {
    const size_t whole = HBS_ROW_LANES >> set->tree_height;
    return whole ? hbs_min(whole, set->layers) : 1;
}

static uint8_t *leaves_in(tree_workspace *w, const slhdsa_set *set) {
    return (uint8_t *)(w->ends + set->chains);
}

static size_t leaves_bytes(const slhdsa_set *set) {
    return (trees_per_row(set) << hbs_min(set->tree_height, PART_HEIGHT)) * set->n;
}

/* Returns where a chain value of a tree's signing leaf is kept, as an offset from the leaves. */
static size_t kept_at(const slhdsa_set *set, size_t tree, size_t chain, size_t step) {
    return leaves_bytes(set) + (((tree * set->chains + chain) << set->digit_bits) + step) * set->n;
}

static size_t workspace_bytes(const slhdsa_set *set, bool signing) {
    const size_t trees = sizeof(tree_workspace) + set->chains * sizeof(hbs_row) +
                         kept_at(set, signing ? trees_per_row(set) : 0, 0, 0);
    const size_t fors = signing ? hbs_slhdsa_fors_workspace_bytes(set) : 0;
    return trees > fors ? trees : fors;
}

/* ---- Key generation and signing ---- */

/* Returns the place of leaf `i`, where leaves are numbered across the forest. */
static hbs_place place_of(const slhdsa_forest *forest, size_t i) {
    const size_t tree = i >> forest->to, low_bits = ((size_t)1 << forest->to) - 1;
    hbs_place place = forest->trees[tree].place;
    place.leaf = (forest->trees[tree].leaf & ~low_bits) | (i & low_bits);
    return place;
}

/* The leaves that sign, among those in a row. */
typedef struct {
    size_t count;
    uint8_t trees[HBS_ROW_LANES], lanes[HBS_ROW_LANES];
} signing_leaves;

static signing_leaves signing_among(const slhdsa_forest *forest, size_t first, size_t count) {
    signing_leaves found = {0};
    for (size_t tree = 0; tree < forest->count; tree++) {
        const size_t i =
            (tree << forest->to) + forest->trees[tree].leaf % ((size_t)1 << forest->to);
        if (forest->trees[tree].path && i >= first && i < first + count) {
            found.trees[found.count] = (uint8_t)tree;
            found.lanes[found.count++] = (uint8_t)(i - first);
        }
    }
    return found;
}

/* Keeps one lane of the first `rows` of w->steps, at this offset from the leaves. */
static void keep_steps(const slhdsa_hasher *hasher, tree_workspace *w, size_t offset, size_t lane,
                       size_t rows) {
    const hbs_layout layout = hasher->f.kernel.layout;
    const size_t n = hasher->set->n;
    uint8_t *kept = leaves_in(w, hasher->set) + offset;
    for (size_t row = 0; row < rows; row++)
        slhdsa_get(layout, kept + row * n, &w->steps[row], lane, n);
}

/* Fills w->ends for `count` leaves from `first` on. If the leaves are too few to fill a row,
 * several chains of each run side by side. Their number is a power of two, so an XOR can add to a
 * lane's chain number. */
static void walk_leaves(const slhdsa_hasher *hasher, tree_workspace *w, const slhdsa_forest *forest,
                        size_t first, size_t count) {
    const slhdsa_set *set = hasher->set;
    size_t abreast = 1;
    while (2 * abreast * count <= HBS_ROW_LANES)
        abreast *= 2;
    for (size_t chain = 0, lane = 0; chain < abreast; chain++)
        for (size_t i = first; i < first + count; i++)
            slhdsa_put_address(hasher->f.kernel.layout, &w->addresses, lane++,
                               slhdsa_address(set, place_of(forest, i), 0, chain, 0));

    const signing_leaves signing = signing_among(forest, first, count);
    const size_t values = slhdsa_chain_values(set), rows = hbs_min(values, STEP_ROWS);
    for (size_t chain = 0; chain < set->chains; chain += abreast) {
        const size_t chains = hbs_min(abreast, set->chains - chain), lanes = chains * count;
        slhdsa_hash_rows(hasher, w->steps, &w->secret_seed, 1, lanes, &w->addresses,
                         SLHDSA_WOTS_PRF, chain, 0);
        for (size_t done = 0; done < values; done += rows) {
            for (size_t step = done ? done : 1; step < done + rows; step++)
                slhdsa_hash_rows(hasher, &w->steps[step % STEP_ROWS],
                                 &w->steps[(step - 1) % STEP_ROWS], 1, lanes, &w->addresses,
                                 SLHDSA_WOTS_HASH, chain, step - 1);
            for (size_t s = 0; s < signing.count; s++)
                for (size_t i = 0; i < chains; i++)
                    keep_steps(hasher, w, kept_at(set, signing.trees[s], chain + i, done),
                               i * count + signing.lanes[s], rows);
        }
        for (size_t i = 0; i < chains; i++)
            hbs_slhdsa_hand_over(hasher, &w->ends[chain + i], &w->steps[rows - 1], i * count,
                                 count);
    }
}

static void make_leaves(const slhdsa_hasher *hasher, tree_workspace *w,
                        const slhdsa_forest *forest) {
    const slhdsa_set *set = hasher->set;
    const size_t total = forest->count << forest->to;
    for (size_t first = 0; first < total; first += HBS_ROW_LANES) {
        const size_t count = hbs_min(total - first, HBS_ROW_LANES);
        walk_leaves(hasher, w, forest, first, count);
        for (size_t lane = 0; lane < count; lane++)
            slhdsa_put_address(
                hasher->t.kernel.layout, &w->addresses, lane,
                slhdsa_address(set, place_of(forest, first + lane), SLHDSA_WOTS_PK, 0, 0));
        slhdsa_hash_rows(hasher, w->ends, w->ends, set->chains, count, &w->addresses, 0, 0, 0);
        for (size_t lane = 0; lane < count; lane++)
            slhdsa_get(hasher->t.kernel.layout, leaves_in(w, set) + (first + lane) * set->n,
                       w->ends, lane, set->n);
        hbs_slhdsa_advance(hasher, SLHDSA_TREE, count);
    }
}

/* Builds the forest's one tree from its parts, left to right. Their roots are joined by single
 * calls, with a stack of the left nodes. */
static void build_in_parts(const slhdsa_hasher *hasher, tree_workspace *w,
                           const slhdsa_forest *whole) {
    const slhdsa_set *set = hasher->set;
    const size_t n = set->n, leaf = whole->trees->leaf;
    uint8_t *node = leaves_in(w, set), *path = whole->trees->path;
    uint8_t pairs[SLHDSA_MAX_TREE_HEIGHT - PART_HEIGHT][2 * SLHDSA_MAX_N];
    slhdsa_forest part = *whole;
    part.to = PART_HEIGHT;
    for (size_t number = 0; number < (size_t)1 << (whole->to - PART_HEIGHT); number++) {
        const bool signs = number == leaf >> PART_HEIGHT;
        part.trees->leaf = signs ? leaf : number << PART_HEIGHT;
        part.trees->path = signs ? path : NULL;
        make_leaves(hasher, w, &part);
        hbs_slhdsa_reduce(hasher, &part, node);
        for (size_t height = PART_HEIGHT, i = number; height < whole->to; height++, i /= 2) {
            uint8_t *pair = pairs[height - PART_HEIGHT];
            memcpy(pair + i % 2 * n, node, n);
            if (path && (i ^ 1) == leaf >> height)
                memcpy(path + height * n, node, n);
            if (i % 2 == 0)
                break;
            slhdsa_hash(hasher, node,
                        slhdsa_address(set, whole->trees->place, SLHDSA_TREE, height + 1, i / 2),
                        pair, 2);
        }
    }
}

/* Writes the paths, and leaves the roots where the first leaves were. */
static void build(const slhdsa_hasher *hasher, tree_workspace *w, const slhdsa_forest *forest) {
    if (forest->to > PART_HEIGHT) {
        build_in_parts(hasher, w, forest);
        return;
    }
    make_leaves(hasher, w, forest);
    hbs_slhdsa_reduce(hasher, forest, leaves_in(w, hasher->set));
}

static void top_root(const slhdsa_hasher *hasher, void *workspace, uint8_t *root) {
    const slhdsa_set *set = hasher->set;
    tree_workspace *w = workspace;
    const slhdsa_forest top = {.type = SLHDSA_TREE,
                               .count = 1,
                               .to = set->tree_height,
                               .trees = {{.place.layer = set->layers - 1}}};
    hbs_slhdsa_spread_secret(hasher, &w->secret_seed);
    build(hasher, w, &top);
    memcpy(root, leaves_in(w, set), set->n);
}

static void sign_layers(const slhdsa_hasher *hasher, void *workspace, uint8_t *signature,
                        const uint8_t *message, hbs_place place) {
    const slhdsa_set *set = hasher->set;
    const size_t n = set->n;
    tree_workspace *w = workspace;
    uint8_t *nodes = leaves_in(w, set), digits[SLHDSA_MAX_CHAINS];
    hbs_slhdsa_spread_secret(hasher, &w->secret_seed);
    hbs_wots_digits_of(digits, message, n, set->digit_bits);

    slhdsa_forest forest = {.type = SLHDSA_TREE, .to = set->tree_height};
    while (place.layer < set->layers) {
        forest.count = hbs_min(trees_per_row(set), set->layers - place.layer);
        for (size_t tree = 0; tree < forest.count; tree++, place = slhdsa_above(set, place)) {
            forest.trees[tree].place = place;
            forest.trees[tree].leaf = place.leaf;
            forest.trees[tree].path = signature + tree * slhdsa_layer_bytes(set) + set->chains * n;
        }
        build(hasher, w, &forest);
        for (size_t tree = 0; tree < forest.count; tree++, signature += slhdsa_layer_bytes(set)) {
            for (size_t chain = 0; chain < set->chains; chain++)
                memcpy(signature + chain * n, nodes + kept_at(set, tree, chain, digits[chain]), n);
            hbs_wots_digits_of(digits, nodes + tree * n, n, set->digit_bits);
        }
    }
}

const slhdsa_engine hbs_slhdsa_tuned = {
    .workspace_bytes = workspace_bytes,
    .root = top_root,
    .sign_fors = hbs_slhdsa_sign_fors,
    .sign_layers = sign_layers,
    .fors_roots = hbs_slhdsa_fors_roots,
    .chain_ends = hbs_slhdsa_chain_ends,
};
