#include "measure/isolation/isolated.h"

#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/isolation/habits.h"

#include <stdlib.h>
#include <string.h>

/* The longest reply is a pass of SUPERCOP's method. */
enum { REPLY_BYTES = 128 * 1024, DESCRIPTION_BYTES = 4096 };

/* Reading two clocks one after the other can differ by less than this. */
static const double least_thread_seconds = 50e-6;

typedef struct {
    hbs_open_fn *open;
    const char *argument;
    const hbs_run_options *options;
    hbs_sandbox sandbox;
    hbs_case inner; /* its pointers are valid only in the sandbox */

    /* Only the sandbox uses the rest. */
    hbs_counter counter;
    hbs_sample *samples;  /* of the last measurement */
    uint64_t our_signals; /* the fingerprint before any foreign code ran */
    bool may_slice, ruled_out;
} isolated;

/* ---- In the sandbox ---- */

static void open_inner(void *context, void *reply) {
    isolated *self = context;
    self->counter = hbs_counter_open(hbs_real_clocks(self->options->try_perf), self->options->core);
    self->our_signals = hbs_read_habits().signals;
    self->inner = self->open(self->argument, self->options);
    hbs_require(self->inner.sample_count <= REPLY_BYTES / sizeof(hbs_sample) ? HBS_OK
                                                                             : HBS_ERR_LENGTH);
    self->samples = hbs_allocate(self->inner.sample_count, sizeof(hbs_sample));
    *(hbs_case *)reply = self->inner;
}

/* Foreign code is sliced only after a measurement in which it showed no habit that rules slicing
 * out. The first one is normally the warm-up. A process that is stopped and continued seems to have
 * slept too, so a habit is final only if it shows while the code runs whole. */
static void measure_inner(void *context, void *reply) {
    isolated *self = context;
    hbs_sample *samples = self->samples;
    const bool sliced = self->may_slice;
    if (self->options->unsliced)
        self->counter.slice_seconds = 0;
    if (sliced)
        hbs_counter_recalibrate(&self->counter);
    hbs_counter counter = self->counter;
    if (!sliced) {
        counter.slice_seconds = 0;
        counter.drops_preemption = false;
    }

    const hbs_habits before = hbs_read_habits();
    hbs_measure_case(&counter, &self->inner, samples);
    const hbs_habits after = hbs_read_habits();
    const bool ordinary =
        after.signals == self->our_signals && after.sleeps == before.sleeps &&
        after.other_threads_seconds - before.other_threads_seconds < least_thread_seconds;
    self->ruled_out |= !sliced && !ordinary;
    self->may_slice = ordinary && !self->ruled_out;
    for (size_t i = 0; i < self->inner.sample_count; i++)
        samples[i].watched &= self->may_slice;
    memcpy(reply, samples, self->inner.sample_count * sizeof *samples);
}

static void describe_inner(void *context, void *reply) {
    const isolated *self = context;
    FILE *text = fmemopen(reply, DESCRIPTION_BYTES, "w");
    if (!text)
        hbs_fail(HBS_EXIT_USAGE, "%s", hbs_status_message(HBS_ERR_MEMORY));
    self->inner.describe(self->inner.context, text);
    fclose(text);
}

/* ---- In the worker ---- */

static void measure(hbs_counter *counter, void *context, hbs_sample *samples) {
    (void)counter;
    isolated *self = context;
    const size_t bytes = self->inner.sample_count * sizeof *samples;
    hbs_core *core = self->options->core;
    const hbs_core before = *core;
    const double start = hbs_seconds();
    if (!hbs_sandbox_call(&self->sandbox, measure_inner, self, samples, bytes)) {
        memset(samples, 0, bytes);
        *core = before; /* a hang must not use up the time of the other cases */
        core->failed_seconds += hbs_seconds() - start;
    }
}

static void describe(void *context, FILE *out) {
    isolated *self = context;
    char description[DESCRIPTION_BYTES];
    if (hbs_sandbox_call(&self->sandbox, describe_inner, self, description, sizeof description))
        fputs(description, out);
    else
        hbs_print_text(out, "fault", self->sandbox.fault);
}

/* What the inner case holds ends with its process. */
static void close_isolated(void *context) {
    hbs_sandbox_close(&((isolated *)context)->sandbox);
    free(context);
}

hbs_case hbs_isolate(hbs_open_fn *open, const char *argument, const hbs_run_options *options,
                     hbs_timeout timeout) {
    isolated *self = hbs_allocate(1, sizeof *self);
    *self = (isolated){.open = open, .argument = argument, .options = options};
    hbs_sandbox_open(&self->sandbox, REPLY_BYTES, timeout);
    self->sandbox.waited_seconds = &options->core->probing_seconds;
    hbs_sandbox_call(&self->sandbox, open_inner, self, &self->inner, sizeof self->inner);
    return (hbs_case){.context = self,
                      .sample_count = self->inner.sample_count,
                      .measure = measure,
                      .describe = describe,
                      .close = close_isolated,
                      .round_multiple = self->inner.round_multiple,
                      .aes_tiers = self->inner.aes_tiers};
}
