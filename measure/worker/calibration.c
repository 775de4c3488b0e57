#include "measure/worker/calibration.h"

#include "measure/base/fail.h"
#include "measure/base/random.h"
#include "measure/checks/instruments.h"
#include "measure/checks/spec.h"
#include "measure/isolation/plugin.h"
#include "primitives/wipe.h"

#include <stdlib.h>

static const char prefix[] = "parts:";

/* A sample repeats its part for about this long, which a probe of the core can still vouch for. */
static const double sample_seconds = 40e-6;

enum { MOST_TASKS = 256, LEAST_TIMES = 4, MOST_TIMES = 4096 };
enum { WIPED_BYTES = 48 * 1024, WARM_BLOCKS = 3, COLD_BLOCKS = 64 };

typedef struct calibration calibration;

typedef struct {
    calibration *whole;
    const hbs_part *part;
    void *state;
    size_t size, times;
} job;

struct calibration {
    hbs_scheme scheme;
    const hbs_instruments *instruments;
    void *state;
    uint8_t *workspace, *secret_key;
    uint64_t random, wiped;
    size_t count, next; /* `next` is the job whose task comes next; they run in order */
    job jobs[MOST_TASKS];
    hbs_task tasks[MOST_TASKS];
    uint8_t fresh[MOST_TIMES * sizeof(uint64_t) + HBS_FRESH_BYTES], message[HBS_LONG_MESSAGE_BYTES];
};

/* ---- The parts that need nothing new of a family ---- */

/* The blocks take turns. A few of them stay in the L2 cache, as an operation's heap and stack do.
 * All of them do not, like memory that was last used a round ago. */
static void wipe(void *state, size_t is_cold, const uint8_t *fresh) {
    (void)fresh;
    static uint8_t blocks[COLD_BLOCKS][WIPED_BYTES];
    calibration *c = state;
    hbs_wipe(blocks[c->wiped++ % (is_cold ? COLD_BLOCKS : WARM_BLOCKS)], WIPED_BYTES);
}

static void row_of_leaves(void *state, size_t size, const uint8_t *fresh) {
    (void)size, (void)fresh;
    calibration *c = state;
    c->instruments->make_leaves(&c->scheme, c->workspace);
}

static void message(void *state, size_t is_long, const uint8_t *fresh) {
    (void)fresh;
    calibration *c = state;
    c->instruments->hash_message(&c->scheme, c->message,
                                 is_long ? HBS_LONG_MESSAGE_BYTES : HBS_SHORT_MESSAGE_BYTES, false);
}

/* Computes the checksum of a secret key. */
static void seal(void *state, size_t size, const uint8_t *fresh) {
    (void)fresh;
    calibration *c = state;
    c->instruments->set_index(&c->scheme, c->secret_key, size);
}

static const hbs_part of_every_scheme[] = {{"wipe", wipe, 0, 1}, {0}};
static const hbs_part of_stateful_schemes[] = {
    {"row_of_leaves", row_of_leaves, 0, 0}, {"message", message, 0, 1}, {"seal", seal, 0, 0}, {0}};

/* ---- Tasks ---- */

/* Neighbouring calls get overlapping bytes, which still give them other digits in every chain. */
static void repeat(const job *j, size_t times) {
    for (size_t i = 0; i < times; i++)
        j->part->run(j->state, j->size, j->whole->fresh + i * sizeof(uint64_t));
}

static void draw(calibration *c, size_t times) {
    hbs_random_fill(&c->random, c->fresh, times * sizeof(uint64_t) + HBS_FRESH_BYTES);
}

/* A part that runs only once in a sample is long enough to need no warm-up. */
static void prepare(void *context) {
    calibration *c = context;
    const job *j = &c->jobs[c->next];
    repeat(j, hbs_min(j->times - 1, 4));
    draw(c, j->times);
}

static void run(void *context) {
    calibration *c = context;
    repeat(&c->jobs[c->next], c->jobs[c->next].times);
}

static void move_on(void *context) {
    calibration *c = context;
    c->next = (c->next + 1) % c->count;
}

/* A part takes several values in a sample, since its work may depend on them, unless it is long.
 * Two trials of a short part must agree, since one may have been disturbed. */
static size_t times_for(const job *j) {
    size_t times = 1;
    for (int long_enough = 0; long_enough < 2 && times < MOST_TIMES;) {
        const double start = hbs_seconds();
        repeat(j, times);
        const double seconds = hbs_seconds() - start;
        if (seconds > 100 * sample_seconds && times == 1)
            break;
        const double wanted = times < LEAST_TIMES ? 10 * sample_seconds : sample_seconds;
        long_enough = seconds < wanted ? 0 : long_enough + 1;
        times *= long_enough ? 1 : 2;
    }
    return times;
}

static void add_jobs(calibration *c, const hbs_part *parts, void *state) {
    for (; parts->name; parts++) {
        for (size_t size = parts->first_size; size <= parts->last_size; size++, c->count++) {
            hbs_require(c->count < MOST_TASKS ? HBS_OK : HBS_ERR_CAPACITY);
            job *j = &c->jobs[c->count];
            *j = (job){c, parts, state, size, 0};
            j->times = times_for(j);
            c->tasks[c->count] = (hbs_task){prepare, run, move_on, 1};
        }
    }
}

/* For each part, this gives its first size, and how often a sample repeats it at each size. */
static void describe(void *context, FILE *out) {
    const calibration *c = context;
    fputs("\"parts\":[", out);
    for (const job *j = c->jobs; j < c->jobs + c->count; j++) {
        if (j->size == j->part->first_size)
            fprintf(out, "%s{\"name\":\"%s\",\"first\":%zu,\"times\":[", j > c->jobs ? "," : "",
                    j->part->name, j->size);
        fprintf(out, "%zu%s", j->times, j->size == j->part->last_size ? "]}" : ",");
    }
    fputs("],", out);
}

static void close_calibration(void *context) {
    calibration *c = context;
    free(c->state);
    free(c->workspace);
    free(c->secret_key);
    free(c);
}

static void *random_rows(uint64_t *random, size_t bytes) {
    bytes = (bytes / sizeof(hbs_row) + 1) * sizeof(hbs_row);
    void *rows = aligned_alloc(alignof(hbs_row), bytes);
    if (!rows)
        hbs_fail(HBS_EXIT_USAGE, "%s", hbs_status_message(HBS_ERR_MEMORY));
    hbs_random_fill(random, rows, bytes);
    return rows;
}

static hbs_case open_here(const char *target, const hbs_run_options *options) {
    calibration *c = hbs_allocate(1, sizeof *c);
    c->scheme = hbs_parse_target(target);
    c->instruments = hbs_instruments_of(c->scheme.family);
    const hbs_parts *parts = c->instruments->parts;
    if (!parts || c->scheme.engine != HBS_ENGINE_TUNED)
        hbs_fail(HBS_EXIT_USAGE, "%s has no model of its cost", c->scheme.name);
    c->random = options->seed;
    c->state = random_rows(&c->random, parts->state_bytes);
    c->workspace = random_rows(&c->random, c->scheme.keygen_workspace_bytes);
    c->secret_key = hbs_allocate(c->scheme.secret_key_bytes, 1);
    parts->start(c->state, &c->scheme, c->workspace);
    draw(c, MOST_TIMES);
    for (size_t i = 0; i < COLD_BLOCKS; i++) /* so that no page fault is timed */
        wipe(c, 1, NULL);

    add_jobs(c, parts->list, c->state);
    add_jobs(c, of_every_scheme, c);
    if (c->scheme.signatures_per_key)
        add_jobs(c, of_stateful_schemes, c);
    return (hbs_case){.context = c,
                      .sample_count = c->count,
                      .tasks = c->tasks,
                      .describe = describe,
                      .close = close_calibration};
}

bool hbs_is_calibration(const char *argument) {
    return strncmp(argument, prefix, strlen(prefix)) == 0;
}

hbs_case hbs_calibration_open(const char *argument, const hbs_run_options *options) {
    const char *target = argument + strlen(prefix);
    if (hbs_is_plugin_target(target))
        return hbs_isolate(open_here, target, options, hbs_plugin_timeout());
    return open_here(target, options);
}
