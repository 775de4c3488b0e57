#include "measure/cases/phases.h"

#include "measure/checks/instruments.h"

/* The ticks of each repetition move from the phase that hid the work to the phase it belongs to. */
static const struct {
    int slot, from, to;
} moves[] = {
    {HBS_REPEATED_MESSAGE, HBS_REST, HBS_MESSAGE},
    {HBS_REPEATED_PRG_IN_REST, HBS_REST, HBS_PRG},
    {HBS_REPEATED_PRG_IN_CHAINS, HBS_CHAINS, HBS_PRG},
};

static volatile sig_atomic_t ticks[HBS_OUTSIDE];

void hbs_phases_tick(int number) {
    (void)number;
    if (hbs_current_phase != HBS_OUTSIDE)
        ticks[hbs_current_phase]++;
}

long hbs_phases_seen(void) {
    long seen = 0;
    for (size_t phase = 0; phase < HBS_PHASES; phase++)
        seen += ticks[phase];
    return seen;
}

hbs_phases hbs_phases_take(void) {
    hbs_phases taken;
    for (size_t phase = 0; phase < HBS_PHASES; phase++)
        taken.samples[phase] = ticks[phase];
    for (size_t i = 0; i < HBS_COUNT(moves); i++) {
        const long again = ticks[moves[i].slot], hidden = taken.samples[moves[i].from];
        const long moved = again < hidden ? again : hidden;
        taken.samples[moves[i].from] -= moved;
        taken.samples[moves[i].to] += moved;
    }
    for (size_t slot = 0; slot < HBS_COUNT(ticks); slot++)
        ticks[slot] = 0;
    return taken;
}

hbs_scheme hbs_marking(const hbs_scheme *scheme) {
    const hbs_instruments *instruments = hbs_instruments_of(scheme->family);
    hbs_scheme copy = *scheme;
    (instruments->mark ? instruments->mark : hbs_mark_kernels)(&copy);
    return copy;
}

static void repeat_message_hash(const hbs_scheme *scheme, const hbs_signed *item, bool signing) {
    const hbs_instruments *instruments = hbs_instruments_of(scheme->family);
    if (instruments->hash_message)
        instruments->hash_message(scheme, item->message, item->message_bytes, signing);
}

void hbs_marked_keygen(const hbs_scheme *marking, hbs_signed *item) {
    HBS_DURING(HBS_REST, hbs_signed_keygen(marking, item));
}

void hbs_marked_sign(const hbs_scheme *marking, hbs_signed *item) {
    HBS_DURING(HBS_REST, hbs_signed_sign(marking, item));
    repeat_message_hash(marking, item, true);
}

bool hbs_marked_verify(const hbs_scheme *marking, const hbs_signed *item) {
    bool valid;
    HBS_DURING(HBS_REST, valid = hbs_signed_verify(marking, item));
    repeat_message_hash(marking, item, false);
    return valid;
}
