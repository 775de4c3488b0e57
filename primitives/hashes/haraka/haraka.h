/* Haraka v2: Kölbl, Lauridsen, Mendel and Rechberger, "Haraka v2 - Efficient Short-Input Hashing
 * for Post-Quantum Applications". */
#ifndef HBS_HARAKA_H
#define HBS_HARAKA_H

#include "primitives/simd/aes_constant.h"

extern const hbs_aes_constant hbs_haraka_constants[40];

#endif
