/* hbs-hashes: the worker for the primitives of the papers. Like hbs-worker it answers in lines of
 * JSON, and its protocol is private to the Python package.
 *
 *   list                                                 the paths here, then every primitive
 *   call (NAME ISA BYTES KEY NONCE AD INPUTS IN)...      strings in hex; IN holds all the inputs
 *   run PERF CORE SEED MIN_ROUNDS MAX_ROUNDS SECONDS (NAME ISA MODE BYTES INPUTS AD_BYTES)... */
#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/timing/machine.h"
#include "measure/isolation/plugin.h"
#include "measure/checks/spec.h"
#include "other-primitives/plugins.h"
#include "other-primitives/worker/job.h"

#include <stdlib.h>

enum { CALL_ARGUMENTS = 8 };
enum { PERF, CORE, SEED, MIN_ROUNDS, MAX_ROUNDS, SECONDS, RUN_OPTIONS };

static void list(void) {
    printf("{\"isas\":[\"portable\"%s]}\n",
           hbs_has_aesni_path(hbs_machine_features()) ? ",\"aesni\"" : "");
    const hbs_primitive_set *set;
    for (size_t i = 0; (set = hbs_primitive_set_at(HBS_PATH_PORTABLE, i)); i++) {
        for (const hbs_primitive *p = set->primitives; p < set->primitives + set->count; p++) {
            putchar('{');
            hbs_print_text(stdout, "name", p->name);
            hbs_print_text(stdout, "undoes", p->undoes ? p->undoes : "");
            printf("\"least\":%zu,\"most\":%zu,\"step\":%zu,\"key_bytes\":%zu,\"aead\":%s,"
                   "\"from_library\":%s,\"present\":%s}\n",
                   p->lengths.least, hbs_min(p->lengths.most, HBS_MOST_BYTES), p->lengths.step,
                   p->key_bytes[0], p->aead ? "true" : "false", set->library ? "true" : "false",
                   !set->library || set->library() ? "true" : "false");
        }
    }
}

static uint8_t *from_hex(const char *text, size_t *length) {
    *length = strlen(text) / 2;
    if (strspn(text, "0123456789abcdef") != 2 * *length || text[2 * *length])
        hbs_fail(HBS_EXIT_USAGE, "not hex: %.20s", text);
    uint8_t *bytes = hbs_allocate(*length, 1);
    for (size_t i = 0; i < *length; i++)
        bytes[i] = (uint8_t)strtoul((const char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
    return bytes;
}

static void call(char **arguments) {
    hbs_context context = {.bytes = hbs_parse_count(arguments[2], 0, UINT32_MAX)};
    const hbs_primitive *primitive =
        hbs_require_primitive(arguments[0], hbs_parse_path(arguments[1]), context.bytes).primitive;
    if (hbs_plugin_primitive(primitive->name)) {
        hbs_plugin_supervise(primitive->family);
        hbs_plugin_set_up(primitive->family);
    }
    const hbs_call_sizes sizes = hbs_sizes_of(primitive, context.bytes);
    const size_t inputs = hbs_parse_count(arguments[6], 1, HBS_MOST_INPUTS);
    size_t nonce_bytes, given_bytes;
    uint8_t *key = from_hex(arguments[3], &context.key_bytes);
    uint8_t *nonce = from_hex(arguments[4], &nonce_bytes);
    uint8_t *ad = from_hex(arguments[5], &context.ad_bytes);
    uint8_t *given = from_hex(arguments[7], &given_bytes);
    if ((context.key_bytes != primitive->key_bytes[0] &&
         context.key_bytes != primitive->key_bytes[1]) ||
        (primitive->aead && nonce_bytes != HBS_NONCE_BYTES) || given_bytes != inputs * sizes.input)
        hbs_fail(HBS_EXIT_USAGE, "%s is not defined for a key, nonce or input of that length",
                 primitive->name);
    context.rounds = primitive->rounds;
    context.key = key;
    context.nonce = nonce;
    context.ad = ad;

    uint8_t *in = hbs_allocate(inputs, sizes.slot), *out = hbs_allocate(inputs, sizes.slot);
    for (size_t i = 0; i < inputs; i++)
        memcpy(in + i * sizes.slot, given + i * sizes.input, sizes.input);
    const bool accepted = hbs_call_all(primitive, out, in, inputs, &context);
    for (size_t i = 0; i < inputs; i++)
        memmove(out + i * sizes.output, out + i * sizes.slot, sizes.output);
    putchar('{');
    hbs_print_hex(stdout, "out", out, inputs * sizes.output);
    printf("\"accepted\":%s}\n", accepted ? "true" : "false");

    uint8_t *const used[] = {key, nonce, ad, given, in, out};
    for (size_t i = 0; i < HBS_COUNT(used); i++)
        free(used[i]);
}

static void run(char **arguments, size_t named) {
    double option[RUN_OPTIONS];
    for (size_t i = 0; i < RUN_OPTIONS; i++)
        option[i] = hbs_parse_number(*arguments++);
    const hbs_schedule schedule = {
        .warm_up_seconds = 0.2,
        .seconds = option[SECONDS],
        .min_rounds = (size_t)option[MIN_ROUNDS],
        .max_rounds = (size_t)option[MAX_ROUNDS],
        .seed = (uint64_t)option[SEED],
    };
    hbs_machine_print(stdout, hbs_machine_pin((int)option[CORE]));

    bool bounds = false;
    for (size_t i = 0; i < named; i++)
        bounds |= hbs_parse_path(arguments[i * HBS_JOB_ARGUMENTS + 1]) == HBS_PATH_AESNI;
    const size_t count = named + (bounds ? 2 : 0);
    const double turn_seconds = option[SECONDS] / option[MAX_ROUNDS] / (double)count;
    hbs_job *jobs = hbs_allocate(count, sizeof *jobs);
    hbs_subject *subjects = hbs_allocate(count, sizeof *subjects);
    for (size_t i = 0; i < count; i++)
        subjects[i] = i < named ? hbs_job_open(&jobs[i], arguments + i * HBS_JOB_ARGUMENTS,
                                               schedule.seed, turn_seconds, option[PERF] != 0)
                                : hbs_job_open_aesenc(&jobs[i], i == named, turn_seconds);

    const hbs_counter counter = hbs_counter_open(hbs_real_clocks(option[PERF] != 0));
    hbs_sample_rounds(stdout, &counter, subjects, count, schedule);
    for (size_t i = 0; i < count; i++)
        hbs_job_close(&jobs[i]);
    free(jobs);
    free(subjects);
}

int main(int argc, char **argv) {
    const char *command = argc > 1 ? argv[1] : "";
    const size_t count = argc > 1 ? (size_t)argc - 2 : 0;
    if (strcmp(command, "list") == 0) {
        list();
    } else if (strcmp(command, "call") == 0 && count % CALL_ARGUMENTS == 0) {
        for (size_t at = 0; at < count; at += CALL_ARGUMENTS)
            call(argv + 2 + at);
    } else if (strcmp(command, "run") == 0 && count > RUN_OPTIONS &&
               (count - RUN_OPTIONS) % HBS_JOB_ARGUMENTS == 0) {
        run(argv + 2, (count - RUN_OPTIONS) / HBS_JOB_ARGUMENTS);
    } else {
        hbs_fail(HBS_EXIT_USAGE, "hbs-hashes is driven by hbsbench; try `hbsbench hashes --help`");
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
