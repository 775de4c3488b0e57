/* SLH-DSA (FIPS 205), SPHINCS+-Haraka and this project's research forms, which docs/slhdsa.md
 * defines. One body (slhdsa.c) serves them all: a *form* supplies the hash functions, and an
 * *engine* decides the order in which chains and trees are computed. */
#ifndef HBS_SLHDSA_H
#define HBS_SLHDSA_H

#include "primitives/digest/digest.h"
#include "scheme/family.h"

/* ---- Parameter sets (section 11) ---- */

enum {
    SLHDSA_MAX_N = 32,
    SLHDSA_MAX_CHAINS = 8 * SLHDSA_MAX_N + 9, /* with digits of one bit */
    SLHDSA_MAX_HEIGHT = 68,
    SLHDSA_MAX_TREE_HEIGHT = 25,
    SLHDSA_MAX_FORS_HEIGHT = 26,
    SLHDSA_MAX_FORS_TREES = 64,
    SLHDSA_MAX_CONTEXT_BYTES = 255,
};

typedef enum {
    SLHDSA_SHA2,
    SLHDSA_SHAKE,   /* also with another digest in SHAKE256's place */
    SLHDSA_SPONGE,  /* SPHINCS+-Haraka-simple 3.1, with any AES hash in Haraka's place */
    SLHDSA_GENERIC, /* a fold of any H */
} slhdsa_form_id;

typedef struct {
    slhdsa_form_id form;
    size_t n, digit_bits, chains;   /* n, lg w and len */
    size_t layers, tree_height;     /* d and h' */
    size_t fors_trees, fors_height; /* k and a */
} slhdsa_set;

/* Nine sets have short names: the six of FIPS 205, and then three of the draft SP 800-230. Each has
 * a plain name, one with -generic, and two standard ones. */
enum { SLHDSA_FINAL_SIZES = 6, SLHDSA_SIZES = 9, SLHDSA_CUSTOM = SLHDSA_SIZES };
typedef enum {
    SLHDSA_PLAIN_NAME,
    SLHDSA_GENERIC_NAME,
    SLHDSA_SHA2_NAME,
    SLHDSA_SHAKE_NAME,
} slhdsa_name_kind;
enum { SLHDSA_NAMES = 4 * SLHDSA_SIZES };

typedef struct {
    slhdsa_name_kind kind;
    size_t size; /* which of the nine it is, or SLHDSA_CUSTOM */
} slhdsa_name;

const char *hbs_slhdsa_name(size_t i);
const char *hbs_slhdsa_short_name(slhdsa_name name);

/* Is the family's `parse`. It fills in the name and the set, but not the set's form. */
bool hbs_slhdsa_parse(hbs_scheme *scheme, const char *text);

/* Writes the name that gives every parameter of the set. */
void hbs_slhdsa_spell_out(char text[HBS_NAME_BYTES], const slhdsa_set *set, bool generic);

/* Returns w, the number of values in a chain. */
static inline size_t slhdsa_chain_values(const slhdsa_set *set) {
    return (size_t)1 << set->digit_bits;
}

static inline size_t slhdsa_fors_tree_bytes(const slhdsa_set *set) {
    return (1 + set->fors_height) * set->n;
}

static inline size_t slhdsa_layer_bytes(const slhdsa_set *set) {
    return (set->chains + set->tree_height) * set->n;
}

/* A signature is R, the FORS trees, and the layers from the lowest up. */
static inline size_t slhdsa_layer_offset(const slhdsa_set *set, size_t layer) {
    return set->n + set->fors_trees * slhdsa_fors_tree_bytes(set) + layer * slhdsa_layer_bytes(set);
}

/* ---- The scheme ---- */

typedef struct slhdsa_form slhdsa_form;
typedef struct slhdsa_engine slhdsa_engine;

typedef struct HBS_PARAMS slhdsa_params {
    slhdsa_name name;
    slhdsa_set set;
    const slhdsa_form *form;
    const slhdsa_engine *engine;
    /* `digest` serves F and PRF, and `long_digest` all other functions. They differ only in the
     * SHA2 sets with n > 16. */
    hbs_digest_kernels digest, long_digest;
} slhdsa_params;
HBS_DEFINE_PARAMS(slhdsa_params, slhdsa_params_of);

/* M' of Algorithms 22 and 23 is the head, the context, the OID and the bytes. */
typedef struct {
    uint8_t head[2], oid[11];
    const uint8_t *context, *bytes;
    size_t head_length, context_length, oid_length, length;

    /* These let a search hash the start of a long message once. A form saves its state after the
     * message, or resumes from such a state before it. */
    hbs_digest *save;
    const hbs_digest *resume;
} slhdsa_message;

/* A seed is SK.seed || SK.prf || PK.seed. A public key is PK.seed || PK.root, and a secret key is
 * SK.seed || SK.prf || the public key. */
hbs_keygen_fn hbs_slhdsa_keygen;
hbs_sign_fn hbs_slhdsa_sign;
hbs_verify_fn hbs_slhdsa_verify;

#endif
