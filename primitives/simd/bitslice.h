/* AES rounds in constant time, on four blocks at once and without tables. */
#ifndef HBS_BITSLICE_H
#define HBS_BITSLICE_H

#include "primitives/common.h"

/* Bit 16 * row + 4 * column + block of plane[b] is bit b of that byte of that block. */
typedef struct {
    uint64_t plane[8];
} hbs_bitsliced;

/* The four blocks lie `stride` bytes apart. */
hbs_bitsliced hbs_bitslice(const uint8_t *blocks, size_t stride);
void hbs_unbitslice(uint8_t *blocks, size_t stride, const hbs_bitsliced *x);

/* Slices four copies of one block. */
hbs_bitsliced hbs_bitslice_copies(const uint8_t block[16]);

/* Applies SubBytes, ShiftRows, MixColumns unless this is a `last` round, and the XOR of `key`. */
hbs_bitsliced hbs_bitsliced_round(const hbs_bitsliced *x, const hbs_bitsliced *key, bool last);

#endif
