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

/* A counting sort with all 16 counters in a vector: in memory, each would wait for its last store.
 */
void hbs_wots_order(uint8_t *order, const uint8_t *digits, size_t count) {
    typedef uint8_t counters __attribute__((vector_size(CHAIN_VALUES), aligned(1), may_alias));
    static const uint8_t equal[2 * CHAIN_VALUES] = {[WOTS_STEPS] = 1};
    static const uint8_t above[2 * CHAIN_VALUES] = {
        [CHAIN_VALUES] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    counters seen = {0}, first_place = {0}, seen_before[UINT8_MAX];
    for (size_t i = 0; i < count; i++) {
        seen_before[i] = seen;
        seen += *(const counters *)(equal + WOTS_STEPS - digits[i]);
        first_place += *(const counters *)(above + WOTS_STEPS - digits[i]);
    }
    const counters first = first_place;
    for (size_t i = 0; i < count; i++)
        order[((const uint8_t *)&first)[digits[i]] +
              ((const uint8_t *)&seen_before[i])[digits[i]]] = (uint8_t)i;
}
