#include "primitives/cpu/cpu.h"

#include <stdatomic.h>
#if HBS_X86
#    include <cpuid.h>
#elif HBS_ARM && defined(__linux__)
#    include <sys/auxv.h>
#endif

enum {
    AESNI_NEEDS = HBS_CPU_AES | HBS_CPU_AVX2,
    VAES256_NEEDS = AESNI_NEEDS | HBS_CPU_VAES | HBS_CPU_SHA,
    ARMV8_NEEDS = HBS_CPU_NEON | HBS_CPU_AES | HBS_CPU_SHA,
};

const hbs_tier hbs_tiers[HBS_ISA_COUNT] = {
    [HBS_ISA_PORTABLE] = {"portable", 0},
    [HBS_ISA_AESNI] = {"aesni", AESNI_NEEDS},
    [HBS_ISA_VAES256] = {"vaes256", VAES256_NEEDS},
    [HBS_ISA_AVX512] = {"avx512", VAES256_NEEDS | HBS_CPU_AVX512},
    [HBS_ISA_ARMV8] = {"armv8", ARMV8_NEEDS},
};

#define LEAF1_AES (1U << 25)
#define LEAF1_OSXSAVE (1U << 27)
#define LEAF1_AVX (1U << 28)
#define LEAF7_BMI1_AVX2_BMI2 (1U << 3 | 1U << 5 | 1U << 8)
#define LEAF7_AVX512_F_DQ_BW_VL (1U << 16 | 1U << 17 | 1U << 30 | 1U << 31)
#define LEAF7_SHA (1U << 29)
#define LEAF7_VAES (1U << 9)
#define XCR0_YMM 0x06U
#define XCR0_ZMM 0xe6U

hbs_features hbs_cpu_decode(hbs_cpuid id) {
    const bool avx2 = hbs_cpu_has(id.leaf1_ecx, LEAF1_OSXSAVE | LEAF1_AVX) &&
                      hbs_cpu_has(id.xcr0, XCR0_YMM) &&
                      hbs_cpu_has(id.leaf7_ebx, LEAF7_BMI1_AVX2_BMI2);
    const bool avx512 = avx2 && hbs_cpu_has(id.xcr0, XCR0_ZMM) &&
                        hbs_cpu_has(id.leaf7_ebx, LEAF7_AVX512_F_DQ_BW_VL);
    hbs_features features = 0;
    features |= id.leaf1_ecx & LEAF1_AES ? HBS_CPU_AES : 0;
    features |= id.leaf7_ebx & LEAF7_SHA ? HBS_CPU_SHA : 0;
    features |= avx2 ? HBS_CPU_AVX2 : 0;
    features |= avx2 && id.leaf7_ecx & LEAF7_VAES ? HBS_CPU_VAES : 0;
    features |= avx512 ? HBS_CPU_AVX512 : 0;
    return features;
}

#define AUXV_ASIMD (1U << 1)
#define AUXV_AES (1U << 3)
#define AUXV_SHA2 (1U << 6)

hbs_features hbs_cpu_decode_hwcap(unsigned long hwcap) {
    hbs_features features = 0;
    features |= hwcap & AUXV_ASIMD ? HBS_CPU_NEON : 0;
    features |= hwcap & AUXV_AES ? HBS_CPU_AES : 0;
    features |= hwcap & AUXV_SHA2 ? HBS_CPU_SHA : 0;
    return features;
}

static hbs_features detect(void) {
#if HBS_X86
    hbs_cpuid id = {0};
    unsigned unused;
    __get_cpuid(1, &unused, &unused, &id.leaf1_ecx, &unused);
    __get_cpuid_count(7, 0, &unused, &id.leaf7_ebx, &id.leaf7_ecx, &unused);
    if (id.leaf1_ecx & LEAF1_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(id.xcr0) : "c"(0) : "edx");
    return hbs_cpu_decode(id);
#elif HBS_ARM && defined(__linux__)
    return hbs_cpu_decode_hwcap(getauxval(AT_HWCAP));
#elif HBS_ARM && (defined(__APPLE__) || defined(__ARM_FEATURE_CRYPTO))
    return ARMV8_NEEDS; /* every 64-bit core of Apple's has them */
#else
    return HBS_ARM ? HBS_CPU_NEON : 0;
#endif
}

/* The result is cached, because CPUID traps to the hypervisor in a virtual machine. */
hbs_features hbs_cpu_features(void) {
    static const hbs_features known = 1U << 31;
    static atomic_uint cache;
    hbs_features features = atomic_load_explicit(&cache, memory_order_relaxed);
    if (!features) {
        features = detect() | known;
        atomic_store_explicit(&cache, features, memory_order_relaxed);
    }
    return features & ~known;
}
