#include "primitives/wots.h"

#include "primitives/declassify.h"

void hbs_wots_digits(uint8_t *digits, const uint8_t *value, size_t length, hbs_nibble_order order) {
    HBS_DECLASSIFY(value, length); /* what is signed: a root, or the digest of a message */
    const size_t low = order == HBS_HIGH_NIBBLE_FIRST;
    unsigned checksum = 0;
    for (size_t i = 0; i < length; i++, digits += 2) {
        digits[low] = value[i] & 15;
        digits[1 - low] = value[i] >> 4;
        checksum += 2U * WOTS_STEPS - digits[0] - digits[1];
    }
    for (size_t i = 0; i < WOTS_CHECKSUM_DIGITS; i++, checksum >>= 4)
        digits[low ? WOTS_CHECKSUM_DIGITS - 1 - i : i] = checksum & 15;
}

/* A counting sort, with a byte for each digit's count in two words: counters in memory would wait
 * for each other's stores. */
void hbs_wots_order(uint8_t *order, const uint8_t *digits, size_t count) {
    const uint64_t ones = 0x0101010101010101;
    uint64_t low = 0, high = 0;
    uint8_t earlier[UINT8_MAX], first[CHAIN_VALUES];
    for (size_t i = 0; i < count; i++) {
        const uint64_t is_high = digits[i] / 8U, shift = digits[i] % 8U * 8U;
        earlier[i] = (uint8_t)((low ^ ((low ^ high) & -is_high)) >> shift);
        low += (1 - is_high) << shift;
        high += is_high << shift;
    }
    hbs_store_le64(first, low * ones << 8);
    hbs_store_le64(first + 8, ((high << 8) + (low * ones >> 56)) * ones);
    for (size_t i = 0; i < count; i++)
        order[first[digits[i]] + earlier[i]] = (uint8_t)i;
}
