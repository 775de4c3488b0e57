#include "measure/cases/target.h"

#include "measure/checks/known_answer.h"
#include "measure/base/fail.h"
#include "measure/cases/supercop_method.h"
#include "measure/checks/spec.h"

#include <inttypes.h>
#include <stdlib.h>

void hbs_target_require_valid(const hbs_target *target, bool valid) {
    if (!valid)
        hbs_refuse(&target->scheme, "made a signature that does not verify while it was timed");
}

/* Other cases have used the caches since the last round. The warm-up uses other inputs than the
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

static void supercop_pass(hbs_counter *counter, void *context, hbs_sample *samples) {
    const hbs_signer signer = hbs_signer_of_scheme(&((hbs_target *)context)->scheme);
    hbs_supercop_pass(counter, &signer, samples);
}

static void close_target(void *context, FILE *out) {
    hbs_target *target = context;
    const hbs_hash_type *hash = target->scheme.kernels.hash;
    fprintf(out, "\"check\":\"%s\",\"work\":[", target->check);
    for (size_t task = 0; task < target->task_count; task++) {
        const hbs_calls *work = &target->work[task];
        const double counted = (double)target->counted[task];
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
    hbs_signed_free(&target->fresh);
    hbs_signed_free(&target->other);
    hbs_signed_free(&target->worst);
    free(target);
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
                          .close = close_target};

    target->fresh = hbs_signed_new(scheme, options->message_bytes);
    target->other = hbs_signed_new(scheme, options->message_bytes);
    target->worst = hbs_signed_new(scheme, options->message_bytes);
    target->tasks[HBS_VERIFY] = (hbs_task){prepare_verify, verify, check_verify, 1};
    (scheme->signatures_per_key ? hbs_target_open_stateful : hbs_target_open_stateless)(target);
    /* The seed comes in only now, so that every process of a run finds the same costliest index. */
    target->random = options->seed;
    return (hbs_case){
        .context = target,
        .sample_count = target->task_count,
        .tasks = target->tasks,
        .close = close_target,
        .round_multiple = target->window ? HBS_ROUNDS_PER_WINDOW : 0,
        .aes_tiers = scheme->kernels.hash->f_aes_rounds ? 1U << scheme->kernels.isa : 0,
    };
}
