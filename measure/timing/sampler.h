/* The sampler measures every case once in each round, so that drift falls on all alike. */
#ifndef HBS_SAMPLER_H
#define HBS_SAMPLER_H

#include "measure/timing/counter.h"

#include <stdio.h>

/* Only `run` is timed. The other two functions may be NULL. */
typedef struct {
    void (*prepare)(void *context);
    void (*run)(void *context);
    void (*check)(void *context); /* stops the process if what `run` made is wrong */
    size_t repeats;               /* of all three; the sample is their mean */
} hbs_task;

/* A benchmark case: one of the things that a run compares. */
typedef struct {
    void *context;
    size_t sample_count; /* of one measurement */

    /* A measurement runs one task for each sample, in order, unless `measure` takes their place. */
    const hbs_task *tasks;
    void (*measure)(hbs_counter *counter, void *context, hbs_sample *samples);

    /* These have bit i set if task i gives no sample. An untimed task still runs, because a later
     * one needs what it makes, or checks an earlier one. */
    unsigned untimed, skipped;

    void (*describe)(void *context, FILE *out); /* writes members of JSON, after any round */
    void (*close)(void *context);               /* frees the context; it may be NULL */

    size_t round_multiple; /* unless it is 0, the rounds of a run must be a multiple of this */
    unsigned aes_tiers;    /* has bit i set if the case is held against the AES peak of tier i */
} hbs_case;

/* `samples` holds zeros at first, and later those of the last measurement. */
void hbs_measure_case(hbs_counter *counter, const hbs_case *one, hbs_sample *samples);

/* After one round of warm-up, rounds go on until both `min_rounds` and `seconds` are reached, or
 * until `max_rounds`. Time spent waiting for a quiet core does not count. */
typedef struct {
    double seconds;
    size_t min_rounds, max_rounds;
    bool single_pass; /* if set, there is no warm-up, and each measurement reports its progress */
    uint64_t seed;
} hbs_schedule;

/* Measures the cases in an order that is shuffled anew for each round, and then closes them. It
 * writes lines of JSON: "counter", and for each round a "round" with the samples of each case in
 * the order given. A summary follows: a "case" for each, and "end". A long run writes the summary
 * so far every now and then, so that its rounds are of use however it ends. */
void hbs_sample_rounds(FILE *out, hbs_counter *counter, const hbs_case *cases, size_t count,
                       hbs_schedule schedule);

#endif
