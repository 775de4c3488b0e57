/* Simpira v2, by Gueron and Mouha, on b = 2 and b = 4 blocks. */
#ifndef HBS_SIMPIRA_H
#define HBS_SIMPIRA_H

#include "primitives/simd/aes_constant.h"

/* Each call of the Feistel function has its own constant. */
extern const hbs_aes_constant hbs_simpira256_constants[15];
extern const hbs_aes_constant hbs_simpira512_constants[30];

#endif
