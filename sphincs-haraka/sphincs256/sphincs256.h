/* SPHINCS-256 (Bernstein et al., EUROCRYPT 2015) with any F and H: the layout of its keys and
 * signatures, and the steps that both engines share. docs/constructions.md has the definition. */
#ifndef HBS_SPHINCS256_H
#define HBS_SPHINCS256_H

#include "merkle/wots.h"
#include "scheme/family.h"
#include "sphincs-haraka/sphincs256/prg.h"

enum {
    WOTS_CHAINS = 67,
    LTREE_HEIGHT = 7,
    LAYERS = 12,
    TREE_HEIGHT = 5,
    TREE_LEAVES = 1 << TREE_HEIGHT,
    HORST_HEIGHT = 16,
    HORST_OPENINGS = 32,
    HORST_PATH = 10, /* paths stop at this height, where the signature has every node */
    HORST_CAP = 1 << (HORST_HEIGHT - HORST_PATH),
    MASKS = 2 * HORST_HEIGHT,
};

typedef struct {
    hbs_node seed;
    hbs_node masks[MASKS];
    hbs_node rand;
} sphincs256_secret_key;

typedef struct {
    hbs_node masks[MASKS];
    hbs_node root;
} sphincs256_public_key;

typedef struct {
    hbs_node secret;
    hbs_node path[HORST_PATH];
} sphincs256_opening;

typedef struct {
    hbs_node wots[WOTS_CHAINS];
    hbs_node path[TREE_HEIGHT];
} sphincs256_layer;

typedef struct {
    hbs_node r;
    uint8_t index[8];
    hbs_node cap[HORST_CAP];
    sphincs256_opening openings[HORST_OPENINGS];
    sphincs256_layer layers[LAYERS];
} sphincs256_signature;

_Static_assert(sizeof(sphincs256_secret_key) == 1088, "the structs are the byte formats");
_Static_assert(sizeof(sphincs256_public_key) == 1056, "the structs are the byte formats");
_Static_assert(sizeof(sphincs256_signature) == 41000, "the structs are the byte formats");

/* Outputs must not overlap inputs. `workspace` is aligned to 64 bytes, and the caller wipes it
 * and the stack. */
typedef struct {
    size_t sign_workspace_bytes;
    void (*root)(const hbs_kernels *kernels, hbs_node *root, const hbs_prg *prg,
                 const sphincs256_secret_key *key);
    void (*sign)(const hbs_kernels *kernels, void *workspace, sphincs256_signature *signature,
                 const uint8_t *message, size_t length, const hbs_prg *prg,
                 const sphincs256_secret_key *key);
    /* Computes the root that a signature leads to. Returns false if a HORST path misses its
     * node. */
    bool (*climb)(const hbs_kernels *kernels, hbs_node *root, const sphincs256_signature *signature,
                  uint64_t index, const uint16_t positions[HORST_OPENINGS], const hbs_node *masks);
} sphincs256_engine;

extern const sphincs256_engine hbs_sphincs256_paper, hbs_sphincs256_tuned;

typedef struct HBS_PARAMS sphincs256_params {
    const sphincs256_engine *engine;
    const hbs_prg *prg;
} sphincs256_params;
HBS_DEFINE_PARAMS(sphincs256_params, sphincs256_params_of);

/* The first returns the mask pair for level `height` of an L-tree or of HORST. The second does so
 * for a tree above the L-trees. */
static inline const hbs_node *sphincs256_level_mask(const hbs_node *masks, size_t height) {
    return masks + 2 * height;
}

static inline const hbs_node *sphincs256_tree_mask(const hbs_node *masks, size_t height) {
    return sphincs256_level_mask(masks, LTREE_HEIGHT + height);
}

/* These return the tree and the leaf that a signature's index uses in a layer. */
static inline uint64_t sphincs256_tree(uint64_t index, size_t layer) {
    return index >> TREE_HEIGHT * (layer + 1);
}

static inline size_t sphincs256_leaf(uint64_t index, size_t layer) {
    return (size_t)(index >> TREE_HEIGHT * layer) % TREE_LEAVES;
}

static inline uint64_t sphincs256_address(size_t layer, uint64_t tree, size_t leaf) {
    return layer | tree << 4 | (uint64_t)leaf << 59;
}

static inline uint64_t sphincs256_horst_address(uint64_t index) {
    return sphincs256_address(LAYERS, sphincs256_tree(index, 0), sphincs256_leaf(index, 0));
}

/* Derives R and the index from the message, writes both to the signature, and returns the index. */
uint64_t hbs_sphincs256_randomize(sphincs256_signature *signature, const uint8_t *message,
                                  size_t length, const sphincs256_secret_key *key);

/* Computes the HORST leaves that a message opens. */
void hbs_sphincs256_positions(uint16_t positions[HORST_OPENINGS], const hbs_node *r,
                              const hbs_node *masks, const hbs_node *root, const uint8_t *message,
                              size_t length);

static inline void sphincs256_digits(uint8_t digits[WOTS_CHAINS], const hbs_node *node) {
    hbs_wots_digits(digits, node->bytes, sizeof *node, HBS_LOW_NIBBLE_FIRST);
}

/* Takes `node`, number `position` in its level, up a path of `height` siblings, one H at a time.
 * `masks` starts with the pair of the first level. */
void hbs_sphincs256_climb_path(const hbs_kernels *kernels, hbs_node *node, size_t position,
                               const hbs_node *path, size_t height, const hbs_node *masks);

/* Hashes one level of a tree. It is hbs_batch_level, or a function that splits the level into
 * smaller calls. */
typedef void sphincs256_level_fn(const hbs_kernels *kernels, hbs_node *out, const hbs_node *in,
                                 size_t count, const hbs_node mask[2]);

/* Calls hbs_tree_reduce with masks. `masks` starts with the pair for the first level. */
void hbs_sphincs256_reduce(const hbs_kernels *kernels, sphincs256_level_fn *level, hbs_node *nodes,
                           size_t count, const hbs_node *masks, hbs_node *path, size_t position);

bool hbs_sphincs256_verify(const sphincs256_engine *engine, const hbs_kernels *kernels,
                           const sphincs256_signature *signature, const uint8_t *message,
                           size_t length, const sphincs256_public_key *key);

#endif
