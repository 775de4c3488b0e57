#include "measure/cases/target.h"

#include "measure/base/touch.h"
#include "measure/checks/known_answer.h"
#include "measure/base/fail.h"
#include "measure/base/random.h"
#include "measure/cases/supercop_method.h"
#include "measure/checks/instruments.h"
#include "measure/checks/spec.h"

#include <inttypes.h>
#include <stdlib.h>

static const double calls_of_a_tall_set = 1 << 23;

void hbs_target_require_valid(const hbs_target *target, bool valid) {
    if (!valid)
        hbs_refuse(&target->scheme, "made a signature that does not verify while it was timed");
}

static bool sign_with_single_leaf(hbs_target *target, bool again) {
    const hbs_instruments *instruments = hbs_instruments_of(target->scheme.family);
    const hbs_signed *leaf = &target->leaf;
    const hbs_single_leaf item = {
        leaf->seed,          leaf->public_key, leaf->signature, leaf->message,
        leaf->message_bytes, hbs_random_fill,  &target->random, again};
    hbs_heartbeat();
    return instruments->sign_with_single_leaf &&
           instruments->sign_with_single_leaf(&target->scheme, &item);
}

static hbs_signed *to_verify(hbs_target *target) {
    return target->single_leaf ? &target->leaf : &target->fresh;
}

/* Other cases have used the caches since the last round. The warm-up uses other inputs than the
 * timed call, so that the branch predictor cannot learn them. */
static void prepare_verify(void *context) {
    hbs_target *target = context;
    if (target->single_leaf) {
        hbs_signed *leaf = &target->leaf, *last = &target->other;
        memcpy(last->public_key, leaf->public_key, target->scheme.public_key_bytes);
        memcpy(last->signature, leaf->signature, target->scheme.signature_bytes);
        memcpy(last->message, leaf->message, leaf->message_bytes);
        sign_with_single_leaf(target, true);
    }
    const hbs_signed *next = to_verify(target);
    hbs_touch(next->public_key, target->scheme.public_key_bytes);
    hbs_touch(next->message, next->message_bytes);
    hbs_signed_verify(&target->scheme, &target->other);
}

static void verify(void *context) {
    hbs_target *target = context;
    target->accepted = hbs_signed_verify(&target->scheme, to_verify(target));
}

/* Checks the key, the signature and the verdict, and counts the work, which varies. */
static void check_verify(void *context) {
    hbs_target *target = context;
    const hbs_scheme counting = hbs_counting_fewest(&target->scheme, &target->work[HBS_VERIFY]);
    target->counted[HBS_VERIFY]++;
    hbs_target_require_valid(target,
                             target->accepted && hbs_signed_verify(&counting, to_verify(target)));
}

static void supercop_pass(hbs_counter *counter, void *context, hbs_sample *samples) {
    const hbs_signer signer = hbs_signer_of_scheme(&((hbs_target *)context)->scheme);
    hbs_supercop_pass(counter, &signer, samples);
}

static void describe_target(void *context, FILE *out) {
    const hbs_target *target = context;
    const hbs_hash_type *hash = target->scheme.kernels.hash;
    fprintf(out, "\"check\":\"%s\",\"work\":[", target->check);
    for (size_t task = 0; task < target->task_count; task++) {
        const hbs_calls *work = &target->work[task];
        const double counted = target->counted[task] ? (double)target->counted[task] : 1;
        const double f = (double)work->f / counted, h = (double)work->h / counted;
        fprintf(out, "%s{\"f\":%.1f,\"h\":%.1f,\"blocks\":%.1f,\"aes_rounds\":%.1f}",
                task ? "," : "", f, h, (double)work->blocks / counted,
                f * hash->f_aes_rounds + h * hash->h_aes_rounds);
    }
    fputs("],", out);
    if (target->window) {
        const hbs_calls *work = &target->work[HBS_SIGN];
        fprintf(out,
                "\"window\":{\"signatures\":%" PRIu64 ",\"per_round\":%zu,\"upper_layers\":%.4f},"
                "\"worst_index\":%" PRIu64 ",",
                target->window, target->tasks[HBS_SIGN].repeats,
                (double)work->in_upper_layers / (double)hbs_calls_total(work), target->worst.index);
    }
    if (target->single_leaf)
        fputs("\"single_leaf\":true,", out);
}

static void close_target(void *context) {
    hbs_target *target = context;
    hbs_signed_free(&target->leaf);
    hbs_signed_free(&target->fresh);
    hbs_signed_free(&target->other);
    hbs_signed_free(&target->worst);
    free(target);
}

/* Verification needs a fresh key and signature in each round, unless a single leaf can stand in for
 * them. Signing by itself needs only one key. */
static void choose_tasks(hbs_target *target, const hbs_run_options *options) {
    const bool signs = options->operations >> HBS_SIGN & 1;
    const bool verifies = options->operations >> HBS_VERIFY & 1;
    target->timed = options->operations | (unsigned)signs << HBS_WORST_SIGN;
    if (verifies && !signs && target->tall) {
        target->random = options->seed;
        target->leaf = hbs_signed_new(&target->scheme, options->message_bytes);
        hbs_signed_draw(&target->scheme, &target->leaf, &target->random);
        target->single_leaf = sign_with_single_leaf(target, false);
        target->random = 0;
    }
    if (!verifies || target->single_leaf)
        target->skipped = ~target->timed;
}

hbs_case hbs_target_open(const char *argument, const hbs_run_options *options) {
    hbs_target *target = hbs_allocate(1, sizeof *target);
    const hbs_scheme *scheme = &target->scheme;
    target->scheme = hbs_parse_target(argument);
    target->check = hbs_check_scheme(scheme);
    if (options->supercop_method)
        return (hbs_case){.context = target,
                          .sample_count = HBS_SUPERCOP_PASS_SAMPLES,
                          .measure = supercop_pass,
                          .describe = describe_target,
                          .close = close_target};

    target->fresh = hbs_signed_new(scheme, options->message_bytes);
    target->other = hbs_signed_new(scheme, options->message_bytes);
    target->worst = hbs_signed_new(scheme, options->message_bytes);
    /* The warm-up writes only one of these two, and the other's page faults must not be timed. */
    memset(target->fresh.signature, 1, scheme->signature_bytes);
    memset(target->other.signature, 1, scheme->signature_bytes);
    target->tasks[HBS_VERIFY] = (hbs_task){prepare_verify, verify, check_verify, 1};
    const hbs_work calls = hbs_facts_of(scheme).blocks;
    target->tall = calls.keygen + calls.sign > calls_of_a_tall_set;
    choose_tasks(target, options);
    (scheme->signatures_per_key ? hbs_target_open_stateful : hbs_target_open_stateless)(target);
    /* The seed comes in only now, so that every process of a run finds the same costliest index. */
    target->random = options->seed;
    return (hbs_case){
        .context = target,
        .sample_count = target->task_count,
        .tasks = target->tasks,
        .untimed = ~target->timed,
        .skipped = target->skipped,
        .describe = describe_target,
        .close = close_target,
        .round_multiple = target->window ? HBS_ROUNDS_PER_WINDOW : 0,
        .aes_tiers = scheme->kernels.hash->f_aes_rounds ? 1U << scheme->kernels.isa : 0,
    };
}
