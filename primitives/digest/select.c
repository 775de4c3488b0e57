/* The table of digest kernels. */
#include "primitives/digest/digest.h"

#define DECLARE(name)                                                                              \
    extern const hbs_digest_kernel hbs_digest_##name##_scalar, hbs_digest_##name##_generic,        \
        hbs_digest_##name##_bmi2, hbs_digest_##name##_avx2, hbs_digest_##name##_avx512,            \
        hbs_digest_##name##_neon
DECLARE(sha256);
DECLARE(sha512);
DECLARE(shake);
extern const hbs_digest_kernel hbs_digest_sha256_shani, hbs_digest_sha256_armsha;

typedef struct {
    hbs_isa isa;
    const hbs_digest_kernel *wide, *narrow;
    size_t narrow_up_to;
} plan;

static const plan sha256_plans[] = {
#if HBS_X86
    {HBS_ISA_AVX512, &hbs_digest_sha256_avx512, &hbs_digest_sha256_shani, 12},
    {HBS_ISA_AVX512, &hbs_digest_sha256_avx512, &hbs_digest_sha256_bmi2, 1},
    {HBS_ISA_VAES256, &hbs_digest_sha256_shani, &hbs_digest_sha256_shani, 0},
    {HBS_ISA_AESNI, &hbs_digest_sha256_avx2, &hbs_digest_sha256_bmi2, 2},
#elif HBS_ARM
    {HBS_ISA_ARMV8, &hbs_digest_sha256_armsha, &hbs_digest_sha256_armsha, 0},
#endif
    {HBS_ISA_PORTABLE, &hbs_digest_sha256_generic, &hbs_digest_sha256_scalar, 1},
};

static const plan sha512_plans[] = {
#if HBS_X86
    {HBS_ISA_AVX512, &hbs_digest_sha512_avx512, &hbs_digest_sha512_bmi2, 1},
    {HBS_ISA_AESNI, &hbs_digest_sha512_avx2, &hbs_digest_sha512_bmi2, 1},
#elif HBS_ARM
    {HBS_ISA_ARMV8, &hbs_digest_sha512_neon, &hbs_digest_sha512_scalar, 1},
#endif
    {HBS_ISA_PORTABLE, &hbs_digest_sha512_generic, &hbs_digest_sha512_scalar, 1},
};

static const plan shake_plans[] = {
#if HBS_X86
    {HBS_ISA_AVX512, &hbs_digest_shake_avx512, &hbs_digest_shake_bmi2, 1},
    {HBS_ISA_AESNI, &hbs_digest_shake_avx2, &hbs_digest_shake_bmi2, 1},
#elif HBS_ARM
    {HBS_ISA_ARMV8, &hbs_digest_shake_neon, &hbs_digest_shake_scalar, 1},
#endif
    {HBS_ISA_PORTABLE, &hbs_digest_shake_generic, &hbs_digest_shake_scalar, 1},
};

hbs_digest_kernels hbs_digest_select(hbs_digest_id id, hbs_isa isa, hbs_features cpu) {
    static const struct {
        const char *name;
        size_t block_bytes;
        const plan *plans;
    } functions[] = {
        [HBS_SHA256] = {"sha256", 64, sha256_plans},
        [HBS_SHA512] = {"sha512", 128, sha512_plans},
        [HBS_SHAKE128] = {"shake128", 168, shake_plans},
        [HBS_SHAKE256] = {"shake256", 136, shake_plans},
    };
    const plan *best = functions[id].plans;
    while (best->isa > isa || !hbs_cpu_has(cpu, best->wide->needs | best->narrow->needs))
        best++;
    return (hbs_digest_kernels){id,         functions[id].name, functions[id].block_bytes,
                                best->wide, best->narrow,       best->narrow_up_to};
}
