#include "measure/cases/target.h"

#include "measure/checks/known_answer.h"
#include "measure/cases/supercop_method.h"

#include <inttypes.h>

void hbs_target_require_valid(const hbs_target *target, bool valid) {
    if (!valid)
        hbs_refuse(&target->scheme, "made a signature that does not verify while it was timed");
}

/* Other subjects have had the caches since the last turn. The warm-up uses other inputs than the
 * timed call, so that the branch predictor cannot learn them. */
static void prepare_verify(void *context) {
    hbs_target *target = context;
    hbs_signed_verify(&target->scheme, &target->other);
}

static void verify(void *context) {
    hbs_target *target = context;
    target->accepted = hbs_signed_verify(&target->scheme, &target->fresh);
}

/* Checks the key, the signature and the verdict, and counts the work, which varies. */
static void check_verify(void *context) {
    hbs_target *target = context;
    const hbs_scheme counting = hbs_counting_fewest(&target->scheme, &target->work[HBS_VERIFY]);
    target->counted[HBS_VERIFY]++;
    hbs_target_require_valid(target,
                             target->accepted && hbs_signed_verify(&counting, &target->fresh));
}

static void supercop_turn(const hbs_counter *counter, void *scheme, hbs_sample *samples) {
    const hbs_signer signer = hbs_signer_of_scheme(scheme);
    hbs_supercop_pass(counter, &signer, samples);
}

hbs_subject hbs_target_open(hbs_target *target, const hbs_scheme *scheme, hbs_run_options options) {
    *target =
        (hbs_target){.scheme = *scheme, .check = hbs_check_scheme(scheme), .random = options.seed};
    if (options.supercop_method)
        return (hbs_subject){.task_count = HBS_SUPERCOP_PASS_SAMPLES,
                             .context = &target->scheme,
                             .take_turn = supercop_turn};

    target->fresh = hbs_signed_new(scheme, options.message_bytes);
    target->other = hbs_signed_new(scheme, options.message_bytes);
    target->worst = hbs_signed_new(scheme, options.message_bytes);
    target->tasks[HBS_VERIFY] = (hbs_task){prepare_verify, verify, check_verify, 1};
    (scheme->signatures_per_key ? hbs_target_open_stateful : hbs_target_open_stateless)(target);
    return (hbs_subject){target->tasks, target->task_count, target, NULL};
}

hbs_target_facts hbs_target_facts_of(const hbs_target *target) {
    const hbs_kernels *kernels = &target->scheme.kernels;
    return (hbs_target_facts){.task_count = target->task_count,
                              .stateful = target->window > 0,
                              .has_aes_rounds = kernels->hash->f_aes_rounds > 0,
                              .isa = kernels->isa};
}

void hbs_target_close(hbs_target *target, FILE *out) {
    const hbs_hash_type *hash = target->scheme.kernels.hash;
    fprintf(out, "{\"event\":\"target\",\"check\":\"%s\",\"work\":[", target->check);
    for (size_t task = 0; task < target->task_count; task++) {
        const hbs_calls *work = &target->work[task];
        const double counted = (double)target->counted[task];
        const double f = (double)work->f / counted, h = (double)work->h / counted;
        fprintf(out, "%s{\"f\":%.1f,\"h\":%.1f,\"blocks\":%.1f,\"aes_rounds\":%.1f}",
                task ? "," : "", f, h, (double)work->blocks / counted,
                f * hash->f_aes_rounds + h * hash->h_aes_rounds);
    }
    fputc(']', out);
    if (target->window) {
        const hbs_calls *work = &target->work[HBS_SIGN];
        fprintf(out,
                ",\"window\":{\"signatures\":%" PRIu64 ",\"per_round\":%zu,\"upper_layers\":%.4f},"
                "\"worst_index\":%" PRIu64,
                target->window, target->tasks[HBS_SIGN].repeats,
                (double)work->in_upper_layers / (double)hbs_calls_total(work), target->worst.index);
    }
    fputs("}\n", out);
    hbs_signed_free(&target->fresh);
    hbs_signed_free(&target->other);
    hbs_signed_free(&target->worst);
}
