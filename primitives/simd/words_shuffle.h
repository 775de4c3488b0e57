/* This part of simd/words.h moves words between lanes, and bytes within words. */
#if HBS_UNIT_IS(avx2) || HBS_UNIT_IS(avx512)
#    include <immintrin.h>
#elif HBS_UNIT_IS(neon)
#    include <arm_neon.h>
#endif

/* FOR_LANES(f, k) is the list f(0, k), f(1, k) and so on, with an entry for each lane. */
#define FOR_2(f, k, i) f(i, k), f((i) + 1, k)
#define FOR_4(f, k, i) FOR_2(f, k, i), FOR_2(f, k, (i) + 2)
#define FOR_8(f, k, i) FOR_4(f, k, i), FOR_4(f, k, (i) + 4)
#if VEC_BITS == 16 * WORD_BITS
#    define FOR_LANES(f, k) FOR_8(f, k, 0), FOR_8(f, k, 8)
#elif VEC_BITS == 8 * WORD_BITS
#    define FOR_LANES(f, k) FOR_8(f, k, 0)
#elif VEC_BITS == 4 * WORD_BITS
#    define FOR_LANES(f, k) FOR_4(f, k, 0)
#else
#    define FOR_LANES(f, k) FOR_2(f, k, 0)
#endif

/* Lane i gets word f(i, k) of a's words followed by b's. */
#if defined(__clang__)
#    define SELECT(a, b, f, k) __builtin_shufflevector(a, b, FOR_LANES(f, k))
#else
#    define SELECT(a, b, f, k) __builtin_shuffle(a, b, (vec){FOR_LANES(f, k)})
#endif

#define COUNTED(i, first) ((first) + (i))
#define ZIPPED(i, half) ((i) / 2 + (i) % 2 * VEC_LANES + VEC_LANES / 2 * (half))
#define ZIPPED_WITHIN(i, half) ((i) / 4 * 4 + (i) % 4 / 2 + 2 * (half) + (i) % 2 * VEC_LANES)
#define NTH_BLOCK(i, j) ((j) % 2 * VEC_LANES + (j) / 2 * 4 + (i) % 4)
#define ZIPPED_BLOCKS(i, half) NTH_BLOCK(i, (i) / 4 + VEC_LANES / 4 * (half))
#define UNZIPPED(i, odd) (2 * (i) + (odd))

HBS_INLINE vec vec_lane_numbers(void) {
    return (vec){FOR_LANES(COUNTED, 0)};
}

HBS_INLINE vec vec_zip(vec a, vec b, size_t half) {
    return half ? SELECT(a, b, ZIPPED, 1) : SELECT(a, b, ZIPPED, 0);
}

#if WORD_BITS == 32
/* The first is vec_zip within each 128-bit block, which is the cheapest shuffle. The second zips
 * whole blocks. */
HBS_INLINE vec vec_zip_within(vec a, vec b, size_t half) {
    return half ? SELECT(a, b, ZIPPED_WITHIN, 1) : SELECT(a, b, ZIPPED_WITHIN, 0);
}

HBS_INLINE vec vec_zip_blocks(vec a, vec b, size_t half) {
    return half ? SELECT(a, b, ZIPPED_BLOCKS, 1) : SELECT(a, b, ZIPPED_BLOCKS, 0);
}
#endif

HBS_INLINE vec vec_unzip(vec a, vec b, size_t odd) {
    return odd ? SELECT(a, b, UNZIPPED, 1) : SELECT(a, b, UNZIPPED, 0);
}

#if HBS_UNIT_IS(avx2) || HBS_UNIT_IS(avx512) || HBS_UNIT_IS(neon)
/* Byte j of each word gets the byte that byte j of `order` names. */
HBS_INLINE vec vec_shuffle_bytes(vec x, word order) {
    const word ones = (word)0x0101010101010101;
    const vec index = vec_lane_numbers() * (word)sizeof(word) % 16 * ones + order;
#    if HBS_UNIT_IS(avx2)
    return (vec)_mm256_shuffle_epi8((__m256i)x, (__m256i)index);
#    elif HBS_UNIT_IS(neon)
    return (vec)vqtbl1q_u8((uint8x16_t)x, (uint8x16_t)index);
#    else
    return (vec)_mm512_shuffle_epi8((__m512i)x, (__m512i)index);
#    endif
}

static const word bytes_in_order = (word)0x0706050403020100;

HBS_INLINE vec vec_rotl_bytes(vec x, unsigned bytes) {
    const unsigned bits = 8 * bytes;
    return vec_shuffle_bytes(x, bytes_in_order << bits | bytes_in_order >> (WORD_BITS - bits));
}

HBS_INLINE vec vec_swap_bytes(vec x) {
    return vec_shuffle_bytes(x, word_swap_bytes(bytes_in_order));
}
#else
HBS_INLINE vec vec_swap_bytes(vec x) {
    HBS_EACH (stage, WORD_BITS == 32 ? 2 : 3) {
        const unsigned bits = 8U << stage;
        const word lower = (word)-1 / (((word)1 << bits) + 1); /* 0x00ff00ff..., 0x0000ffff... */
        x = (x & lower) << bits | (x >> bits & lower);
    }
    return x;
}
#endif
