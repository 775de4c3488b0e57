#include "xmss-haraka/key.h"

#include "merkle/bds_key.h"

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
    return HBS_KEY_HEADER_BYTES + 4 * set->n + hbs_xmss_layer_offset(set, set->layers) +
           HBS_KEY_CHECKSUM_BYTES;
}

xmss_key hbs_xmss_key(const xmss_set *set, uint8_t *bytes) {
    uint8_t *first = bytes + HBS_KEY_HEADER_BYTES;
    return (xmss_key){first, first + set->n, first + 2 * set->n, first + 3 * set->n,
                      first + 4 * set->n};
}

/* The set's field says which list the OID belongs to, and then gives the OID. */
static hbs_key_frame frame_of(const xmss_set *set) {
    return (hbs_key_frame){.magic = 0x48425358, /* "HBSX" */
                           .set = (uint64_t)(set->layers > 1) << 32 | set->oid,
                           .bytes = hbs_xmss_key_bytes(set),
                           .signatures = UINT64_C(1) << set->height};
}

uint64_t hbs_xmss_key_index(const uint8_t *bytes) {
    return hbs_key_index(bytes);
}

hbs_status hbs_xmss_key_check(const xmss_set *set, const uint8_t *bytes, size_t length) {
    return hbs_key_check(frame_of(set), bytes, length);
}

void hbs_xmss_key_seal(const xmss_set *set, uint8_t *bytes, uint64_t index) {
    hbs_key_seal(frame_of(set), bytes, index);
}
