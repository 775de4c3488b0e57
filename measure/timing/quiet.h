/* Telling whether the core is quiet, and waiting until it is. A core is quiet while its sibling
 * hardware thread is idle. docs/method.md explains the probe. */
#ifndef HBS_QUIET_H
#define HBS_QUIET_H

#include "measure/timing/clocks.h"

/* What a run has learnt of its core, and how long it may wait for it. The worker and its sandboxes
 * share one of these. */
typedef struct {
    double quiet_width; /* instructions a cycle: the most that the width loop has sustained */

    /* Waiting may take `wait_seconds`, or `wait_factor` times the time measured if that is more. */
    double wait_seconds, wait_factor;
    double measured_seconds, waited_seconds; /* the latter includes time lost to other processes */
    double probing_seconds;                  /* the part of that which went into probes */
    double failed_seconds; /* lost in calls of foreign code that hung or crashed */

    void (*while_waiting)(
        void); /* unless NULL, called often; it must be safe in a signal handler */
} hbs_core;

typedef struct {
    double cycles_per_tick; /* 0 if the timer is too coarse for the loop, or there is no loop */
    bool quiet;
} hbs_probe;

typedef struct {
    hbs_clocks clocks;
    hbs_core *core;
    double timer_overhead; /* the ticks of an interval that holds nothing */

    unsigned wider_count; /* of the latest probes that all exceeded `quiet_width` */
    double wider_least;   /* the narrowest of those */
} hbs_prober;

hbs_prober hbs_prober_open(hbs_clocks clocks, hbs_core *core);

/* Whether a busy sibling can be told from a narrower core. If not, no probe is quiet. */
bool hbs_prober_can_tell(const hbs_prober *prober);

/* Takes about 8 microseconds. */
hbs_probe hbs_probe_core(hbs_prober *prober);

/* Whether the run has time left for waiting, and a probe that makes it worthwhile. */
bool hbs_may_wait(const hbs_prober *prober);

/* Probes until the core has been quiet for a while, or the time for waiting is used up, and returns
 * the last probe. */
hbs_probe hbs_wait_for_quiet(hbs_prober *prober);

/* Probes for this long, and returns the share of the time in which the core was quiet. */
double hbs_quiet_share(hbs_prober *prober, double seconds);

/* The time that the run has waited, as far as its limit allows. */
double hbs_seconds_waited(const hbs_core *core);

#endif
