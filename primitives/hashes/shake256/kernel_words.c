#define WORD_BITS 64
#include "primitives/simd/words.h"

#include "primitives/digest/keccak.h"

#define KERNEL_HASH shake256
#define H_IS_NEVER_FOLDED
#define F_IN_FLIGHT 1
#define H_IN_FLIGHT 1

enum { RATE_WORDS = 17 };

/* Computes the first 32 bytes of SHAKE256 of a message that is shorter than a block. */
HBS_INLINE void shake256_short(vec *x, size_t words) {
    vec state[25];
    HBS_EACH (i, 25)
        state[i] = i < words ? x[i] : vec_of(0);
    state[words] = vec_of(0x1f);
    state[RATE_WORDS - 1] = vec_of((word)1 << 63);
    keccak_permute(state);
    HBS_EACH (i, 4)
        x[i] = state[i];
}

HBS_INLINE void hash_f(vec x[][4], size_t n) {
    HBS_EACH (p, n)
        shake256_short(x[p], 4);
}

HBS_INLINE void hash_h(vec x[][8], size_t n) {
    HBS_EACH (p, n)
        shake256_short(x[p], 8);
}

#include "primitives/simd/kernel_body.h"
