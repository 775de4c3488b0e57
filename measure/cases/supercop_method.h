/* Sampling as SUPERCOP does. docs/supercop.md gives the method. */
#ifndef HBS_SUPERCOP_METHOD_H
#define HBS_SUPERCOP_METHOD_H

#include "measure/timing/counter.h"
#include "measure/cases/signer.h"

enum {
    HBS_SUPERCOP_TIMINGS = 16,
    HBS_SUPERCOP_LENGTHS = 48,
    /* Key generation, then signing and opening at each length. */
    HBS_SUPERCOP_PASS_SAMPLES = (1 + 2 * HBS_SUPERCOP_LENGTHS) * HBS_SUPERCOP_TIMINGS,
};

/* Takes one pass, and stops the process if a timed call failed. */
void hbs_supercop_pass(hbs_counter *counter, const hbs_signer *signer, hbs_sample *samples);

#endif
