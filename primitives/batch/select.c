#include "primitives/batch/hash.h"

/* One line for each hash. hbs_hash_NAME is defined in primitives/NAME/hash.c. */
#define HASHES(X)                                                                                  \
    X(chacha12)                                                                                    \
    X(haraka)                                                                                      \
    X(areion)                                                                                      \
    X(simpira)                                                                                     \
    X(sha256)                                                                                      \
    X(shake256)

#define DECLARE(name) extern const hbs_hash_type hbs_hash_##name;
#define LIST(name) &hbs_hash_##name,
HASHES(DECLARE)
const hbs_hash_type *const hbs_hash_types[] = {HASHES(LIST) NULL};

const hbs_prg *hbs_prg_select(hbs_isa isa, hbs_features cpu) {
#if HBS_X86
    if (isa >= HBS_ISA_AVX512 && hbs_cpu_has(cpu, hbs_prg_avx512.needs))
        return &hbs_prg_avx512;
    if (isa >= HBS_ISA_AESNI && hbs_cpu_has(cpu, hbs_prg_avx2.needs))
        return &hbs_prg_avx2;
#elif HBS_ARM
    if (isa >= HBS_ISA_ARMV8 && hbs_cpu_has(cpu, hbs_prg_neon.needs))
        return &hbs_prg_neon;
#else
    (void)isa;
    (void)cpu;
#endif
    return &hbs_prg_generic;
}

static hbs_isa best_tier(hbs_features cpu) {
    hbs_isa isa = HBS_ISA_NATIVE_COUNT - 1;
    while (!hbs_cpu_has(cpu, hbs_tiers[isa].needs))
        isa--;
    return isa;
}

hbs_kernels hbs_kernels_select(const hbs_hash_type *hash, hbs_isa isa, hbs_features cpu) {
    const hbs_plan *plan = hash->plans;
    while (plan->isa > isa || !hbs_cpu_has(cpu, plan->wide->needs | plan->narrow->needs))
        plan++;

    /* A plan may come from a tier that the CPU has only in part, as ChaCha12's AVX-512 does on a
     * Skylake server. The back end is then named for that tier, whose code it runs. */
    if (isa == HBS_ISA_BEST)
        isa = plan->isa > best_tier(cpu) ? plan->isa : best_tier(cpu);

    return (hbs_kernels){
        .hash = hash,
        .isa = isa,
        .wide = plan->wide,
        .narrow = plan->narrow,
        .narrow_up_to = plan->narrow_up_to,
        .prg = hbs_prg_select(isa, cpu),
    };
}
