#include "primitives/simd/bitslice.h"

/* Number the 512 bits by a 3-bit word index and a 6-bit position. This exchanges one bit of the
 * first with one bit of the second. */
HBS_INLINE void exchange(uint64_t w[8], unsigned word_bit, unsigned position_bit) {
    const unsigned shift = 1U << position_bit;
    const uint64_t lower = UINT64_MAX / ((UINT64_C(1) << shift) + 1); /* 0x5555..., 0x3333... */
    HBS_EACH (i, 8) {
        if (i >> word_bit & 1)
            continue;
        uint64_t *partner = &w[i | 1U << word_bit];
        const uint64_t difference = (w[i] >> shift ^ *partner) & lower;
        *partner ^= difference;
        w[i] ^= difference << shift;
    }
}

/* Loaded words have index (column / 2, block) and position (column % 2, row, bit). These six
 * exchanges make that index (bit) and position (row, column, block). */
static const uint8_t exchanges[6][2] = {{0, 0}, {1, 1}, {2, 3}, {2, 4}, {2, 5}, {2, 2}};

hbs_bitsliced hbs_bitslice(const uint8_t *blocks, size_t stride) {
    hbs_bitsliced x;
    HBS_EACH (i, 8)
        x.plane[i] = hbs_load_le64(blocks + i % 4 * stride + i / 4 * 8);
    HBS_EACH (i, 6)
        exchange(x.plane, exchanges[i][0], exchanges[i][1]);
    return x;
}

/* The last four exchanges treat each block alike, so they are made for one. The first two would
 * then fill each nibble with copies of one of its bits. */
hbs_bitsliced hbs_bitslice_copies(const uint8_t block[16]) {
    uint64_t w[8] = {[0] = hbs_load_le64(block), [4] = hbs_load_le64(block + 8)};
    HBS_EACH (i, 4)
        exchange(w, exchanges[2 + i][0], exchanges[2 + i][1]);
    hbs_bitsliced x;
    HBS_EACH (i, 8)
        x.plane[i] = (w[i / 4 * 4] >> i % 4 & 0x1111111111111111) * 15;
    return x;
}

void hbs_unbitslice(uint8_t *blocks, size_t stride, const hbs_bitsliced *x) {
    hbs_bitsliced y = *x;
    HBS_EACH (i, 6)
        exchange(y.plane, exchanges[5 - i][0], exchanges[5 - i][1]);
    HBS_EACH (i, 8)
        hbs_store_le64(blocks + i % 4 * stride + i / 4 * 8, y.plane[i]);
}

/* This is the 115-gate circuit of Boyar and Peralta, "A new combinational logic minimization
 * technique with applications to cryptology" (2010). The names are theirs, and x0 and s0 are the
 * top bits. */
HBS_INLINE void sub_bytes(uint64_t out[8], const uint64_t in[8]) {
    const uint64_t x0 = in[7], x1 = in[6], x2 = in[5], x3 = in[4];
    const uint64_t x4 = in[3], x5 = in[2], x6 = in[1], x7 = in[0];

    const uint64_t y14 = x3 ^ x5, y13 = x0 ^ x6, y9 = x0 ^ x3, y8 = x0 ^ x5, t0 = x1 ^ x2;
    const uint64_t y1 = t0 ^ x7, y4 = y1 ^ x3, y12 = y13 ^ y14, y2 = y1 ^ x0, y5 = y1 ^ x6;
    const uint64_t y3 = y5 ^ y8, t1 = x4 ^ y12, y15 = t1 ^ x5, y20 = t1 ^ x1, y6 = y15 ^ x7;
    const uint64_t y10 = y15 ^ t0, y11 = y20 ^ y9, y7 = x7 ^ y11, y17 = y10 ^ y11;
    const uint64_t y19 = y10 ^ y8, y16 = t0 ^ y11, y21 = y13 ^ y16, y18 = x0 ^ y16;

    const uint64_t t2 = y12 & y15, t3 = y3 & y6, t4 = t3 ^ t2, t5 = y4 & x7, t6 = t5 ^ t2;
    const uint64_t t7 = y13 & y16, t8 = y5 & y1, t9 = t8 ^ t7, t10 = y2 & y7, t11 = t10 ^ t7;
    const uint64_t t12 = y9 & y11, t13 = y14 & y17, t14 = t13 ^ t12, t15 = y8 & y10;
    const uint64_t t16 = t15 ^ t12, t17 = t4 ^ t14, t18 = t6 ^ t16, t19 = t9 ^ t14;
    const uint64_t t20 = t11 ^ t16, t21 = t17 ^ y20, t22 = t18 ^ y19, t23 = t19 ^ y21;
    const uint64_t t24 = t20 ^ y18, t25 = t21 ^ t22, t26 = t21 & t23, t27 = t24 ^ t26;
    const uint64_t t28 = t25 & t27, t29 = t28 ^ t22, t30 = t23 ^ t24, t31 = t22 ^ t26;
    const uint64_t t32 = t31 & t30, t33 = t32 ^ t24, t34 = t23 ^ t33, t35 = t27 ^ t33;
    const uint64_t t36 = t24 & t35, t37 = t36 ^ t34, t38 = t27 ^ t36, t39 = t29 & t38;
    const uint64_t t40 = t25 ^ t39, t41 = t40 ^ t37, t42 = t29 ^ t33, t43 = t29 ^ t40;
    const uint64_t t44 = t33 ^ t37, t45 = t42 ^ t41;
    const uint64_t z0 = t44 & y15, z1 = t37 & y6, z2 = t33 & x7, z3 = t43 & y16, z4 = t40 & y1;
    const uint64_t z5 = t29 & y7, z6 = t42 & y11, z7 = t45 & y17, z8 = t41 & y10, z9 = t44 & y12;
    const uint64_t z10 = t37 & y3, z11 = t33 & y4, z12 = t43 & y13, z13 = t40 & y5;
    const uint64_t z14 = t29 & y2, z15 = t42 & y9, z16 = t45 & y14, z17 = t41 & y8;

    const uint64_t t46 = z15 ^ z16, t47 = z10 ^ z11, t48 = z5 ^ z13, t49 = z9 ^ z10;
    const uint64_t t50 = z2 ^ z12, t51 = z2 ^ z5, t52 = z7 ^ z8, t53 = z0 ^ z3, t54 = z6 ^ z7;
    const uint64_t t55 = z16 ^ z17, t56 = z12 ^ t48, t57 = t50 ^ t53, t58 = z4 ^ t46;
    const uint64_t t59 = z3 ^ t54, t60 = t46 ^ t57, t61 = z14 ^ t57, t62 = t52 ^ t58;
    const uint64_t t63 = t49 ^ t58, t64 = z4 ^ t59, t65 = t61 ^ t62, t66 = z1 ^ t63;
    const uint64_t t67 = t64 ^ t65, s3 = t53 ^ t66;

    out[7] = t59 ^ t63;
    out[6] = t64 ^ ~s3;
    out[5] = t55 ^ ~t67;
    out[4] = s3;
    out[3] = t51 ^ t66;
    out[2] = t47 ^ t65;
    out[1] = t56 ^ ~t62;
    out[0] = t48 ^ ~t60;
}

/* The linear layers treat all planes alike, so they take two at a time: b and b + 1. */
typedef uint64_t plane_pair __attribute__((vector_size(16), aligned(8), may_alias));

/* Rows 2 and 3 rotate by two columns, and then rows 1 and 3 by one. */
HBS_INLINE plane_pair shift_rows(plane_pair x) {
    const plane_pair difference = (x ^ x >> 8) & 0x00ff00ff00000000;
    x ^= difference | difference << 8;
    return (x & 0x0000ffff0000ffff) | (x >> 4 & 0x0fff00000fff0000) |
           (x << 12 & 0xf0000000f0000000);
}

HBS_INLINE plane_pair rows_below(plane_pair x, unsigned rows) {
    return x >> 16 * rows | x << (64 - 16 * rows);
}

/* Row r becomes 2 * sum[r] + row[r + 1] + sum[r + 2], where sum[r] = row[r] + row[r + 1]. */
HBS_INLINE void mix_columns(plane_pair x[4]) {
    plane_pair sum[4];
    HBS_EACH (i, 4)
        sum[i] = x[i] ^ rows_below(x[i], 1);
    const uint64_t carry = sum[3][1];
    HBS_EACH (i, 4) {
        const plane_pair shifted = {i > 0 ? sum[i - 1][1] : 0, sum[i][0]};
        const plane_pair reduction = {0x1b >> 2 * i & 1 ? carry : 0, 0x1b >> 2 * i & 2 ? carry : 0};
        x[i] = shifted ^ reduction ^ rows_below(x[i], 1) ^ rows_below(sum[i], 2);
    }
}

hbs_bitsliced hbs_bitsliced_round(const hbs_bitsliced *x, const hbs_bitsliced *key, bool last) {
    hbs_bitsliced y;
    sub_bytes(y.plane, x->plane);
    plane_pair pairs[4];
    HBS_EACH (i, 4)
        pairs[i] = shift_rows((plane_pair){y.plane[2 * i], y.plane[2 * i + 1]});
    if (!last)
        mix_columns(pairs);
    HBS_EACH (i, 4)
        ((plane_pair *)y.plane)[i] = pairs[i] ^ ((const plane_pair *)key->plane)[i];
    return y;
}
