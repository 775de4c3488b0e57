/* The digits of Winternitz signatures, for every scheme. */
#ifndef HBS_WOTS_H
#define HBS_WOTS_H

#include "primitives/common.h"

/* ---- w = 16 ---- */

enum { WOTS_STEPS = 15, CHAIN_VALUES = WOTS_STEPS + 1, WOTS_CHECKSUM_DIGITS = 3 };

typedef enum { HBS_LOW_NIBBLE_FIRST, HBS_HIGH_NIBBLE_FIRST } hbs_nibble_order;

/* Writes the 2 * `length` nibbles of a value, and then the three nibbles of their checksum in the
 * same order. `length` must be a multiple of 4. */
void hbs_wots_digits(uint8_t *digits, const uint8_t *value, size_t length, hbs_nibble_order order);

/* of[d] is the number of chains whose digit is at most d. */
typedef struct {
    uint8_t of[CHAIN_VALUES];
} hbs_wots_ends;

/* Sorts the numbers of at most 255 chains by their digits, lowest first. If lanes are filled in
 * this order or in its reverse, the chains that are under way at any step lie together. */
hbs_wots_ends hbs_wots_order(uint8_t *order, const uint8_t *digits, size_t count);

/* ---- Any w = 2^bits, for 1 to 8 bits ---- */

/* Returns the number of digits in a value of `length` bytes, without its checksum. */
static inline size_t hbs_wots_value_digits(size_t length, size_t bits) {
    return (8 * length + bits - 1) / bits;
}

/* Returns the number of digits with those of the checksum. */
size_t hbs_wots_chains(size_t length, size_t bits);

/* Writes the digits of a value and then those of its checksum, each from its highest bit. Zero bits
 * fill the value's last digit. `length` must be a multiple of 4. */
void hbs_wots_digits_of(uint8_t *digits, const uint8_t *value, size_t length, size_t bits);

/* Works like hbs_wots_order, for any number of chains. */
void hbs_wots_sort(uint16_t *order, const uint8_t *digits, size_t count, size_t bits);

#endif
