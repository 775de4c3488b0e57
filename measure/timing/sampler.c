#include "measure/timing/sampler.h"

#include "measure/base/fail.h"
#include "measure/base/numbers.h"
#include "measure/base/random.h"

#include <inttypes.h>

static const double seconds_between_summaries = 0.25;

static void run_untimed(const hbs_task *task, void *context) {
    for (size_t i = 0; i < task->repeats; i++) {
        if (task->prepare)
            task->prepare(context);
        task->run(context);
        if (task->check)
            task->check(context);
    }
}

/* The repeats of a task may differ, so only a single one is expected to be like the last. */
static hbs_sample run_task(hbs_counter *counter, const hbs_task *task, void *context,
                           hbs_sample last) {
    const double weight = 1 / (double)task->repeats;
    hbs_sample mean = {.watched = true};
    bool counted = true, converted = true;
    for (size_t i = 0; i < task->repeats; i++) {
        hbs_counter_settle(counter);
        if (task->prepare)
            task->prepare(context);
        const hbs_sample sample = hbs_counter_sample_again(counter, task->run, context,
                                                           task->repeats == 1 ? last.ticks : 0);
        if (task->check)
            task->check(context);
        mean.ticks += weight * sample.ticks;
        mean.estimated_cycles += weight * sample.estimated_cycles;
        mean.core_cycles += weight * sample.core_cycles;
        mean.uncertain_ticks += weight * sample.uncertain_ticks;
        mean.watched &= sample.watched;
        counted &= sample.core_cycles > 0;
        converted &= sample.estimated_cycles > 0;
    }
    mean.core_cycles = counted ? mean.core_cycles : 0;
    mean.estimated_cycles = converted ? mean.estimated_cycles : 0;
    return mean;
}

void hbs_measure_case(hbs_counter *counter, const hbs_case *one, hbs_sample *samples) {
    if (one->measure) {
        one->measure(counter, one->context, samples);
        return;
    }
    for (size_t i = 0; i < one->sample_count; i++) {
        const hbs_sample last = samples[i];
        samples[i] = (hbs_sample){0};
        if (one->skipped >> i & 1)
            continue;
        if (one->untimed >> i & 1)
            run_untimed(&one->tasks[i], one->context);
        else
            samples[i] = run_task(counter, &one->tasks[i], one->context, last);
    }
}

typedef struct {
    FILE *out;
    hbs_counter *counter;
    const hbs_case *cases;
    size_t count;
    hbs_schedule schedule;
    size_t *order;
    hbs_sample **samples; /* the latest of each case */
    double quiet_width;   /* as it was known when the latest round began */
    double opened;        /* the time before the warm-up, in seconds and in ticks */
    uint64_t opened_ticks;
} sampler;

static void run_round(sampler *s) {
    hbs_counter_recalibrate(s->counter);
    s->quiet_width = s->counter->prober.core->quiet_width;
    for (size_t left = s->count; left > 0; left--) {
        size_t *drawn = &s->order[hbs_random(&s->schedule.seed) % left];
        const size_t next = *drawn;
        *drawn = s->order[left - 1];
        s->order[left - 1] = next;

        hbs_measure_case(s->counter, &s->cases[next], s->samples[next]);
        if (s->schedule.single_pass) {
            fprintf(s->out, "{\"event\":\"progress\",\"progress\":%.4f}\n",
                    1 - (double)(left - 1) / (double)s->count);
            fflush(s->out);
        }
    }
}

static void print_sample(FILE *out, hbs_sample sample) {
    fprintf(out, "{\"ticks\":%.0f,\"estimated_cycles\":%.0f,\"core_cycles\":%.0f", sample.ticks,
            sample.estimated_cycles, sample.core_cycles);
    if (sample.watched)
        fprintf(out, ",\"uncertain_ticks\":%.0f", sample.uncertain_ticks);
    fputc('}', out);
}

static void print_round(const sampler *s, double progress) {
    fprintf(s->out, "{\"event\":\"round\",\"progress\":%.4f,\"quiet_width\":%.2f,\"samples\":[",
            progress, s->quiet_width);
    for (size_t i = 0; i < s->count; i++) {
        fputs(i ? ",[" : "[", s->out);
        for (size_t k = 0; k < s->cases[i].sample_count; k++) {
            fputs(k ? "," : "", s->out);
            print_sample(s->out, s->samples[i][k]);
        }
        fputc(']', s->out);
    }
    fputs("]}\n", s->out);
    fflush(s->out);
}

static double round_up(size_t rounds, size_t multiple) {
    const size_t groups = (rounds + multiple - 1) / multiple;
    return (double)(groups * multiple);
}

/* The progress goes from 0 to 1, at which the run is over. */
static double progress_of(const sampler *s, size_t rounds, double seconds) {
    size_t multiple = 1;
    for (size_t i = 0; i < s->count; i++)
        if (s->cases[i].round_multiple > multiple)
            multiple = s->cases[i].round_multiple;
    const hbs_schedule *schedule = &s->schedule;
    const double of_min = (double)rounds / round_up(schedule->min_rounds, multiple);
    const double of_max = (double)rounds / round_up(schedule->max_rounds, multiple);
    const double of_time = seconds < schedule->seconds ? seconds / schedule->seconds : 1;
    const double progress = hbs_greater(hbs_lesser(of_min, of_time), of_max);
    return rounds % multiple ? hbs_lesser(progress, 0.999) : progress;
}

/* This clock stands still while the run waits. */
static double quiet_seconds(const hbs_counter *counter) {
    return counter->prober.clocks.read_seconds() - hbs_seconds_waited(counter->prober.core) -
           counter->prober.core->failed_seconds;
}

/* Its samples are thrown away, so it does not wait, and counts for nothing. Its length is fixed, so
 * that a seed gives the same inputs on any machine. */
static void warm_up(sampler *s) {
    hbs_core *core = s->counter->prober.core, before = *core;
    core->wait_seconds = core->wait_factor = 0;
    run_round(s);
    before.quiet_width = core->quiet_width;
    *core = before;
}

static void print_summary(const sampler *s, double seconds) {
    const hbs_clocks *clocks = &s->counter->prober.clocks;
    const hbs_core *core = s->counter->prober.core;
    const double ticks_per_second =
        (double)(clocks->read_timer() - s->opened_ticks) / (clocks->read_seconds() - s->opened);
    for (size_t i = 0; i < s->count; i++) {
        fputc('{', s->out);
        s->cases[i].describe(s->cases[i].context, s->out);
        fputs("\"event\":\"case\"}\n", s->out);
    }
    fprintf(s->out,
            "{\"event\":\"end\",\"ticks_per_second\":%.0f,\"seconds\":%g,\"measured_seconds\":%g,"
            "\"waited_seconds\":%g,\"interruption_cycles\":%.0f,\"interrupt_share\":%.4f,"
            "\"quiet_width\":%.2f}\n",
            ticks_per_second, seconds, core->measured_seconds, hbs_seconds_waited(core),
            s->counter->interruption.estimated_cycles, s->counter->interrupts.share,
            core->quiet_width);
    fflush(s->out);
}

void hbs_sample_rounds(FILE *out, hbs_counter *counter, const hbs_case *cases, size_t count,
                       hbs_schedule schedule) {
    const hbs_clocks *clocks = &counter->prober.clocks;
    sampler s = {.out = out,
                 .counter = counter,
                 .cases = cases,
                 .count = count,
                 .schedule = schedule,
                 .order = hbs_allocate(count, sizeof(size_t)),
                 .samples = (hbs_sample **)hbs_allocate(count, sizeof(hbs_sample *))};
    for (size_t i = 0; i < count; i++) {
        s.order[i] = i;
        s.samples[i] = hbs_allocate(cases[i].sample_count, sizeof(hbs_sample));
    }
    fprintf(out,
            "{\"event\":\"counter\",\"timer\":\"%s\",\"perf\":%s,\"perf_state\":\"%s\",\"loop_"
            "cycles\":%" PRIu64 ",\"timer_overhead\":%.0f}\n",
            clocks->timer_name, clocks->read_perf ? "true" : "false",
            clocks->perf_state ? clocks->perf_state : "", clocks->loops.latency_cycles,
            counter->prober.timer_overhead);
    fflush(out);

    s.opened = clocks->read_seconds();
    s.opened_ticks = clocks->read_timer();
    if (!schedule.single_pass)
        warm_up(&s);

    const double start = quiet_seconds(counter);
    double progress = 0, summarised = s.opened;
    for (size_t rounds = 1; progress < 1; rounds++) {
        run_round(&s);
        const double seconds = quiet_seconds(counter) - start;
        progress = progress_of(&s, rounds, seconds);
        print_round(&s, progress);
        if (progress >= 1 || clocks->read_seconds() - summarised >= seconds_between_summaries) {
            print_summary(&s, seconds);
            summarised = clocks->read_seconds();
        }
    }

    for (size_t i = 0; i < count; i++) {
        if (cases[i].close)
            cases[i].close(cases[i].context);
        free(s.samples[i]);
    }
    free(s.order);
    free((void *)s.samples);
}
