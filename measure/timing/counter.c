#include "measure/timing/counter.h"

#include "measure/base/numbers.h"

#include <signal.h>
#include <stdatomic.h>

/* Shorter slices see a sibling sooner, but their interruptions add more to the error. */
static const double usual_slice_seconds = 400e-6, calibrating_slice_seconds = 40e-6;

/* A thread that is off the CPU for longer than this was preempted, and not just interrupted. */
static const double least_preemption_seconds = 20e-6;

/* An alarm may come this late without a cause for doubt. */
static const double most_lateness_seconds = 100e-6;

/* A sibling that wakes in a slice does so on average in the middle, and then costs the operation
 * between nothing and half of its speed. So the slice is too long by 0 to 1/4, and we take 1/8 off.
 * A slice that began beside a busy sibling is left as it is, and may be too long by half. */
static const double error_if_ended_busy = 1.0 / 8, error_if_begun_busy = 1.0 / 2;

/* ---- Readings ---- */

hbs_reading hbs_counter_read(const hbs_counter *counter) {
    const hbs_clocks *clocks = &counter->prober.clocks;
    hbs_reading reading = {0};
    reading.counted = clocks->read_perf && clocks->read_perf(&reading.perf);
    reading.ticks = clocks->read_timer();
    return reading;
}

/* Reads the timer first, so that perf's system call lies outside the ticks. */
static hbs_reading closing_reading(const hbs_clocks *clocks) {
    hbs_reading reading = {.ticks = clocks->read_timer()};
    reading.counted = clocks->read_perf && clocks->read_perf(&reading.perf);
    return reading;
}

hbs_sample hbs_counter_between(hbs_reading before, hbs_reading after) {
    const hbs_perf_reading a = before.perf, b = after.perf;
    const bool counted_throughout =
        before.counted && after.counted && b.cycles > a.cycles &&
        b.time_running - a.time_running == b.time_enabled - a.time_enabled;
    return (hbs_sample){.ticks = (double)(after.ticks - before.ticks),
                        .core_cycles = counted_throughout ? (double)(b.cycles - a.cycles) : 0};
}

/* ---- Slices ---- */

typedef struct {
    hbs_counter *counter;
    bool with_alarm;
    volatile sig_atomic_t running; /* whether the operation is, so that an alarm ends a slice */

    hbs_probe probe; /* these three are from the start of the present slice */
    double cpu_seconds;
    hbs_reading reading;

    hbs_sample sum;
    double unwatched_ticks;
    size_t interruptions;
    bool perf_failed, clock_failed;
} slicing;

static void on_alarm(void *context);

static void set_alarm(slicing *s) {
    s->counter->prober.clocks.set_alarm(s->counter->slice_seconds, on_alarm, s);
}

static void begin_slice(slicing *s, hbs_probe probe) {
    hbs_counter *counter = s->counter;
    s->probe = probe;
    if (counter->slice_seconds != 0) {
        const double waited = counter->prober.core->waited_seconds;
        if (!probe.quiet && hbs_prober_can_tell(&counter->prober))
            s->probe = hbs_wait_for_quiet(&counter->prober);
        if (counter->prober.core->waited_seconds > waited) /* the caches have cooled meanwhile */
            s->sum.uncertain_ticks += counter->interruption.ticks;
        if (s->with_alarm)
            set_alarm(s);
    }
    s->cpu_seconds = counter->prober.clocks.read_cpu_seconds();
    s->reading = hbs_counter_read(counter);
}

/* Returns the ticks for which the thread really ran. */
static double without_preemption(slicing *s, double ticks) {
    const hbs_counter *counter = s->counter;
    const double ran = counter->prober.clocks.read_cpu_seconds() - s->cpu_seconds;
    const double lost = ticks / counter->ticks_per_second - ran;
    if (counter->drops_preemption && lost > least_preemption_seconds) {
        counter->prober.core->waited_seconds += lost;
        s->sum.uncertain_ticks += counter->interruption.ticks;
        ticks = ran * counter->ticks_per_second;
    }
    counter->prober.core->measured_seconds += ran;

    /* The alarm comes late if the operation blocks signals, or if the host stops the whole virtual
     * machine without accounting for it. We cannot tell which, so the time counts, but is doubted.
     */
    const double slice_ticks = counter->slice_seconds * counter->ticks_per_second;
    if (slice_ticks != 0 && ticks > slice_ticks + most_lateness_seconds * counter->ticks_per_second)
        s->unwatched_ticks += ticks - slice_ticks;
    return ticks;
}

/* Only a quiet probe reads the clock exactly. */
static double cycles_per_tick(hbs_probe first, hbs_probe last) {
    if (first.quiet && last.quiet)
        return (first.cycles_per_tick + last.cycles_per_tick) / 2;
    return first.quiet ? first.cycles_per_tick : last.cycles_per_tick;
}

/* Adds the slice to the sum, and returns the probe that followed it. */
static hbs_probe end_slice(slicing *s, hbs_reading end, bool interrupted) {
    hbs_counter *counter = s->counter;
    const hbs_sample slice = hbs_counter_between(s->reading, end);
    double ticks = without_preemption(s, slice.ticks);
    const hbs_probe probe = hbs_probe_core(&counter->prober);
    const double clock = cycles_per_tick(s->probe, probe);

    const hbs_sample added = interrupted ? counter->interruption : (hbs_sample){0};
    ticks -= counter->prober.timer_overhead +
             (clock != 0 ? added.estimated_cycles / clock : added.ticks);
    /* Most operations that are shorter than a slice meet no interrupt, and nor does their median.
     */
    if (interrupted || s->interruptions > 1)
        ticks *= 1 - counter->interrupts.share;
    const double core_cycles = slice.core_cycles - counter->perf_overhead - added.core_cycles;

    const bool ended_busy = counter->slice_seconds != 0 && s->probe.quiet && !probe.quiet;
    const double kept = ended_busy ? 1 - error_if_ended_busy : 1;
    const double error = ended_busy       ? error_if_ended_busy
                         : s->probe.quiet ? 0
                                          : error_if_begun_busy;
    s->sum.ticks += kept * ticks;
    s->sum.estimated_cycles += kept * ticks * clock;
    s->sum.core_cycles += kept * core_cycles;
    s->sum.uncertain_ticks += error * hbs_greater(ticks, 0);
    s->perf_failed |= slice.core_cycles == 0;
    s->clock_failed |= clock == 0;
    s->interruptions += interrupted;
    return probe;
}

static void on_alarm(void *context) {
    slicing *s = context;
    if (!s->running) { /* the thread was preempted just before or after the operation */
        set_alarm(s);
        return;
    }
    const hbs_probe probe = end_slice(s, closing_reading(&s->counter->prober.clocks), true);
    if (s->counter->after_slice)
        s->counter->after_slice(s->probe.quiet && probe.quiet);
    begin_slice(s, probe);
}

static void run_in_slices(slicing *s, void (*run)(void *), void *context) {
    const hbs_clocks *clocks = &s->counter->prober.clocks;
    begin_slice(s, hbs_probe_core(&s->counter->prober));
    atomic_signal_fence(memory_order_seq_cst);
    s->running = true;
    run(context);
    s->running = false;
    atomic_signal_fence(memory_order_seq_cst);
    const hbs_reading end = closing_reading(clocks);
    if (s->with_alarm)
        clocks->set_alarm(0, NULL, NULL);
    end_slice(s, end, false);
}

hbs_sample hbs_counter_sample(hbs_counter *counter, void (*run)(void *), void *context) {
    return hbs_counter_sample_again(counter, run, context, 0);
}

hbs_sample hbs_counter_sample_again(hbs_counter *counter, void (*run)(void *), void *context,
                                    double earlier_ticks) {
    const double slice_ticks = counter->slice_seconds * counter->ticks_per_second;
    const bool fits = earlier_ticks > 0 && earlier_ticks < slice_ticks;
    slicing s = {.counter = counter, .with_alarm = slice_ticks != 0 && !fits};
    run_in_slices(&s, run, context);
    return (hbs_sample){
        .ticks = hbs_greater(s.sum.ticks, 0),
        .estimated_cycles = s.clock_failed ? 0 : hbs_greater(s.sum.estimated_cycles, 1),
        .core_cycles = s.perf_failed ? 0 : hbs_greater(s.sum.core_cycles, 1),
        .uncertain_ticks = s.sum.uncertain_ticks + s.unwatched_ticks,
        .watched = counter->slice_seconds != 0 && hbs_prober_can_tell(&counter->prober) &&
                   !s.clock_failed && s.unwatched_ticks < s.sum.ticks / 2,
    };
}

void hbs_counter_settle(hbs_counter *counter) {
    if (counter->slice_seconds != 0 && hbs_prober_can_tell(&counter->prober) &&
        !hbs_probe_core(&counter->prober).quiet)
        hbs_wait_for_quiet(&counter->prober);
}

/* ---- Calibration ---- */

enum { CALIBRATING_CYCLES = 384000, LEAST_TRIALS = 5, OVERHEAD_TRIALS = 31 };

static uint64_t calibrating_loops(const hbs_probe_loops *loops) {
    return (CALIBRATING_CYCLES + loops->latency_cycles - 1) / loops->latency_cycles;
}

static void known_work(void *loops) {
    for (uint64_t left = calibrating_loops(loops); left > 0; left--)
        ((const hbs_probe_loops *)loops)->latency_loop();
}

/* Runs work of known cycles in very short slices, and divides its excess among the interruptions.
 * A disturbed trial is kept only while there are hardly any others. */
void hbs_counter_recalibrate(hbs_counter *counter) {
    if (counter->slice_seconds == 0)
        return;
    hbs_watch_interrupts(&counter->interrupts, &counter->prober.clocks, counter->ticks_per_second);
    hbs_counter trial = *counter;
    trial.interrupts.share = 0;
    trial.slice_seconds = calibrating_slice_seconds;
    trial.interruption = (hbs_sample){.ticks = 1}; /* subtracts nothing, but shows a preemption */
    slicing s = {.counter = &trial, .with_alarm = true};
    run_in_slices(&s, known_work, &trial.prober.clocks.loops);
    const bool disturbed = s.sum.uncertain_ticks > 0 || s.unwatched_ticks > 0;
    if (!s.interruptions || s.clock_failed || (disturbed && counter->trial_count >= LEAST_TRIALS))
        return;

    const hbs_probe_loops *loops = &trial.prober.clocks.loops;
    const double known = (double)(calibrating_loops(loops) * loops->latency_cycles);
    const size_t newest = counter->trial_count++ % HBS_INTERRUPTION_TRIALS;
    counter->estimated_trials[newest] = (s.sum.estimated_cycles - known) / (double)s.interruptions;
    counter->counted_trials[newest] = (s.sum.core_cycles - known) / (double)s.interruptions;

    trial = *counter; /* finding a median sorts the values */
    const size_t count = (size_t)hbs_lesser((double)counter->trial_count, HBS_INTERRUPTION_TRIALS);
    const double cycles = hbs_greater(hbs_median(trial.estimated_trials, count), 0);
    counter->interruption = (hbs_sample){
        .ticks = cycles * s.sum.ticks / s.sum.estimated_cycles,
        .estimated_cycles = cycles,
        .core_cycles = hbs_greater(hbs_median(trial.counted_trials, count), 0),
    };
}

static double perf_overhead(const hbs_counter *counter) {
    double empty[OVERHEAD_TRIALS];
    for (size_t i = 0; i < OVERHEAD_TRIALS; i++) {
        const hbs_reading before = hbs_counter_read(counter);
        empty[i] =
            hbs_counter_between(before, closing_reading(&counter->prober.clocks)).core_cycles;
    }
    return hbs_median(empty, OVERHEAD_TRIALS);
}

/* Compares the timer and the thread's CPU time with the wall time, over short spans. Returns
 * whether the CPU time is exact enough to show a preemption: some systems count it in whole
 * milliseconds. */
static bool compare_clocks(hbs_counter *counter) {
    const hbs_clocks *clocks = &counter->prober.clocks;
    double rates[OVERHEAD_TRIALS], cpu_shares[OVERHEAD_TRIALS];
    for (size_t i = 0; i < OVERHEAD_TRIALS; i++) {
        const double cpu = clocks->read_cpu_seconds(), start = clocks->read_seconds();
        const uint64_t ticks = clocks->read_timer();
        double seconds = 0;
        while (seconds < 100e-6)
            seconds = clocks->read_seconds() - start;
        rates[i] = (double)(clocks->read_timer() - ticks) / seconds;
        cpu_shares[i] = (clocks->read_cpu_seconds() - cpu) / seconds;
    }
    counter->ticks_per_second = hbs_median(rates, OVERHEAD_TRIALS);
    const double cpu_share = hbs_median(cpu_shares, OVERHEAD_TRIALS);
    return cpu_share > 0.95 && cpu_share < 1.05;
}

hbs_counter hbs_counter_open(hbs_clocks clocks, hbs_core *core) {
    hbs_counter counter = {.prober = hbs_prober_open(clocks, core)};
    counter.perf_overhead = perf_overhead(&counter);
    counter.drops_preemption = compare_clocks(&counter);
    if (counter.drops_preemption && clocks.set_alarm &&
        hbs_probe_core(&counter.prober).cycles_per_tick != 0)
        counter.slice_seconds = usual_slice_seconds;
    for (size_t i = 0; i < HBS_INTERRUPTION_TRIALS; i++)
        hbs_counter_recalibrate(&counter);
    return counter;
}
