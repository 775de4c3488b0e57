/* A scheme as a subject of the sampler. */
#ifndef HBS_TARGET_H
#define HBS_TARGET_H

#include "measure/checks/calls.h"
#include "measure/timing/sampler.h"
#include "measure/checks/signed.h"

/* The tasks of a target, in order. Only a stateful one has the last. */
enum { HBS_KEYGEN, HBS_SIGN, HBS_VERIFY, HBS_WORST_SIGN, HBS_TASKS };

/* A stateful target signs its window in so many rounds, so a run takes a multiple of them. */
enum { HBS_ROUNDS_PER_WINDOW = 16 };

/* The window is whole bottom trees, and at least 1,024 indices. */
static inline uint64_t hbs_window(unsigned tree_height) {
    return UINT64_C(1) << (tree_height > 10 ? tree_height : 10);
}

typedef struct {
    hbs_scheme scheme;
    const char *check;
    uint64_t random;
    hbs_task tasks[HBS_TASKS];
    size_t task_count;

    hbs_signed fresh; /* this turn's key, and the signature whose verification is timed */
    hbs_signed other; /* the last turn's if stateless; if stateful, the key that signs the window */
    bool accepted;

    /* If stateful: signing covers indices 0 to window - 1, and is costliest at worst.index. */
    uint64_t window, signed_so_far;
    hbs_signed worst;

    /* The fewest calls that give the right bytes, summed over `counted` operations. */
    hbs_calls work[HBS_TASKS];
    uint64_t counted[HBS_TASKS];
} hbs_target;

/* What a run asks of every subject. */
typedef struct {
    bool supercop_method, try_perf;
    size_t message_bytes;
    uint64_t seed;

    /* Only for a library (guest.h). */
    double patience;
    uint64_t window; /* of stateful signing, in place of the usual one unless it is 0 */
} hbs_run_options;

/* Checks the scheme first, and stops the worker if it is wrong. */
hbs_subject hbs_target_open(hbs_target *target, const hbs_scheme *scheme, hbs_run_options options);

/* What the rest of a run must know of an open target. */
typedef struct {
    size_t task_count;
    bool stateful, has_aes_rounds;
    hbs_isa isa;
} hbs_target_facts;

hbs_target_facts hbs_target_facts_of(const hbs_target *target);

/* Writes the "target" line of JSON, and frees the target's buffers. */
void hbs_target_close(hbs_target *target, FILE *out);

/* For hbs_target_open: the tasks of key generation and signing, and the counts of their work. */
void hbs_target_open_stateless(hbs_target *target);
void hbs_target_open_stateful(hbs_target *target);

/* Stops the worker unless a timed signature verifies. */
void hbs_target_require_valid(const hbs_target *target, bool valid);

#endif
