/* Counters, and how one sample is taken with them. docs/method.md gives the reasons. */
#ifndef HBS_COUNTER_H
#define HBS_COUNTER_H

#include <stdbool.h>
#include <stdint.h>

/* What perf_event_open reports: the count, and for how long it was wanted and really counted. */
typedef struct {
    uint64_t cycles, time_enabled, time_running;
} hbs_perf_reading;

/* The machine, as the sampler sees it. The tests fake one. */
typedef struct {
    const char *timer_name;
    uint64_t (*read_timer)(void);                 /* ticks at a fixed rate */
    double (*read_seconds)(void);                 /* wall time */
    bool (*read_perf)(hbs_perf_reading *reading); /* NULL without a cycle counter */
    void (*spin)(void);                           /* NULL without a loop of known latency */
    uint64_t spin_cycles;
} hbs_clocks;

/* This machine's. The calling thread should be pinned first. */
hbs_clocks hbs_real_clocks(bool try_perf);

typedef struct {
    hbs_clocks clocks;
    uint64_t timer_overhead, perf_overhead; /* of a sample that times nothing */
} hbs_counter;

/* A field is 0 where there is no figure. */
typedef struct {
    uint64_t ticks;          /* as read */
    uint64_t spin_ticks;     /* of the calibration loop that followed, as read */
    double estimated_cycles; /* from those two */
    uint64_t core_cycles;    /* 0 too if perf failed, stood still or was multiplexed */
} hbs_sample;

hbs_counter hbs_counter_open(hbs_clocks clocks);
hbs_sample hbs_counter_sample(const hbs_counter *counter, void (*run)(void *), void *context);

/* For samples taken back to back, with no calibration and no overhead subtracted. */
typedef struct {
    uint64_t ticks;
    bool counted;
    hbs_perf_reading perf;
} hbs_reading;

hbs_reading hbs_counter_read(const hbs_counter *counter);
hbs_sample hbs_counter_between(hbs_reading before, hbs_reading after);

#endif
