#include "measure/cases/primitive.h"

#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/base/random.h"
#include "measure/cases/aes_peak.h"
#include "measure/cases/plugin_primitives.h"
#include "measure/checks/spec.h"
#include "measure/timing/machine.h"

#include <stdlib.h>

enum { PAGE = 4096, MOST_TIMINGS = 255, TRACED_CALLS = 4, LONGEST_KEY = 64 };
static const double timing_seconds = 50e-6;

enum { NAME, ISA, MODE, BYTES, INPUTS, AD_BYTES, FIELDS };

typedef struct {
    char field[FIELDS][HBS_NAME_BYTES];
} fields;

typedef struct {
    fields named;
    hbs_found found; /* empty for aesenc */
    bool latency;
    size_t inputs, calls; /* a timing makes this many calls on these inputs */
    struct {
        hbs_call_fn *call;
        size_t offset;
    } steps[HBS_MOST_INPUTS];
    size_t step_count;
    hbs_context context;
    uint8_t *memory, *in, *out;
    void (*run)(void *job);
    double seconds; /* how long to repeat timings for one sample */
} hbs_job;

static fields fields_of(const char *argument) {
    fields named;
    for (size_t i = 0; i < FIELDS; i++) {
        argument += *argument != 0;
        const size_t length = strcspn(argument, ":");
        snprintf(named.field[i], HBS_NAME_BYTES, "%.*s", (int)length, argument);
        argument += length;
    }
    return named;
}

bool hbs_is_plugin_primitive(const char *argument) {
    const fields named = fields_of(argument);
    return hbs_find_plugin_primitive(named.field[NAME], HBS_PATH_PORTABLE).primitive != NULL;
}

static hbs_found find_any(const char *name, hbs_path path) {
    const hbs_found found = hbs_find_primitive(name, path);
    return found.primitive ? found : hbs_find_plugin_primitive(name, path);
}

hbs_path hbs_parse_path(const char *isa) {
    if (strcmp(isa, "aesni") == 0 && hbs_has_aesni_path(hbs_machine_features()))
        return HBS_PATH_AESNI;
    if (strcmp(isa, "portable") != 0 && strcmp(isa, "library") != 0)
        hbs_fail(HBS_EXIT_USAGE, "there is no %s path here; use portable", isa);
    return HBS_PATH_PORTABLE;
}

hbs_found hbs_require_primitive(const char *name, hbs_path path, size_t message_bytes) {
    const hbs_found found = find_any(name, path);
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

static bool is_undisturbed(hbs_sample sample) {
    return sample.watched && sample.uncertain_ticks == 0;
}

/* Sorts undisturbed timings before the others, and each kind by its ticks. */
static int by_quality(const void *left, const void *right) {
    const hbs_sample *a = left, *b = right;
    const int order = is_undisturbed(*b) - is_undisturbed(*a);
    return order ? order : (a->ticks > b->ticks) - (a->ticks < b->ticks);
}

/* Short timings miss most interrupts. A measurement fills its time with them, and gives the middle
 * one of those that were undisturbed, or of all if none was. */
static void measure(hbs_counter *counter, void *argument, hbs_sample *sample) {
    hbs_job *job = argument;
    hbs_sample timings[MOST_TIMINGS];
    size_t count = 0, undisturbed = 0;
    hbs_counter_settle(counter);
    job->run(job);
    for (double ticks = 0; count < MOST_TIMINGS &&
                           (count % 2 == 0 || ticks < job->seconds * counter->ticks_per_second);) {
        timings[count] = hbs_counter_sample(counter, job->run, job);
        ticks += timings[count].ticks;
        undisturbed += is_undisturbed(timings[count++]);
    }
    qsort(timings, count, sizeof *timings, by_quality);
    *sample = timings[(undisturbed ? undisturbed : count) / 2];
}

static void choose_calls(hbs_job *job) {
    for (job->calls = 1;; job->calls *= 2) {
        bool long_enough = true;
        for (int trial = 0; trial < 3 && long_enough; trial++) {
            const double start = hbs_seconds();
            run_calls(job);
            long_enough = hbs_seconds() - start >= timing_seconds;
        }
        if (long_enough)
            return;
    }
}

static void check(const hbs_job *job, const hbs_primitive *primitive, size_t inputs) {
    const hbs_primitive *plain = find_any(primitive->name, HBS_PATH_PORTABLE).primitive;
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

/* Prints the AES rounds of one call, and by how many a chained call lengthens the longest path. */
static void print_aes_work(FILE *json, const hbs_job *job) {
    const hbs_primitive *traced =
        hbs_find_primitive(job->named.field[NAME], HBS_PATH_TRACED).primitive;
    if (!traced) /* a plug-in's rounds are not traced */
        return;
    const bool latency = job->latency;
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
    fprintf(json, "\"aes_rounds\":%zu,\"aes_depth\":%.2f,", job->inputs * (size_t)rounds,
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

static void describe_job(void *context, FILE *out) {
    hbs_job *job = context;
    const hbs_found found = job->found;
    if (found.set && found.set->library)
        hbs_print_text(out, "library", found.set->library());
    else if (found.set)
        print_aes_work(out, job);
    hbs_print_text(out, "name", job->named.field[NAME]);
    hbs_print_text(out, "family", found.primitive ? found.primitive->family : "aesenc");
    hbs_print_text(out, "isa", job->named.field[ISA]);
    hbs_print_text(out, "mode", job->named.field[MODE]);
    fprintf(out, "\"input_bytes\":%zu,\"ad_bytes\":%zu,\"inputs\":%zu,\"calls\":%zu,",
            job->context.bytes, job->context.ad_bytes, job->inputs, job->calls);
}

static void close_job(void *job) {
    free(((hbs_job *)job)->memory);
    free(job);
}

static void prepare_calls(hbs_job *job, hbs_path path, uint64_t seed) {
    const char *name = job->named.field[NAME];
    job->found = hbs_require_primitive(name, path, job->context.bytes);
    const hbs_primitive *primitive = job->found.primitive;
    if (job->latency && primitive->aead)
        hbs_fail(HBS_EXIT_USAGE, "%s cannot be chained; measure its throughput", name);
    if (hbs_find_plugin_primitive(name, path).primitive)
        hbs_plugin_set_up(primitive->family);

    job->context.rounds = primitive->rounds;
    job->context.key_bytes = primitive->key_bytes[0];
    job->context.ad_bytes =
        hbs_parse_count(job->named.field[AD_BYTES], 0, primitive->aead ? HBS_MOST_BYTES : 0);
    const size_t inputs = job->inputs, slot = hbs_sizes_of(primitive, job->context.bytes).slot;
    lay_out(job, inputs * slot, job->latency, seed);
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
    job->run = run_calls;
    check(job, primitive, inputs);
    choose_calls(job);
}

hbs_case hbs_primitive_open(const char *argument, const hbs_run_options *options) {
    hbs_job *job = hbs_allocate(1, sizeof *job);
    *job = (hbs_job){.named = fields_of(argument), .seconds = options->case_seconds};
    const hbs_path path = hbs_parse_path(job->named.field[ISA]);
    job->latency = strcmp(job->named.field[MODE], "latency") == 0;
    job->context.bytes = hbs_parse_count(job->named.field[BYTES], job->latency, HBS_MOST_BYTES);
    job->inputs = hbs_parse_count(job->named.field[INPUTS], 1, HBS_MOST_INPUTS);
    if (path == HBS_PATH_AESNI && strcmp(job->named.field[NAME], "aesenc") == 0) {
        const hbs_aes_loop loop = job->latency ? hbs_aes_chain() : hbs_aes_peak(HBS_ISA_AESNI);
        job->run = loop.run;
        job->calls = (size_t)loop.rounds;
    } else {
        prepare_calls(job, path, options->seed);
    }
    return (hbs_case){.context = job,
                      .sample_count = 1,
                      .measure = measure,
                      .describe = describe_job,
                      .close = close_job};
}
