/* The description of a short-input hash, and the kernels that it runs on one tier. */
#ifndef HBS_HASH_H
#define HBS_HASH_H

#include "primitives/simd/choice.h"
#include "primitives/simd/kernel.h"

typedef struct {
    const char *name;       /* for flags and files, such as "sha256" */
    const char *label;      /* for tables, such as "SHA-256" */
    const char *aliases[2]; /* other names that a user may type; unused ones are NULL */
    uint8_t number;         /* from 1 to 127, for private identifiers of parameter sets; or 0 */
    unsigned security_bits; /* the classical level that its designers claim, or 0 if unknown */
    const char *caution;    /* a sentence on why that level may not hold, or NULL */
    unsigned f_aes_rounds, h_aes_rounds;
    const hbs_kernel_set *kernels;
    /* A hash that takes SHAKE256's place has this (digest/digest.h). Its F and H are the first 32
     * bytes of that digest, and are never folded. It is NULL in every built-in hash. */
    const struct hbs_digest_type *digest;
    bool lacks_f; /* true of an AES permutation of 512 bits that has none of 256 beside it */
    /* Computes left->prepared. It is NULL if H does no work on its left input alone. */
    void (*prepare_left)(hbs_left *left);
    /* The last two make the `paper` engine of SPHINCS-256 follow the ChaCha12 signer of Table 6.
     * Unlike the Haraka signer, it keeps chains in lanes, hashes a level of HORST in one call, runs
     * L-trees side by side, and has other code for single calls. */
    bool paper_long_calls;
    const hbs_kernel *paper_single_calls;
} hbs_hash_type;

/* hbs_choice explains the last three members. */
typedef struct {
    const hbs_hash_type *hash;
    hbs_isa isa;
    const hbs_kernel *wide;
    const hbs_kernel *narrow;
    size_t narrow_up_to;
} hbs_kernels;

/* `isa` must be HBS_ISA_BEST, or a tier that `cpu` has. */
hbs_kernels hbs_kernels_select(const hbs_hash_type *hash, hbs_isa isa, hbs_features cpu);

#endif
