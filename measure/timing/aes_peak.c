#include "measure/timing/aes_peak.h"

#if HBS_X86
/* Twelve chains cover latency times throughput on every core so far (7 by 1 on Haswell, 4 by 2
 * on Zen). It is assembly so that no register can spill, which would halve the reading. */
#    define TURNS 4000
#    define ROUNDS_PER_TURN (4 * 12)
#    define DEFINE_PEAK(name, reg)                                                                 \
        static void name(void *context) {                                                          \
            (void)context;                                                                         \
            uint64_t turns = TURNS;                                                                \
            __asm__ volatile(".p2align 6\n1: .rept 4\n"                                            \
                             ".irp i,1,2,3,4,5,6,7,8,9,10,11,12\n"                                 \
                             "vaesenc %%" reg "0, %%" reg "\\i, %%" reg "\\i\n"                    \
                             ".endr\n.endr\ndec %0\njnz 1b\nvzeroupper"                            \
                             : "+r"(turns)                                                         \
                             :                                                                     \
                             : "cc", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",       \
                               "xmm8", "xmm9", "xmm10", "xmm11", "xmm12");                         \
        }

DEFINE_PEAK(peak128, "xmm")
DEFINE_PEAK(peak256, "ymm")
DEFINE_PEAK(peak512, "zmm")

uint64_t hbs_aes_peak(hbs_subject *subject, hbs_isa isa) {
    static const struct {
        hbs_task task; /* runs once untimed, to wake the wide units */
        uint64_t blocks;
    } peaks[HBS_ISA_COUNT] = {
        [HBS_ISA_AESNI] = {{peak128, peak128, NULL, 1}, 1},
        [HBS_ISA_VAES256] = {{peak256, peak256, NULL, 1}, 2},
        [HBS_ISA_AVX512] = {{peak512, peak512, NULL, 1}, 4},
    };
    *subject = (hbs_subject){.tasks = &peaks[isa].task, .task_count = 1};
    return peaks[isa].blocks * TURNS * (uint64_t)ROUNDS_PER_TURN;
}
#else
uint64_t hbs_aes_peak(hbs_subject *subject, hbs_isa isa) {
    (void)subject;
    (void)isa;
    return 0;
}
#endif
