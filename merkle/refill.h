/* Walks Winternitz chains of different lengths in the lanes of a row. A lane takes its next chain
 * as soon as its last one ends. The scheme supplies the hashing, and chooses between two schedules.
 */
#ifndef HBS_REFILL_H
#define HBS_REFILL_H

#include "primitives/simd/layout.h"

/* `now` counts the steps that the lanes have taken. */
typedef struct {
    /* Returns the number of a chain's steps, which is at most 256. */
    size_t (*length)(const void *context, size_t chain);
    /* Puts a chain into a lane. If it has `taken` steps already, it has left another lane. */
    void (*enter)(void *context, size_t lane, size_t chain, size_t taken, size_t now);
    /* Takes the first `lanes` lanes through this many steps. */
    void (*advance)(void *context, size_t lanes, size_t now, size_t steps);
    void (*leave)(void *context, size_t lane, size_t chain);
} hbs_refill;

/* Refilled lanes are at different steps, which takes a store for each lane and step. Where a scheme
 * can do without that, it pays only in wide batches, of which many lanes would otherwise be empty.
 */
static inline bool hbs_refill_pays(hbs_layout layout) {
    return layout.lanes >= 8;
}

typedef struct {
    size_t now;
    uint32_t ending_at[256]; /* a mask of lanes, by the low byte of the time */
} hbs_refill_clock;

HBS_INLINE void hbs_refill_ends_after(hbs_refill_clock *clock, size_t lane, size_t steps) {
    clock->ending_at[(clock->now + steps) % 256] |= UINT32_C(1) << lane;
}

/* Runs until the next chains end. They leave, and the mask of their lanes is returned. */
HBS_INLINE uint32_t hbs_refill_run(hbs_refill scheme, void *context, hbs_refill_clock *clock,
                                   const size_t *chain_in, size_t lanes) {
    size_t steps = 1;
    while (!clock->ending_at[(clock->now + steps) % 256])
        steps++;
    scheme.advance(context, lanes, clock->now, steps);
    clock->now += steps;
    const uint32_t ended = clock->ending_at[clock->now % 256];
    clock->ending_at[clock->now % 256] = 0;
    for (uint32_t rest = ended; rest; rest &= rest - 1)
        scheme.leave(context, (size_t)__builtin_ctz(rest), chain_in[__builtin_ctz(rest)]);
    return ended;
}

/* ---- Whole chains ---- */

/* The chains must come longest first, so that all lanes end at nearly the same time. Each must have
 * a step. This moves the fewest values, but idles for about one step at the end. */
HBS_INLINE void hbs_refill_whole(hbs_refill scheme, void *context, size_t count, size_t lanes) {
    hbs_refill_clock clock = {0};
    size_t chain_in[HBS_ROW_LANES], next = 0;
    for (uint32_t busy = 0, idle = UINT32_MAX >> (32 - lanes);; busy &= ~idle) {
        for (; idle && next < count; idle &= idle - 1, next++) {
            const size_t lane = (size_t)__builtin_ctz(idle);
            chain_in[lane] = next;
            busy |= UINT32_C(1) << lane;
            scheme.enter(context, lane, next, 0, clock.now);
            hbs_refill_ends_after(&clock, lane, scheme.length(context, next));
        }
        if (!busy)
            return;
        idle = hbs_refill_run(scheme, context, &clock, chain_in, 32 - (size_t)__builtin_clz(busy));
    }
}

/* ---- Chains that are cut ---- */

/* Returns the steps that each lane takes. Another `batch` of lanes is used as long as the chains
 * can fill three quarters of it while the longest of them is under way. */
HBS_INLINE size_t hbs_refill_duration(hbs_refill scheme, const void *context, size_t count,
                                      size_t batch) {
    size_t total = 0, longest = 0, lanes = batch;
    for (size_t chain = 0; chain < count; chain++) {
        const size_t length = scheme.length(context, chain);
        total += length;
        longest = length > longest ? length : longest;
    }
    while (lanes + batch <= HBS_ROW_LANES && (4 * lanes + 3 * batch) * longest < 4 * total)
        lanes += batch;
    const size_t share = (total + lanes - 1) / lanes;
    return share > longest ? share : longest;
}

/* The chains are laid end to end and cut into equal lengths, one for each lane. A chain that is cut
 * takes its first steps at the start of the next lane, and the others at the end of this one. This
 * is McNaughton's wrap-around rule. It needs no sorting, and no lane that it hashes is idle. */
HBS_INLINE void hbs_refill_cut(hbs_refill scheme, void *context, size_t count, size_t batch) {
    const size_t duration = hbs_refill_duration(scheme, context, count, batch);
    size_t chain_in[HBS_ROW_LANES + 1], first_steps[HBS_ROW_LANES + 1], lanes = 0;
    for (size_t chain = 0, room = 0; chain < count; chain++) { /* with no branch to mispredict */
        const size_t length = scheme.length(context, chain), starts_lane = length > room;
        chain_in[lanes] = chain;
        first_steps[lanes] = length - room;
        lanes += starts_lane;
        room += starts_lane * duration - length;
    }
    hbs_refill_clock clock = {0};
    for (size_t lane = 0; lane < lanes; lane++) {
        scheme.enter(context, lane, chain_in[lane], 0, 0);
        hbs_refill_ends_after(&clock, lane, first_steps[lane]);
    }

    while (lanes > 0) {
        uint32_t ended = hbs_refill_run(scheme, context, &clock, chain_in, lanes);
        if (clock.now == duration)
            return;
        for (; ended; ended &= ended - 1) {
            const size_t lane = (size_t)__builtin_ctz(ended);
            size_t length = 0;
            while (length == 0 && ++chain_in[lane] < count)
                length = scheme.length(context, chain_in[lane]);
            if (length == 0) { /* only the last lane can run out of chains */
                lanes--;
                continue;
            }
            const size_t here = hbs_min(length, duration - clock.now);
            scheme.enter(context, lane, chain_in[lane], length - here, clock.now);
            hbs_refill_ends_after(&clock, lane, here);
        }
    }
}

#endif
