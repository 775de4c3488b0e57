/* This is simd/aes.h in portable C. A state stays bitsliced from its load to its store.
 *
 * A round is a function call here, so unrolling a whole kernel gains nothing and compiles slowly.
 * The kernels are therefore built with HBS_SMALL_CODE, and only the loops below are unrolled. */
#include "primitives/simd/bitslice.h"

typedef hbs_bitsliced vec;
#define VEC_LANES ((size_t)4)
#define VEC_REGISTERS 0
#define VEC_HAS_ZIP 0

#define VEC_EACH_PLANE(i) _Pragma("GCC unroll 8") for (size_t i = 0; (i) < 8; (i)++)

static inline vec vec_load(const hbs_node *batch, size_t i) {
    return hbs_bitslice((const uint8_t *)batch + 16 * i, sizeof *batch);
}

static inline void vec_store(hbs_node *batch, size_t i, vec x) {
    hbs_unbitslice((uint8_t *)batch + 16 * i, sizeof *batch, &x);
}

static inline vec vec_broadcast(const uint8_t block[16]) {
    return hbs_bitslice_copies(block);
}

static inline vec vec_constant(const hbs_aes_constant *constant) {
    return vec_broadcast(constant->bytes);
}

static inline vec vec_zero(void) {
    return (vec){{0}};
}

static inline vec vec_xor(vec a, vec b) {
    VEC_EACH_PLANE (i)
        a.plane[i] ^= b.plane[i];
    return a;
}

static inline vec vec_aes(vec x, vec key) {
    return hbs_bitsliced_round(&x, &key, false);
}

static inline vec vec_aes_last(vec x, vec key) {
    return hbs_bitsliced_round(&x, &key, true);
}

/* Takes columns `first` and `first + 1` of a and of b. They alternate if `alternate` is set, and
 * otherwise a's come before b's. */
__attribute__((always_inline)) static inline vec vec_columns(vec a, vec b, unsigned first,
                                                             bool alternate) {
    const uint64_t two_columns = 0x00ff00ff00ff00ff, column_1 = 0x00f000f000f000f0;
    VEC_EACH_PLANE (i) {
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
