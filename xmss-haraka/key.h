/* The byte format of an XMSS secret key. docs/xmss.md describes it. */
#ifndef HBS_XMSS_KEY_H
#define HBS_XMSS_KEY_H

#include "merkle/bds.h"
#include "xmss-haraka/sets.h"

/* These point into the key's bytes. The three seeds lie together, in the same order as in the seed
 * of a key. */
typedef struct {
    uint8_t *secret_seed, *prf_key, *public_seed, *root, *state;
} xmss_key;

hbs_bds_sizes hbs_xmss_layer_sizes(const xmss_set *set, size_t layer);

/* Within `state`, each layer has the state of its traversal. Above layer 0, that is followed by the
 * layer's WOTS+ signature of the root below. Returns where the given layer starts. */
size_t hbs_xmss_layer_offset(const xmss_set *set, size_t layer);

size_t hbs_xmss_key_bytes(const xmss_set *set);
xmss_key hbs_xmss_key(const xmss_set *set, uint8_t *bytes);

/* Returns HBS_OK for an undamaged key of this set, even if it is used up. Reads only `length`
 * bytes. */
hbs_status hbs_xmss_key_check(const xmss_set *set, const uint8_t *bytes, size_t length);

/* Returns the index that signs next. That is 2^height in a used-up key. */
uint64_t hbs_xmss_key_index(const uint8_t *bytes);

/* Writes the header, with this index, and then the checksum. */
void hbs_xmss_key_seal(const xmss_set *set, uint8_t *bytes, uint64_t index);

#endif
