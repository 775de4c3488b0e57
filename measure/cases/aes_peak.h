/* Loops of nothing but AES rounds, from which the AES limit and the primitives' bounds follow. */
#ifndef HBS_AES_PEAK_H
#define HBS_AES_PEAK_H

#include "measure/timing/sampler.h"
#include "primitives/cpu/cpu.h"

typedef struct {
    void (*run)(void *unused);
    uint64_t rounds; /* counted in 16-byte blocks */
} hbs_aes_loop;

/* Gives independent rounds in the registers of a tier. There are none for a tier without AES
 * instructions, nor for armv8, where two rounds of one input share an AESE, so that a count of
 * rounds sets no limit. */
hbs_aes_loop hbs_aes_peak(hbs_isa isa);

/* Gives a chain of dependent rounds on aesni. */
hbs_aes_loop hbs_aes_chain(void);

/* The peak of a tier that has one, as a benchmark case. */
hbs_case hbs_aes_peak_open(hbs_isa isa);

#endif
