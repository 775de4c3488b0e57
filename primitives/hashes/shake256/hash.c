#include "primitives/batch/hash.h"

extern const hbs_kernel hbs_shake256_scalar, hbs_shake256_generic, hbs_shake256_bmi2,
    hbs_shake256_avx2, hbs_shake256_avx512, hbs_shake256_neon;

static const hbs_plan plans[] = {
#if HBS_X86
    {HBS_ISA_AVX512, &hbs_shake256_avx512, &hbs_shake256_bmi2, 1},
    {HBS_ISA_AESNI, &hbs_shake256_avx2, &hbs_shake256_bmi2, 1},
#elif HBS_ARM
    {HBS_ISA_ARMV8, &hbs_shake256_neon, &hbs_shake256_scalar, 1},
#endif
    {HBS_ISA_PORTABLE, &hbs_shake256_generic, &hbs_shake256_scalar, 1},
};

const hbs_hash_type hbs_hash_shake256 = {
    .name = "shake256",
    .plans = plans,
};
