/* A signature is the index, r, and for each layer a WOTS+ signature and a path. */
#ifndef HBS_XMSS_SIGNATURE_H
#define HBS_XMSS_SIGNATURE_H

#include "merkle/bds.h"
#include "xmss-haraka/sets.h"

static inline size_t index_bytes(const xmss_set *set) {
    return set->layers == 1 ? 4 : (set->height + 7) / 8;
}

static inline size_t layer_offset(const xmss_set *set, size_t layer) {
    return index_bytes(set) + set->n * (1 + layer * (set->chains + set->tree_height));
}

/* The leaf that signs in this layer. */
static inline hbs_place place_of(const xmss_set *set, uint64_t index, size_t layer) {
    index >>= set->tree_height * layer;
    return (hbs_place){layer, index >> set->tree_height,
                       (size_t)(index & ((UINT64_C(1) << set->tree_height) - 1))};
}

#endif
