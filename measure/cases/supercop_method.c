#include "measure/cases/supercop_method.h"

#include "measure/base/numbers.h"

/* The last call of each batch only ends the timing of the one before it. */
enum { SLOTS = HBS_SUPERCOP_TIMINGS + 1, LONGEST = 100000 };

static const double probing_seconds = 200e-6;
static const double most_slowdown = 0.5; /* a busy sibling can take up to half of the core */

typedef struct {
    hbs_counter *counter;
    hbs_sample *next;
    double last_busy_share, busy_shares; /* of the latest probes, and the sum over all */
} pass;

static double probe(pass *p) {
    p->last_busy_share = 1 - hbs_quiet_share(&p->counter->prober, probing_seconds);
    p->busy_shares += p->last_busy_share;
    return p->last_busy_share;
}

/* The method allows nothing between two calls, so the core is probed only between batches. */
static void time_slots(pass *p, void (*call)(hbs_envelope *), hbs_envelope slots[SLOTS]) {
    const hbs_clocks *clocks = &p->counter->prober.clocks;
    hbs_reading readings[SLOTS];
    const double off_cpu = clocks->read_seconds() - clocks->read_cpu_seconds();
    for (size_t i = 0; i < SLOTS; i++) {
        readings[i] = hbs_counter_read(p->counter);
        call(&slots[i]);
    }
    const double preempted = clocks->read_seconds() - clocks->read_cpu_seconds() - off_cpu;
    const double before = p->last_busy_share, after = probe(p);
    for (size_t i = 0; i < HBS_SUPERCOP_TIMINGS; i++, p->next++) {
        *p->next = hbs_counter_between(readings[i], readings[i + 1]);
        p->next->uncertain_ticks =
            hbs_greater(preempted, 0) * p->counter->ticks_per_second / (double)SLOTS +
            p->next->ticks * most_slowdown * (before + after) / 2;
    }
}

void hbs_supercop_pass(hbs_counter *counter, const hbs_signer *signer, hbs_sample *samples) {
    hbs_envelope slots[SLOTS];
    for (size_t i = 0; i < SLOTS; i++)
        slots[i] = hbs_envelope_new(signer, LONGEST);

    pass p = {counter, samples, 0, 0};
    probe(&p);
    time_slots(&p, hbs_envelope_keypair, slots);
    for (size_t length = 0; length <= LONGEST; length += 1 + length / 4) {
        for (size_t i = 0; i < SLOTS; i++)
            hbs_envelope_draw(&slots[i], length);
        time_slots(&p, hbs_envelope_sign, slots);
        time_slots(&p, hbs_envelope_open, slots);
        for (size_t i = 0; i < SLOTS; i++)
            hbs_envelope_require_sound(&slots[i]);
    }
    for (size_t i = 0; i < SLOTS; i++)
        hbs_envelope_free(&slots[i]);

    /* Two probes say little of a long batch, so the whole pass counts too. */
    const double busy_share = p.busy_shares / (2 + 2 * HBS_SUPERCOP_LENGTHS);
    for (hbs_sample *sample = samples; sample < p.next; sample++) {
        sample->uncertain_ticks =
            hbs_greater(sample->uncertain_ticks, sample->ticks * most_slowdown * busy_share);
        sample->watched = hbs_prober_can_tell(&counter->prober);
    }
}
