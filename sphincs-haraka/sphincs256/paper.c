/* The `paper` engine: SPHINCS-256 written plainly, calling F and H one or eight at a time in the
 * places where the code behind Table 6 of the Haraka v2 paper did. It is the baseline and the
 * reference, so its batching is not to be improved: docs/constructions.md lists it. */
#include "sphincs-haraka/sphincs256/sphincs256.h"

#include "primitives/batch/batch.h"
#include "primitives/digest/blake.h"
#include "merkle/tree.h"

enum { BATCH = 8, HORST_LEAVES = 1 << HORST_HEIGHT };

static void expand_seed(hbs_node *out, size_t count, const hbs_prg *prg,
                        const sphincs256_secret_key *key, uint64_t address) {
    uint8_t address_bytes[8], stream_key[32];
    hbs_store_le64(address_bytes, address);
    const hbs_piece pieces[] = {{&key->seed, sizeof key->seed}, {address_bytes, 8}};
    hbs_blake256_pieces(stream_key, pieces, HBS_COUNT(pieces));
    prg->stream((uint8_t *)out, count * sizeof *out, stream_key);
}

/* Runs steps `from` to `to` - 1 of `count` chains, with one call for each step. */
static void walk(const hbs_kernels *kernels, hbs_node *chains, size_t count, const hbs_node *masks,
                 size_t from, size_t to) {
    for (size_t step = from; step < to; step++)
        hbs_batch_chains(kernels, chains, chains, count, &masks[step], 1);
}

/* Runs eight whole chains, which stay in the kernel's lanes from one step to the next. */
static void walk_in_lanes(const hbs_kernel *kernel, hbs_node chains[BATCH], const hbs_node *masks) {
    const size_t batches = hbs_batches_for(kernel->layout, BATCH);
    alignas(64) hbs_node lanes[BATCH];
    kernel->pack(lanes, chains, batches);
    for (size_t step = 0; step < WOTS_STEPS; step++)
        kernel->chains(lanes, lanes, batches, &masks[step], 1);
    kernel->unpack(chains, lanes, batches);
}

/* Hashes the first `batched` pairs eight at a time, and the rest one at a time. */
static void level_in_calls(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in,
                           size_t count, const hbs_node mask[2], size_t batched) {
    for (size_t i = 0; i < batched; i += BATCH)
        hbs_batch_level(kernels, out + i, in + 2 * i, BATCH, mask);
    for (size_t i = batched; i < count; i++)
        hbs_single_join(kernels, &out[i], &in[2 * i], &in[2 * i + 1], mask);
}

static void level_singly(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in,
                         size_t count, const hbs_node mask[2]) {
    level_in_calls(kernels, out, in, count, mask, 0);
}

static void level_of_horst(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in,
                           size_t count, const hbs_node mask[2]) {
    if (kernels->hash->paper_long_calls && count >= BATCH)
        hbs_batch_level(kernels, out, in, count, mask);
    else
        level_in_calls(kernels, out, in, count, mask, count / BATCH * BATCH);
}

/* Hashes eight pairs at a time while more than eight remain. */
static void level_of_ltree(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in,
                           size_t count, const hbs_node mask[2]) {
    level_in_calls(kernels, out, in, count, mask, (count - 1) / BATCH * BATCH);
}

static void wots_public_key(const hbs_kernels *kernels, hbs_node ends[WOTS_CHAINS],
                            const hbs_prg *prg, const sphincs256_secret_key *key,
                            uint64_t address) {
    expand_seed(ends, WOTS_CHAINS, prg, key, address);
    size_t k = 0;
    for (; k + BATCH <= WOTS_CHAINS; k += BATCH) {
        if (kernels->hash->paper_long_calls && kernels->wide->layout.lanes <= BATCH)
            walk_in_lanes(kernels->wide, ends + k, key->masks);
        else
            walk(kernels, ends + k, BATCH, key->masks, 0, WOTS_STEPS);
    }
    for (; k < WOTS_CHAINS; k++)
        walk(kernels, ends + k, 1, key->masks, 0, WOTS_STEPS);
}

static void wots_sign(const hbs_kernels *kernels, hbs_node chains[WOTS_CHAINS],
                      const hbs_node *message, const hbs_prg *prg, const sphincs256_secret_key *key,
                      uint64_t address) {
    uint8_t digits[WOTS_CHAINS];
    sphincs256_digits(digits, message);
    expand_seed(chains, WOTS_CHAINS, prg, key, address);
    for (size_t k = 0; k < WOTS_CHAINS; k++)
        walk(kernels, chains + k, 1, key->masks, 0, digits[k]);
}

/* Eight chains start together, each at its own digit, and go on until the longest has ended. Their
 * masks differ, so they are applied before the call. A chain that has ended reads on into the
 * key's other masks. */
static void wots_finish_eight(const hbs_kernels *kernels, hbs_node ends[BATCH],
                              const hbs_node starts[BATCH], const uint8_t digits[BATCH],
                              const hbs_node *masks) {
    hbs_node values[BATCH];
    memcpy(values, starts, sizeof values);
    for (size_t step = 0, running = BATCH;; step++) {
        for (size_t k = 0; k < BATCH; k++) {
            if (digits[k] + step == WOTS_STEPS) {
                ends[k] = values[k];
                running--;
            }
        }
        if (!running)
            return;
        for (size_t k = 0; k < BATCH; k++)
            hbs_xor_nodes(&values[k], &values[k], &masks[digits[k] + step]);
        walk(kernels, values, BATCH, hbs_no_mask, 0, 1);
    }
}

static void wots_finish(const hbs_kernels *kernels, hbs_node ends[WOTS_CHAINS],
                        const hbs_node signature[WOTS_CHAINS], const hbs_node *message,
                        const hbs_node *masks) {
    uint8_t digits[WOTS_CHAINS];
    sphincs256_digits(digits, message);
    size_t k = 0;
    for (; k + BATCH <= WOTS_CHAINS; k += BATCH)
        wots_finish_eight(kernels, ends + k, signature + k, digits + k, masks);
    for (; k < WOTS_CHAINS; k++) {
        ends[k] = signature[k];
        walk(kernels, ends + k, 1, masks, digits[k], WOTS_STEPS);
    }
}

static void ltree(const hbs_kernels *kernels, hbs_node nodes[WOTS_CHAINS], const hbs_node *masks) {
    hbs_sphincs256_reduce(kernels, level_of_ltree, nodes, WOTS_CHAINS, masks, NULL, 0);
}

typedef struct {
    const hbs_kernels *kernels;
    const hbs_node *masks;
} eight_ltrees;

/* A node here is eight nodes, one of each L-tree. */
static void level_of_eight_ltrees(void *context, void *level, size_t count, size_t height) {
    const eight_ltrees *trees = context;
    hbs_node(*nodes)[BATCH] = level;
    for (size_t i = 0; i < count; i++) {
        hbs_node pairs[2 * BATCH];
        for (size_t k = 0; k < HBS_COUNT(pairs); k++)
            pairs[k] = nodes[2 * i + k % 2][k / 2];
        hbs_batch_level(trees->kernels, nodes[i], pairs, BATCH,
                        sphincs256_level_mask(trees->masks, height));
    }
}

static void build_leaves(const hbs_kernels *kernels, hbs_node leaves[BATCH], const hbs_prg *prg,
                         const sphincs256_secret_key *key, size_t layer, uint64_t tree,
                         size_t first, bool side_by_side) {
    hbs_node ends[WOTS_CHAINS], all_ends[WOTS_CHAINS][BATCH];
    for (size_t t = 0; t < BATCH; t++) {
        wots_public_key(kernels, ends, prg, key, sphincs256_address(layer, tree, first + t));
        if (side_by_side) {
            for (size_t k = 0; k < WOTS_CHAINS; k++)
                all_ends[k][t] = ends[k];
        } else {
            ltree(kernels, ends, key->masks);
            leaves[t] = ends[0];
        }
    }
    if (side_by_side) {
        eight_ltrees trees = {kernels, key->masks};
        hbs_tree_reduce(level_of_eight_ltrees, &trees, all_ends, sizeof all_ends[0], WOTS_CHAINS,
                        NULL, 0);
        memcpy(leaves, all_ends[0], sizeof all_ends[0]);
    }
}

/* Builds a tree of 32 leaves. Unless `path` is NULL, it gets the siblings of `leaf`. Only then
 * does the ChaCha12 signer run its L-trees side by side. */
static void build_tree(const hbs_kernels *kernels, hbs_node *root, hbs_node *path,
                       const hbs_prg *prg, const sphincs256_secret_key *key, size_t layer,
                       uint64_t tree, size_t leaf) {
    hbs_node leaves[TREE_LEAVES];
    for (size_t first = 0; first < TREE_LEAVES; first += BATCH)
        build_leaves(kernels, leaves + first, prg, key, layer, tree, first,
                     path && kernels->hash->paper_long_calls);
    hbs_sphincs256_reduce(kernels, level_singly, leaves, TREE_LEAVES,
                          sphincs256_tree_mask(key->masks, 0), path, leaf);
    *root = leaves[0];
}

/* Each level overwrites the one below, so `nodes` needs room for the leaves alone. */
static void horst_sign(const hbs_kernels *kernels, hbs_node nodes[HORST_LEAVES], hbs_node *root,
                       sphincs256_signature *signature, const uint16_t positions[HORST_OPENINGS],
                       const hbs_prg *prg, const sphincs256_secret_key *key, uint64_t index) {
    expand_seed(nodes, HORST_LEAVES, prg, key, sphincs256_horst_address(index));
    for (size_t i = 0; i < HORST_OPENINGS; i++)
        signature->openings[i].secret = nodes[positions[i]];
    for (size_t i = 0; i < HORST_LEAVES; i += BATCH)
        walk(kernels, nodes + i, BATCH, hbs_no_mask, 0, 1);

    for (size_t h = 0; h < HORST_PATH; h++) {
        for (size_t i = 0; i < HORST_OPENINGS; i++)
            signature->openings[i].path[h] = nodes[positions[i] >> h ^ 1];
        level_of_horst(kernels, nodes, nodes, (size_t)HORST_LEAVES >> (h + 1),
                       sphincs256_level_mask(key->masks, h));
    }
    memcpy(signature->cap, nodes, sizeof signature->cap);
    hbs_sphincs256_reduce(kernels, level_of_horst, nodes, HORST_CAP,
                          sphincs256_level_mask(key->masks, HORST_PATH), NULL, 0);
    *root = nodes[0];
}

static bool horst_climb(const hbs_kernels *kernels, hbs_node *root,
                        const sphincs256_signature *signature,
                        const uint16_t positions[HORST_OPENINGS], const hbs_node *masks) {
    bool hold = true;
    for (size_t i = 0; i < HORST_OPENINGS; i++) {
        const sphincs256_opening *opening = &signature->openings[i];
        hbs_node node = opening->secret;
        walk(kernels, &node, 1, hbs_no_mask, 0, 1);
        hbs_sphincs256_climb_path(kernels, &node, positions[i], opening->path, HORST_PATH, masks);
        hold &= memcmp(&node, &signature->cap[positions[i] >> HORST_PATH], sizeof node) == 0;
    }
    hbs_node nodes[HORST_CAP];
    memcpy(nodes, signature->cap, sizeof nodes);
    hbs_sphincs256_reduce(kernels, level_singly, nodes, HORST_CAP,
                          sphincs256_level_mask(masks, HORST_PATH), NULL, 0);
    *root = nodes[0];
    return hold;
}

static void top_root(const hbs_kernels *kernels, hbs_node *root, const hbs_prg *prg,
                     const sphincs256_secret_key *key) {
    build_tree(kernels, root, NULL, prg, key, LAYERS - 1, 0, 0);
}

static void sign(const hbs_kernels *kernels, void *workspace, sphincs256_signature *signature,
                 const uint8_t *message, size_t length, const hbs_prg *prg,
                 const sphincs256_secret_key *key) {
    const uint64_t index = hbs_sphincs256_randomize(signature, message, length, key);
    hbs_node root;
    uint16_t positions[HORST_OPENINGS];
    top_root(kernels, &root, prg, key);
    hbs_sphincs256_positions(positions, &signature->r, key->masks, &root, message, length);
    horst_sign(kernels, workspace, &root, signature, positions, prg, key, index);

    for (size_t layer = 0; layer < LAYERS; layer++) {
        const uint64_t tree = sphincs256_tree(index, layer);
        const size_t leaf = sphincs256_leaf(index, layer);
        sphincs256_layer *part = &signature->layers[layer];
        wots_sign(kernels, part->wots, &root, prg, key, sphincs256_address(layer, tree, leaf));
        build_tree(kernels, &root, part->path, prg, key, layer, tree, leaf);
    }
}

static bool climb(const hbs_kernels *kernels, hbs_node *root, const sphincs256_signature *signature,
                  uint64_t index, const uint16_t positions[HORST_OPENINGS], const hbs_node *masks) {
    const bool paths_hold = horst_climb(kernels, root, signature, positions, masks);
    for (size_t layer = 0; layer < LAYERS; layer++) {
        const sphincs256_layer *part = &signature->layers[layer];
        hbs_node ends[WOTS_CHAINS];
        wots_finish(kernels, ends, part->wots, root, masks);
        ltree(kernels, ends, masks);
        *root = ends[0];
        hbs_sphincs256_climb_path(kernels, root, sphincs256_leaf(index, layer), part->path,
                                  TREE_HEIGHT, sphincs256_tree_mask(masks, 0));
    }
    return paths_hold;
}

const sphincs256_engine hbs_sphincs256_paper = {
    .sign_workspace_bytes = HORST_LEAVES * sizeof(hbs_node),
    .root = top_root,
    .sign = sign,
    .climb = climb,
};
