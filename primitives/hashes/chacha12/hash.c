#define WORD_BITS 32
#include "primitives/batch/hash.h"
#include "primitives/simd/words.h"

#include "primitives/hashes/chacha12/permute.h"

/* H's first permutation depends on its left input alone. */
static void prepare_left(hbs_left *left) {
    word node[8], state[1][16];
    HBS_EACH (i, 8)
        node[i] = vec_load(&left->node, i);
    chacha12_start(state[0], node);
    chacha12_permute(state, 1);
    HBS_EACH (i, 16)
        vec_store(left->prepared, i, state[0][i]);
}

extern const hbs_kernel hbs_chacha12_scalar, hbs_chacha12_generic, hbs_chacha12_bmi2,
    hbs_chacha12_avx2, hbs_chacha12_avx512, hbs_chacha12_neon;

static const hbs_plan plans[] = {
#if HBS_X86
    {HBS_ISA_AVX512, &hbs_chacha12_avx512, &hbs_chacha12_bmi2, 1},
    {HBS_ISA_AESNI, &hbs_chacha12_avx2, &hbs_chacha12_bmi2, 1},
#elif HBS_ARM
    {HBS_ISA_ARMV8, &hbs_chacha12_neon, &hbs_chacha12_scalar, 1},
#endif
    {HBS_ISA_PORTABLE, &hbs_chacha12_generic, &hbs_chacha12_scalar, 1},
};

const hbs_hash_type hbs_hash_chacha12 = {
    .name = "chacha12",
    .paper_ltrees_side_by_side = true,
    .prepare_left = prepare_left,
    .plans = plans,
};
