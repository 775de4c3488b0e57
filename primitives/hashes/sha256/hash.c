#include "primitives/batch/hash.h"

extern const hbs_kernel hbs_sha256_scalar, hbs_sha256_generic, hbs_sha256_bmi2, hbs_sha256_avx2,
    hbs_sha256_avx512, hbs_sha256_shani, hbs_sha256_armsha;

static const hbs_plan plans[] = {
#if HBS_X86
    {HBS_ISA_AVX512, &hbs_sha256_avx512, &hbs_sha256_shani, 10},
    {HBS_ISA_AVX512, &hbs_sha256_avx512, &hbs_sha256_bmi2, 1},
    {HBS_ISA_VAES256, &hbs_sha256_shani, &hbs_sha256_shani, 0},
    {HBS_ISA_AESNI, &hbs_sha256_avx2, &hbs_sha256_bmi2, 2},
#elif HBS_ARM
    {HBS_ISA_ARMV8, &hbs_sha256_armsha, &hbs_sha256_armsha, 0},
#endif
    {HBS_ISA_PORTABLE, &hbs_sha256_generic, &hbs_sha256_scalar, 1},
};

const hbs_hash_type hbs_hash_sha256 = {
    .name = "sha256",
    .plans = plans,
};
