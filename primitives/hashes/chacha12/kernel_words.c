/* SPHINCS-256's own F and H: F(x) = P(x || C), and H(x, y) = P(P(x || C) ^ (y || 0)), each cut to
 * 32 bytes. */
#define WORD_BITS 32
#include "primitives/simd/words.h"

#include "primitives/hashes/chacha12/permute.h"

#define KERNEL_HASH chacha12
#define H_PREPARES_LEFT
#define F_IN_FLIGHT (VEC_BITS == 512 ? 2 : 1)
#define H_IN_FLIGHT F_IN_FLIGHT

HBS_INLINE void hash_f(vec x[][8], size_t n) {
    vec state[F_IN_FLIGHT][16];
    HBS_EACH (p, n)
        chacha12_start(state[p], x[p]);
    chacha12_permute(state, n);
    HBS_EACH (p, n)
        HBS_EACH (i, 8)
            x[p][i] = state[p][i];
}

HBS_INLINE void second_half(vec x[][16], vec state[][16], size_t n) {
    HBS_EACH (p, n)
        HBS_EACH (i, 16)
            x[p][i] = i < 8 ? state[p][i] ^ x[p][8 + i] : state[p][i];
    chacha12_permute(x, n);
}

HBS_INLINE void hash_h(vec x[][16], size_t n) {
    vec state[H_IN_FLIGHT][16];
    HBS_EACH (p, n)
        chacha12_start(state[p], x[p]);
    chacha12_permute(state, n);
    second_half(x, state, n);
}

HBS_INLINE void hash_h_after(const hbs_left *left, vec x[][16], size_t n) {
    vec state[H_IN_FLIGHT][16];
    HBS_EACH (p, n)
        HBS_EACH (i, 16)
            state[p][i] = vec_broadcast((const uint8_t *)left->prepared + 4 * i);
    second_half(x, state, n);
}

#include "primitives/simd/kernel_body.h"
