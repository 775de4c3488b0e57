/* The instrumented code counts every basic block, and traps after as many as it is told to. In a
 * window between two traps it also writes a trace: the number of each block, and then the address
 * of each of its memory operands. Simulating the windows gives each block's mean cycles in its real
 * surroundings, and the exact counts turn those into a total. */
#include "measure/model/trace.h"

#include "measure/base/fail.h"
#include "measure/base/random.h"
#include "measure/model/branches.h"
#include "measure/model/core.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_CORES = 4,
    WINDOW_BLOCKS = 768,
    PATH_BLOCKS = 256,         /* these start a window, and only give the predictor a history */
    WINDOWS_AT_EACH_RATE = 64, /* of so many, all are taken, then one in two, one in three, ... */
    WARM_UP_UOPS = 600,        /* these fill the core, and are not counted */
    SAMPLE_UOPS = 8000,
};

static const uint64_t MISPREDICTED = UINT64_C(1) << 63; /* marks the number of a block */

/* scripts/hbsbench/model/assembly.py defines these. */
extern uint64_t hbs_block_counts[], hbs_blocks_until_trap, hbs_is_tracing, *hbs_trace_end;
extern const uint64_t hbs_block_total, hbs_most_trace_entries;
extern const uint32_t hbs_block_addresses[]; /* how many follow each block's number */

typedef struct {
    hbs_core *core;
    uint32_t *first_uop; /* of each block, and then the end of the last */
    hbs_uop *uops;
    uint64_t retired;
    struct {
        double runs, cycles;
    } *sampled; /* for each block */
} simulation;

static simulation simulations[MOST_CORES];
static size_t core_count;
static uint64_t *trace, windows_passed, random_state;

static void *read_array(FILE *file, size_t count, size_t size) {
    void *array = hbs_allocate(count, size);
    if (fread(array, size, count, file) != count)
        hbs_fail(HBS_EXIT_USAGE, "the file of a core is cut short");
    return array;
}

void hbs_trace_add_core(const char *path) {
    FILE *file = fopen(path, "rb");
    hbs_core_sizes sizes;
    if (!file || core_count == MOST_CORES || fread(&sizes, sizeof sizes, 1, file) != 1)
        hbs_fail(HBS_EXIT_USAGE, "cannot take the core in %s", path);
    simulation *added = &simulations[core_count++];
    added->core = hbs_core_new(&sizes);
    added->first_uop = read_array(file, hbs_block_total + 1, sizeof *added->first_uop);
    added->uops = read_array(file, added->first_uop[hbs_block_total], sizeof *added->uops);
    added->sampled = hbs_allocate(hbs_block_total, sizeof *added->sampled);
    fclose(file);
}

/* The window stands for `weight` windows. */
static void simulate(simulation *on, const uint64_t *entry, double weight) {
    size_t done = 0;
    uint64_t block = 0;
    while (entry < hbs_trace_end && done < SAMPLE_UOPS) {
        const bool mispredicted = *entry & MISPREDICTED;
        const uint64_t following = block + 1, before = on->retired;
        block = *entry++ & ~MISPREDICTED;
        if (mispredicted || block != following)
            hbs_core_jump(on->core, mispredicted);
        uint64_t address = 0;
        for (uint32_t i = on->first_uop[block]; i < on->first_uop[block + 1]; i++) {
            if (on->uops[i].new_address)
                address = *entry++;
            on->retired = hbs_core_run(on->core, &on->uops[i], address);
        }
        if (done >= WARM_UP_UOPS) {
            on->sampled[block].runs += weight;
            on->sampled[block].cycles += weight * (double)(on->retired - before);
        }
        done += on->first_uop[block + 1] - on->first_uop[block];
    }
}

/* Marks the blocks that were mispredicted, and returns where the simulation starts. */
static const uint64_t *predict(void) {
    const uint64_t *start = hbs_trace_end;
    size_t blocks = 0;
    for (uint64_t *entry = trace; entry < hbs_trace_end; blocks++) {
        const uint32_t block = (uint32_t)*entry;
        if (blocks == (windows_passed ? PATH_BLOCKS : 0))
            start = entry;
        if (hbs_mispredicted(block))
            *entry |= MISPREDICTED;
        entry += 1 + hbs_block_addresses[block];
    }
    return start;
}

static void start_window(void) {
    hbs_trace_end = trace;
    hbs_is_tracing = true;
    hbs_blocks_until_trap = WINDOW_BLOCKS;
}

/* The gaps have random lengths, so that they cannot keep step with a loop. */
static void end_window(void) {
    const uint64_t *start = predict(), one_in = 1 + windows_passed / WINDOWS_AT_EACH_RATE;
    for (size_t i = 0; i < core_count; i++)
        simulate(&simulations[i], start, (double)one_in);
    windows_passed += one_in;
    start_window();
    if (one_in > 1) {
        hbs_is_tracing = false;
        hbs_blocks_until_trap = 1 + hbs_random(&random_state) % (2 * (one_in - 1) * WINDOW_BLOCKS);
    }
}

static void on_trap(int signal_number) {
    (void)signal_number;
    (hbs_is_tracing ? end_window : start_window)();
}

/* Instrumented code needs somewhere to write its trace, even in a plug-in's constructor. */
__attribute__((constructor(101))) static void set_up(void) {
    trace = hbs_allocate(WINDOW_BLOCKS * hbs_most_trace_entries, sizeof *trace);
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = on_trap}, NULL);
    start_window();
}

void hbs_trace_start(void) {
    memset(hbs_block_counts, 0, hbs_block_total * sizeof *hbs_block_counts);
    for (size_t i = 0; i < core_count; i++)
        memset(simulations[i].sampled, 0, hbs_block_total * sizeof *simulations[i].sampled);
    windows_passed = random_state = 0;
    start_window();
}

/* The few blocks that no sample met get the mean cost of a micro-operation. */
static double total_cycles(const simulation *on) {
    double cycles = 0, uops_met = 0, all_uops = 0;
    for (uint64_t block = 0; block < hbs_block_total; block++) {
        const double count = (double)hbs_block_counts[block];
        const double uops = count * (on->first_uop[block + 1] - on->first_uop[block]);
        all_uops += uops;
        if (on->sampled[block].runs > 0) {
            cycles += count * on->sampled[block].cycles / on->sampled[block].runs;
            uops_met += uops;
        }
    }
    return uops_met > 0 ? cycles * all_uops / uops_met : 0;
}

void hbs_trace_print(int repeats) {
    end_window();
    printf("{\"repeats\":%d,\"cycles\":[", repeats);
    for (size_t i = 0; i < core_count; i++)
        printf("%s%.1f", i ? "," : "", total_cycles(&simulations[i]));
    printf("],\"counts\":{");
    for (uint64_t i = 0, listed = 0; i < hbs_block_total; i++)
        if (hbs_block_counts[i])
            printf("%s\"%" PRIu64 "\":%" PRIu64, listed++ ? "," : "", i, hbs_block_counts[i]);
    puts("}}");
}
