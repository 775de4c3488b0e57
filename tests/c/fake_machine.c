/* The real counter and sampler on a simulated machine, for tests/test_sampler.py. This program
 * takes the place of the worker's `run`, and reads no clock. These variables describe the machine:
 *
 *   FAKE_RATE      the timer's ticks in one cycle
 *   FAKE_SCALE     the three tasks of case i take (3i + 1, 3i + 2, 3i + 3) times this many cycles
 *   FAKE_SIBLING   idle, bursty, multiplying (in bursts that slow the latency loop most), busy, or
 *                  early (busy for the first 0.15 seconds)
 *   FAKE_MULTIPLIER the factor by which a multiplying sibling slows the latency loop
 *   FAKE_PREEMPTED yes: other processes take the CPU for two thirds of the time
 *   FAKE_TICKS     yes: an interrupt takes 15 microseconds of every millisecond
 *   FAKE_CLOCK     changing: the clock wanders between 70% and 100%
 *   FAKE_PROBE     working, modest (the features understate the width), blind, none, or
 *                  chain (only a latency loop, as on ARM)
 *   FAKE_TIMER     coarse: it ticks at 25 MHz, and the rate above is in nanoseconds
 *   FAKE_SIGNALS   blocked: the operations block the alarm
 *   FAKE_PERF      absent, working, zero, multiplexed or failing
 *
 * The second case is wide code, which halves the clock. Each case's description gives the order in
 * which all were measured. */
#include "measure/base/numbers.h"
#include "measure/base/random.h"
#include "measure/timing/machine.h"
#include "measure/timing/probe_loops.h"
#include "measure/timing/sampler.h"
#include "measure/worker/commands.h"

#include <math.h>
#include <string.h>

enum { TIMER_COST = 30, PERF_COST = 700, INTERRUPTION_COST = 9000, UNTIMED = 77777 };
enum { LATENCY_CYCLES = 6000, WIDTH = 6, WIDTH_INSTRUCTIONS = 7200 };
static const double ticks_per_second = 1e9, ms = 1e6;

static bool is(const char *variable, const char *value) {
    const char *given = getenv(variable);
    return given && strcmp(given, value) == 0;
}

static double number(const char *variable, double usual) {
    const char *given = getenv(variable);
    return given ? strtod(given, NULL) : usual;
}

/* ---- The machine. All times are in ticks. ---- */

static struct {
    double now, cpu_time, cycles;
    double timer_step;
    double rate, wide, clock; /* their product is the ticks of a cycle */
    bool busy, bursty, multiplying, alarm_blocked;
    double sibling_change, clock_change, preemption, tick, alarm;
    hbs_alarm_fn *handler;
    void *context;
    uint64_t random;
} m;

static double uniform(double low, double high) {
    return low + (high - low) * (double)(hbs_random(&m.random) >> 11) / (double)(UINT64_C(1) << 53);
}

static void happen(void) {
    if (m.now >= m.preemption) {
        m.now += 6 * ms;
        m.preemption = m.now + 3 * ms;
    }
    if (m.now >= m.tick) {
        m.tick = m.now + ms;
        m.now += 0.015 * ms;
        m.cpu_time += 0.015 * ms;
    }
    while (m.now >= m.sibling_change) {
        m.busy = !m.busy;
        m.sibling_change += m.bursty ? uniform(0.05, 20) * ms : INFINITY;
    }
    if (m.now >= m.clock_change) {
        m.clock = uniform(1, 1 / 0.7);
        m.clock_change = m.now + uniform(5, 30) * ms;
    }
    if (m.now >= m.alarm && !m.alarm_blocked) {
        const double cost = (double)INTERRUPTION_COST * m.rate * m.wide * m.clock;
        m.alarm = INFINITY;
        m.now += cost;
        m.cpu_time += cost;
        m.handler(m.context);
    }
}

/* A busy sibling multiplies the cost of the work by `slowdown`. */
static void spend(double cycles, double slowdown) {
    while (cycles > 0.01) {
        const double slow = m.busy ? slowdown : 1, rate = m.rate * m.wide * m.clock;
        const double alarm = m.alarm_blocked ? INFINITY : m.alarm;
        const double next = hbs_lesser(hbs_lesser(m.sibling_change, m.clock_change),
                                       hbs_lesser(hbs_lesser(m.preemption, m.tick), alarm));
        const double ticks = hbs_lesser(cycles * slow * rate, hbs_greater(next - m.now, 0.001));
        m.now += ticks;
        m.cpu_time += ticks;
        m.cycles += ticks / rate;
        cycles -= ticks / (slow * rate);
        happen();
    }
}

static uint64_t read_timer(void) {
    spend(TIMER_COST, 1);
    return (uint64_t)(m.now / m.timer_step);
}

static double read_seconds(void) {
    spend(TIMER_COST, 1);
    return m.now / ticks_per_second;
}

static double read_cpu_seconds(void) {
    return m.cpu_time / ticks_per_second;
}

/* Faults start in the middle of the run. */
static bool read_perf(hbs_perf_reading *reading) {
    static hbs_perf_reading counted;
    const bool faulty = m.now > 80 * ms;
    spend(PERF_COST, 1);
    counted.cycles = is("FAKE_PERF", "zero") ? 0 : (uint64_t)(m.cycles + 0.5);
    counted.time_enabled += 10;
    counted.time_running += faulty && is("FAKE_PERF", "multiplexed") ? 5 : 10;
    *reading = counted;
    return !faulty || !is("FAKE_PERF", "failing");
}

static void latency_loop(void) {
    spend(LATENCY_CYCLES, m.multiplying ? number("FAKE_MULTIPLIER", 1.5) : 1);
}

static void second_latency_loop(void) {
    spend(LATENCY_CYCLES, 1);
}

static void width_loop(void) {
    spend((double)WIDTH_INSTRUCTIONS / (double)WIDTH, m.multiplying ? 1.1 : 2);
}

static uint64_t chain_cycles = LATENCY_CYCLES;

static void chain(void) {
    spend((double)chain_cycles, 1);
}

static void set_alarm(double seconds, hbs_alarm_fn *handler, void *context) {
    m.alarm = seconds != 0 ? m.now + seconds * ticks_per_second : INFINITY;
    m.handler = handler;
    m.context = context;
}

static hbs_clocks switch_on(uint64_t seed) {
    m.random = seed;
    m.rate = number("FAKE_RATE", 0.4);
    m.wide = m.clock = 1;
    m.timer_step = is("FAKE_TIMER", "coarse") ? 40 : 1;
    m.multiplying = is("FAKE_SIBLING", "multiplying");
    m.bursty = is("FAKE_SIBLING", "bursty") || m.multiplying;
    m.busy = is("FAKE_SIBLING", "busy") || is("FAKE_SIBLING", "early");
    m.sibling_change = m.bursty ? 0 : is("FAKE_SIBLING", "early") ? 150 * ms : INFINITY;
    m.clock_change = is("FAKE_CLOCK", "changing") ? 0 : INFINITY;
    m.preemption = is("FAKE_PREEMPTED", "yes") ? 0 : INFINITY;
    m.tick = is("FAKE_TICKS", "yes") ? 0 : INFINITY;
    m.alarm = INFINITY;

    const double least_width = is("FAKE_PROBE", "blind")    ? 0
                               : is("FAKE_PROBE", "modest") ? 3
                                                            : WIDTH;
    hbs_probe_loops loops = {latency_loop, LATENCY_CYCLES,     second_latency_loop,
                             width_loop,   WIDTH_INSTRUCTIONS, least_width};
    if (is("FAKE_PROBE", "chain")) {
        hbs_lengthen_chain(read_timer, chain, &chain_cycles);
        loops = (hbs_probe_loops){.latency_loop = chain, .latency_cycles = chain_cycles};
    }
    return (hbs_clocks){
        .timer_name = "fake",
        .read_timer = read_timer,
        .read_seconds = read_seconds,
        .read_cpu_seconds = read_cpu_seconds,
        .read_perf = getenv("FAKE_PERF") && !is("FAKE_PERF", "absent") ? read_perf : NULL,
        .loops = is("FAKE_PROBE", "none") ? (hbs_probe_loops){0} : loops,
        .set_alarm = set_alarm,
    };
}

/* ---- The cases ---- */

typedef struct {
    unsigned number, task;
} fake_case;

static char order[4096];
static size_t measurements;

static void start(void *context) {
    fake_case *self = context;
    self->task = 0;
    m.wide = 1 + self->number;
    if (measurements < sizeof order - 1)
        order[measurements++] = (char)('0' + self->number);
    spend(UNTIMED, 1);
}

static void work(double units) {
    m.alarm_blocked = is("FAKE_SIGNALS", "blocked");
    spend(units * number("FAKE_SCALE", 100000), 1.6);
    m.alarm_blocked = false;
    happen();
}

static void run(void *context) {
    fake_case *self = context;
    work(3 * self->number + ++self->task);
}

/* Its four repeats differ, around the same mean. */
static void run_unevenly(void *context) {
    static unsigned repeat;
    work(3 * (((const fake_case *)context)->number + 1) + (repeat++ % 4 ? 0.5 : 0) - 0.375);
}

static void untimed(void *context) {
    (void)context;
    spend(UNTIMED, 1);
}

static void describe(void *context, FILE *out) {
    (void)context;
    fprintf(out, "\"check\":\"known-answer\",\"order\":\"%s\",", order);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "info") == 0) {
        puts("{\"event\":\"names\"}");
        hbs_machine_print(stdout, 0);
        return 0;
    }
    static const hbs_task tasks[] = {
        {start, run, NULL, 1}, {NULL, run, untimed, 1}, {untimed, run_unevenly, untimed, 4}};
    fake_case narrow = {0, 0}, wide = {1, 0};
    const hbs_case cases[] = {
        {.context = &narrow, .sample_count = 3, .tasks = tasks, .describe = describe},
        {.context = &wide, .sample_count = 3, .tasks = tasks, .describe = describe}};

    hbs_core core = hbs_core_from(argv);
    const hbs_schedule schedule = hbs_schedule_from(argv);
    hbs_counter counter = hbs_counter_open(switch_on(schedule.seed), &core);
    hbs_machine_print(stdout, 0);
    hbs_sample_rounds(stdout, &counter, cases, HBS_COUNT(cases), schedule);
    return 0;
}
