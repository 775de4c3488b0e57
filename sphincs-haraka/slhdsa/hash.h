/* The interface between SLH-DSA's body, its forms and its engines. */
#ifndef HBS_SLHDSA_HASH_H
#define HBS_SLHDSA_HASH_H

#include "merkle/tree.h"
#include "sphincs-haraka/slhdsa/slhdsa.h"

/* ---- Addresses (FIPS 205, section 4.2) ---- */

/* Returns the leaf that signs the root of this one's tree. */
static inline hbs_place slhdsa_above(const slhdsa_set *set, hbs_place place) {
    return (hbs_place){place.layer + 1, place.tree >> set->tree_height,
                       (size_t)(place.tree % (UINT64_C(1) << set->tree_height))};
}

typedef enum {
    SLHDSA_WOTS_HASH,
    SLHDSA_WOTS_PK,
    SLHDSA_TREE,
    SLHDSA_FORS_TREE,
    SLHDSA_FORS_ROOTS,
    SLHDSA_WOTS_PRF,
    SLHDSA_FORS_PRF,
} slhdsa_address_type;

/* `row` is the chain or the height, and `column` the step or the node's index. */
HBS_INLINE hbs_node slhdsa_address(const slhdsa_set *set, hbs_place place, slhdsa_address_type type,
                                   uint64_t row, uint64_t column) {
    const uint64_t layer = place.layer, kind = type, leaf = type == SLHDSA_TREE ? 0 : place.leaf;
    uint64_t words[4] = {layer << 32, place.tree, kind << 32 | leaf, row << 32 | column};
    if (set->form == SLHDSA_SHA2) { /* compressed: a byte each for layer and type, 8 for the tree */
        words[0] = layer << 56 | place.tree >> 8;
        words[1] = place.tree << 56 | kind << 48 | leaf << 16 | row >> 16;
        words[2] = row << 48 | column << 16;
        words[3] = 0;
    }
    hbs_node address;
    HBS_EACH (i, 4)
        words[i] = HBS_BIG_ENDIAN ? words[i] : __builtin_bswap64(words[i]);
    HBS_EACH (i, 2)
        ((hbs_block *)&address)[i] = (hbs_block){words[2 * i], words[2 * i + 1]};
    return address;
}

/* ---- Forms ---- */

/* Holds a form's F or T in lanes, with its key. */
typedef struct {
    hbs_tweak_kernel kernel;
    const void *key;
} slhdsa_lanes;

/* Counts calls of F, H and PRF, roughly, and reports them now and then. */
typedef struct {
    hbs_progress_fn *report; /* may be NULL */
    void *context;
    uint64_t total, done, reported;
} slhdsa_progress;

/* Holds what one operation needs for hashing. */
typedef struct {
    const slhdsa_params *params;
    const slhdsa_set *set;
    const hbs_kernels *kernels;
    const uint8_t *public_seed;
    const uint8_t *secret_seed; /* NULL when verifying */
    slhdsa_progress *progress;  /* may be NULL */

    slhdsa_lanes f, t; /* F and PRF; H and T */
    union {
        hbs_digest digests[2];
        hbs_aes_constant constants[HBS_SPONGE_MOST_CONSTANTS];
        hbs_left folded;
    } key;
} slhdsa_hasher;

/* FORS with one tree has a T of one value. It differs from F in some forms, so it has this count.
 */
enum { SLHDSA_T_OF_ONE = 0 };

static inline size_t slhdsa_values_bytes(const slhdsa_set *set, size_t count) {
    return (count == SLHDSA_T_OF_ONE ? 1 : count) * set->n;
}

static inline size_t slhdsa_roots_count(const slhdsa_set *set) {
    return set->fors_trees == 1 ? SLHDSA_T_OF_ONE : set->fors_trees;
}

/* Copies bytes `from` to `to` - 1, between places whose words lie the given numbers of words
 * apart. */
HBS_INLINE void slhdsa_copy_part(uint8_t *out, size_t out_step, const uint8_t *in, size_t in_step,
                                 size_t word, size_t from, size_t to) {
    const size_t unit = word < to - from ? word : to - from;
    HBS_EACH (i, (to - from) / unit)
        memcpy(out + (from + i * unit) * out_step, in + (from + i * unit) * in_step, unit);
}

HBS_INLINE void slhdsa_copy_words(uint8_t *out, size_t out_step, const uint8_t *in, size_t in_step,
                                  size_t word, size_t n) {
    slhdsa_copy_part(out, out_step, in, in_step, word, 0, 16);
    if (n == 24)
        slhdsa_copy_part(out, out_step, in, in_step, word, 16, 24);
    else if (n == 32)
        slhdsa_copy_part(out, out_step, in, in_step, word, 16, 32);
}

/* Copies a value by moves of constant size, from which the next load can take it at once. */
HBS_INLINE void slhdsa_copy(uint8_t *out, const uint8_t *in, size_t n) {
    slhdsa_copy_words(out, 1, in, 1, 16, n);
}

struct slhdsa_form {
    /* Fills in the rest of a hasher, from its seed and its kernels. */
    void (*start)(slhdsa_hasher *hasher);
    /* Computes F or PRF of one value, H of two, or T of more. `out` may be among them. */
    void (*hash)(const slhdsa_hasher *hasher, uint8_t *out, const hbs_node *address,
                 const uint8_t *values, size_t count);
    /* These compute PRF_msg, and `length` bytes of H_msg. */
    void (*randomize)(const slhdsa_hasher *hasher, uint8_t *r, const uint8_t *secret,
                      const uint8_t *randomness, const slhdsa_message *message);
    void (*digest)(const slhdsa_hasher *hasher, uint8_t *out, size_t length, const uint8_t *r,
                   const uint8_t *root, const slhdsa_message *message);
};

extern const slhdsa_form hbs_slhdsa_sha2, hbs_slhdsa_shake, hbs_slhdsa_sponge, hbs_slhdsa_generic;

/* The generic form shares SHAKE's PRF_msg and H_msg. */
void hbs_slhdsa_shake_randomize(const slhdsa_hasher *hasher, uint8_t *r, const uint8_t *secret,
                                const uint8_t *randomness, const slhdsa_message *message);
void hbs_slhdsa_shake_digest(const slhdsa_hasher *hasher, uint8_t *out, size_t length,
                             const uint8_t *r, const uint8_t *root, const slhdsa_message *message);

static inline void slhdsa_hash(const slhdsa_hasher *hasher, uint8_t *out, hbs_node address,
                               const uint8_t *values, size_t count) {
    hasher->params->form->hash(hasher, out, &address, values, count);
}

/* ---- Engines ---- */

/* A message's digest selects a leaf of layer 0, and one leaf in each of its FORS trees. FORS leaves
 * are numbered across all trees, as in addresses. */
typedef struct {
    hbs_place place;
    size_t leaves[SLHDSA_MAX_FORS_TREES];
} slhdsa_selection;

/* Values have n bytes, and lie one after another. */
struct slhdsa_engine {
    size_t (*workspace_bytes)(const slhdsa_set *set, bool signing);

    /* Computes the root of the top tree. */
    void (*root)(const slhdsa_hasher *hasher, void *workspace, uint8_t *root);
    /* These write the two parts of a signature. sign_fors also gives the roots of its trees. */
    void (*sign_fors)(const slhdsa_hasher *hasher, void *workspace, uint8_t *signature,
                      uint8_t *roots, const slhdsa_selection *selection);
    void (*sign_layers)(const slhdsa_hasher *hasher, void *workspace, uint8_t *signature,
                        const uint8_t *message, hbs_place place);

    /* These serve verification. They compute the roots of FORS, and the ends of a leaf's chains. */
    void (*fors_roots)(const slhdsa_hasher *hasher, uint8_t *roots, const uint8_t *signature,
                       const slhdsa_selection *selection);
    void (*chain_ends)(const slhdsa_hasher *hasher, uint8_t *ends, const uint8_t *signature,
                       const uint8_t *digits, hbs_place place);
};

extern const slhdsa_engine hbs_slhdsa_paper, hbs_slhdsa_tuned;

/* ---- Parts of the body, for the engines and the instruments ---- */

void hbs_slhdsa_start(slhdsa_hasher *hasher, const hbs_scheme *scheme, const uint8_t *public_seed,
                      const uint8_t *secret_seed);

/* An engine calls this for the leaves that it has made, in a tree of that type. */
void hbs_slhdsa_advance(const slhdsa_hasher *hasher, slhdsa_address_type type, uint64_t leaves);

slhdsa_message hbs_slhdsa_message(const uint8_t *bytes, size_t length, hbs_message_options options);

/* Hashes a message. It fills in only as many leaves as FORS has trees. */
void hbs_slhdsa_select(const slhdsa_hasher *hasher, slhdsa_selection *selection, const uint8_t *r,
                       const uint8_t *root, const slhdsa_message *message);

/* Follows a signature through FORS and the lowest `layers` layers, and gives the root that it
 * reaches. Returns the leaf that signs that root. */
hbs_place hbs_slhdsa_follow(const slhdsa_hasher *hasher, uint8_t *root, const uint8_t *signature,
                            const slhdsa_selection *selection, size_t layers);

/* Writes a layer's signature of `node` by single calls, with the lowest `height` nodes of its path.
 */
void hbs_slhdsa_sign_layer(const slhdsa_hasher *hasher, uint8_t *signature, const uint8_t *node,
                           hbs_place place, size_t height);

/* Takes `node`, which is leaf `position` of a tree of that type, up a path. */
void hbs_slhdsa_climb(const slhdsa_hasher *hasher, uint8_t *node, hbs_place place,
                      slhdsa_address_type type, size_t position, const uint8_t *path);

/* Replaces `node` by the root that a layer's signature of it leads to. */
void hbs_slhdsa_layer_root(const slhdsa_hasher *hasher, uint8_t *node, const uint8_t *signature,
                           hbs_place place);

#endif
