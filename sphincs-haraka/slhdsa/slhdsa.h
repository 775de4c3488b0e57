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
    SLHDSA_MAX_CHAINS = 2 * SLHDSA_MAX_N + 3,
    SLHDSA_MAX_FORS_TREES = 35,
    SLHDSA_MAX_CONTEXT_BYTES = 255,
};

typedef enum {
    SLHDSA_SHA2,
    SLHDSA_SHAKE,
    SLHDSA_SPONGE,  /* SPHINCS+-Haraka-simple 3.1, with any AES hash in Haraka's place */
    SLHDSA_GENERIC, /* a fold of any H */
} slhdsa_form_id;

typedef struct {
    const char *standard; /* its name in FIPS 205, or NULL */
    slhdsa_form_id form;
    size_t n, chains;
    size_t layers, tree_height;     /* d and h' */
    size_t fors_trees, fors_height; /* k and a */
} slhdsa_set;

/* The names are the six sizes, then the same with -generic, and then the standard names. */
enum { SLHDSA_SIZES = 6, SLHDSA_FIRST_STANDARD_NAME = 12, SLHDSA_NAMES = 24 };

const char *hbs_slhdsa_name(size_t i);

/* Returns the set with name number `i`. A standard name ignores `kernels`, and any other needs
 * it. */
slhdsa_set hbs_slhdsa_set(size_t i, const hbs_kernels *kernels);

static inline size_t slhdsa_fors_tree_bytes(const slhdsa_set *set) {
    return (1 + set->fors_height) * set->n;
}

static inline size_t slhdsa_layer_bytes(const slhdsa_set *set) {
    return (set->chains + set->tree_height) * set->n;
}

static inline size_t slhdsa_signature_bytes(const slhdsa_set *set) {
    return set->n + set->fors_trees * slhdsa_fors_tree_bytes(set) +
           set->layers * slhdsa_layer_bytes(set);
}

/* ---- The scheme ---- */

typedef struct slhdsa_form slhdsa_form;
typedef struct slhdsa_engine slhdsa_engine;

typedef struct HBS_PARAMS slhdsa_params {
    size_t name_number;
    slhdsa_set set;
    const slhdsa_form *form;
    const slhdsa_engine *engine;
    /* `digest` serves F and PRF, and `long_digest` all other functions. They differ only in the
     * SHA2 sets with n > 16. */
    hbs_digest_kernels digest, long_digest;
} slhdsa_params;
HBS_DEFINE_PARAMS(slhdsa_params, slhdsa_params_of);

typedef struct {
    const uint8_t *bytes, *context;
    size_t length, context_length;
} slhdsa_message;

/* A seed is SK.seed || SK.prf || PK.seed. A public key is PK.seed || PK.root, and a secret key is
 * SK.seed || SK.prf || the public key. */
hbs_keygen_fn hbs_slhdsa_keygen;
hbs_sign_fn hbs_slhdsa_sign;
hbs_verify_fn hbs_slhdsa_verify;

#endif
