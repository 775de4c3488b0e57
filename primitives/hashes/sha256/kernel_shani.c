#include "primitives/digest/shani.h"
#include "primitives/simd/aes.h"

#define KERNEL_HASH sha256
#define H_IS_NEVER_FOLDED
#define F_IN_FLIGHT 2
#define H_IN_FLIGHT 2

/* Computes SHA-256 of n messages of 2 or 4 registers. Each digest replaces the start of its
 * message. */
HBS_INLINE void sha256_short(vec *const message[], size_t registers, size_t n) {
    sha_words state[MOST_IN_FLIGHT][2], w[MOST_IN_FLIGHT][4];
    HBS_EACH (p, n) {
        state_from_words(state[p], sha256_iv);
        HBS_EACH (i, 4)
            w[p][i] = i < registers ? swap_bytes((sha_words)vec_to_register(message[p][i]))
                                    : load_words(sha256_f_padding + i % 2 * 4);
    }
    shani_compress(state, w, n);
    if (registers == 4)
        shani_compress(state, NULL, n);
    HBS_EACH (p, n)
        HBS_EACH (i, 2)
            message[p][i] = vec_of_register(swap_bytes(words_from_state(state[p], i)));
}

HBS_INLINE void hash_f(vec x[][2], size_t n) {
    sha256_short((vec *const[MOST_IN_FLIGHT]){x[0], x[1]}, 2, n);
}

HBS_INLINE void hash_h(vec x[][4], size_t n) {
    sha256_short((vec *const[MOST_IN_FLIGHT]){x[0], x[1]}, 4, n);
}

#include "primitives/simd/kernel_body.h"
