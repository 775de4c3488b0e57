#include "xmss-haraka/hash.h"

#include "primitives/batch/batch.h"

void hbs_xmss_hasher_start(xmss_hasher *hasher, const xmss_params *params,
                           const hbs_kernels *kernels, const uint8_t *public_seed,
                           const uint8_t *secret_seed) {
    hasher->params = params;
    hasher->kernels = kernels;
    hasher->public_seed = public_seed;
    hasher->secret_seed = secret_seed;
    if (params->engine->start)
        params->engine->start(hasher);
}

static void begin_digest(const xmss_params *params, hbs_digest *digest, xmss_domain domain) {
    uint8_t prefix[XMSS_MAX_N];
    hbs_store_be(prefix, params->set.prefix_bytes, domain);
    hbs_digest_start(digest, &params->digest);
    hbs_digest_absorb(digest, prefix, params->set.prefix_bytes);
}

void hbs_xmss_begin(const xmss_hasher *hasher, xmss_prefix *hash, xmss_domain domain) {
    if (!xmss_folds(&hasher->params->set))
        begin_digest(hasher->params, &hash->digest, domain);
    else
        hbs_store_be(hash->folded.node.bytes, sizeof hash->folded.node, domain);
}

void hbs_xmss_absorb(const xmss_hasher *hasher, xmss_prefix *hash, const uint8_t *bytes,
                     size_t length) {
    if (!xmss_folds(&hasher->params->set))
        hbs_digest_absorb(&hash->digest, bytes, length);
    else
        for (size_t at = 0; at < length; at += sizeof(hbs_node))
            hbs_single_join(hasher->kernels, &hash->folded.node, &hash->folded.node,
                            (const hbs_node *)(bytes + at), hbs_no_mask);
}

void hbs_xmss_finish(const xmss_hasher *hasher, xmss_prefix *hash, uint8_t *out) {
    if (!xmss_folds(&hasher->params->set))
        hbs_digest_finish(&hash->digest, out, hasher->params->set.n);
    else
        memcpy(out, &hash->folded.node, sizeof hash->folded.node);
}

void hbs_xmss_keyed(const xmss_hasher *hasher, uint8_t *out, xmss_domain domain, const uint8_t *key,
                    const uint8_t *message, size_t length) {
    xmss_prefix hash;
    hbs_xmss_begin(hasher, &hash, domain);
    hbs_xmss_absorb(hasher, &hash, key, hasher->params->set.n);
    hbs_xmss_absorb(hasher, &hash, message, length);
    hbs_xmss_finish(hasher, &hash, out);
}

static void key_or_mask(const xmss_hasher *hasher, uint8_t *out, const uint8_t *public_seed,
                        hbs_node address, size_t key_and_mask) {
    address.bytes[XMSS_KEY_AND_MASK_BYTE] = (uint8_t)key_and_mask;
    hbs_xmss_keyed(hasher, out, XMSS_PRF, public_seed, address.bytes, sizeof address);
}

void hbs_xmss_hash_values(const xmss_hasher *hasher, uint8_t *out, uint8_t *values, size_t count,
                          const uint8_t *public_seed, hbs_node address) {
    const size_t n = hasher->params->set.n;
    uint8_t key[XMSS_MAX_N], mask[XMSS_MAX_N];
    for (size_t i = 0; i < count; i++) {
        key_or_mask(hasher, mask, public_seed, address, 1 + i);
        hbs_xor_bytes(values + i * n, mask, n);
    }
    if (!hasher->params->set.masked) {
        key_or_mask(hasher, key, public_seed, address, 0);
        hbs_xmss_keyed(hasher, out, count == 1 ? XMSS_F : XMSS_H, key, values, count * n);
    } else if (count == 1) {
        hbs_batch_chains(hasher->kernels, (hbs_node *)out, (hbs_node *)values, 1, hbs_no_mask, 1);
    } else {
        hbs_batch_level(hasher->kernels, (hbs_node *)out, (hbs_node *)values, 1, hbs_no_mask);
    }
}

/* Every set hashes the message with a digest, because a message may be long. */
void hbs_xmss_hash_message(const xmss_hasher *hasher, uint8_t *out, const uint8_t *r,
                           const uint8_t *root, uint64_t index, const uint8_t *message,
                           size_t length) {
    const size_t n = hasher->params->set.n;
    uint8_t index_bytes[XMSS_MAX_N];
    hbs_store_be(index_bytes, n, index);

    hbs_digest digest;
    begin_digest(hasher->params, &digest, XMSS_H_MSG);
    hbs_digest_absorb(&digest, r, n);
    hbs_digest_absorb(&digest, root, n);
    hbs_digest_absorb(&digest, index_bytes, n);
    hbs_digest_absorb(&digest, message, length);
    hbs_digest_finish(&digest, out, n);
}
