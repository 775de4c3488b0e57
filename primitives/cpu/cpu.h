/* Detects what this CPU can run, and defines the instruction-set tiers. */
#ifndef HBS_CPU_H
#define HBS_CPU_H

#include "primitives/common.h"

#if defined(__x86_64__)
#    define HBS_X86 1
#else
#    define HBS_X86 0
#endif
#if defined(__aarch64__) && defined(__ARM_NEON) && !HBS_BIG_ENDIAN
#    define HBS_ARM 1
#else
#    define HBS_ARM 0
#endif

typedef unsigned hbs_features;
enum {
    HBS_CPU_AES = 1 << 0,
    HBS_CPU_AVX2 = 1 << 1, /* with BMI1 and BMI2 */
    HBS_CPU_VAES = 1 << 2,
    HBS_CPU_SHA = 1 << 3,    /* SHA-256 */
    HBS_CPU_AVX512 = 1 << 4, /* F, BW, DQ and VL */
    HBS_CPU_NEON = 1 << 5,   /* AArch64's */
};

/* The tiers of the target architecture come first, and each needs everything that the one before it
 * needs. The tiers of other architectures have names, but no kernels. */
typedef enum {
    HBS_ISA_PORTABLE,
#if HBS_ARM
    HBS_ISA_ARMV8,
#endif
    HBS_ISA_AESNI,
    HBS_ISA_VAES256,
    HBS_ISA_AVX512,
#if !HBS_ARM
    HBS_ISA_ARMV8,
#endif
    HBS_ISA_COUNT,
    HBS_ISA_BEST, /* no tier: let each hash take the widest kernel that runs */
} hbs_isa;

enum { HBS_ISA_NATIVE_COUNT = 1 + (HBS_X86 ? HBS_ISA_AVX512 : 0) + (HBS_ARM ? HBS_ISA_ARMV8 : 0) };

typedef struct {
    const char *name;
    hbs_features needs;
} hbs_tier;

extern const hbs_tier hbs_tiers[HBS_ISA_COUNT];

static inline bool hbs_cpu_has(hbs_features cpu, hbs_features needs) {
    return (cpu & needs) == needs;
}

/* Returns the features that both the CPU and the operating system support. */
hbs_features hbs_cpu_features(void);

/* x86 reports its features in these registers. */
typedef struct {
    uint32_t leaf1_ecx, leaf7_ebx, leaf7_ecx, xcr0;
} hbs_cpuid;

hbs_features hbs_cpu_decode(hbs_cpuid id);

/* Decodes the AT_HWCAP of Linux on AArch64. */
hbs_features hbs_cpu_decode_hwcap(unsigned long hwcap);

#endif
