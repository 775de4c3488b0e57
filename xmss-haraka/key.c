#include "xmss-haraka/key.h"

#include "primitives/declassify.h"

enum { MAGIC = 0x48425358 /* "HBSX" */, VERSION = 1, CHECKSUM_BYTES = 16 };
enum { MAGIC_AT = 0, VERSION_AT = 4, SET_AT = 8, INDEX_AT = 16, HEADER_BYTES = 24 };

/* The field says which list the OID belongs to, and then gives the OID. */
static uint64_t set_field(const xmss_set *set) {
    return (uint64_t)(set->layers > 1) << 32 | set->oid;
}

hbs_bds_sizes hbs_xmss_layer_sizes(const xmss_set *set, size_t layer) {
    const uint64_t trees = UINT64_C(1) << set->tree_height * (set->layers - 1 - layer);
    return (hbs_bds_sizes){set->n, set->tree_height, trees - 1};
}

size_t hbs_xmss_layer_offset(const xmss_set *set, size_t layer) {
    size_t bytes = 0;
    for (size_t below = 0; below < layer; below++)
        bytes += hbs_bds_state_bytes(hbs_xmss_layer_sizes(set, below)) +
                 (below ? set->chains * set->n : 0);
    return bytes;
}

size_t hbs_xmss_key_bytes(const xmss_set *set) {
    return HEADER_BYTES + 4 * set->n + hbs_xmss_layer_offset(set, set->layers) + CHECKSUM_BYTES;
}

xmss_key hbs_xmss_key(const xmss_set *set, uint8_t *bytes) {
    uint8_t *first = bytes + HEADER_BYTES;
    return (xmss_key){first, first + set->n, first + 2 * set->n, first + 3 * set->n,
                      first + 4 * set->n};
}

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

uint64_t hbs_xmss_key_index(const uint8_t *bytes) {
    return hbs_load_be(bytes + INDEX_AT, 8);
}

hbs_status hbs_xmss_key_check(const xmss_set *set, const uint8_t *bytes, size_t length) {
    const bool ours = length >= HEADER_BYTES && hbs_load_be(bytes + MAGIC_AT, 4) == MAGIC;
    if (ours && hbs_load_be(bytes + VERSION_AT, 4) != VERSION)
        return HBS_ERR_KEY_VERSION;
    if (ours && hbs_load_be(bytes + SET_AT, 8) != set_field(set))
        return HBS_ERR_KEY_MISMATCH;
    if (length != hbs_xmss_key_bytes(set))
        return HBS_ERR_LENGTH;

    const bool whole = ours && has_right_checksum(bytes, length) &&
                       hbs_xmss_key_index(bytes) <= UINT64_C(1) << set->height;
    return whole ? HBS_OK : HBS_ERR_KEY_DAMAGED;
}

void hbs_xmss_key_seal(const xmss_set *set, uint8_t *bytes, uint64_t index) {
    hbs_store_be(bytes + MAGIC_AT, 4, MAGIC);
    hbs_store_be(bytes + VERSION_AT, 4, VERSION);
    hbs_store_be(bytes + SET_AT, 8, set_field(set));
    hbs_store_be(bytes + INDEX_AT, 8, index);
    const size_t checked = hbs_xmss_key_bytes(set) - CHECKSUM_BYTES;
    checksum(bytes + checked, bytes, checked);
}
