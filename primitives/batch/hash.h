/* The table of hashes, and the choice of kernels for one of them on one tier. */
#ifndef HBS_BACKEND_H
#define HBS_BACKEND_H

#include "primitives/simd/kernel.h"
#include "sphincs-haraka/sphincs256/prg.h"

/* How a hash runs from tier `isa` on. A batch goes to `wide`. What is left over after its last
 * full batch goes to `narrow` if that is at most `narrow_up_to` nodes, the number up to which
 * `narrow` is faster than a part-filled batch. */
typedef struct {
    hbs_isa isa;
    const hbs_kernel *wide;
    const hbs_kernel *narrow;
    size_t narrow_up_to;
} hbs_plan;

typedef struct {
    const char *name;
    unsigned f_aes_rounds, h_aes_rounds;
    /* Table 6's ChaCha12 signer ran eight L-trees side by side; its Haraka signer did not. */
    bool paper_ltrees_side_by_side;
    /* Fills in left->prepared. NULL if H has no use for it. */
    void (*prepare_left)(hbs_left *left);
    /* The fastest first, and a portable one last. */
    const hbs_plan *plans;
} hbs_hash_type;

/* Ends with NULL. */
extern const hbs_hash_type *const hbs_hash_types[];

typedef struct {
    const hbs_hash_type *hash;
    hbs_isa isa;
    const hbs_kernel *wide;
    const hbs_kernel *narrow;
    size_t narrow_up_to;
    const hbs_prg *prg;
} hbs_kernels;

/* `isa` is HBS_ISA_BEST, or a tier that `cpu` has. */
hbs_kernels hbs_kernels_select(const hbs_hash_type *hash, hbs_isa isa, hbs_features cpu);

/* The widest PRG of tier `isa` or below that `cpu` runs. */
const hbs_prg *hbs_prg_select(hbs_isa isa, hbs_features cpu);

#endif
