#include "primitives/batch/hash.h"

static hbs_isa best_tier(hbs_features cpu) {
    hbs_isa isa = HBS_ISA_NATIVE_COUNT - 1;
    while (!hbs_cpu_has(cpu, hbs_tiers[isa].needs))
        isa--;
    return isa;
}

hbs_kernels hbs_kernels_select(const hbs_hash_type *hash, hbs_isa isa, hbs_features cpu) {
    const hbs_choice choice = hbs_choose(hash->kernels, isa, cpu);

    /* The choice may belong to a tier that the CPU has only in part, as with ChaCha12 and AVX-512
     * on a Skylake server. The result then names that tier, because it runs that tier's code. */
    if (isa == HBS_ISA_BEST)
        isa = choice.isa > best_tier(cpu) ? choice.isa : best_tier(cpu);
    return (hbs_kernels){hash, isa, choice.wide, choice.narrow, choice.narrow_up_to};
}
