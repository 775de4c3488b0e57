/* Taking one sample: the cost of an operation on a quiet core. A timer cuts the operation into
 * slices, and between two slices the thread waits until the core is quiet. docs/method.md gives the
 * reasons. */
#ifndef HBS_COUNTER_H
#define HBS_COUNTER_H

#include "measure/timing/interrupts.h"

#include <stddef.h>

/* Time spent waiting, in other processes and in interrupts is in none of these. */
typedef struct {
    double ticks;
    double estimated_cycles; /* 0 if the ticks could not be converted */
    double core_cycles;      /* 0 if perf is absent, failed, stood still or was multiplexed */
    double uncertain_ticks;  /* by how much a sibling or a preemption may have moved `ticks` */
    bool watched; /* if not, nothing is known of the core, and `uncertain_ticks` is void */
} hbs_sample;

enum { HBS_INTERRUPTION_TRIALS = 15 };

typedef struct {
    hbs_prober prober;
    double ticks_per_second;
    double perf_overhead; /* the cycles of a sample that times nothing */

    bool drops_preemption; /* whether the thread's CPU time replaces a longer wall time */

    /* The length of a slice. If it is 0, operations run whole and their samples are not watched. */
    double slice_seconds;
    /* Unless NULL, this is called from the signal handler at the end of each slice. */
    void (*after_slice)(bool quiet);

    /* What one interruption adds to a slice: the median of the latest trials. */
    hbs_sample interruption;
    double estimated_trials[HBS_INTERRUPTION_TRIALS], counted_trials[HBS_INTERRUPTION_TRIALS];
    size_t trial_count;

    hbs_interrupts interrupts; /* the system's own, which lengthen every whole slice */
} hbs_counter;

hbs_counter hbs_counter_open(hbs_clocks clocks, hbs_core *core);

/* Measures the costs of interruptions once more, since they change with the host's load. */
void hbs_counter_recalibrate(hbs_counter *counter);

/* Waits unless the core is quiet now. Call it before warming an operation up. */
void hbs_counter_settle(hbs_counter *counter);

hbs_sample hbs_counter_sample(hbs_counter *counter, void (*run)(void *), void *context);

/* The same for an operation that has taken these ticks before. If it fits into one slice, no
 * alarm is set: in a virtual machine that leaves the guest, and undoes the operation's warm-up. */
hbs_sample hbs_counter_sample_again(hbs_counter *counter, void (*run)(void *), void *context,
                                    double earlier_ticks);

/* For samples that are taken back to back, with no probe and with no overhead subtracted. */
typedef struct {
    uint64_t ticks;
    bool counted;
    hbs_perf_reading perf;
} hbs_reading;

hbs_reading hbs_counter_read(const hbs_counter *counter);
hbs_sample hbs_counter_between(hbs_reading before, hbs_reading after);

#endif
