/* Areion: Isobe et al., "Areion: Highly-Efficient Permutations and Its Applications (Extended
 * Version)". The first published version gives other outputs. */
#ifndef HBS_AREION_H
#define HBS_AREION_H

#include "primitives/simd/aes_constant.h"

extern const hbs_aes_constant hbs_areion_constants[15];

#endif
