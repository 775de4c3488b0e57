#include "measure/cases/supercop_method.h"

/* The last call of each run only ends the timing of the one before it. */
enum { SLOTS = HBS_SUPERCOP_TIMINGS + 1, LONGEST = 100000 };

static hbs_sample *time_slots(const hbs_counter *counter, void (*call)(hbs_envelope *),
                              hbs_envelope slots[SLOTS], hbs_sample *samples) {
    hbs_reading readings[SLOTS];
    for (size_t i = 0; i < SLOTS; i++) {
        readings[i] = hbs_counter_read(counter);
        call(&slots[i]);
    }
    for (size_t i = 0; i < HBS_SUPERCOP_TIMINGS; i++)
        *samples++ = hbs_counter_between(readings[i], readings[i + 1]);
    return samples;
}

void hbs_supercop_pass(const hbs_counter *counter, const hbs_signer *signer, hbs_sample *samples) {
    hbs_envelope slots[SLOTS];
    for (size_t i = 0; i < SLOTS; i++)
        slots[i] = hbs_envelope_new(signer, LONGEST);

    samples = time_slots(counter, hbs_envelope_keypair, slots, samples);
    for (size_t length = 0; length <= LONGEST; length += 1 + length / 4) {
        for (size_t i = 0; i < SLOTS; i++)
            hbs_envelope_draw(&slots[i], length);
        samples = time_slots(counter, hbs_envelope_sign, slots, samples);
        samples = time_slots(counter, hbs_envelope_open, slots, samples);
        for (size_t i = 0; i < SLOTS; i++)
            hbs_envelope_require_sound(&slots[i]);
    }
    for (size_t i = 0; i < SLOTS; i++)
        hbs_envelope_free(&slots[i]);
}
