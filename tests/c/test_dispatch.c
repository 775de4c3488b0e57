/* Tests the choice of kernels for other CPUs than this machine's. */
#include "measure/timing/identity.h"
#include "sphincs-haraka/sphincs256/prg.h"
#include "tests/c/check.h"

enum {
    HASWELL = HBS_CPU_AES | HBS_CPU_AVX2,
    SKYLAKE_SERVER = HASWELL | HBS_CPU_AVX512,
    ZEN2 = HASWELL | HBS_CPU_SHA,
    ZEN3 = ZEN2 | HBS_CPU_VAES,
    ZEN4 = ZEN3 | HBS_CPU_AVX512,
    ARM_CRYPTO = HBS_CPU_NEON | HBS_CPU_AES | HBS_CPU_SHA,
};

static void check_decoding(void) {
    const hbs_cpuid zen4 = {0xfeda3203, 0xf1bf07ab, 0x00415f5e, 0xe7};
    hbs_cpuid id = zen4;
    CHECK(hbs_cpu_decode(id) == ZEN4);
    id.xcr0 = 0x07; /* the system saves no 512-bit registers */
    CHECK(hbs_cpu_decode(id) == ZEN3);
    id.xcr0 = 0x03; /* nor 256-bit ones */
    CHECK(hbs_cpu_decode(id) == (HBS_CPU_AES | HBS_CPU_SHA));
    id = zen4;
    id.leaf7_ebx &= ~(1U << 31); /* no AVX-512 VL */
    CHECK(hbs_cpu_decode(id) == ZEN3);
    id = zen4;
    id.leaf7_ecx &= ~(1U << 9); /* no VAES */
    CHECK(hbs_cpu_decode(id) == (ZEN2 | HBS_CPU_AVX512));
    CHECK(hbs_cpu_decode((hbs_cpuid){0}) == 0);
    CHECK(hbs_cpu_decode_hwcap(0x8ff) == ARM_CRYPTO);   /* a Cortex-A72 */
    CHECK(hbs_cpu_decode_hwcap(0x887) == HBS_CPU_NEON); /* one without the extensions */
}

static void check_core_kind(hbs_identity id, const char *expected) {
    CHECK(strcmp(hbs_core_kind(id), expected) == 0);
}

static void check_arm_name(uint32_t midr, const char *expected) {
    char name[HBS_CORE_NAME_BYTES];
    CHECK(strcmp(hbs_arm_core_name(name, midr), expected) == 0);
}

static void check_choice(hbs_features cpu, const char *hash, const char *isa,
                         const char *expected) {
    hbs_kernels kernels;
    char chosen[80];
    CASE("%s", expected);
    CHECK_OK(hbs_kernels_find(&kernels, hash, isa, cpu));
    snprintf(chosen, sizeof chosen, "%s: %s %s %s", hbs_isa_name(kernels.isa), kernels.wide->name,
             kernels.narrow->name, hbs_prg_select(kernels.isa, cpu)->name);
    CHECK(strcmp(chosen, expected) == 0);
}

/* Returns the features that the flags in backends.mk let a back end use. */
static hbs_features needs(const char *backend) {
    static const struct {
        const char *backend;
        hbs_features needs;
    } table[] = {
        {"aesni", HASWELL},
        {"vaes256", HASWELL | HBS_CPU_VAES},
        {"vaes512", SKYLAKE_SERVER | HBS_CPU_VAES},
        {"bmi2", HBS_CPU_AVX2},
        {"avx2", HBS_CPU_AVX2},
        {"avx512", HBS_CPU_AVX2 | HBS_CPU_AVX512},
        {"shani", HBS_CPU_AVX2 | HBS_CPU_SHA},
        {"neon", HBS_CPU_NEON},
        {"armv8", HBS_CPU_NEON | HBS_CPU_AES},
        {"armsha", HBS_CPU_NEON | HBS_CPU_SHA},
    };
    for (size_t i = 0; i < HBS_COUNT(table); i++)
        if (strcmp(table[i].backend, backend) == 0)
            return table[i].needs;
    return 0;
}

/* No choice needs a feature that the CPU or the named tier lacks, and the PRG can fill its batches.
 */
static void check_any_choice(hbs_features cpu, const char *hash, size_t tier) {
    const char *isa = hbs_isa_name(tier);
    const hbs_features allowed = isa ? hbs_tiers[tier].needs : cpu;
    hbs_kernels kernels;
    CASE("features %x, %s, tier %zu", cpu, hash, tier);
    const hbs_status status = hbs_kernels_find(&kernels, hash, isa, cpu);
    CHECK(status == (hbs_cpu_has(cpu, allowed) ? HBS_OK : HBS_ERR_CPU));
    if (status != HBS_OK)
        return;
    const hbs_kernel *wide = kernels.wide;
    const hbs_prg *prg = hbs_prg_select(kernels.isa, cpu);
    CHECK(hbs_cpu_has(allowed, needs(wide->name) | needs(kernels.narrow->name) | needs(prg->name)));
    CHECK(!isa || kernels.isa == tier);
    CHECK(wide->layout.word_bytes == sizeof(hbs_node) ||
          wide->layout.word_bytes * wide->layout.lanes == prg->register_bytes);
}

/* Table 6's engine keeps the authors' instructions, on a tier where ours differ. */
static void check_published_mix(void) {
    hbs_scheme tuned, paper;
    CASE("the kernels of the paper engine");
    CHECK_OK(hbs_scheme_find(&tuned, "sphincs256", "haraka", NULL, "tuned", ZEN3));
    CHECK_OK(hbs_scheme_find(&paper, "sphincs256", "haraka", NULL, "paper", ZEN3));
    CHECK(paper.kernels.wide == tuned.kernels.wide->as_published);
    CHECK(paper.kernels.narrow == tuned.kernels.narrow->as_published);
    CHECK(paper.kernels.wide->join != tuned.kernels.wide->join);
}

int main(void) {
    check_decoding();
    check_core_kind((hbs_identity){.leaf7_edx = 1U << 15, .leaf1a_eax = 0x40000001}, "performance");
    check_core_kind((hbs_identity){.leaf7_edx = 1U << 15, .leaf1a_eax = 0x20000001}, "efficiency");
    check_core_kind((hbs_identity){.leaf1a_eax = 0x20000001}, "");
    check_core_kind((hbs_identity){.amd_eax = 1U << 30, .amd_ebx = 1U << 28}, "efficiency");
    check_arm_name(0x413fd0c1, "Arm Neoverse N1");
    check_arm_name(0x610fd0c0, "ARMv8 implementer 0x61 part 0xd0c");
    check_arm_name(0, "unnamed CPU");
    check_choice(0, "haraka", NULL, "portable: bitsliced bitsliced generic");
    check_choice(ZEN4, "sha256", "portable", "portable: generic scalar generic");
    if (HBS_X86) {
        check_choice(HASWELL, "haraka", NULL, "aesni: aesni aesni avx2");
        check_choice(SKYLAKE_SERVER, "haraka", NULL, "aesni: aesni aesni avx2");
        check_choice(SKYLAKE_SERVER, "chacha12", NULL, "avx512: avx512 bmi2 avx512");
        check_choice(SKYLAKE_SERVER, "sha256", NULL, "avx512: avx512 bmi2 avx512");
        check_choice(ZEN2, "sha256", NULL, "vaes256: shani shani avx2");
        check_choice(ZEN2, "chacha12", NULL, "aesni: avx2 bmi2 avx2");
        check_choice(ZEN3, "areion", NULL, "vaes256: vaes256 aesni avx2");
        check_choice(ZEN4, "simpira", NULL, "avx512: vaes512 aesni avx512");
        check_choice(ZEN4, "sha256", "aesni", "aesni: avx2 bmi2 avx2");
        check_published_mix();
    }
    if (HBS_ARM) {
        check_choice(ARM_CRYPTO, "haraka", NULL, "armv8: armv8 armv8 neon");
        check_choice(ARM_CRYPTO, "sha256", NULL, "armv8: armsha armsha neon");
        check_choice(ARM_CRYPTO, "shake256", NULL, "armv8: neon scalar neon");
        check_choice(HBS_CPU_NEON, "haraka", NULL, "portable: bitsliced bitsliced generic");
        check_choice(HBS_CPU_NEON, "chacha12", NULL, "armv8: neon scalar neon");
    }
    const hbs_features all = hbs_tiers[HBS_ISA_NATIVE_COUNT - 1].needs;
    for (hbs_features cpu = 0; cpu <= all; cpu++) {
        const bool exists = hbs_cpu_has(all, cpu) &&
                            (cpu & HBS_CPU_AVX2 || !(cpu & (HBS_CPU_VAES | HBS_CPU_AVX512)));
        for (size_t hash = 0; exists && hbs_hash_name(hash); hash++)
            for (size_t tier = 0; tier <= HBS_ISA_COUNT; tier++)
                check_any_choice(cpu, hbs_hash_name(hash), tier);
    }
    return 0;
}
