/* In each round, a stateless scheme makes one key and one signature. */
#include "measure/cases/target.h"

static void keygen(void *context) {
    hbs_target *target = context;
    hbs_signed_keygen(&target->scheme, &target->fresh);
}

/* Key generation is short enough to need a warm-up. Signing is not. */
static void prepare_keygen(void *context) {
    hbs_target *target = context;
    const hbs_signed spare = target->other;
    target->other = target->fresh;
    target->fresh = spare;
    keygen(target);
    hbs_signed_draw(&target->scheme, &target->fresh, &target->random);
}

static void sign(void *context) {
    hbs_target *target = context;
    hbs_signed_sign(&target->scheme, &target->fresh);
}

void hbs_target_open_stateless(hbs_target *target) {
    target->tasks[HBS_KEYGEN] = (hbs_task){prepare_keygen, keygen, NULL, 1};
    target->tasks[HBS_SIGN] = (hbs_task){NULL, sign, NULL, 1};
    target->task_count = HBS_VERIFY + 1;

    hbs_signed_draw(&target->scheme, &target->fresh, &target->random);
    hbs_scheme counting = hbs_counting_fewest(&target->scheme, &target->work[HBS_KEYGEN]);
    hbs_signed_keygen(&counting, &target->fresh);
    counting = hbs_counting_fewest(&target->scheme, &target->work[HBS_SIGN]);
    hbs_signed_sign(&counting, &target->fresh);
    target->counted[HBS_KEYGEN] = target->counted[HBS_SIGN] = 1;
}
