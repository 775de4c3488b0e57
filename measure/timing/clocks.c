/* This machine's timer, cycle counter and calibration loop. */
#include "measure/timing/counter.h"
#include "primitives/cpu/cpu.h"

#include <time.h>
#include <unistd.h>
#if defined(__linux__)
#    include <linux/perf_event.h>
#    include <sys/syscall.h>
#endif

static uint64_t read_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static double read_seconds(void) {
    return (double)read_nanoseconds() / 1e9;
}

#if HBS_X86
/* The fences keep the timed instructions between two readings. */
static uint64_t read_tsc(void) {
    uint32_t low, high;
    __asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
    return (uint64_t)high << 32 | low;
}

/* A chain of CHAIN_LENGTH dependent instructions. Both operands are registers, because recent
 * cores fold a chain of additions of a constant. */
#    define CHAIN_LENGTH 8000
#    define RUN_CHAIN(instruction)                                                                 \
        do {                                                                                       \
            uint64_t x = 1, turns = CHAIN_LENGTH / 100;                                            \
            __asm__ volatile("1: .rept 100\n" instruction " %2, %0\n.endr\ndec %1\njnz 1b"         \
                             : "+&r"(x), "+&r"(turns)                                              \
                             : "r"(UINT64_C(0x9e3779b97f4a7c15))                                   \
                             : "cc");                                                              \
        } while (0)

static void add_chain(void) {
    RUN_CHAIN("add");
}

static void multiply_chain(void) {
    RUN_CHAIN("imul");
}

static void keep_shortest(uint64_t *shortest, void (*chain)(void)) {
    const uint64_t start = read_tsc();
    chain();
    const uint64_t ticks = read_tsc() - start;
    if (ticks < *shortest)
        *shortest = ticks;
}

/* Calibration multiplies, because a busy sibling thread steals cycles from a chain that needs
 * every one. A multiplication takes 3 cycles on Intel Core and AMD Zen, and more on small cores,
 * which shows against the one cycle of an addition. */
static uint64_t multiply_latency(void) {
    uint64_t add = UINT64_MAX, multiply = UINT64_MAX;
    for (int trial = 0; trial < 200; trial++) {
        keep_shortest(&add, add_chain);
        keep_shortest(&multiply, multiply_chain);
    }
    const uint64_t ratio = add ? (multiply + add / 2) / add : 0;
    return ratio > 3 ? ratio : 3;
}
#elif HBS_ARM
/* The generic timer, which Linux and macOS let programs read. It often ticks at only 24 or 25 MHz,
 * too coarse to time a calibration loop, so its ticks are never converted to cycles. */
static uint64_t read_cntvct(void) {
    uint64_t ticks;
    __asm__ volatile("isb\nmrs %0, cntvct_el0\nisb" : "=r"(ticks) : : "memory");
    return ticks;
}
#endif

#if defined(__linux__)
static int perf_fd = -1;

static bool open_perf(void) {
    struct perf_event_attr event = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof event,
        .config = PERF_COUNT_HW_CPU_CYCLES,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    if (perf_fd >= 0) /* a child process must not read its parent's */
        close(perf_fd);
    perf_fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return perf_fd >= 0;
}

static bool read_perf(hbs_perf_reading *reading) {
    return read(perf_fd, reading, sizeof *reading) == sizeof *reading;
}
#endif

hbs_clocks hbs_real_clocks(bool try_perf) {
    hbs_clocks clocks = {
        .timer_name = "monotonic", .read_timer = read_nanoseconds, .read_seconds = read_seconds};
#if HBS_X86
    clocks.timer_name = "tsc";
    clocks.read_timer = read_tsc;
    clocks.spin = multiply_chain;
    clocks.spin_cycles = CHAIN_LENGTH * multiply_latency();
#elif HBS_ARM
    clocks.timer_name = "cntvct";
    clocks.read_timer = read_cntvct;
#endif
#if defined(__linux__)
    if (try_perf && open_perf())
        clocks.read_perf = read_perf;
#else
    (void)try_perf;
#endif
    return clocks;
}
