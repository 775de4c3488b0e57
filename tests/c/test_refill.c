/* Tests the two schedules of merkle/refill.h, with lanes that only count steps. */
#include "tests/c/check.h"

#include "merkle/refill.h"

enum { MOST_CHAINS = 300, IDLE = MOST_CHAINS };

typedef struct {
    size_t lengths[MOST_CHAINS], taken[MOST_CHAINS];
    bool in_a_lane[MOST_CHAINS];
    size_t chain_in[HBS_ROW_LANES];
    size_t now, idle_steps;
} lanes;

static size_t length(const void *context, size_t chain) {
    return ((const lanes *)context)->lengths[chain];
}

static void enter(void *context, size_t lane, size_t chain, size_t taken, size_t now) {
    lanes *l = context;
    CHECK(lane < HBS_ROW_LANES && l->chain_in[lane] == IDLE && !l->in_a_lane[chain]);
    CHECK(taken == l->taken[chain] && now == l->now);
    l->chain_in[lane] = chain;
    l->in_a_lane[chain] = true;
}

static void advance(void *context, size_t used, size_t now, size_t steps) {
    lanes *l = context;
    CHECK(now == l->now && steps > 0);
    l->now += steps;
    for (size_t lane = 0; lane < used; lane++)
        *(l->chain_in[lane] == IDLE ? &l->idle_steps : &l->taken[l->chain_in[lane]]) += steps;
}

static void leave(void *context, size_t lane, size_t chain) {
    lanes *l = context;
    CHECK(l->chain_in[lane] == chain);
    l->chain_in[lane] = IDLE;
    l->in_a_lane[chain] = false;
}

static void check_schedule(bool cuts, uint64_t *random) {
    const size_t count = 1 + hbs_random(random) % MOST_CHAINS;
    const size_t batch = (size_t)1 << hbs_random(random) % 6;
    const size_t most = (size_t)1 << hbs_random(random) % 9, least = !cuts;
    CASE("%s: %zu chains of up to %zu steps, %zu lanes", cuts ? "cut" : "whole", count, most,
         batch);
    lanes l = {0};
    size_t total = 0, longest = 0;
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
        l.chain_in[lane] = IDLE;
    for (size_t i = 0; i < count; i++) {
        l.lengths[i] = least + hbs_random(random) % (most + 1 - least);
        total += l.lengths[i];
        longest = l.lengths[i] > longest ? l.lengths[i] : longest;
    }

    const hbs_refill scheme = {length, enter, advance, leave};
    if (cuts)
        hbs_refill_cut(scheme, &l, count, batch);
    else
        hbs_refill_whole(scheme, &l, count, batch);
    for (size_t i = 0; i < count; i++)
        CHECK(l.taken[i] == l.lengths[i] && !l.in_a_lane[i]);
    CHECK(!cuts || (l.idle_steps == 0 && (l.now == longest || l.now <= (total - 1) / batch + 1)));
}

int main(void) {
    uint64_t random = test_seed();
    for (size_t i = 0; i < 4000; i++)
        check_schedule(i % 2, &random);
    return 0;
}
