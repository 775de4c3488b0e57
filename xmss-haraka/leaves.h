/* Computes WOTS+ signatures, leaves and tree nodes, as jobs for an engine. Values have n bytes. */
#ifndef HBS_XMSS_LEAVES_H
#define HBS_XMSS_LEAVES_H

#include "merkle/bds.h"
#include "xmss-haraka/hash.h"

/* Scratch space is aligned to 64 bytes. */
static inline size_t xmss_leaves_scratch_bytes(const xmss_set *set, size_t leaves) {
    return leaves * set->chains * xmss_rows(set) * sizeof(hbs_node);
}

/* The hashing of the traversal. Its context is an xmss_hasher, whose `scratch` receives the leaves.
 */
extern const hbs_bds_hashing hbs_xmss_bds_hashing;

void hbs_xmss_wots_sign(xmss_hasher *hasher, uint8_t *signature, const uint8_t *message,
                        hbs_place place);

/* Computes the leaf that a WOTS+ signature of `message` leads to. `leaf` may be `message`. */
void hbs_xmss_leaf_from_signature(xmss_hasher *hasher, uint8_t *leaf, const uint8_t *signature,
                                  const uint8_t *message, hbs_place place);

/* Takes the leaf of `place` up its path to the root. */
void hbs_xmss_climb(xmss_hasher *hasher, uint8_t *node, const uint8_t *path, hbs_place place);

#endif
