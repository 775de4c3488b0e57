#include "xmss-haraka/xmss.h"

#include "xmss-haraka/key.h"
#include "xmss-haraka/leaves.h"
#include "xmss-haraka/signature.h"

size_t hbs_xmss_signature_bytes(const xmss_set *set) {
    return layer_offset(set, set->layers);
}

typedef struct {
    hbs_bds bds;
    uint8_t *signature; /* of the root below; layer 0 has none */
} key_layer;

static key_layer open_layer(xmss_hasher *hasher, uint8_t *state, size_t layer) {
    const xmss_set *set = &hasher->params->set;
    const hbs_bds_sizes sizes = hbs_xmss_layer_sizes(set, layer);
    state += hbs_xmss_layer_offset(set, layer);
    return (key_layer){hbs_bds_open(sizes, state, &hbs_xmss_bds_hashing, hasher),
                       state + hbs_bds_state_bytes(sizes)};
}

/* Makes a WOTS+ signature. If the traversal needs the leaf, this also finishes its chains. */
static void sign_with_leaf(xmss_hasher *hasher, const key_layer *layer, hbs_place place,
                           uint8_t *signature, const uint8_t *message) {
    hbs_xmss_wots_sign(hasher, signature, message, place);
    uint8_t *leaf = hbs_bds_slot_for_leaf(&layer->bds, place.leaf);
    if (leaf)
        hbs_xmss_leaf_from_signature(hasher, leaf, signature, message, place);
}

void hbs_xmss_keygen(const hbs_scheme *scheme, void *workspace, uint8_t *public_key,
                     uint8_t *secret_key, const uint8_t *seed, hbs_keygen_options options) {
    const xmss_params *params = xmss_params_of(scheme);
    const uint64_t index = options.index;
    const xmss_set *set = &params->set;
    const xmss_key key = hbs_xmss_key(set, memset(secret_key, 0, hbs_xmss_key_bytes(set)));
    memcpy(key.secret_seed, seed, 3 * set->n);
    xmss_hasher hasher;
    hbs_xmss_hasher_start(&hasher, params, &scheme->kernels, key.public_seed, key.secret_seed);
    hasher.scratch = workspace;

    hbs_bds_progress progress = {options.progress, options.context, 0, 0};
    for (size_t i = 0; i < set->layers; i++)
        progress.total +=
            hbs_bds_build_leaves(hbs_xmss_layer_sizes(set, i), place_of(set, index, i));
    for (size_t i = 0; i < set->layers; i++) {
        const key_layer layer = open_layer(&hasher, key.state, i);
        if (i > 0)
            hbs_xmss_wots_sign(&hasher, layer.signature, key.root, place_of(set, index, i));
        hbs_bds_build(&layer.bds, place_of(set, index, i), key.root, &progress);
    }
    hbs_xmss_key_seal(set, secret_key, index);

    hbs_store_be(public_key, XMSS_OID_BYTES, set->oid);
    memcpy(public_key + XMSS_OID_BYTES, key.root, set->n);
    memcpy(public_key + XMSS_OID_BYTES + set->n, key.public_seed, set->n);
}

/* A layer moves when the one below starts a new tree, and then signs that tree's root. */
static void advance(xmss_hasher *hasher, uint8_t *state, uint64_t index) {
    const xmss_set *set = &hasher->params->set;
    const uint8_t *root_below = NULL;
    for (size_t i = 0; i == 0 || root_below; i++) {
        const key_layer layer = open_layer(hasher, state, i);
        const uint8_t *root = hbs_bds_advance(&layer.bds, place_of(set, index, i));
        if (root_below)
            sign_with_leaf(hasher, &layer, place_of(set, index + 1, i), layer.signature,
                           root_below);
        root_below = root;
    }
}

void hbs_xmss_sign(const hbs_scheme *scheme, void *workspace, uint8_t *signature,
                   const uint8_t *message, size_t length, uint8_t *secret_key,
                   hbs_message_options options) {
    (void)options;
    const xmss_params *params = xmss_params_of(scheme);
    const xmss_set *set = &params->set;
    const xmss_key key = hbs_xmss_key(set, secret_key);
    const uint64_t index = hbs_xmss_key_index(secret_key);
    xmss_hasher hasher;
    hbs_xmss_hasher_start(&hasher, params, &scheme->kernels, key.public_seed, key.secret_seed);
    hasher.scratch = workspace;

    uint8_t counter[32], digest[XMSS_MAX_N], *r = signature + index_bytes(set);
    hbs_store_be(signature, index_bytes(set), index);
    hbs_store_be(counter, sizeof counter, index);
    hbs_xmss_keyed(&hasher, r, XMSS_PRF, key.prf_key, counter, sizeof counter);
    hbs_xmss_hash_message(&hasher, digest, r, key.root, index, message, length);

    for (size_t i = 0; i < set->layers; i++) {
        const key_layer layer = open_layer(&hasher, key.state, i);
        const hbs_place place = place_of(set, index, i);
        uint8_t *part = signature + layer_offset(set, i);
        if (i == 0)
            sign_with_leaf(&hasher, &layer, place, part, digest);
        else
            memcpy(part, layer.signature, set->chains * set->n);
        hbs_bds_path(&layer.bds, place.leaf, part + set->chains * set->n);
    }

    if ((index + 1) >> set->height == 0)
        advance(&hasher, key.state, index);
    else /* the key is used up, so its two secrets are erased */
        memset(key.secret_seed, 0, 2 * set->n);
    hbs_xmss_key_seal(set, secret_key, index + 1);
}

bool hbs_xmss_verify(const hbs_scheme *scheme, const uint8_t *signature, const uint8_t *message,
                     size_t length, const uint8_t *public_key, hbs_message_options options) {
    (void)options;
    const xmss_params *params = xmss_params_of(scheme);
    const xmss_set *set = &params->set;
    const uint8_t *root = public_key + XMSS_OID_BYTES;
    const uint64_t index = hbs_load_be(signature, index_bytes(set));
    if (index >> set->height)
        return false;
    xmss_hasher hasher;
    hbs_xmss_hasher_start(&hasher, params, &scheme->kernels, root + set->n, NULL);

    uint8_t node[XMSS_MAX_N];
    hbs_xmss_hash_message(&hasher, node, signature + index_bytes(set), root, index, message,
                          length);
    for (size_t i = 0; i < set->layers; i++) {
        const uint8_t *part = signature + layer_offset(set, i);
        hbs_xmss_leaf_from_signature(&hasher, node, part, node, place_of(set, index, i));
        hbs_xmss_climb(&hasher, node, part + set->chains * set->n, place_of(set, index, i));
    }
    return memcmp(node, root, set->n) == 0;
}
