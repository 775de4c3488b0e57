/* simd/aes.h in portable C. A state stays bitsliced from its load to its store. */
#include "primitives/simd/bitslice.h"

typedef hbs_bitsliced vec;
#define VEC_LANES ((size_t)4)
#define VEC_NEEDS 0
#define VEC_REGISTERS 0
#define VEC_HAS_ZIP 0

static inline vec vec_load(const hbs_node *pack, size_t i) {
    return hbs_bitslice((const uint8_t *)pack + 16 * i, sizeof *pack);
}

static inline void vec_store(hbs_node *pack, size_t i, vec x) {
    hbs_unbitslice((uint8_t *)pack + 16 * i, sizeof *pack, &x);
}

static inline vec vec_broadcast(const uint8_t block[16]) {
    return hbs_bitslice(block, 0);
}

static inline vec vec_constant(const hbs_aes_constant *constant) {
    return vec_broadcast(constant->bytes);
}

static inline vec vec_zero(void) {
    return (vec){{0}};
}

static inline vec vec_xor(vec a, vec b) {
    HBS_EACH (i, 8)
        a.plane[i] ^= b.plane[i];
    return a;
}

static inline vec vec_aes(vec x, vec key) {
    return hbs_bitsliced_round(&x, &key, false);
}

static inline vec vec_aes_last(vec x, vec key) {
    return hbs_bitsliced_round(&x, &key, true);
}

/* Columns `first` and `first + 1` of a and of b: in turn if `alternate`, else a's before b's. */
static inline vec vec_columns(vec a, vec b, unsigned first, bool alternate) {
    const uint64_t two_columns = 0x00ff00ff00ff00ff, column_1 = 0x00f000f000f000f0;
    HBS_EACH (i, 8) {
        const uint64_t x =
            (a.plane[i] >> 4 * first & two_columns) | (b.plane[i] >> 4 * first & two_columns) << 8;
        const uint64_t difference = alternate ? (x ^ x >> 4) & column_1 : 0;
        a.plane[i] = x ^ difference ^ difference << 4;
    }
    return a;
}

#define vec_low32(a, b) vec_columns(a, b, 0, true)
#define vec_high32(a, b) vec_columns(a, b, 2, true)
#define vec_low64(a, b) vec_columns(a, b, 0, false)
#define vec_high64(a, b) vec_columns(a, b, 2, false)
