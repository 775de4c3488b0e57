#include "primitives/simd/choice.h"

static const hbs_features backend_needs[HBS_BACKEND_LIMIT] = {
    [HBS_UNIT_aesni] = HBS_CPU_AVX2 | HBS_CPU_AES,
    [HBS_UNIT_vaes256] = HBS_CPU_AVX2 | HBS_CPU_AES | HBS_CPU_VAES,
    [HBS_UNIT_vaes512] = HBS_CPU_AVX512 | HBS_CPU_AES | HBS_CPU_VAES,
    [HBS_UNIT_bmi2] = HBS_CPU_AVX2,
    [HBS_UNIT_avx2] = HBS_CPU_AVX2,
    [HBS_UNIT_avx512] = HBS_CPU_AVX512,
    [HBS_UNIT_shani] = HBS_CPU_AVX2 | HBS_CPU_SHA,
    [HBS_UNIT_armv8] = HBS_CPU_NEON | HBS_CPU_AES,
    [HBS_UNIT_neon] = HBS_CPU_NEON,
    [HBS_UNIT_armsha] = HBS_CPU_NEON | HBS_CPU_SHA,
};

enum {
    ANY_SHA256 = HBS_KIND_SHA256 | HBS_KIND_SHA256_DIGEST,
    OTHER_WORDS = HBS_KIND_WORDS | HBS_KIND_LANES,
    ANY_WORDS = ANY_SHA256 | OTHER_WORDS,
};

/* A function takes the first row of its kind that the tier allows and the CPU runs. Every kind
 * ends with a portable row.
 *
 * The order is by time. AVX-512 can lower the clock by a quarter, as on Skylake servers, but its
 * rotations and three-input logic save far more than that. The PRG takes the tier of its hash, so
 * that an AES hash without VAES keeps the full clock. */
/* clang-format off */
#define ROW(kinds, isa, wide, narrow, narrow_up_to)                                                \
    {kinds, HBS_ISA_##isa, HBS_UNIT_##wide, HBS_UNIT_##narrow, narrow_up_to}
static const struct {
    unsigned kinds;
    hbs_isa isa;
    size_t wide, narrow, narrow_up_to;
} choices[] = {
    ROW(HBS_KIND_AES,           AVX512,   vaes512,   aesni,      3),
    ROW(HBS_KIND_AES,           VAES256,  vaes256,   aesni,      1),
    ROW(HBS_KIND_AES,           AESNI,    aesni,     aesni,      0),
    ROW(HBS_KIND_AES,           ARMV8,    armv8,     armv8,      0),
    ROW(HBS_KIND_AES,           PORTABLE, bitsliced, bitsliced,  0),

    ROW(HBS_KIND_SHA256,        AVX512,   avx512,    shani,     10),
    ROW(HBS_KIND_SHA256_DIGEST, AVX512,   avx512,    shani,     12),
    ROW(ANY_WORDS,              AVX512,   avx512,    bmi2,       1),
    ROW(ANY_SHA256,             VAES256,  shani,     shani,      0),
    ROW(ANY_SHA256,             AESNI,    avx2,      bmi2,       2),
    ROW(OTHER_WORDS,            AESNI,    avx2,      bmi2,       1),
    ROW(ANY_SHA256,             ARMV8,    armsha,    armsha,     0),
    ROW(OTHER_WORDS,            ARMV8,    neon,      scalar,     1),
    ROW(ANY_WORDS,              PORTABLE, generic,   scalar,     1),

    ROW(HBS_KIND_PLAIN,         PORTABLE, scalar,    scalar,     0),
};
/* clang-format on */

hbs_choice hbs_choose(const hbs_kernel_set *set, hbs_isa isa, hbs_features cpu) {
    for (size_t row = 0;; row++) {
        const size_t wide = choices[row].wide, narrow = choices[row].narrow;
        if (choices[row].kinds & set->kind && choices[row].isa <= isa &&
            hbs_cpu_has(cpu, backend_needs[wide] | backend_needs[narrow]))
            return (hbs_choice){choices[row].isa, set->by_backend[wide], set->by_backend[narrow],
                                choices[row].narrow_up_to};
    }
}
