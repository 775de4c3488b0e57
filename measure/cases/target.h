/* One of our own schemes as a benchmark case. */
#ifndef HBS_TARGET_H
#define HBS_TARGET_H

#include "measure/checks/calls.h"
#include "measure/isolation/isolated.h"
#include "measure/checks/signed.h"

/* These are the tasks of a target, in order. Only a stateful one has the last. */
enum { HBS_KEYGEN, HBS_SIGN, HBS_VERIFY, HBS_WORST_SIGN, HBS_TASKS };

/* A stateful target signs its window in this many rounds, so a run takes a multiple of them. */
enum { HBS_ROUNDS_PER_WINDOW = 16 };

/* The window is whole bottom trees, and at least 1,024 indices. */
static inline uint64_t hbs_window(unsigned tree_height) {
    return UINT64_C(1) << (tree_height > 10 ? tree_height : 10);
}

typedef struct {
    hbs_scheme scheme;
    const char *check;
    bool tall; /* a key and a signature take so long that none is made without need */
    uint64_t random;
    hbs_task tasks[HBS_TASKS];
    size_t task_count;
    unsigned timed, skipped; /* have bit i set for task i; any other task runs untimed */

    hbs_signed fresh; /* this round's key, and the signature whose verification is timed */
    hbs_signed other; /* the last round's, or if stateful the key that signs the window */
    bool accepted;

    /* If set, verification is timed on `leaf`, whose signatures need no key generation. */
    bool single_leaf;
    hbs_signed leaf;

    /* Stateful signing covers indices 0 to window - 1, and is costliest at worst.index. */
    uint64_t window, signed_so_far;
    hbs_signed worst;

    /* These are the fewest calls that give the right bytes, summed over `counted` operations. */
    hbs_calls work[HBS_TASKS];
    uint64_t counted[HBS_TASKS];
} hbs_target;

static inline bool hbs_target_times(const hbs_target *target, unsigned task) {
    return target->timed >> task & 1;
}

static inline bool hbs_target_runs(const hbs_target *target, unsigned task) {
    return !(target->skipped >> task & 1);
}

/* A key may be too small for that. */
static inline uint64_t hbs_window_of(const hbs_scheme *scheme) {
    const uint64_t usual = hbs_window((unsigned)scheme->tree_height);
    return usual < scheme->signatures_per_key ? usual : scheme->signatures_per_key;
}

/* Keeps the last round's signature in `other`, where it warms verification up. */
static inline void hbs_target_keep_last(hbs_target *target) {
    const hbs_signed spare = target->other;
    target->other = target->fresh;
    target->fresh = spare;
}

/* Takes a TARGET (spec.h). */
hbs_open_fn hbs_target_open;

/* These set the tasks of key generation and signing, and count the work of those that are timed. If
 * key generation is skipped, they make the one key that signs. */
void hbs_target_open_stateless(hbs_target *target);
void hbs_target_open_stateful(hbs_target *target);

/* Stops the worker unless a timed signature verifies. */
void hbs_target_require_valid(const hbs_target *target, bool valid);

#endif
