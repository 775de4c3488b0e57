/* This machine's timers and cycle counter. */
#include "measure/timing/clocks.h"

#include "measure/timing/alarm.h"
#include "measure/timing/probe_loops.h"
#include "primitives/cpu/cpu.h"

#include <string.h>
#include <time.h>

static uint64_t nanoseconds_of(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

double hbs_seconds(void) {
    return (double)nanoseconds_of(CLOCK_MONOTONIC) / 1e9;
}

static double read_cpu_seconds(void) {
    return (double)nanoseconds_of(CLOCK_THREAD_CPUTIME_ID) / 1e9;
}

#if HBS_X86
#    define TIMER_NAME "tsc"
/* The fences keep the timed instructions between two readings. */
static uint64_t read_timer(void) {
    uint32_t low, high;
    __asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
    return (uint64_t)high << 32 | low;
}
#elif HBS_ARM
#    define TIMER_NAME "cntvct"
/* Linux and macOS let programs read the generic timer. It often ticks at only 24 or 25 MHz. */
static uint64_t read_timer(void) {
    uint64_t ticks;
    __asm__ volatile("isb\nmrs %0, cntvct_el0\nisb" : "=r"(ticks) : : "memory");
    return ticks;
}
#else
#    define TIMER_NAME "monotonic"
static uint64_t read_timer(void) {
    return nanoseconds_of(CLOCK_MONOTONIC);
}
#endif

hbs_clocks hbs_real_clocks(bool try_perf) {
    hbs_clocks clocks = {
        .timer_name = TIMER_NAME,
        .read_timer = read_timer,
        .read_seconds = hbs_seconds,
        .read_cpu_seconds = read_cpu_seconds,
        .loops = hbs_real_probe_loops(read_timer),
        .set_alarm = hbs_alarm_open() ? hbs_alarm_set : NULL,
    };
    if (try_perf) {
        const hbs_perf_system perf = hbs_real_perf();
        clocks.perf_state = hbs_perf_open(perf);
        clocks.read_perf = strcmp(clocks.perf_state, "working") == 0 ? perf.read : NULL;
    }
    return clocks;
}
