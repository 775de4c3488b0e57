/* In each round, a stateless scheme makes one key and one signature. */
#include "measure/cases/target.h"

#include "measure/base/random.h"
#include "measure/checks/instruments.h"

static void keygen(void *context) {
    hbs_target *target = context;
    hbs_signed_keygen(&target->scheme, &target->fresh);
}

/* Most key generation is short enough to need a warm-up. Signing is not. */
static void prepare_keygen(void *context) {
    hbs_target *target = context;
    hbs_target_keep_last(target);
    if (hbs_target_times(target, HBS_KEYGEN) && !target->tall)
        keygen(target);
    hbs_signed_draw(&target->scheme, &target->fresh, &target->random);
}

static void draw_message(void *context) {
    hbs_target *target = context;
    hbs_random_fill(&target->random, target->fresh.message, target->fresh.message_bytes);
}

static void sign(void *context) {
    hbs_target *target = context;
    hbs_signed_sign(&target->scheme, &target->fresh);
}

static void check_sign(void *context) {
    hbs_target *target = context;
    hbs_target_require_valid(target, hbs_signed_verify(&target->scheme, &target->fresh));
}

static void count_work(hbs_target *target) {
    hbs_scheme counting = hbs_counting_fewest(&target->scheme, &target->work[HBS_KEYGEN]);
    hbs_signed_keygen(&counting, &target->fresh);
    if (hbs_target_times(target, HBS_SIGN)) {
        counting = hbs_counting_fewest(&target->scheme, &target->work[HBS_SIGN]);
        hbs_signed_sign(&counting, &target->fresh);
    }
}

/* Counting the work of a tall set would take many minutes. One verification, of any bytes, shows
 * whether the formula's calls are blocks of a digest or calls of H. */
static void take_work_from_formula(hbs_target *target) {
    hbs_calls sample = {0};
    const hbs_scheme counting = hbs_counting_fewest(&target->scheme, &sample);
    hbs_signed_verify(&counting, &target->fresh);
    const hbs_work calls = hbs_facts_of(&target->scheme).blocks;
    hbs_calls *in_keygen = &target->work[HBS_KEYGEN], *in_signing = &target->work[HBS_SIGN];
    *(sample.blocks ? &in_keygen->blocks : &in_keygen->h) = (uint64_t)calls.keygen;
    *(sample.blocks ? &in_signing->blocks : &in_signing->h) = (uint64_t)calls.sign;
}

void hbs_target_open_stateless(hbs_target *target) {
    target->tasks[HBS_KEYGEN] = (hbs_task){prepare_keygen, keygen, NULL, 1};
    target->tasks[HBS_SIGN] = hbs_target_runs(target, HBS_KEYGEN)
                                  ? (hbs_task){NULL, sign, NULL, 1}
                                  : (hbs_task){draw_message, sign, NULL, 1};
    if (!hbs_target_times(target, HBS_VERIFY))
        target->tasks[HBS_SIGN].check = check_sign;
    target->task_count = HBS_VERIFY + 1;

    hbs_signed_draw(&target->scheme, &target->fresh, &target->random);
    target->counted[HBS_KEYGEN] = target->counted[HBS_SIGN] = 1;
    if (target->tall)
        take_work_from_formula(target);
    else
        count_work(target);
    if (target->tall && hbs_target_runs(target, HBS_SIGN) && !hbs_target_runs(target, HBS_KEYGEN))
        keygen(target);
}
