/* The core's own cycle counter, through Linux's perf_event_open. */
#ifndef HBS_PERF_H
#define HBS_PERF_H

#include <stdbool.h>
#include <stdint.h>

/* What perf_event_open reports: the count, and for how long it was wanted and really counted. */
typedef struct {
    uint64_t cycles, time_enabled, time_running;
} hbs_perf_reading;

/* What opening the counter asks of the kernel. The tests put a simulated one in its place. */
typedef struct {
    const char *root; /* goes before /sys and /proc */
    int cpu;          /* on which this thread runs */
    /* Opens this thread's cycles in user mode, and returns 0 or an errno. A unit of 0 leaves the
     * choice of the performance monitoring unit to the kernel. */
    int (*open)(uint32_t unit);
    bool (*read)(hbs_perf_reading *reading);
} hbs_perf_system;

/* Both functions are NULL on a system without perf_event_open. */
hbs_perf_system hbs_real_perf(void);

/* Returns "working", or else why there is no counter. docs/method.md lists the reasons. */
const char *hbs_perf_open(hbs_perf_system system);

#endif
