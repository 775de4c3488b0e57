#include "measure/timing/interrupts.h"

#include "measure/base/numbers.h"

/* A trial spans a whole period of a tick of 250 Hz. */
static const double trial_seconds = 4e-3, seconds_between_trials = 0.1;

/* A shorter pause may be a sibling's doing, and a longer one is a preemption. */
static const double shortest_seconds = 2e-6, longest_seconds = 100e-6;

enum { FIRST_TRIALS = 3 };

/* An interrupt shows as a pass of the latency loop that takes longer than the one before it. */
static double trial(const hbs_clocks *clocks, double ticks_per_second) {
    double total = 0, lost = 0, last_pass = 0;
    for (uint64_t before = clocks->read_timer(); total < trial_seconds;) {
        clocks->loops.latency_loop();
        const uint64_t now = clocks->read_timer();
        const double pass = (double)(now - before) / ticks_per_second, pause = pass - last_pass;
        const bool preempted = pause > longest_seconds;
        lost += last_pass > 0 && pause > shortest_seconds && !preempted ? pause : 0;
        total += preempted ? last_pass : pass;
        last_pass = pass;
        before = now;
    }
    return lost / total;
}

void hbs_watch_interrupts(hbs_interrupts *interrupts, const hbs_clocks *clocks,
                          double ticks_per_second) {
    while (interrupts->trial_count < FIRST_TRIALS ||
           clocks->read_seconds() - interrupts->last_trial_seconds >= seconds_between_trials) {
        interrupts->trials[interrupts->trial_count++ % HBS_INTERRUPT_TRIALS] =
            trial(clocks, ticks_per_second);
        interrupts->last_trial_seconds = clocks->read_seconds();
    }
    hbs_interrupts sorted = *interrupts;
    interrupts->share = hbs_median(
        sorted.trials, (size_t)hbs_lesser((double)sorted.trial_count, HBS_INTERRUPT_TRIALS));
}
