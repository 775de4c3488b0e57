/* Everything that timing asks of the machine. The tests put a simulated machine in its place. */
#ifndef HBS_CLOCKS_H
#define HBS_CLOCKS_H

#include "measure/timing/perf.h"

/* The times of these short loops give the core's clock, and show whether a sibling thread is busy.
 */
typedef struct {
    void (*latency_loop)(void); /* one dependent chain, which a sibling hardly slows */
    uint64_t latency_cycles;
    /* The rest is zero where a sibling is not watched. */
    void (*second_latency_loop)(void); /* a chain of as many cycles, on other execution ports */
    void (*width_loop)(void); /* independent instructions that need the whole issue width */
    uint64_t width_instructions;
    /* A quiet core with this CPU's features runs at least this many of them in a cycle. It is 0 if
     * the features do not tell. */
    double least_width;
} hbs_probe_loops;

typedef void hbs_alarm_fn(void *context);

typedef struct {
    const char *timer_name;
    uint64_t (*read_timer)(void);                 /* ticks at a fixed rate */
    double (*read_seconds)(void);                 /* wall time */
    double (*read_cpu_seconds)(void);             /* the time for which this thread has run */
    bool (*read_perf)(hbs_perf_reading *reading); /* NULL without a cycle counter */
    const char *perf_state; /* as hbs_perf_open gave it, or NULL if it was not tried */
    hbs_probe_loops loops;  /* all zero on an architecture without them */
    /* Calls the handler once after this time, in place of any earlier request. A time of 0 only
     * cancels. It is NULL if the system has no such timer. */
    void (*set_alarm)(double seconds, hbs_alarm_fn *handler, void *context);
} hbs_clocks;

/* Gives this machine's clocks. Pin the calling thread first, and call it again after a fork. */
hbs_clocks hbs_real_clocks(bool try_perf);

/* The wall time in seconds. */
double hbs_seconds(void);

#endif
