/* This is simd/aes.h for AES-NI and VAES. The SHA-NI kernel uses the 128-bit form too. */
#include <immintrin.h>

#if HBS_UNIT_IS(vaes512)
typedef __m512i vec;
#    define VEC_OP(name) _mm512_##name
#    define VEC_REGISTERS 32
#    define VEC_HAS_ZIP 1

HBS_INLINE vec vec_widen(__m128i x) {
    return _mm512_broadcast_i32x4(x);
}

HBS_INLINE vec vec_zip(vec a, vec b, size_t half) {
    const vec lower = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    return _mm512_permutex2var_epi64(a, lower + (half ? 4 : 0), b);
}

HBS_INLINE vec vec_unzip(vec a, vec b, size_t odd) {
    return odd ? _mm512_shuffle_i64x2(a, b, 0xdd) : _mm512_shuffle_i64x2(a, b, 0x88);
}

#elif HBS_UNIT_IS(vaes256)
typedef __m256i vec;
#    define VEC_OP(name) _mm256_##name
#    define VEC_REGISTERS 16
#    define VEC_HAS_ZIP 1

HBS_INLINE vec vec_widen(__m128i x) {
    return _mm256_broadcastsi128_si256(x);
}

HBS_INLINE vec vec_zip(vec a, vec b, size_t half) {
    return half ? _mm256_permute2x128_si256(a, b, 0x31) : _mm256_permute2x128_si256(a, b, 0x20);
}

HBS_INLINE vec vec_unzip(vec a, vec b, size_t odd) {
    return vec_zip(a, b, odd); /* the same thing, with two lanes */
}

#else
typedef __m128i vec;
#    define VEC_OP(name) _mm_##name
#    define VEC_REGISTERS 16
#    define VEC_HAS_ZIP 0

HBS_INLINE vec vec_widen(__m128i x) {
    return x;
}
#endif

/* With sixteen registers, a chain cannot stay in registers: they are too few to hide the latency of
 * a round, or to keep the feed-forward. A single step is also faster outside the loop over steps,
 * where its loads and stores can move among its rounds. */
#define VEC_WALKS_BY_STEP(steps) (VEC_REGISTERS == 16 || (steps) == 1)

#if VEC_REGISTERS == 16
#    define vec_park(x, live)                                                                      \
        do {                                                                                       \
            if ((live) >= VEC_REGISTERS)                                                           \
                __asm__("" : "+m"(x));                                                             \
        } while (0)
#endif

#define VEC_LANES (sizeof(vec) / 16)

typedef long long unaligned_vec __attribute__((vector_size(sizeof(vec)), aligned(1), may_alias));

HBS_INLINE vec vec_load(const hbs_node *batch, size_t i) {
    return ((const unaligned_vec *)batch)[i];
}

HBS_INLINE void vec_store(hbs_node *batch, size_t i, vec x) {
    ((unaligned_vec *)batch)[i] = x;
}

HBS_INLINE vec vec_broadcast(const uint8_t block[16]) {
    return vec_widen(_mm_loadu_si128((const void *)block));
}

#define vec_to_register(x) (x)
#define vec_of_register(x) (x)
#define vec_constant(constant) (*(const unaligned_vec *)(constant))
#define vec_zero() ((vec){0})
#define vec_xor(a, b) ((a) ^ (b))
#define vec_low32 VEC_OP(unpacklo_epi32)
#define vec_high32 VEC_OP(unpackhi_epi32)
#define vec_low64 VEC_OP(unpacklo_epi64)
#define vec_high64 VEC_OP(unpackhi_epi64)

#define VEC_FLOATS(x) ((float __attribute__((vector_size(sizeof(vec)))))(x))
#define vec_pick32(a, b, i, j, k, l)                                                               \
    ((vec)VEC_OP(shuffle_ps)(VEC_FLOATS(a), VEC_FLOATS(b), _MM_SHUFFLE(l, k, j, i)))
#define vec_order32(x, i, j, k, l) VEC_OP(shuffle_epi32)(x, _MM_SHUFFLE(l, k, j, i))

/* With 512 bits, a rotated constant would straddle two cache lines, and blends have no spare
 * port. */
#if !HBS_UNIT_IS(vaes512)
#    define vec_blend32(a, b, mask) VEC_OP(blend_epi32)(a, b, (mask) * (VEC_HAS_ZIP ? 0x11 : 1))
#    define vec_turned_constant(constant, by) vec_constant((constant)->bytes + (4 - (by)) % 4 * 4)

HBS_INLINE vec vec_turn(vec x, size_t by) {
    if (by % 2)
        return by == 1 ? vec_order32(x, 3, 0, 1, 2) : vec_order32(x, 1, 2, 3, 0);
    return by ? vec_order32(x, 2, 3, 0, 1) : x;
}
#endif

#if VEC_HAS_ZIP
#    define vec_aes VEC_OP(aesenc_epi128)
#    define vec_aes_last VEC_OP(aesenclast_epi128)
#    include "primitives/simd/interleave.h"
#else
#    define vec_aes _mm_aesenc_si128
#    define vec_aes_last _mm_aesenclast_si128
#endif
