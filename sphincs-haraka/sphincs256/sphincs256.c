#include "sphincs-haraka/sphincs256/sphincs256.h"

#include "primitives/batch/batch.h"
#include "primitives/digest/blake.h"
#include "primitives/declassify.h"
#include "merkle/tree.h"

HBS_DEFINE_KERNEL_SET(hbs_prg, prg, LANES);
const hbs_kernel_set *const hbs_prg_kernels = &hbs_prg_set;

static const uint64_t index_limit = UINT64_C(1) << LAYERS * TREE_HEIGHT;

uint64_t hbs_sphincs256_randomize(sphincs256_signature *signature, const uint8_t *message,
                                  size_t length, const sphincs256_secret_key *key) {
    const hbs_piece pieces[] = {{&key->rand, sizeof key->rand}, {message, length}};
    uint8_t digest[64];
    hbs_blake512_pieces(digest, pieces, HBS_COUNT(pieces));

    hbs_store_le64(signature->index, hbs_load_le64(digest) % index_limit);
    HBS_DECLASSIFY(signature->index, sizeof signature->index);
    memcpy(&signature->r, digest + 16, sizeof signature->r);
    return hbs_load_le64(signature->index);
}

void hbs_sphincs256_positions(uint16_t positions[HORST_OPENINGS], const hbs_node *r,
                              const hbs_node *masks, const hbs_node *root, const uint8_t *message,
                              size_t length) {
    const hbs_piece pieces[] = {
        {r, sizeof *r}, {masks, MASKS * sizeof *masks}, {root, sizeof *root}, {message, length}};
    uint8_t digest[64];
    hbs_blake512_pieces(digest, pieces, HBS_COUNT(pieces));
    HBS_DECLASSIFY(digest, sizeof digest);
    for (size_t i = 0; i < HORST_OPENINGS; i++)
        positions[i] = (uint16_t)(digest[2 * i] | digest[2 * i + 1] << 8);
}

typedef struct {
    const hbs_kernels *kernels;
    const hbs_node *masks;
    sphincs256_level_fn *level;
} masked_tree;

static void join(void *context, void *out, const void *left, const void *right, size_t height,
                 size_t parent) {
    const masked_tree *tree = context;
    (void)parent;
    hbs_single_join(tree->kernels, out, left, right, sphincs256_level_mask(tree->masks, height));
}

static void join_level(void *context, void *nodes, size_t pairs, size_t height) {
    const masked_tree *tree = context;
    tree->level(tree->kernels, nodes, nodes, pairs, sphincs256_level_mask(tree->masks, height));
}

void hbs_sphincs256_climb_path(const hbs_kernels *kernels, hbs_node *node, size_t position,
                               const hbs_node *path, size_t height, const hbs_node *masks) {
    masked_tree tree = {kernels, masks, NULL};
    hbs_tree_climb(join, &tree, node, sizeof *node, position, path, height);
}

void hbs_sphincs256_reduce(const hbs_kernels *kernels, sphincs256_level_fn *level, hbs_node *nodes,
                           size_t count, const hbs_node *masks, hbs_node *path, size_t position) {
    masked_tree tree = {kernels, masks, level};
    hbs_tree_reduce(join_level, &tree, nodes, sizeof *nodes, count, path, position);
}

bool hbs_sphincs256_verify(const sphincs256_engine *engine, const hbs_kernels *kernels,
                           const sphincs256_signature *signature, const uint8_t *message,
                           size_t length, const sphincs256_public_key *key) {
    const uint64_t index = hbs_load_le64(signature->index);
    if (index >= index_limit)
        return false;

    uint16_t positions[HORST_OPENINGS];
    hbs_sphincs256_positions(positions, &signature->r, key->masks, &key->root, message, length);
    hbs_node root; /* the model assumes that a bad signature takes as much work as a good one */
    return engine->climb(kernels, &root, signature, index, positions, key->masks) &&
           memcmp(&root, &key->root, sizeof root) == 0;
}
