/* The plans of a hash that is written over simd/aes.h. They are the same for all of them. */
#ifndef HBS_VEC_AES_PLANS_H
#define HBS_VEC_AES_PLANS_H

#include "primitives/batch/hash.h"

#if HBS_X86
#    define HBS_NATIVE_AES_PLANS(name)                                                             \
        {HBS_ISA_AVX512, &hbs_##name##_vaes512, &hbs_##name##_aesni, 3},                           \
            {HBS_ISA_VAES256, &hbs_##name##_vaes256, &hbs_##name##_aesni, 1},                      \
            {HBS_ISA_AESNI, &hbs_##name##_aesni, &hbs_##name##_aesni, 0},
#elif HBS_ARM
#    define HBS_NATIVE_AES_PLANS(name) {HBS_ISA_ARMV8, &hbs_##name##_armv8, &hbs_##name##_armv8, 0},
#else
#    define HBS_NATIVE_AES_PLANS(name)
#endif

/* Defines `plans`. */
#define HBS_DEFINE_AES_PLANS(name)                                                                 \
    extern const hbs_kernel hbs_##name##_bitsliced, hbs_##name##_aesni, hbs_##name##_vaes256,      \
        hbs_##name##_vaes512, hbs_##name##_armv8;                                                  \
    static const hbs_plan plans[] = {HBS_NATIVE_AES_PLANS(name){                                   \
        HBS_ISA_PORTABLE, &hbs_##name##_bitsliced, &hbs_##name##_bitsliced, 0}}

#endif
