/* The share of the time that the system's own interrupts take. The timer ticks of a host and its
 * guest can take over 1%, and they count as the thread's CPU time. */
#ifndef HBS_INTERRUPTS_H
#define HBS_INTERRUPTS_H

#include "measure/timing/quiet.h"

#include <stddef.h>

enum { HBS_INTERRUPT_TRIALS = 15 };

typedef struct {
    double share; /* the median of the latest trials */
    double trials[HBS_INTERRUPT_TRIALS], last_trial_seconds;
    size_t trial_count;
} hbs_interrupts;

/* Takes a few trials of 4 ms at first, and later one if the last is no longer recent. */
void hbs_watch_interrupts(hbs_interrupts *interrupts, const hbs_clocks *clocks,
                          double ticks_per_second);

#endif
