#include "measure/timing/sampler.h"

#include "measure/base/fail.h"
#include "measure/base/random.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const hbs_subject *subject;
    hbs_sample *samples;
} turn;

static hbs_sample run_task(const hbs_counter *counter, const hbs_task *task, void *context) {
    hbs_sample sum = {0};
    bool counted = true;
    size_t repeats = 0;
    do {
        if (task->prepare)
            task->prepare(context);
        const hbs_sample sample = hbs_counter_sample(counter, task->run, context);
        if (task->check)
            task->check(context);
        sum.ticks += sample.ticks;
        sum.spin_ticks += sample.spin_ticks;
        sum.estimated_cycles += sample.estimated_cycles;
        sum.core_cycles += sample.core_cycles;
        counted &= sample.core_cycles > 0;
    } while (++repeats < task->repeats);
    return (hbs_sample){sum.ticks / repeats, sum.spin_ticks / repeats,
                        sum.estimated_cycles / (double)repeats,
                        counted ? sum.core_cycles / repeats : 0};
}

void hbs_run_turn(const hbs_counter *counter, const hbs_subject *subject, hbs_sample *samples) {
    if (subject->take_turn)
        subject->take_turn(counter, subject->context, samples);
    else
        for (size_t i = 0; i < subject->task_count; i++)
            samples[i] = run_task(counter, &subject->tasks[i], subject->context);
}

static void run_round(FILE *out, const hbs_counter *counter, turn *turns, size_t count,
                      hbs_schedule *schedule) {
    for (size_t left = count; left > 0; left--) {
        turn *drawn = &turns[hbs_random(&schedule->seed) % left];
        const turn next = *drawn;
        *drawn = turns[left - 1];
        turns[left - 1] = next;

        hbs_run_turn(counter, next.subject, next.samples);
        if (schedule->long_cold_turns) {
            fputs("{\"event\":\"turn\"}\n", out);
            fflush(out);
        }
    }
}

static void print_round(FILE *out, double progress, const hbs_sample *samples, size_t count) {
    fprintf(out, "{\"event\":\"round\",\"progress\":%.4f,\"samples\":[", progress);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s[%" PRIu64 ",%" PRIu64 ",%.0f,%" PRIu64 "]", i ? "," : "", samples[i].ticks,
                samples[i].spin_ticks, samples[i].estimated_cycles, samples[i].core_cycles);
    fputs("]}\n", out);
    fflush(out);
}

static double round_up(size_t rounds, size_t multiple) {
    const size_t groups = (rounds + multiple - 1) / multiple;
    return (double)(groups * multiple);
}

/* From 0 to 1, at which the run is over. */
static double progress_of(const hbs_schedule *schedule, size_t rounds, double seconds) {
    const size_t multiple = schedule->round_multiple ? schedule->round_multiple : 1;
    const double of_min = (double)rounds / round_up(schedule->min_rounds, multiple);
    const double of_max = (double)rounds / round_up(schedule->max_rounds, multiple);
    const double of_time = seconds < schedule->seconds ? seconds / schedule->seconds : 1;
    const double of_both = of_min < of_time ? of_min : of_time;
    const double progress = of_both > of_max ? of_both : of_max;
    return progress > 0.999 && rounds % multiple ? 0.999 : progress;
}

void hbs_sample_rounds(FILE *out, const hbs_counter *counter, const hbs_subject *subjects,
                       size_t count, hbs_schedule schedule) {
    const hbs_clocks *clocks = &counter->clocks;
    size_t task_count = 0;
    for (size_t i = 0; i < count; i++)
        task_count += subjects[i].task_count;
    hbs_sample *samples = hbs_allocate(task_count, sizeof *samples);
    turn *turns = hbs_allocate(count, sizeof *turns);
    for (size_t i = 0, first = 0; i < count; first += subjects[i++].task_count)
        turns[i] = (turn){&subjects[i], samples + first};

    fprintf(out,
            "{\"event\":\"counter\",\"timer\":\"%s\",\"perf\":%s,\"spin_cycles\":%" PRIu64
            ",\"timer_overhead\":%" PRIu64 "}\n",
            clocks->timer_name, clocks->read_perf ? "true" : "false", clocks->spin_cycles,
            counter->timer_overhead);
    fflush(out);

    const double opened = clocks->read_seconds();
    const uint64_t opened_ticks = clocks->read_timer();
    for (bool warm = schedule.long_cold_turns; !warm;) {
        run_round(out, counter, turns, count, &schedule);
        warm = clocks->read_seconds() - opened >= schedule.warm_up_seconds;
    }

    const double start = clocks->read_seconds();
    double progress = 0;
    for (size_t rounds = 1; progress < 1; rounds++) {
        run_round(out, counter, turns, count, &schedule);
        progress = progress_of(&schedule, rounds, clocks->read_seconds() - start);
        print_round(out, progress, samples, task_count);
    }

    const double seconds = clocks->read_seconds() - opened;
    fprintf(out, "{\"event\":\"end\",\"ticks_per_second\":%.0f}\n",
            (double)(clocks->read_timer() - opened_ticks) / seconds);
    free(turns);
    free(samples);
}
