/* The `tuned` engine. It works in rows of 32 lanes, and gives each lane a tree of its own: the
 * L-tree of one of a layer's 32 leaves, or one of HORST's 32 subtrees of height 11. Joining two
 * nodes is then joining two rows, so nothing moves between lanes from the PRG to those roots,
 * and since a pair is joined as soon as it exists, all of it stays in the L1 cache. */
#include "sphincs-haraka/sphincs256/sphincs256.h"

#include "merkle/chains.h"
#include "primitives/batch/batch.h"

enum { LANE_HEIGHT = HORST_PATH + 1, LANE_LEAVES = 1 << LANE_HEIGHT };
_Static_assert((size_t)TREE_LEAVES == HBS_ROW_LANES && HORST_CAP == 2 * HBS_ROW_LANES,
               "a row holds the leaves of a tree, and two rows the cap of HORST");

/* Node i of height h is built in pairs[h][i % 2]. */
typedef hbs_row row_pair[2];

static void walk(const hbs_kernels *kernels, hbs_row *rows, size_t count, const hbs_node *masks,
                 size_t from, size_t to) {
    const hbs_kernel *kernel = kernels->wide;
    hbs_node *batches = (hbs_node *)rows;
    if (from < to)
        kernel->chains(batches, batches, hbs_batches_for(kernel->layout, count * HBS_ROW_LANES),
                       masks + from, to - from);
}

static void join(const hbs_kernels *kernels, hbs_row *out, const hbs_row *left,
                 const hbs_row *right, const hbs_node *masks, size_t height) {
    const hbs_kernel *kernel = kernels->wide;
    kernel->join(out->nodes, left->nodes, right->nodes, 1,
                 hbs_batches_for(kernel->layout, HBS_ROW_LANES),
                 sphincs256_level_mask(masks, height));
}

/* Joins the pair at `height` into node `parent` of the level above. */
static void join_pair(const hbs_kernels *kernels, row_pair *pairs, const hbs_node *masks,
                      size_t height, size_t parent) {
    join(kernels, &pairs[height + 1][parent % 2], &pairs[height][0], &pairs[height][1], masks,
         height);
}

/* Says which values of the signing leaf's chains are copied out while its tree is built. */
typedef struct {
    size_t leaf;
    const uint8_t *digits; /* the one step to keep of each chain, or NULL to keep all 16 */
    hbs_node *kept;
} chain_taps;

/* Takes one or two rows, which hold chain `first` and the next of every leaf, to their ends. */
static void walk_chains(const hbs_kernels *kernels, hbs_row *rows, size_t count,
                        const hbs_node *masks, size_t first, const chain_taps *taps) {
    const uint8_t *digits = taps && taps->digits ? taps->digits + first : NULL;
    uint32_t stops = taps && !digits ? (1U << CHAIN_VALUES) - 1 : 0;
    for (size_t i = 0; digits && i < count; i++)
        stops |= 1U << digits[i];

    size_t step = 0;
    for (; stops; stops &= stops - 1) {
        const size_t stop = (size_t)__builtin_ctz(stops);
        walk(kernels, rows, count, masks, step, stop);
        step = stop;
        for (size_t i = 0, chain = first; i < count; i++, chain++)
            if (!digits || digits[i] == step)
                hbs_get_lane(kernels->wide->layout,
                             &taps->kept[digits ? chain : chain * CHAIN_VALUES + step],
                             rows[i].nodes, taps->leaf);
    }
    walk(kernels, rows, count, masks, step, WOTS_STEPS);
}

/* Builds a tree of 32 leaves. With `taps`, it also gives the path of the signing leaf. */
static void build_tree(const hbs_kernels *kernels, hbs_node *root, hbs_node *path,
                       const hbs_prg *prg, const sphincs256_secret_key *key, size_t layer,
                       uint64_t tree, const chain_taps *taps) {
    uint64_t addresses[TREE_LEAVES];
    for (size_t leaf = 0; leaf < TREE_LEAVES; leaf++)
        addresses[leaf] = sphincs256_address(layer, tree, leaf);
    hbs_streams streams;
    prg->start(&streams, &key->seed, addresses, 0, kernels->wide->layout.word_bytes);

    row_pair pairs[LTREE_HEIGHT];
    for (size_t first = 0; first < WOTS_CHAINS; first += 2) {
        const size_t count = hbs_min(WOTS_CHAINS - first, 2), last = first + count - 1;
        prg->next(pairs[0], &streams);
        walk_chains(kernels, pairs[0], count, key->masks, first, taps);
        for (size_t h = 0; last >> h & 1; h++)
            join_pair(kernels, pairs, key->masks, h, last >> (h + 1));
    }

    /* One node is left over for each set bit of 67. Each is the left neighbour of those below
     * it. */
    hbs_row *leaves = &pairs[0][0];
    for (size_t h = 1; h < LTREE_HEIGHT; h++)
        if (WOTS_CHAINS >> h & 1)
            join(kernels, leaves, &pairs[h][0], leaves, key->masks, h);

    kernels->wide->unpack(leaves->nodes, leaves->nodes,
                          hbs_batches_for(kernels->wide->layout, TREE_LEAVES));
    hbs_sphincs256_reduce(kernels, hbs_batch_level, leaves->nodes, TREE_LEAVES,
                          sphincs256_tree_mask(key->masks, 0), path, taps ? taps->leaf : 0);
    *root = leaves->nodes[0];
}

typedef struct {
    row_pair pairs[LANE_HEIGHT];
    /* This has an entry for each inner node of a lane's subtree, numbered as in a heap. Bit i is
     * set if the path of opening i goes through that node in any lane. */
    uint32_t openings_below[LANE_LEAVES];
} horst_workspace;

static size_t heap_number(size_t leaf, size_t height) {
    return (LANE_LEAVES + leaf % LANE_LEAVES) >> height;
}

/* Fills in the cap and the openings of the signature. */
static void horst_sign(const hbs_kernels *kernels, horst_workspace *work,
                       sphincs256_signature *signature, const uint16_t positions[HORST_OPENINGS],
                       const hbs_prg *prg, const sphincs256_secret_key *key, uint64_t index) {
    const hbs_kernel *kernel = kernels->wide;
    memset(work->openings_below, 0, sizeof work->openings_below);
    for (size_t i = 0; i < HORST_OPENINGS; i++)
        for (size_t h = 1; h <= HORST_PATH; h++)
            work->openings_below[heap_number(positions[i], h)] |= UINT32_C(1) << i;

    /* Every lane reads the same stream, each from its own part. */
    uint64_t addresses[HBS_ROW_LANES];
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
        addresses[lane] = sphincs256_horst_address(index);
    hbs_streams streams;
    prg->start(&streams, &key->seed, addresses, LANE_LEAVES / 2, kernel->layout.word_bytes);

    for (size_t leaf = 1; leaf < LANE_LEAVES; leaf += 2) {
        prg->next(work->pairs[0], &streams);
        for (uint32_t set = work->openings_below[heap_number(leaf, 1)]; set; set &= set - 1) {
            const size_t i = (size_t)__builtin_ctz(set);
            hbs_get_lane(kernel->layout, &signature->openings[i].secret,
                         work->pairs[0][positions[i] % 2].nodes, positions[i] / LANE_LEAVES);
        }
        walk(kernels, work->pairs[0], 2, hbs_no_mask, 0, 1);

        for (size_t h = 0; h < HORST_PATH && leaf >> h & 1; h++) {
            for (uint32_t set = work->openings_below[heap_number(leaf, h + 1)]; set;
                 set &= set - 1) {
                const size_t i = (size_t)__builtin_ctz(set);
                hbs_get_lane(kernel->layout, &signature->openings[i].path[h],
                             work->pairs[h][(positions[i] >> h ^ 1) % 2].nodes,
                             positions[i] / LANE_LEAVES);
            }
            join_pair(kernels, work->pairs, key->masks, h, leaf >> (h + 1));
        }
    }
    for (size_t i = 0; i < HORST_CAP; i++)
        hbs_get_lane(kernel->layout, &signature->cap[i], work->pairs[HORST_PATH][i % 2].nodes,
                     i / 2);
}

static void horst_root(const hbs_kernels *kernels, hbs_node *root, const hbs_node cap[HORST_CAP],
                       const hbs_node *masks) {
    hbs_node nodes[HORST_CAP / 2];
    hbs_batch_level(kernels, nodes, cap, HORST_CAP / 2, sphincs256_level_mask(masks, HORST_PATH));
    hbs_sphincs256_reduce(kernels, hbs_batch_level, nodes, HORST_CAP / 2,
                          sphincs256_level_mask(masks, HORST_PATH + 1), NULL, 0);
    *root = nodes[0];
}

static void top_root(const hbs_kernels *kernels, hbs_node *root, const hbs_prg *prg,
                     const sphincs256_secret_key *key) {
    build_tree(kernels, root, NULL, prg, key, LAYERS - 1, 0, NULL);
}

typedef struct {
    horst_workspace horst;
    hbs_node top_chains[WOTS_CHAINS * CHAIN_VALUES];
} sign_workspace;

/* The top tree comes first, because its root goes into the message digest. What its leaf has to
 * sign is known only at the end, so that leaf's chains are kept whole. */
static void sign(const hbs_kernels *kernels, void *workspace, sphincs256_signature *signature,
                 const uint8_t *message, size_t length, const hbs_prg *prg,
                 const sphincs256_secret_key *key) {
    sign_workspace *work = workspace;
    sphincs256_layer *top = &signature->layers[LAYERS - 1];
    const uint64_t index = hbs_sphincs256_randomize(signature, message, length, key);

    hbs_node root;
    const chain_taps top_taps = {sphincs256_leaf(index, LAYERS - 1), NULL, work->top_chains};
    build_tree(kernels, &root, top->path, prg, key, LAYERS - 1, 0, &top_taps);

    uint16_t positions[HORST_OPENINGS];
    hbs_sphincs256_positions(positions, &signature->r, key->masks, &root, message, length);
    horst_sign(kernels, &work->horst, signature, positions, prg, key, index);
    horst_root(kernels, &root, signature->cap, key->masks);

    uint8_t digits[WOTS_CHAINS];
    for (size_t layer = 0; layer < LAYERS - 1; layer++) {
        sphincs256_layer *part = &signature->layers[layer];
        const chain_taps taps = {sphincs256_leaf(index, layer), digits, part->wots};
        sphincs256_digits(digits, &root);
        build_tree(kernels, &root, part->path, prg, key, layer, sphincs256_tree(index, layer),
                   &taps);
    }
    sphincs256_digits(digits, &root);
    for (size_t chain = 0; chain < WOTS_CHAINS; chain++)
        top->wots[chain] = work->top_chains[chain * CHAIN_VALUES + digits[chain]];
}

/* Climbs the 32 paths side by side. */
static bool horst_paths_hold(const hbs_kernels *kernels, const sphincs256_signature *signature,
                             const uint16_t positions[HORST_OPENINGS], const hbs_node *masks) {
    alignas(64) hbs_node nodes[HORST_OPENINGS], pairs[2 * HORST_OPENINGS];
    for (size_t i = 0; i < HORST_OPENINGS; i++)
        nodes[i] = signature->openings[i].secret;
    hbs_batch_chains(kernels, nodes, nodes, HORST_OPENINGS, hbs_no_mask, 1);

    for (size_t h = 0; h < HORST_PATH; h++) {
        for (size_t i = 0; i < HORST_OPENINGS; i++) {
            const size_t side = positions[i] >> h & 1;
            pairs[2 * i + side] = nodes[i];
            pairs[2 * i + 1 - side] = signature->openings[i].path[h];
        }
        hbs_batch_level(kernels, nodes, pairs, HORST_OPENINGS, sphincs256_level_mask(masks, h));
    }
    for (size_t i = 0; i < HORST_OPENINGS; i++)
        if (memcmp(&nodes[i], &signature->cap[positions[i] >> HORST_PATH], sizeof *nodes) != 0)
            return false;
    return true;
}

static bool climb(const hbs_kernels *kernels, hbs_node *root, const sphincs256_signature *signature,
                  uint64_t index, const uint16_t positions[HORST_OPENINGS], const hbs_node *masks) {
    const bool paths_hold = horst_paths_hold(kernels, signature, positions, masks);
    horst_root(kernels, root, signature->cap, masks);

    for (size_t layer = 0; layer < LAYERS; layer++) {
        const sphincs256_layer *part = &signature->layers[layer];
        uint8_t digits[WOTS_CHAINS];
        alignas(64) hbs_node ends[WOTS_CHAINS];
        sphincs256_digits(digits, root);
        hbs_finish_chains(kernels, ends, part->wots, digits, WOTS_CHAINS, masks, WOTS_STEPS);
        hbs_sphincs256_reduce(kernels, hbs_batch_level, ends, WOTS_CHAINS, masks, NULL, 0);
        *root = ends[0];
        hbs_sphincs256_climb_path(kernels, root, sphincs256_leaf(index, layer), part->path,
                                  TREE_HEIGHT, sphincs256_tree_mask(masks, 0));
    }
    return paths_hold;
}

const sphincs256_engine hbs_sphincs256_tuned = {
    .sign_workspace_bytes = sizeof(sign_workspace),
    .root = top_root,
    .sign = sign,
    .climb = climb,
};
