/* The core's peak rate of independent AES rounds, from which the AES limit follows. */
#ifndef HBS_AES_PEAK_H
#define HBS_AES_PEAK_H

#include "measure/timing/sampler.h"
#include "primitives/cpu/cpu.h"

/* A subject that does nothing but AES rounds in the registers of a tier, and the number of
 * 16-byte rounds in one of its samples. Returns 0 for a tier without AES instructions, and for
 * armv8, where two rounds of one input share an AESE, so that a count of rounds sets no limit. */
uint64_t hbs_aes_peak(hbs_subject *subject, hbs_isa isa);

#endif
