/* This is shani.h for x86. A state holds the variables as (f, e, b, a) and (h, g, d, c). */
#include <immintrin.h>

typedef __m128i sha_words;
#define STATE_ORDER {{5, 4, 1, 0}, {7, 6, 3, 2}}
#define add_words _mm_add_epi32

HBS_INLINE sha_words load_words(const uint32_t *words) {
    return _mm_loadu_si128((const void *)words);
}

HBS_INLINE sha_words swap_bytes(sha_words x) {
    return _mm_shuffle_epi8(x, _mm_setr_epi32(0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f));
}

HBS_INLINE sha_words swap_neighbours(sha_words x) {
    return _mm_shuffle_epi32(x, 0xb1);
}

HBS_INLINE sha_words schedule(sha_words w[4], size_t q) {
    if (q >= 4) {
        const sha_words last = w[(q - 1) % 4];
        const sha_words sum = _mm_add_epi32(_mm_sha256msg1_epu32(w[q % 4], w[(q - 3) % 4]),
                                            _mm_alignr_epi8(last, w[(q - 2) % 4], 4));
        w[q % 4] = _mm_sha256msg2_epu32(sum, last);
    }
    return w[q % 4];
}

/* This is a macro, because gcc would schedule a function's rounds in another order. */
#define four_rounds(s, kw)                                                                         \
    ((s)[1] = _mm_sha256rnds2_epu32((s)[1], (s)[0], kw),                                           \
     (s)[0] = _mm_sha256rnds2_epu32((s)[0], (s)[1], _mm_unpackhi_epi64(kw, kw)))

HBS_INLINE void state_from_words(sha_words state[2], const uint32_t words[8]) {
    const sha_words badc = swap_neighbours(load_words(words));
    const sha_words fehg = swap_neighbours(load_words(words + 4));
    state[0] = _mm_unpacklo_epi64(fehg, badc);
    state[1] = _mm_unpackhi_epi64(fehg, badc);
}

HBS_INLINE sha_words words_from_state(const sha_words state[2], size_t half) {
    return swap_neighbours(half ? _mm_unpacklo_epi64(state[0], state[1])
                                : _mm_unpackhi_epi64(state[0], state[1]));
}

#define AFTER_ADDRESS(first, second)                                                               \
    {_mm_setzero_si128(), _mm_slli_si128(first, 6), _mm_alignr_epi8(second, first, 10),            \
     _mm_srli_si128(second, 10)}
