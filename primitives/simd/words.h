/* The vector type of the hashes that add, rotate and XOR: one word of WORD_BITS (32 or 64) in
 * each of VEC_LANES lanes. HBS_UNIT picks it: scalar, bmi2, generic, shani, avx2, avx512, neon or
 * armsha.
 *
 * C's operators work on it, and a `word` operand counts for every lane. Rounds are written with
 * them rather than with intrinsics, so that the compiler can fold constant words, and merge
 * logic into AVX-512's three-input instruction. Words in memory are little-endian. */
#ifndef HBS_VEC_WORDS_H
#define HBS_VEC_WORDS_H

#include "primitives/simd/kernel.h"
#include "primitives/simd/backends.h"

#ifndef HBS_UNIT
#    define HBS_UNIT scalar
#endif

#if WORD_BITS == 32
typedef uint32_t word;
#    define word_load hbs_load_le32
#    define word_swap_bytes __builtin_bswap32
#    define NEON_WORDS "4s"
#else
typedef uint64_t word;
#    define word_load hbs_load_le64
#    define word_swap_bytes __builtin_bswap64
#    define NEON_WORDS "2d"
#endif

#if HBS_UNIT_IS(avx512)
#    define VEC_BITS 512
#elif HBS_UNIT_IS(avx2)
#    define VEC_BITS 256
#elif HBS_UNIT_IS(neon) || HBS_UNIT_IS(armsha)
#    define VEC_BITS 128
#elif HBS_UNIT_IS(generic) || HBS_UNIT_IS(shani)
#    define VEC_BITS 128
#else
#    define VEC_BITS WORD_BITS
#endif

#define VEC_LANES ((size_t)VEC_BITS / WORD_BITS)
#define VEC_HAS_ZIP (VEC_BITS > WORD_BITS)
enum { NODE_VECS = 256 / WORD_BITS };

#if VEC_HAS_ZIP
typedef word vec __attribute__((vector_size(VEC_BITS / 8)));
#    include "primitives/simd/words_shuffle.h"
#    include "primitives/simd/interleave.h"
#else
typedef word vec;
#    define vec_swap_bytes word_swap_bytes
#endif

typedef vec unaligned_vec __attribute__((aligned(1), may_alias));

#define vec_xor(a, b) ((a) ^ (b))

HBS_INLINE vec vec_of(word x) {
    return (vec){0} + x;
}

HBS_INLINE vec vec_broadcast(const uint8_t *bytes) {
    return vec_of(word_load(bytes));
}

HBS_INLINE vec vec_load(const void *batch, size_t i) {
    const vec x = ((const unaligned_vec *)batch)[i];
    return HBS_BIG_ENDIAN ? vec_swap_bytes(x) : x;
}

HBS_INLINE void vec_store(void *batch, size_t i, vec x) {
    ((unaligned_vec *)batch)[i] = HBS_BIG_ENDIAN ? vec_swap_bytes(x) : x;
}

/* Rotates left by 0 to WORD_BITS - 1 bits. */
HBS_INLINE vec vec_rotl(vec x, unsigned bits) {
    if (bits == 0)
        return x;
#if HBS_UNIT_IS(avx2) || HBS_UNIT_IS(neon) /* no rotation, but a byte shuffle beats two shifts */
    if (bits % 8 == 0)
        return vec_rotl_bytes(x, bits / 8);
#endif
#if HBS_UNIT_IS(neon) /* SRI shifts and merges. Its intrinsic takes only a literal count. */
    if (__builtin_constant_p(bits)) {
        vec rotated = x << bits;
        __asm__("sri %0." NEON_WORDS ", %1." NEON_WORDS ", %2"
                : "+w"(rotated)
                : "w"(x), "i"(WORD_BITS - bits));
        return rotated;
    }
#endif
    return x << bits | x >> (WORD_BITS - bits);
}

HBS_INLINE vec vec_rotr(vec x, unsigned bits) {
    return vec_rotl(x, WORD_BITS - bits);
}

/* Forces x to be computed at this point, as it is written. Compilers otherwise regroup long sums,
 * which undoes the interleaving of independent work. This also stops them from folding x. */
HBS_INLINE vec vec_in_order(vec x) {
#if HBS_UNIT_IS(avx512) && !defined(HBS_SMALL_CODE) /* MemorySanitizer takes it for a use of x */
    __asm__ volatile("" : "+v"(x));
#endif
    return x;
}

/* These are explicit, because compilers turn any formula for the majority into two instructions,
 * and split a three-way XOR to share a part of it. */
#if HBS_UNIT_IS(avx512)
#    define VEC_TERNARY_OF(bits, a, b, c, table)                                                   \
        ((vec)_mm512_ternarylogic_epi##bits((__m512i)(a), (__m512i)(b), (__m512i)(c), table))
#    define VEC_TERNARY(a, b, c, table)                                                            \
        (WORD_BITS == 32 ? VEC_TERNARY_OF(32, a, b, c, table) : VEC_TERNARY_OF(64, a, b, c, table))
HBS_INLINE vec vec_xor3(vec a, vec b, vec c) {
    return VEC_TERNARY(a, b, c, 0x96);
}

HBS_INLINE vec vec_majority(vec a, vec b, vec c) {
    return VEC_TERNARY(a, b, c, 0xe8);
}
#else
HBS_INLINE vec vec_xor3(vec a, vec b, vec c) {
    return a ^ b ^ c;
}

HBS_INLINE vec vec_majority(vec a, vec b, vec c) {
    return b ^ ((a ^ b) & (b ^ c));
}
#endif

#endif
