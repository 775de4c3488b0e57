#include "merkle/bds_key.h"

#include "primitives/declassify.h"

enum { VERSION = 1, CHECKSUM_BYTES = HBS_KEY_CHECKSUM_BYTES };
enum { MAGIC_AT = 0, VERSION_AT = 4, SET_AT = 8, INDEX_AT = 16 };

/* Computes Fletcher's two sums of 32-bit words. No key is long enough to overflow them, so any
 * change to one or two words shows. This guards against accidents at little cost. A cryptographic
 * hash of the key would add half to the time of the fastest signature. */
static void checksum(uint8_t out[CHECKSUM_BYTES], const uint8_t *bytes, size_t length) {
    uint64_t sum = 0, sum_of_sums = 0;
    for (size_t at = 0; at < length; at += 4) {
        sum += hbs_load_le32(bytes + at);
        sum_of_sums += sum;
    }
    hbs_store_le64(out, sum);
    hbs_store_le64(out + 8, sum_of_sums);
}

/* The sums depend on secrets, so the comparison must not stop at the first difference. */
static bool has_right_checksum(const uint8_t *bytes, size_t length) {
    uint8_t difference[CHECKSUM_BYTES];
    checksum(difference, bytes, length - CHECKSUM_BYTES);
    hbs_xor_bytes(difference, bytes + length - CHECKSUM_BYTES, CHECKSUM_BYTES);
    bool right = (hbs_load_le64(difference) | hbs_load_le64(difference + 8)) == 0;
    HBS_DECLASSIFY(&right, sizeof right);
    return right;
}

uint64_t hbs_key_index(const uint8_t *key) {
    return hbs_load_be(key + INDEX_AT, 8);
}

hbs_status hbs_key_check(hbs_key_frame frame, const uint8_t *key, size_t length) {
    HBS_DECLASSIFY(key, hbs_min(length, HBS_KEY_HEADER_BYTES)); /* a signature shows all of it */
    const bool ours =
        length >= HBS_KEY_HEADER_BYTES && hbs_load_be(key + MAGIC_AT, 4) == frame.magic;
    if (ours && hbs_load_be(key + VERSION_AT, 4) != VERSION)
        return HBS_ERR_KEY_VERSION;
    if (ours && hbs_load_be(key + SET_AT, 8) != frame.set)
        return HBS_ERR_KEY_MISMATCH;
    if (length != frame.bytes)
        return HBS_ERR_LENGTH;

    const bool whole =
        ours && has_right_checksum(key, length) && hbs_key_index(key) <= frame.signatures;
    return whole ? HBS_OK : HBS_ERR_KEY_DAMAGED;
}

void hbs_key_seal(hbs_key_frame frame, uint8_t *key, uint64_t index) {
    hbs_store_be(key + MAGIC_AT, 4, frame.magic);
    hbs_store_be(key + VERSION_AT, 4, VERSION);
    hbs_store_be(key + SET_AT, 8, frame.set);
    hbs_store_be(key + INDEX_AT, 8, index);
    checksum(key + frame.bytes - CHECKSUM_BYTES, key, frame.bytes - CHECKSUM_BYTES);
}
