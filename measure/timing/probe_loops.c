#include "measure/timing/probe_loops.h"

#include "measure/timing/identity.h"
#include "primitives/cpu/cpu.h"

enum { EXACT_TICKS = 1000, MOST_PASSES = 1 << 20, LENGTHENING_TRIALS = 5 };

static void keep_shortest(uint64_t *shortest, uint64_t (*read_timer)(void), void (*chain)(void)) {
    const uint64_t start = read_timer();
    chain();
    const uint64_t ticks = read_timer() - start;
    if (ticks < *shortest)
        *shortest = ticks;
}

void hbs_lengthen_chain(uint64_t (*read_timer)(void), void (*chain)(void), uint64_t *passes) {
    for (; *passes < MOST_PASSES; *passes += *passes / 2) {
        uint64_t ticks = UINT64_MAX;
        for (int trial = 0; trial < LENGTHENING_TRIALS; trial++)
            keep_shortest(&ticks, read_timer, chain);
        if (ticks >= EXACT_TICKS)
            return;
    }
}

#if HBS_X86
enum { CHAIN_LENGTH = 2000, WIDTH_LOOP_LENGTH = 120, WIDTH_LOOP_PASSES = 60 };

/* Both operands are registers, because recent cores fold a chain of additions of a constant. */
#    define RUN_CHAIN(instruction, length)                                                         \
        do {                                                                                       \
            uint64_t x = 1, passes = (length) / 100;                                               \
            __asm__ volatile("1: .rept 100\n" instruction " %2, %0\n.endr\ndec %1\njnz 1b"         \
                             : "+&r"(x), "+&r"(passes)                                             \
                             : "r"(UINT64_C(0x9e3779b97f4a7c15))                                   \
                             : "cc");                                                              \
        } while (0)

static void add_chain(void) {
    RUN_CHAIN("add", CHAIN_LENGTH);
}

static void multiply_chain(void) {
    RUN_CHAIN("imul", CHAIN_LENGTH);
}

/* Zeroing a register depends on nothing, so only the issue width limits this loop. NOPs would do
 * on Intel's cores, but Zen 4 fuses them in pairs. `dec` and `jnz` fuse into the last instruction.
 */
static void width_loop(void) {
    uint64_t passes = WIDTH_LOOP_PASSES;
    __asm__ volatile(".p2align 6\n1: .rept %c1\nxor %%r8d, %%r8d\n.endr\ndec %0\njnz 1b"
                     : "+r"(passes)
                     : "i"(WIDTH_LOOP_LENGTH - 1)
                     : "cc", "r8");
}

static uint64_t cycles_per_multiplication;

static void add_chain_of_equal_cycles(void) {
    RUN_CHAIN("add", CHAIN_LENGTH * cycles_per_multiplication);
}

/* The clock is read from multiplications, because a busy sibling thread steals cycles from a chain
 * that needs every one. A multiplication takes 3 cycles on Intel Core and AMD Zen, and more on
 * small cores, which shows against the one cycle of an addition. */
static uint64_t multiply_latency(uint64_t (*read_timer)(void)) {
    uint64_t add = UINT64_MAX, multiply = UINT64_MAX;
    for (int trial = 0; trial < 200; trial++) {
        keep_shortest(&add, read_timer, add_chain);
        keep_shortest(&multiply, read_timer, multiply_chain);
    }
    const uint64_t ratio = add ? (multiply + add / 2) / add : 0;
    return ratio > 3 ? ratio : 3;
}

hbs_probe_loops hbs_real_probe_loops(uint64_t (*read_timer)(void)) {
    cycles_per_multiplication = multiply_latency(read_timer);
    return (hbs_probe_loops){
        .latency_loop = multiply_chain,
        .latency_cycles = CHAIN_LENGTH * cycles_per_multiplication,
        .second_latency_loop = add_chain_of_equal_cycles,
        .width_loop = width_loop,
        .width_instructions = (uint64_t)WIDTH_LOOP_LENGTH * WIDTH_LOOP_PASSES,
        .least_width = hbs_least_width(hbs_read_identity()),
    };
}
#elif HBS_ARM
enum { PASS_LENGTH = 100 };
static uint64_t chain_passes = 60;

static void add_chain(void) {
    uint64_t x = 1, passes = chain_passes;
    __asm__ volatile("1: .rept 100\nadd %0, %0, %2\n.endr\nsubs %1, %1, #1\nb.ne 1b"
                     : "+&r"(x), "+&r"(passes)
                     : "r"(UINT64_C(0x9e3779b97f4a7c15))
                     : "cc");
}

/* These cores have no sibling threads to watch, or none that we can see. */
hbs_probe_loops hbs_real_probe_loops(uint64_t (*read_timer)(void)) {
    if (!hbs_arm_adds_in_one_cycle())
        return (hbs_probe_loops){0};
    hbs_lengthen_chain(read_timer, add_chain, &chain_passes);
    return (hbs_probe_loops){.latency_loop = add_chain,
                             .latency_cycles = PASS_LENGTH * chain_passes};
}
#else
hbs_probe_loops hbs_real_probe_loops(uint64_t (*read_timer)(void)) {
    (void)read_timer;
    return (hbs_probe_loops){0};
}
#endif
