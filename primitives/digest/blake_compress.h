/* The compression function of BLAKE, the SHA-3 finalist, with a zero salt, over simd/words.h:
 * BLAKE-256 if WORD_BITS is 32, and BLAKE-512 if it is 64. */

#include "primitives/digest/sha512_constants.h"

/* The fractional part of pi. */
static const uint64_t blake_pi[16] = {
    0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89,
    0x452821e638d01377, 0xbe5466cf34e90c6c, 0xc0ac29b7c97c50dd, 0x3f84d5b5b5470917,
    0x9216d5d98979fb1b, 0xd1310ba698dfb5ac, 0x2ffd72dbd01adfb7, 0xb8e1afed6a267e96,
    0xba7c9045f12c7f99, 0x24a19947b3916cf7, 0x0801f2e2858efc16, 0x636920d871574e69,
};

static const uint8_t blake_sigma[10][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
    {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
    {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
    {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
    {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
};

enum { BLAKE_ROUNDS = WORD_BITS == 32 ? 14 : 16 };
static const unsigned blake_rotations[2][4] = {{16, 12, 8, 7}, {32, 25, 16, 11}};

HBS_INLINE word blake_constant(const uint64_t *pi, size_t i) {
    return (word)(WORD_BITS == 64 ? pi[i] : pi[i / 2] >> (i % 2 ? 0 : 32));
}

HBS_INLINE void blake_start(vec h[8]) {
    HBS_EACH (i, 8)
        h[i] = vec_of((word)(sha512_iv[i] >> (64 - WORD_BITS))); /* SHA-256's is the top half */
}

/* Applies half of G number g of a round. The four columns come first, and then the diagonals. */
HBS_INLINE void blake_half_g(vec v[16], const vec m[16], const uint64_t *pi,
                             const uint8_t sigma[16], size_t g, size_t half) {
    const unsigned *rotations = blake_rotations[WORD_BITS == 64];
    const size_t slant = g / 4;
    vec *a = &v[g % 4], *b = &v[4 + (g + slant) % 4];
    vec *c = &v[8 + (g + 2 * slant) % 4], *d = &v[12 + (g + 3 * slant) % 4];
    *a += (m[sigma[2 * g + half]] ^ blake_constant(pi, sigma[2 * g + 1 - half])) + *b;
    *d = vec_rotr(*d ^ *a, rotations[2 * half]);
    *c += *d;
    *b = vec_rotr(*b ^ *c, rotations[2 * half + 1]);
}

/* BLAKE-512 reads its message and constants from memory in every round. Otherwise gcc keeps them
 * and their XORs in registers, and spills the state. Two of its Gs at a time then fill the ALUs. */
HBS_INLINE void blake_round(vec v[16], vec m[16], size_t round) {
    enum { AT_ONCE = WORD_BITS == 64 ? 2 : 1 };
    const uint64_t *pi = WORD_BITS == 64 ? hbs_opaque(blake_pi) : blake_pi;
#if WORD_BITS == 64 && !defined(HBS_SMALL_CODE)
    __asm__ volatile("" : "+m"(*(vec(*)[16])m));
#endif
    HBS_EACH (group, 8 / AT_ONCE)
        HBS_EACH (half, 2)
            HBS_EACH (i, AT_ONCE)
                blake_half_g(v, m, pi, blake_sigma[round % 10], group * AT_ONCE + i, half);
}

/* `bits` counts the message up to the end of this block, or is 0 for a block of padding alone. */
HBS_INLINE void blake_compress(vec h[8], vec m[16], uint64_t bits) {
    const word counter[2] = {(word)bits, WORD_BITS == 32 ? (word)(bits >> 32) : 0};
    vec v[16];
    HBS_EACH (i, 8) {
        v[i] = h[i];
        v[8 + i] = vec_of(blake_constant(blake_pi, i) ^ (i < 4 ? 0 : counter[i / 2 % 2]));
    }
    HBS_EACH (round, BLAKE_ROUNDS)
        blake_round(v, m, round);
    HBS_EACH (i, 8)
        h[i] ^= v[i] ^ v[8 + i];
}
