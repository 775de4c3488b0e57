/* The interleaved sampler. */
#ifndef HBS_SAMPLER_H
#define HBS_SAMPLER_H

#include "measure/timing/counter.h"

#include <stddef.h>
#include <stdio.h>

/* Only `run` is timed. The other two may be NULL. */
typedef struct {
    void (*prepare)(void *context);
    void (*run)(void *context);
    void (*check)(void *context); /* stops the worker if what `run` made is wrong */
    size_t repeats;               /* of all three; the sample is their mean */
} hbs_task;

/* One of the things compared. In its turn it runs its tasks in order. */
typedef struct {
    const hbs_task *tasks;
    size_t task_count;
    void *context;
    /* Unless NULL, this takes the place of the tasks, and gives `task_count` samples. */
    void (*take_turn)(const hbs_counter *counter, void *context, hbs_sample *samples);
} hbs_subject;

/* One turn, which gives `task_count` samples. */
void hbs_run_turn(const hbs_counter *counter, const hbs_subject *subject, hbs_sample *samples);

/* After the warm-up, rounds go on until both `min_rounds` and `seconds` are reached, or until
 * `max_rounds`. */
typedef struct {
    double warm_up_seconds, seconds;
    size_t min_rounds, max_rounds;
    size_t round_multiple; /* they then go on to the next multiple of this, unless it is 0 */
    bool long_cold_turns;  /* there is no warm-up, and each turn writes a "turn" line */
    uint64_t seed;
} hbs_schedule;

/* Gives each subject one turn a round, in an order shuffled anew, so that drift and neighbours
 * fall on all alike. Writes lines of JSON: "counter", each "round" with a sample for every task
 * in the order given, and "end". */
void hbs_sample_rounds(FILE *out, const hbs_counter *counter, const hbs_subject *subjects,
                       size_t count, hbs_schedule schedule);

#endif
