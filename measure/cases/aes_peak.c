#include "measure/cases/aes_peak.h"

#include "measure/base/fail.h"

#include <inttypes.h>
#include <stdlib.h>

#if HBS_X86
/* Twelve chains cover latency times throughput on every core so far (7 by 1 on Haswell, 4 by 2
 * on Zen). It is assembly so that no register can spill, which would halve the reading. */
#    define PASSES 4000
#    define ROUNDS_PER_PASS (4 * 12)
#    define DEFINE_PEAK(name, reg)                                                                 \
        static void name(void *context) {                                                          \
            (void)context;                                                                         \
            uint64_t passes = PASSES;                                                              \
            __asm__ volatile(".p2align 6\n1: .rept 4\n"                                            \
                             ".irp i,1,2,3,4,5,6,7,8,9,10,11,12\n"                                 \
                             "vaesenc %%" reg "0, %%" reg "\\i, %%" reg "\\i\n"                    \
                             ".endr\n.endr\ndec %0\njnz 1b\nvzeroupper"                            \
                             : "+r"(passes)                                                        \
                             :                                                                     \
                             : "cc", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",       \
                               "xmm8", "xmm9", "xmm10", "xmm11", "xmm12");                         \
        }

DEFINE_PEAK(peak128, "xmm")
DEFINE_PEAK(peak256, "ymm")
DEFINE_PEAK(peak512, "zmm")

hbs_aes_loop hbs_aes_peak(hbs_isa isa) {
    const uint64_t rounds = PASSES * (uint64_t)ROUNDS_PER_PASS;
    const hbs_aes_loop peaks[HBS_ISA_COUNT] = {
        [HBS_ISA_AESNI] = {peak128, rounds},
        [HBS_ISA_VAES256] = {peak256, 2 * rounds},
        [HBS_ISA_AVX512] = {peak512, 4 * rounds},
    };
    return peaks[isa];
}

enum { CHAIN_ROUNDS = 48000 };

/* The round key comes from the AES unit. On Skylake, one that an integer instruction wrote last
 * adds a cycle of bypass to every round, however long ago it was written. */
static void aesenc_chain(void *context) {
    (void)context;
    uint64_t passes = CHAIN_ROUNDS / 48;
    __asm__ volatile("vaesenc %%xmm0, %%xmm0, %%xmm0\n"
                     "1: .rept 48\nvaesenc %%xmm0, %%xmm1, %%xmm1\n.endr\ndec %0\njnz 1b"
                     : "+r"(passes)
                     :
                     : "cc", "xmm0", "xmm1");
}

hbs_aes_loop hbs_aes_chain(void) {
    return (hbs_aes_loop){aesenc_chain, CHAIN_ROUNDS};
}
#else
hbs_aes_loop hbs_aes_peak(hbs_isa isa) {
    (void)isa;
    return (hbs_aes_loop){0};
}

hbs_aes_loop hbs_aes_chain(void) {
    return (hbs_aes_loop){0};
}
#endif

typedef struct {
    hbs_isa isa;
    hbs_task task;
} peak;

static void describe_peak(void *context, FILE *out) {
    const hbs_isa isa = ((peak *)context)->isa;
    fprintf(out, "\"isa\":\"%s\",\"aes_rounds\":%" PRIu64 ",", hbs_isa_name(isa),
            hbs_aes_peak(isa).rounds);
}

hbs_case hbs_aes_peak_open(hbs_isa isa) {
    peak *self = hbs_allocate(1, sizeof *self);
    const hbs_aes_loop loop = hbs_aes_peak(isa);
    *self = (peak){isa, {loop.run, loop.run, NULL, 1}}; /* an untimed run wakes the wide units */
    return (hbs_case){.context = self,
                      .sample_count = 1,
                      .tasks = &self->task,
                      .describe = describe_peak,
                      .close = free};
}
