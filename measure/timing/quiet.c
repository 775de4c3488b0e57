#include "measure/timing/quiet.h"

#include "measure/base/numbers.h"

/* A quiet core reaches its width within a few percent. With a busy sibling it reaches half to three
 * quarters of it. */
static const double width_tolerance = 0.1, latency_tolerance = 0.04;

/* Most quiet spells end within microseconds. One that has lasted this long is likely to go on. */
static const double settling_seconds = 200e-6;

enum { OVERHEAD_TRIALS = 101, SUSTAINED_PROBES = 32, CALIBRATING_PROBES = 400, LEAST_TICKS = 200 };

static void nothing(void) {}

static double ticks_of(const hbs_prober *prober, void (*loop)(void)) {
    const uint64_t start = prober->clocks.read_timer();
    loop();
    return (double)(prober->clocks.read_timer() - start) - prober->timer_overhead;
}

hbs_prober hbs_prober_open(hbs_clocks clocks, hbs_core *core) {
    hbs_prober prober = {.clocks = clocks, .core = core};
    double empty[OVERHEAD_TRIALS];
    for (size_t i = 0; i < OVERHEAD_TRIALS; i++)
        empty[i] = ticks_of(&prober, nothing);
    prober.timer_overhead = hbs_median(empty, OVERHEAD_TRIALS);

    /* Starting from the width that the features imply keeps a sibling that is busy throughout from
     * passing for a narrower core. */
    core->quiet_width = hbs_greater(core->quiet_width, clocks.loops.least_width);
    for (size_t i = 0; clocks.loops.width_loop && i < CALIBRATING_PROBES; i++)
        hbs_probe_core(&prober);
    return prober;
}

bool hbs_prober_can_tell(const hbs_prober *prober) {
    return prober->clocks.loops.least_width > 0;
}

static bool is_near(double value, double expected, double tolerance) {
    return value >= expected * (1 - tolerance) && value <= expected * (1 + tolerance);
}

/* Only a long run of wider readings raises the quiet width. */
static void learn_width(hbs_prober *prober, double width) {
    if (width <= prober->core->quiet_width) {
        prober->wider_count = 0;
        return;
    }
    prober->wider_least = prober->wider_count ? hbs_lesser(prober->wider_least, width) : width;
    if (++prober->wider_count == SUSTAINED_PROBES) {
        prober->core->quiet_width = prober->wider_least;
        prober->wider_count = 0;
    }
}

/* Each loop runs twice, since an interrupt or a cold cache can only lengthen it. */
hbs_probe hbs_probe_core(hbs_prober *prober) {
    const hbs_probe_loops *loops = &prober->clocks.loops;
    if (!loops->latency_loop)
        return (hbs_probe){0};
    double latency_ticks = ticks_of(prober, loops->latency_loop);
    double width_ticks = 0;
    if (loops->width_loop) {
        width_ticks = ticks_of(prober, loops->width_loop);
        width_ticks = hbs_lesser(width_ticks, ticks_of(prober, loops->width_loop));
    }
    latency_ticks = hbs_lesser(latency_ticks, ticks_of(prober, loops->latency_loop));
    if (latency_ticks < (double)LEAST_TICKS)
        return (hbs_probe){0};

    const double cycles_per_tick = (double)loops->latency_cycles / latency_ticks;
    if (width_ticks <= 0)
        return (hbs_probe){cycles_per_tick, false};
    const double width = (double)loops->width_instructions / (width_ticks * cycles_per_tick);

    /* A sibling that keeps the multiplier busy makes the clock seem slower and the core wider, so a
     * second chain must confirm the clock. */
    const bool confirmed =
        width >= (1 - width_tolerance) * prober->core->quiet_width &&
        is_near(ticks_of(prober, loops->second_latency_loop), latency_ticks, latency_tolerance);
    learn_width(prober, confirmed ? width : 0);
    const bool quiet = confirmed && is_near(width, prober->core->quiet_width, width_tolerance);
    return (hbs_probe){cycles_per_tick, quiet && hbs_prober_can_tell(prober)};
}

static double wait_limit(const hbs_core *core) {
    return hbs_greater(core->wait_seconds, core->wait_factor * core->measured_seconds);
}

double hbs_seconds_waited(const hbs_core *core) {
    return hbs_lesser(core->waited_seconds, wait_limit(core));
}

bool hbs_may_wait(const hbs_prober *prober) {
    return hbs_prober_can_tell(prober) && prober->core->waited_seconds < wait_limit(prober->core);
}

hbs_probe hbs_wait_for_quiet(hbs_prober *prober) {
    hbs_core *core = prober->core;
    double before = prober->clocks.read_seconds(), last_busy = before;
    for (;;) {
        const hbs_probe probe = hbs_probe_core(prober);
        if (probe.cycles_per_tick == 0 || !hbs_may_wait(prober))
            return probe;
        const double now = prober->clocks.read_seconds();
        core->waited_seconds += now - before;
        core->probing_seconds += now - before;
        before = now;
        if (!probe.quiet)
            last_busy = now;
        else if (now - last_busy >= settling_seconds)
            return probe;
        if (core->while_waiting)
            core->while_waiting();
    }
}

double hbs_quiet_share(hbs_prober *prober, double seconds) {
    const double start = prober->clocks.read_seconds();
    double before = start, quiet = 0;
    while (before - start < seconds) {
        const hbs_probe probe = hbs_probe_core(prober);
        const double now = prober->clocks.read_seconds();
        if (probe.quiet && now - before < settling_seconds) /* a longer probe was preempted */
            quiet += now - before;
        before = now;
    }
    return quiet / (before - start);
}
