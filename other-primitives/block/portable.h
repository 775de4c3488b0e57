/* block.h in portable C and constant time. Each round is bitsliced by itself, so this is a
 * fallback and a check, and says nothing of how fast a CPU without AES instructions can be. */
#include "primitives/simd/bitslice.h"

#define BYTEWISE(value)                                                                            \
    vec result;                                                                                    \
    for (size_t i = 0; i < 16; i++)                                                                \
        result.bytes[i] = (uint8_t)(value);                                                        \
    return result

static inline uint64_t word_of(vec x, size_t i) {
    return hbs_load_le64(x.bytes + 8 * i);
}

static inline vec vec_xor(vec a, vec b) {
    BYTEWISE(a.bytes[i] ^ b.bytes[i]);
}

static inline vec vec_and(vec a, vec b) {
    BYTEWISE(a.bytes[i] & b.bytes[i]);
}

static inline vec vec_shuffle(vec x, vec places) {
    BYTEWISE(x.bytes[places.bytes[i]]);
}

static inline vec vec_select(vec a, vec b, vec mask) {
    return vec_xor(a, vec_and(vec_xor(a, b), mask));
}

static inline vec vec_blend16(vec a, vec b) {
    BYTEWISE(i & 2 ? b.bytes[i] : a.bytes[i]);
}

static inline vec vec_window(vec low, vec high, size_t bytes) {
    BYTEWISE(i + bytes < 16 ? low.bytes[i + bytes] : high.bytes[i + bytes - 16]);
}

/* Four of the eight columns of a || b, one in each hexadecimal digit. */
static inline vec columns(vec a, vec b, unsigned digits) {
    vec result;
    for (size_t i = 0; i < 4; i++) {
        const size_t column = digits >> (12 - 4 * i) & 7;
        memcpy(result.bytes + 4 * i, (column < 4 ? a.bytes : b.bytes) + column % 4 * 4, 4);
    }
    return result;
}

#define vec_low32(a, b) columns(a, b, 0x0415)
#define vec_high32(a, b) columns(a, b, 0x2637)
#define vec_low64(a, b) columns(a, b, 0x0145)
#define vec_high64(a, b) columns(a, b, 0x2367)
#define vec_even32(a, b) columns(a, b, 0x0246)
#define vec_odd32(a, b) columns(a, b, 0x1357)

static inline vec vec_left64(vec x, unsigned bits) {
    return vec_words(word_of(x, 0) << bits, word_of(x, 1) << bits);
}

static inline vec vec_right64(vec x, unsigned bits) {
    return vec_words(word_of(x, 0) >> bits, word_of(x, 1) >> bits);
}

static inline vec vec_sign64(vec x) {
    return vec_words(0 - (word_of(x, 0) >> 63), 0 - (word_of(x, 1) >> 63));
}

static inline bool vec_is_zero(vec x) {
    return (word_of(x, 0) | word_of(x, 1)) == 0;
}

static inline vec vec_clmul(vec a, vec b) {
    uint64_t low = 0, high = 0;
    for (unsigned bit = 0; bit < 64; bit++) {
        const uint64_t term = word_of(a, 0) & (0 - (word_of(b, 0) >> bit & 1));
        low ^= term << bit;
        high ^= term >> 1 >> (63 - bit);
    }
    return vec_words(low, high);
}

static inline vec keyless_round(vec x, bool last) {
    const hbs_bitsliced zero = {{0}}, in = hbs_bitslice_copies(x.bytes);
    const hbs_bitsliced out = hbs_bitsliced_round(&in, &zero, last);
    hbs_unbitslice(x.bytes, 0, &out);
    return x;
}

#define vec_aes(x, key) vec_xor(keyless_round(x, false), key)
#define vec_aes_last(x, key) vec_xor(keyless_round(x, true), key)

/* Undoes ShiftRows, and the affine map of the S-box. */
static inline vec unshift_and_unmap(vec x) {
    BYTEWISE((x.bytes[13 * i % 16] * 0x101U >> 7 ^ x.bytes[13 * i % 16] * 0x101U >> 5 ^
              x.bytes[13 * i % 16] * 0x101U >> 2) ^
             5);
}

/* The S-box is an inversion and then that map, so its inverse is the S-box between two unmaps. */
static inline vec vec_unaes_last(vec x, vec key) {
    return vec_xor(unshift_and_unmap(keyless_round(unshift_and_unmap(x), true)), key);
}

static inline vec times_two(vec x) {
    BYTEWISE(x.bytes[i] << 1 ^ (x.bytes[i] >> 7) * 0x1b);
}

static inline vec rows_up(vec x, size_t rows) {
    BYTEWISE(x.bytes[i / 4 * 4 + (i + rows) % 4]);
}

/* Each column times (14, 11, 13, 9). */
static inline vec vec_unmix(vec x) {
    const vec x2 = times_two(x), x4 = times_two(x2), x8 = times_two(x4), x9 = vec_xor(x8, x);
    return vec_xor(vec_xor(vec_xor(vec_xor(x8, x4), x2), rows_up(vec_xor(x9, x2), 1)),
                   vec_xor(rows_up(vec_xor(x9, x4), 2), rows_up(x9, 3)));
}

#define vec_unaes(x, key) vec_xor(vec_unmix(vec_unaes_last(x, vec_zero())), key)
