/* The `paper` engine: Algorithms 2 and 7 of RFC 8391 as they stand, one call at a time and with
 * every prefix hashed anew. It is the reference that `tuned` is tested against. */
#include "xmss-haraka/hash.h"

/* Every set derives its secrets as SP 800-208 says. */
static void derive_secret(const xmss_hasher *hasher, uint8_t *out, const hbs_node *address) {
    const size_t n = hasher->params->set.n;
    uint8_t message[XMSS_MAX_N + sizeof *address];
    memcpy(message, hasher->public_seed, n);
    memcpy(message + n, address, sizeof *address);
    hbs_xmss_keyed(hasher, out, XMSS_PRF_KEYGEN, hasher->secret_seed, message, n + sizeof *address);
}

static void walk(xmss_hasher *hasher, const xmss_chain *chains, size_t count, bool from_secret) {
    for (const xmss_chain *chain = chains; chain < chains + count; chain++) {
        hbs_node address = chain->address;
        if (from_secret)
            derive_secret(hasher, chain->value, &address);
        for (uint8_t step = chain->from; step < chain->to; step++) {
            address.bytes[XMSS_STEP_BYTE] = step;
            hbs_xmss_hash_values(hasher, chain->value, chain->value, 1, hasher->public_seed,
                                 address);
        }
    }
}

static void join(xmss_hasher *hasher, const xmss_pair *pairs, size_t count) {
    const size_t n = hasher->params->set.n;
    for (const xmss_pair *pair = pairs; pair < pairs + count; pair++) {
        uint8_t values[2 * XMSS_MAX_N];
        memcpy(values, pair->left, n);
        memcpy(values + n, pair->right, n);
        hbs_xmss_hash_values(hasher, pair->out, values, 2, hasher->public_seed, pair->address);
    }
}

const xmss_engine hbs_xmss_paper = {.walk = walk, .join = join};
