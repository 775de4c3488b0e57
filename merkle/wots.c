#include "merkle/wots.h"

#include "primitives/declassify.h"

/* Puts a zero byte after each of four bytes. */
static uint64_t spread_bytes(uint64_t x) {
    x = (x | x << 16) & 0x0000ffff0000ffff;
    return (x | x << 8) & 0x00ff00ff00ff00ff;
}

void hbs_wots_digits(uint8_t *digits, const uint8_t *value, size_t length, hbs_nibble_order order) {
    HBS_DECLASSIFY(value, length); /* what is signed: a root, or the digest of a message */
    const uint64_t ones = 0x0101010101010101;
    const bool high_first = order == HBS_HIGH_NIBBLE_FIRST;
    size_t sum = 0;
    for (size_t i = 0; i < length; i += 4, digits += 8) {
        const uint64_t x = spread_bytes(hbs_load_le32(value + i));
        const uint64_t eight = (high_first ? x >> 4 | x << 8 : x | x << 4) & 15 * ones;
        hbs_store_le64(digits, eight);
        sum += (size_t)(eight * ones >> 56);
    }
    size_t checksum = 2 * length * WOTS_STEPS - sum;
    for (size_t i = 0; i < WOTS_CHECKSUM_DIGITS; i++, checksum >>= 4)
        digits[high_first ? WOTS_CHECKSUM_DIGITS - 1 - i : i] = checksum & 15;
}

/* This is a counting sort. Its 16 counters form one vector, because a counter in memory would have
 * to wait for its previous store. */
hbs_wots_ends hbs_wots_order(uint8_t *order, const uint8_t *digits, size_t count) {
    typedef uint8_t counters __attribute__((vector_size(CHAIN_VALUES), aligned(1), may_alias));
    static const uint8_t from[2 * CHAIN_VALUES] = {
        [WOTS_STEPS] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    static const uint8_t only[2 * CHAIN_VALUES] = {[WOTS_STEPS] = 1};
    counters seen = {0}, up_to = {0}, seen_before[UINT8_MAX];
    for (size_t i = 0; i < count; i++) {
        seen_before[i] = seen;
        seen += *(const counters *)(only + WOTS_STEPS - digits[i]);
        up_to += *(const counters *)(from + WOTS_STEPS - digits[i]);
    }
    const counters first = up_to - seen;
    for (size_t i = 0; i < count; i++)
        order[((const uint8_t *)&first)[digits[i]] +
              ((const uint8_t *)&seen_before[i])[digits[i]]] = (uint8_t)i;
    hbs_wots_ends ends;
    memcpy(ends.of, &up_to, sizeof ends.of);
    return ends;
}

size_t hbs_wots_chains(size_t length, size_t bits) {
    size_t chains = hbs_wots_value_digits(length, bits);
    for (size_t checksum = (chains << bits) - chains; checksum > 0; checksum >>= bits)
        chains++;
    return chains;
}

void hbs_wots_digits_of(uint8_t *digits, const uint8_t *value, size_t length, size_t bits) {
    if (bits == 4 && length >= 12) { /* the checksum then has three digits */
        hbs_wots_digits(digits, value, length, HBS_HIGH_NIBBLE_FIRST);
        return;
    }
    HBS_DECLASSIFY(value, length);
    const size_t count = hbs_wots_value_digits(length, bits), last = ((size_t)1 << bits) - 1;
    size_t checksum = count * last;
    for (size_t i = 0, at = 0, pool = 0, pooled = 0; i < count; i++) {
        if (pooled < bits) {
            pool = pool << 8 | (at < length ? value[at++] : 0);
            pooled += 8;
        }
        pooled -= bits;
        digits[i] = (uint8_t)(pool >> pooled & last);
        checksum -= digits[i];
    }
    for (size_t i = hbs_wots_chains(length, bits); i-- > count; checksum >>= bits)
        digits[i] = (uint8_t)(checksum & last);
}

void hbs_wots_sort(uint16_t *order, const uint8_t *digits, size_t count, size_t bits) {
    if (bits <= 4 && count <= UINT8_MAX) {
        uint8_t narrow[UINT8_MAX] = {0};
        hbs_wots_order(narrow, digits, count);
        for (size_t i = 0; i < count; i++)
            order[i] = narrow[i];
        return;
    }
    uint16_t next[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
        next[digits[i] + 1]++;
    for (size_t digit = 1; digit < (size_t)1 << bits; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++)
        order[next[digits[i]]++] = (uint16_t)i;
}
