#define WORD_BITS 64
#include "primitives/simd/words.h"

#include "primitives/digest/keccak.h"

#define KERNEL_DIGEST digest_shake
enum { STATE_WORDS = 25, OUTPUT_BIG_ENDIAN = false, IN_FLIGHT = 1 };

HBS_INLINE void compress_batches(vec state[][STATE_WORDS], const vec *block, size_t words,
                                 size_t n) {
    (void)n;
    vec x[STATE_WORDS];
    HBS_EACH (i, STATE_WORDS)
        x[i] = i < words ? state[0][i] ^ block[i] : state[0][i];
    keccak_permute(x);
    HBS_EACH (i, STATE_WORDS)
        state[0][i] = x[i];
}

__attribute__((noinline)) static void compress(vec state[restrict][STATE_WORDS],
                                               const vec *restrict block, size_t words, size_t n) {
    compress_batches(state, block, words, n);
}

#include "primitives/digest/kernel_body.h"
