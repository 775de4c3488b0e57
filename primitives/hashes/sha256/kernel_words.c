/* SHA-256 (FIPS 180-4, section 6.2) with one message in each lane. */
#define WORD_BITS 32
#include "primitives/simd/words.h"

#include "primitives/digest/sha256_constants.h"
#include "primitives/digest/sha2.h"

#define KERNEL_HASH sha256
#define H_IS_NEVER_FOLDED
#define F_IN_FLIGHT SHA2_IN_FLIGHT
#define H_IN_FLIGHT SHA2_IN_FLIGHT

/* Computes SHA-256 of n messages of 8 or 16 words. Each digest replaces the start of its
 * message. */
HBS_INLINE void sha256_short(vec *const x[], size_t words, size_t n) {
    vec state[SHA2_IN_FLIGHT][8];
    sha2_schedule w[SHA2_IN_FLIGHT];
    HBS_EACH (p, n) {
        HBS_EACH (i, 8)
            state[p][i] = vec_of(sha256_iv[i]);
        HBS_EACH (i, 16)
            w[p][i] = i < words ? vec_swap_bytes(x[p][i]) : vec_of(sha256_f_padding[i % 8]);
    }
    sha2_compress(state, w, sha256_k, n);
    if (words == 16)
        sha2_compress_constant(state, sha256_h_padding_kw, n);
    HBS_EACH (p, n)
        HBS_EACH (i, 8)
            x[p][i] = vec_swap_bytes(state[p][i]);
}

HBS_INLINE void hash_f(vec x[][8], size_t n) {
    sha256_short((vec *const[]){x[0], x[n - 1]}, 8, n);
}

HBS_INLINE void hash_h(vec x[][16], size_t n) {
    sha256_short((vec *const[]){x[0], x[n - 1]}, 16, n);
}

#include "primitives/simd/kernel_body.h"
