#include "other-primitives/worker/job.h"

#include "measure/timing/aes_peak.h"
#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/timing/machine.h"
#include "measure/isolation/plugin.h"
#include "measure/base/random.h"
#include "measure/checks/spec.h"
#include "other-primitives/plugins.h"

#include <stdlib.h>

enum { PAGE = 4096, MOST_TIMINGS = 255, TRACED_CALLS = 4, LONGEST_KEY = 64 };
static const double timing_seconds = 50e-6;

hbs_path hbs_parse_path(const char *isa) {
    if (strcmp(isa, "aesni") == 0 && hbs_has_aesni_path(hbs_machine_features()))
        return HBS_PATH_AESNI;
    if (strcmp(isa, "portable") != 0 && strcmp(isa, "library") != 0)
        hbs_fail(HBS_EXIT_USAGE, "there is no %s path here; use portable", isa);
    return HBS_PATH_PORTABLE;
}

hbs_found hbs_require_primitive(const char *name, hbs_path path, size_t message_bytes) {
    const hbs_found found = hbs_find_primitive(name, path);
    if (!found.primitive || (found.set->library && !found.set->library()))
        hbs_fail(HBS_EXIT_USAGE, "%s is not here; see `hbsbench hashes --list`", name);
    if (!hbs_takes_length(found.primitive, message_bytes))
        hbs_fail(HBS_EXIT_USAGE, "%s is not defined for %zu bytes; see `hbsbench hashes --list`",
                 name, message_bytes);
    return found;
}

size_t hbs_parse_count(const char *text, size_t least, size_t most) {
    const double number = hbs_parse_number(text);
    if (!(number >= (double)least && number <= (double)most))
        hbs_fail(HBS_EXIT_USAGE, "%s is out of range; give %zu to %zu", text, least, most);
    return (size_t)number;
}

/* For latency `out` is `in`, so each call takes what the last one gave. */
static void run_calls(void *argument) {
    const hbs_job *job = argument;
    const hbs_context *context = &job->context;
    uint8_t *out = job->out;
    const uint8_t *in = job->in;
    if (job->step_count == 1) {
        hbs_call_fn *call = job->steps[0].call;
        for (size_t left = job->calls; left > 0; left--)
            call(out, in, context);
        return;
    }
    for (size_t left = job->calls; left > 0; left--)
        for (size_t i = 0; i < job->step_count; i++)
            job->steps[i].call(out + job->steps[i].offset, in + job->steps[i].offset, context);
}

static int by_ticks(const void *a, const void *b) {
    const hbs_sample *x = a, *y = b;
    return (x->ticks > y->ticks) - (x->ticks < y->ticks);
}

/* Short timings miss most interrupts. A turn fills its time with them, and gives the middle one. */
static void take_turn(const hbs_counter *counter, void *argument, hbs_sample *sample) {
    hbs_job *job = argument;
    hbs_sample timings[MOST_TIMINGS];
    size_t count = 0;
    const double end = counter->clocks.read_seconds() + job->turn_seconds;
    job->run(job);
    do
        timings[count++] = hbs_counter_sample(counter, job->run, job);
    while (count < MOST_TIMINGS && (count % 2 == 0 || counter->clocks.read_seconds() < end));
    qsort(timings, count, sizeof *timings, by_ticks);
    *sample = timings[count / 2];
}

static void choose_calls(hbs_job *job) {
    static double (*read_seconds)(void);
    if (!read_seconds)
        read_seconds = hbs_real_clocks(false).read_seconds;
    for (job->calls = 1;; job->calls *= 2) {
        bool long_enough = true;
        for (int trial = 0; trial < 3 && long_enough; trial++) {
            const double start = read_seconds();
            run_calls(job);
            long_enough = read_seconds() - start >= timing_seconds;
        }
        if (long_enough)
            return;
    }
}

static void check(const hbs_job *job, const hbs_primitive *primitive, size_t inputs) {
    const hbs_primitive *plain = hbs_find_primitive(primitive->name, HBS_PATH_PORTABLE).primitive;
    const hbs_call_sizes sizes = hbs_sizes_of(primitive, job->context.bytes);
    uint8_t *expected = hbs_allocate(inputs, sizes.slot);
    bool right = true;
    for (size_t at = 0; at < inputs * sizes.slot; at += sizes.slot)
        right &= plain->call[1](expected + at, job->in + at, &job->context);
    right &= hbs_call_all(primitive, job->out, job->in, inputs, &job->context);
    for (size_t at = 0; at < inputs * sizes.slot; at += sizes.slot)
        right &= memcmp(expected + at, job->out + at, sizes.output) == 0;
    free(expected);
    if (!right)
        hbs_fail(HBS_EXIT_CHECK_FAILED,
                 "%s on %zu inputs differs from its portable path, so nothing was measured",
                 primitive->name, inputs);
}

/* The AES rounds of one input, and by how many each call of a chain lengthens the longest path. */
static void print_aes_work(const hbs_job *job, const char *name, size_t inputs, bool latency) {
    const hbs_primitive *traced = hbs_find_primitive(name, HBS_PATH_TRACED).primitive;
    const hbs_call_sizes sizes = hbs_sizes_of(traced, job->context.bytes);
    uint8_t *in = hbs_allocate(2, sizes.slot), *out = latency ? in : in + sizes.slot;
    uint32_t depths[2] = {0};
    hbs_traced_rounds = 0;
    traced->call[1](out, in, &job->context);
    const uint64_t rounds = hbs_traced_rounds;
    for (size_t i = 0; latency && rounds && i < 2; i++) {
        for (size_t call = 0; call < TRACED_CALLS; call++)
            traced->call[1](out, in, &job->context);
        depths[i] = hbs_traced_depth(out, sizes.output);
    }
    printf("\"aes_rounds\":%zu,\"aes_depth\":%.2f,", inputs * (size_t)rounds,
           (double)(depths[1] - depths[0]) / (double)TRACED_CALLS);
    free(in);
}

/* Outputs lie half a page from inputs, so that no store seems to alias the next load. */
static void lay_out(hbs_job *job, size_t bytes, bool latency, uint64_t seed) {
    hbs_context *context = &job->context;
    const size_t area = (bytes + PAGE - 1) / PAGE * PAGE;
    const size_t used = 2 * area + PAGE + LONGEST_KEY + LONGEST_KEY + context->ad_bytes;
    job->memory = hbs_allocate(1, used + PAGE);
    job->in = job->memory + (PAGE - (uintptr_t)job->memory % PAGE);
    hbs_random_fill(&seed, job->in, used);
    job->out = latency ? job->in : job->in + area + PAGE / 2;
    context->key = job->in + 2 * area + PAGE;
    context->nonce = context->key + LONGEST_KEY;
    context->ad = context->nonce + LONGEST_KEY;
}

static hbs_subject announce(hbs_job *job, const char *name, const char *family, const char *isa,
                            bool latency, size_t inputs) {
    hbs_print_text(stdout, "name", name);
    hbs_print_text(stdout, "family", family);
    hbs_print_text(stdout, "isa", isa);
    hbs_print_text(stdout, "mode", latency ? "latency" : "throughput");
    printf(
        "\"input_bytes\":%zu,\"ad_bytes\":%zu,\"inputs\":%zu,\"calls\":%zu,\"event\":\"hash\"}\n",
        job->context.bytes, job->context.ad_bytes, inputs, job->calls);
    return (hbs_subject){.task_count = 1, .context = job, .take_turn = take_turn};
}

/* ---- A plug-in's job ---- */

typedef struct {
    hbs_job *job;
    const hbs_primitive *primitive;
    size_t inputs;
    bool try_perf;
} opening;

static hbs_counter counter_in_sandbox;

static void open_in_sandbox(void *argument, void *calls) {
    const opening *how = argument;
    hbs_plugin_set_up(how->job->plugin);
    check(how->job, how->primitive, how->inputs);
    choose_calls(how->job);
    counter_in_sandbox = hbs_counter_open(hbs_real_clocks(how->try_perf));
    *(size_t *)calls = how->job->calls;
}

static void turn_in_sandbox(void *job, void *sample) {
    take_turn(&counter_in_sandbox, job, sample);
}

static void ask_for_turn(const hbs_counter *counter, void *argument, hbs_sample *sample) {
    (void)counter;
    hbs_job *job = argument;
    if (!hbs_sandbox_call(&job->sandbox, turn_in_sandbox, job, sample, sizeof *sample))
        *sample = (hbs_sample){0};
}

static void open_sandbox(opening how) {
    static opening kept; /* where the child finds it */
    kept = how;
    hbs_job *job = how.job;
    job->plugin = how.primitive->family;
    hbs_plugin_sandbox(&job->sandbox, sizeof(hbs_sample));
    hbs_sandbox_call(&job->sandbox, open_in_sandbox, &kept, &job->calls, sizeof job->calls);
}

void hbs_job_close(hbs_job *job) {
    if (job->plugin && *job->sandbox.fault) {
        putchar('{');
        hbs_print_text(stdout, "plugin", job->plugin);
        hbs_print_text(stdout, "fault", job->sandbox.fault);
        puts("\"event\":\"fault\"}");
    }
    if (job->plugin)
        hbs_sandbox_close(&job->sandbox);
    free(job->memory);
}

/* ---- Any job ---- */

hbs_subject hbs_job_open(hbs_job *job, char **arguments, uint64_t seed, double turn_seconds,
                         bool try_perf) {
    const char *name = arguments[0], *isa = arguments[1];
    const bool latency = strcmp(arguments[2], "latency") == 0;
    const size_t bytes = hbs_parse_count(arguments[3], latency, HBS_MOST_BYTES);
    const size_t inputs = hbs_parse_count(arguments[4], 1, HBS_MOST_INPUTS);
    const hbs_found found = hbs_require_primitive(name, hbs_parse_path(isa), bytes);
    const hbs_primitive *primitive = found.primitive;
    if (latency && primitive->aead)
        hbs_fail(HBS_EXIT_USAGE, "%s cannot be chained; measure its throughput", name);

    *job = (hbs_job){.run = run_calls, .turn_seconds = turn_seconds};
    job->context = (hbs_context){
        .bytes = bytes,
        .rounds = primitive->rounds,
        .key_bytes = primitive->key_bytes[0],
        .ad_bytes = hbs_parse_count(arguments[5], 0, primitive->aead ? HBS_MOST_BYTES : 0),
    };
    const size_t slot = hbs_sizes_of(primitive, bytes).slot;
    lay_out(job, inputs * slot, latency, seed);
    if (primitive->aead && primitive->undoes) {
        hbs_call_all(hbs_find_primitive(primitive->undoes, HBS_PATH_PORTABLE).primitive, job->out,
                     job->in, inputs, &job->context);
        memcpy(job->in, job->out, inputs * slot);
    }
    for (size_t done = 0; done < inputs; job->step_count++) {
        const size_t width = hbs_widest_call(primitive, inputs - done);
        job->steps[job->step_count].call = primitive->call[width];
        job->steps[job->step_count].offset = done * slot;
        done += width;
    }
    if (hbs_plugin_primitive(name)) {
        open_sandbox((opening){job, primitive, inputs, try_perf});
    } else {
        check(job, primitive, inputs);
        choose_calls(job);
    }

    putchar('{');
    if (found.set->library)
        hbs_print_text(stdout, "library", found.set->library());
    else if (!job->plugin)
        print_aes_work(job, name, inputs, latency);
    hbs_subject subject = announce(job, name, primitive->family, isa, latency, inputs);
    if (job->plugin)
        subject.take_turn = ask_for_turn;
    return subject;
}

enum { CHAIN_ROUNDS = 48000 };

/* The round key comes from the AES unit. On Skylake, one that an integer instruction wrote last
 * adds a cycle of bypass to every round, however long ago it was written. */
static void aesenc_chain(void *job) {
    (void)job;
#if HBS_X86
    uint64_t turns = CHAIN_ROUNDS / 48;
    __asm__ volatile("vaesenc %%xmm0, %%xmm0, %%xmm0\n"
                     "1: .rept 48\nvaesenc %%xmm0, %%xmm1, %%xmm1\n.endr\ndec %0\njnz 1b"
                     : "+r"(turns)
                     :
                     : "cc", "xmm0", "xmm1");
#endif
}

hbs_subject hbs_job_open_aesenc(hbs_job *job, bool latency, double turn_seconds) {
    *job = (hbs_job){.run = aesenc_chain, .calls = CHAIN_ROUNDS, .turn_seconds = turn_seconds};
    job->context.bytes = 16;
    if (!latency) {
        hbs_subject peak;
        job->calls = (size_t)hbs_aes_peak(&peak, HBS_ISA_AESNI);
        job->run = peak.tasks->run;
    }
    putchar('{');
    return announce(job, "aesenc", "aesenc", "aesni", latency, 1);
}
