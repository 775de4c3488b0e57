/* Checks the fuzzers' properties on seeded edits, with the quickest set of each. */
#include "tests/fuzz/targets.h"

enum { TRIALS = 120, MOST_EDITS = 3 };

static void try_edits(void (*target)(const uint8_t *, size_t), uint64_t *random) {
    for (size_t trial = 0; trial < TRIALS; trial++) {
        uint8_t input[CHOICE_BYTES + MOST_EDITS * EDIT_BYTES];
        hbs_random_fill(random, input, sizeof input);
        input[0] = 0;
        if (trial % 10) /* mostly the widest tier, which is the quickest */
            input[1] = (uint8_t)((input[1] & 0x81) | (HBS_ISA_COUNT - 1) * HBS_ENGINE_COUNT);
        target(input, CHOICE_BYTES + (trial + trial / 10) % (MOST_EDITS + 1) * EDIT_BYTES);
    }
}

int main(void) {
    uint64_t random = test_seed();
    try_edits(fuzz_sphincs256, &random);
    try_edits(fuzz_xmss, &random);
    try_edits(fuzz_slhdsa, &random);
    try_edits(fuzz_xmss_key, &random);
    try_edits(fuzz_lms, &random);
    try_edits(fuzz_lms_key, &random);
    return 0;
}
