/* This is shani.h for ARMv8. A state holds the variables in order. */
#include <arm_neon.h>

typedef uint32x4_t sha_words;
#define STATE_ORDER {{0, 1, 2, 3}, {4, 5, 6, 7}}
#define add_words vaddq_u32

HBS_INLINE sha_words load_words(const uint32_t *words) {
    return vld1q_u32(words);
}

HBS_INLINE sha_words swap_bytes(sha_words x) {
    return (sha_words)vrev32q_u8((uint8x16_t)x);
}

HBS_INLINE sha_words schedule(sha_words w[4], size_t q) {
    if (q >= 4)
        w[q % 4] = vsha256su1q_u32(vsha256su0q_u32(w[q % 4], w[(q - 3) % 4]), w[(q - 2) % 4],
                                   w[(q - 1) % 4]);
    return w[q % 4];
}

HBS_INLINE void four_rounds(sha_words s[2], sha_words kw) {
    const sha_words abcd = s[0];
    s[0] = vsha256hq_u32(abcd, s[1], kw);
    s[1] = vsha256h2q_u32(s[1], abcd, kw);
}

HBS_INLINE void state_from_words(sha_words state[2], const uint32_t words[8]) {
    HBS_EACH (half, 2)
        state[half] = load_words(words + 4 * half);
}

HBS_INLINE sha_words words_from_state(const sha_words state[2], size_t half) {
    return state[half];
}

HBS_INLINE sha_words six_bytes_later(sha_words before, sha_words x) {
    return (sha_words)vextq_u8((uint8x16_t)before, (uint8x16_t)x, 10);
}

#define AFTER_ADDRESS(first, second)                                                               \
    {vdupq_n_u32(0), six_bytes_later(vdupq_n_u32(0), first), six_bytes_later(first, second),       \
     six_bytes_later(second, vdupq_n_u32(0))}
