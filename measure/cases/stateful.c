/* Measures a stateful scheme. Each round times one key generation, a part of the window of
 * signatures, and the signature at the costliest index. docs/xmss.md gives the method. */
#include "measure/cases/target.h"

#include "measure/base/random.h"
#include "measure/checks/instruments.h"

static void draw_message(hbs_target *target, hbs_signed *item) {
    hbs_random_fill(&target->random, item->message, item->message_bytes);
}

/* ---- Counting, without hashing ---- */

static uint64_t count_signature(hbs_target *target, uint64_t index, hbs_calls *calls) {
    const hbs_scheme dry = hbs_counting_dry(&target->scheme, calls);
    hbs_instruments_of(dry.family)->set_index(&dry, target->fresh.secret_key, index);
    hbs_signed unhashed = target->fresh; /* r already gives each index different digits */
    unhashed.message_bytes = 0;
    hbs_signed_sign(&dry, &unhashed);
    return hbs_calls_total(calls);
}

/* A layer takes a step when all layers below it end a tree. The costliest index of the key's life
 * is therefore among the steps of each layer's first period. */
static void find_worst(hbs_target *target) {
    const hbs_scheme *scheme = &target->scheme;
    const uint64_t steps = hbs_instruments_of(scheme->family)->period(scheme);
    const size_t height = scheme->layers * scheme->tree_height;
    for (size_t below = 0; below < height && below < 64; below += scheme->tree_height) {
        for (uint64_t step = 1; step <= steps && step <= scheme->signatures_per_key >> below;
             step++) {
            const uint64_t index = (step << below) - 1;
            hbs_calls calls = {0};
            if (count_signature(target, index, &calls) >
                hbs_calls_total(&target->work[HBS_WORST_SIGN])) {
                target->work[HBS_WORST_SIGN] = calls;
                target->worst.index = index;
            }
        }
    }
    target->counted[HBS_WORST_SIGN] = 1;
}

static void count_work(hbs_target *target) {
    const hbs_scheme dry = hbs_counting_dry(&target->scheme, &target->work[HBS_KEYGEN]);
    hbs_signed_draw(&dry, &target->fresh, &target->random);
    hbs_signed_keygen(&dry, &target->fresh);
    target->counted[HBS_KEYGEN] = 1;
    if (!hbs_target_times(target, HBS_SIGN))
        return;

    for (uint64_t index = 0; index < target->window; index++)
        count_signature(target, index, &target->work[HBS_SIGN]);
    target->counted[HBS_SIGN] = target->window;
    find_worst(target);
}

/* ---- Tasks ---- */

static void prepare_keygen(void *context) {
    hbs_target *target = context;
    if (!target->window)
        hbs_target_keep_last(target);
    hbs_signed_draw(&target->scheme, &target->fresh, &target->random);
}

static void keygen(void *context) {
    hbs_target *target = context;
    hbs_signed_keygen(&target->scheme, &target->fresh);
}

/* Makes the signature to verify. The key is then restored, because it may still have to sign the
 * window. */
static void sign_with_fresh_key(void *context) {
    hbs_target *target = context;
    hbs_signed_save_key(&target->scheme, &target->fresh);
    hbs_signed_sign(&target->scheme, &target->fresh);
    hbs_signed_restore_key(&target->scheme, &target->fresh);
}

/* Once a key has signed the whole window, the newest key replaces it, so that no key runs out. */
static void prepare_sign(void *context) {
    hbs_target *target = context;
    hbs_signed *signer = &target->other;
    if (target->signed_so_far++ % target->window == 0) {
        memcpy(signer->public_key, target->fresh.public_key, target->scheme.public_key_bytes);
        memcpy(signer->secret_key, target->fresh.secret_key, target->scheme.secret_key_bytes);
    }
    draw_message(target, signer);
}

static void sign(void *context) {
    hbs_target *target = context;
    hbs_signed_sign(&target->scheme, &target->other);
}

static void check_sign(void *context) {
    hbs_target *target = context;
    hbs_target_require_valid(target, hbs_signed_verify(&target->scheme, &target->other));
}

static void prepare_worst(void *context) {
    hbs_target *target = context;
    hbs_signed_restore_key(&target->scheme, &target->worst);
    draw_message(target, &target->worst);
}

static void sign_worst(void *context) {
    hbs_target *target = context;
    hbs_signed_sign(&target->scheme, &target->worst);
}

static void check_worst(void *context) {
    hbs_target *target = context;
    hbs_target_require_valid(target, hbs_signed_verify(&target->scheme, &target->worst));
}

void hbs_target_open_stateful(hbs_target *target) {
    const hbs_scheme *scheme = &target->scheme;
    target->window = hbs_window_of(scheme);
    const size_t per_round = (size_t)(target->window / HBS_ROUNDS_PER_WINDOW);
    target->tasks[HBS_KEYGEN] = (hbs_task){prepare_keygen, keygen, sign_with_fresh_key, 1};
    target->tasks[HBS_SIGN] = (hbs_task){prepare_sign, sign, check_sign, per_round};
    target->tasks[HBS_WORST_SIGN] = (hbs_task){prepare_worst, sign_worst, check_worst, 1};
    target->task_count = HBS_TASKS;

    if (hbs_target_times(target, HBS_KEYGEN) || hbs_target_times(target, HBS_SIGN))
        count_work(target);
    if (!hbs_target_times(target, HBS_SIGN)) {
        target->window = 0;
        target->skipped |= 1U << HBS_SIGN | 1U << HBS_WORST_SIGN;
        return;
    }
    if (!hbs_target_runs(target, HBS_KEYGEN))
        keygen(target);
    hbs_signed_draw(scheme, &target->worst, &target->random);
    hbs_signed_keygen(scheme, &target->worst);
    hbs_signed_save_key(scheme, &target->worst);
}
