/* This machine's timers and cycle counter. */
#include "measure/timing/clocks.h"

#include "measure/timing/alarm.h"
#include "measure/timing/probe_loops.h"
#include "primitives/cpu/cpu.h"

#include <time.h>
#include <unistd.h>
#if defined(__linux__)
#    include <linux/perf_event.h>
#    include <sys/syscall.h>
#endif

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
/* Linux and macOS let programs read the generic timer. It often ticks at only 24 or 25 MHz, which
 * is too coarse to time a short loop, so its ticks are never converted to cycles. */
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

#if defined(__linux__)
static int perf_fd = -1;

static bool open_perf(void) {
    struct perf_event_attr event = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof event,
        .config = PERF_COUNT_HW_CPU_CYCLES,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .inherit = 1, /* a library may start threads */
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
        .timer_name = TIMER_NAME,
        .read_timer = read_timer,
        .read_seconds = hbs_seconds,
        .read_cpu_seconds = read_cpu_seconds,
        .loops = hbs_real_probe_loops(read_timer),
        .set_alarm = hbs_alarm_open() ? hbs_alarm_set : NULL,
    };
#if defined(__linux__)
    if (try_perf && open_perf())
        clocks.read_perf = read_perf;
#else
    (void)try_perf;
#endif
    return clocks;
}
