#include "measure/timing/counter.h"

#include <stddef.h>

enum { OVERHEAD_TRIALS = 101, SPINS = 3 };

/* 0 unless perf counted all the time between. */
static uint64_t cycles_between(hbs_perf_reading before, hbs_perf_reading after) {
    const bool whole =
        after.time_running - before.time_running == after.time_enabled - before.time_enabled;
    return whole && after.cycles > before.cycles ? after.cycles - before.cycles : 0;
}

static hbs_sample read_around(const hbs_clocks *clocks, void (*run)(void *), void *context) {
    hbs_perf_reading before = {0}, after = {0};
    const bool started = clocks->read_perf && clocks->read_perf(&before);
    const uint64_t start = clocks->read_timer();
    run(context);
    hbs_sample sample = {.ticks = clocks->read_timer() - start};
    if (started && clocks->read_perf(&after))
        sample.core_cycles = cycles_between(before, after);
    return sample;
}

hbs_reading hbs_counter_read(const hbs_counter *counter) {
    hbs_reading reading = {0};
    reading.counted = counter->clocks.read_perf && counter->clocks.read_perf(&reading.perf);
    reading.ticks = counter->clocks.read_timer();
    return reading;
}

hbs_sample hbs_counter_between(hbs_reading before, hbs_reading after) {
    return (hbs_sample){
        .ticks = after.ticks - before.ticks,
        .core_cycles =
            before.counted && after.counted ? cycles_between(before.perf, after.perf) : 0,
    };
}

static void nothing(void *context) {
    (void)context;
}

hbs_counter hbs_counter_open(hbs_clocks clocks) {
    hbs_counter counter = {clocks, UINT64_MAX, UINT64_MAX};
    for (int trial = 0; trial < OVERHEAD_TRIALS; trial++) {
        const hbs_sample empty = read_around(&clocks, nothing, NULL);
        if (empty.ticks < counter.timer_overhead)
            counter.timer_overhead = empty.ticks;
        if (empty.core_cycles < counter.perf_overhead)
            counter.perf_overhead = empty.core_cycles;
    }
    return counter;
}

/* An interrupt can only lengthen a spin, so the shortest of a few is the true one. */
static uint64_t shortest_spin(const hbs_clocks *clocks) {
    uint64_t shortest = UINT64_MAX;
    for (int i = 0; i < SPINS; i++) {
        const uint64_t start = clocks->read_timer();
        clocks->spin();
        const uint64_t ticks = clocks->read_timer() - start;
        if (ticks < shortest)
            shortest = ticks;
    }
    return shortest;
}

static uint64_t net(uint64_t reading, uint64_t overhead) {
    return reading > overhead ? reading - overhead : 0;
}

hbs_sample hbs_counter_sample(const hbs_counter *counter, void (*run)(void *), void *context) {
    const hbs_clocks *clocks = &counter->clocks;
    hbs_sample sample = read_around(clocks, run, context);
    if (clocks->spin)
        sample.spin_ticks = shortest_spin(clocks);

    sample.core_cycles = net(sample.core_cycles, counter->perf_overhead);
    const uint64_t spin_ticks = net(sample.spin_ticks, counter->timer_overhead);
    if (spin_ticks)
        sample.estimated_cycles = (double)net(sample.ticks, counter->timer_overhead) *
                                  (double)clocks->spin_cycles / (double)spin_ticks;
    return sample;
}
