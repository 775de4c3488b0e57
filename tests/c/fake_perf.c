/* Opens the cycle counter on a simulated kernel, for tests/test_counters.py, and prints its state.
 *
 *   fake_perf ROOT CPU ERRNO TRAIT
 *
 * Every attempt fails with ERRNO unless that is 0. CPUs from 8 on belong to unit 10, and the others
 * to unit 4, which the kernel takes by default. The trait is plain, old (no unit can be chosen),
 * stuck, unreadable or multiplexed. */
#include "measure/timing/perf.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int cpu, refusal;
static const char *trait;
static uint32_t opened_unit;

static bool is(const char *name) {
    return strcmp(trait, name) == 0;
}

static int open_event(uint32_t unit) {
    opened_unit = unit ? unit : 4;
    return refusal ? refusal : unit && is("old") ? ENOENT : 0;
}

static bool read_event(hbs_perf_reading *reading) {
    static hbs_perf_reading counted;
    const uint64_t running = opened_unit != (cpu < 8 ? 4 : 10) ? 0 : is("multiplexed") ? 5 : 10;
    counted.time_enabled += 10;
    counted.time_running += running;
    counted.cycles += is("stuck") ? 0 : 3 * running;
    *reading = counted;
    return !is("unreadable");
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    cpu = (int)strtol(argv[2], NULL, 10);
    refusal = (int)strtol(argv[3], NULL, 10);
    trait = argv[4];
    puts(hbs_perf_open((hbs_perf_system){argv[1], cpu, open_event, read_event}));
    return 0;
}
