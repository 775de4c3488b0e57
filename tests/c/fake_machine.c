/* The real counter and sampler on a simulated machine, for tests/test_sampler.py:
 *
 *   fake_machine TICKS_PER_CYCLE PERF CALIBRATED MIN_ROUNDS MAX_ROUNDS SECONDS
 *
 * PERF is absent, working, zero, multiplexed or failing. Two subjects have three tasks each, of
 * 100,000 to 600,000 cycles. The second is wide code, which halves the clock until the next turn.
 * Standard output gets the sampler's lines, and standard error the order of the turns. */
#include "measure/timing/sampler.h"

#include <stdlib.h>
#include <string.h>

enum { TIMER_COST = 30, PERF_COST = 700, SPIN_CYCLES = 24000, UNTIMED = 77777 };
static const double ticks_per_second = 1e9;

static const char *perf;
static double usual_rate, rate, ticks;
static hbs_perf_reading counted;
static unsigned spins;

static void spend(uint64_t cycles) {
    ticks += (double)cycles * rate;
    counted.cycles += cycles;
}

static uint64_t read_timer(void) {
    spend(TIMER_COST);
    return (uint64_t)ticks;
}

static double read_seconds(void) {
    return ticks / ticks_per_second;
}

/* Faults start in the middle of the run. */
static bool read_perf(hbs_perf_reading *reading) {
    const bool faulty = spins > 100;
    spend(PERF_COST);
    counted.time_enabled += 10;
    counted.time_running += faulty && strcmp(perf, "multiplexed") == 0 ? 5 : 10;
    *reading = counted;
    if (strcmp(perf, "zero") == 0)
        reading->cycles = 0;
    return !faulty || strcmp(perf, "failing") != 0;
}

static void spin(void) {
    spend(SPIN_CYCLES + (++spins % 4 == 0 ? 50000 : 0)); /* some are interrupted */
}

typedef struct {
    unsigned number, task;
} subject;

static void start_turn(void *context) {
    subject *self = context;
    self->task = 0;
    rate = usual_rate * (1 + self->number);
    fprintf(stderr, "%u", self->number);
    spend(UNTIMED);
}

static void run(void *context) {
    subject *self = context;
    spend(UINT64_C(100000) * (3 * self->number + ++self->task));
}

/* Its four repeats differ, around the same mean. */
static void run_unevenly(void *context) {
    static unsigned repeat;
    const subject *self = context;
    spend(UINT64_C(300000) * (self->number + 1) + (repeat++ % 4 ? 50000 : 0) - 37500);
}

static void untimed(void *context) {
    (void)context;
    spend(UNTIMED);
}

int main(int argc, char **argv) {
    if (argc != 7)
        return 2;
    rate = usual_rate = strtod(argv[1], NULL);
    perf = argv[2];
    const bool calibrated = strcmp(argv[3], "yes") == 0;
    const hbs_counter counter = hbs_counter_open((hbs_clocks){
        .timer_name = "fake",
        .read_timer = read_timer,
        .read_seconds = read_seconds,
        .read_perf = strcmp(perf, "absent") == 0 ? NULL : read_perf,
        .spin = calibrated ? spin : NULL,
        .spin_cycles = calibrated ? SPIN_CYCLES : 0,
    });

    static const hbs_task tasks[] = {
        {start_turn, run, NULL, 1}, {NULL, run, untimed, 1}, {untimed, run_unevenly, untimed, 4}};
    subject narrow = {0, 0}, wide = {1, 0};
    const hbs_subject subjects[] = {{tasks, 3, &narrow, NULL}, {tasks, 3, &wide, NULL}};
    const hbs_schedule schedule = {
        .min_rounds = strtoul(argv[4], NULL, 10),
        .max_rounds = strtoul(argv[5], NULL, 10),
        .seconds = strtod(argv[6], NULL),
        .seed = 1,
    };
    hbs_sample_rounds(stdout, &counter, subjects, 2, schedule);
    return 0;
}
