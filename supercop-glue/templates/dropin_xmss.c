/* The hash functions of the XMSS reference code, for n = 32. An output may overlap an input. */
#include "supercop-glue/templates/dropin.h"
#include "xmss-haraka/hash.h"

#include <stdatomic.h>
#include <stdio.h>

#define xmss_params reference_params /* both projects have a type of that name */
#include "params.h"
#undef xmss_params

void addr_to_bytes(unsigned char *out, const uint32_t address[8]);
int prf(const reference_params *params, unsigned char *out, const unsigned char in[32],
        const unsigned char *key);
int prf_keygen(const reference_params *params, unsigned char *out, const unsigned char *in,
               const unsigned char *key);
int thash_f(const reference_params *params, unsigned char *out, const unsigned char *in,
            const unsigned char *public_seed, uint32_t address[8]);
int thash_h(const reference_params *params, unsigned char *out, const unsigned char *in,
            const unsigned char *public_seed, uint32_t address[8]);
int hash_message(const reference_params *params, unsigned char *out, const unsigned char *r,
                 const unsigned char *root, unsigned long long index, unsigned char *buffer,
                 unsigned long long length);

static const size_t node_bytes = sizeof(hbs_node);
static hbs_kernels chosen_kernels;
static xmss_params chosen_params;
static xmss_hasher chosen = {.params = &chosen_params, .kernels = &chosen_kernels};

/* Hashing does not depend on the tree size, so the first set serves for all. */
__attribute__((constructor)) static void choose(void) {
    chosen_kernels = hbs_dropin_kernels();
    hbs_xmss_set(&chosen_params.set, HBS_CHOSEN_MASKED ? XMSS_FIRST_MASKED_NAME : 0,
                 chosen_kernels.hash);
    chosen_params.digest = xmss_digest(&chosen_params.set, &chosen_kernels, hbs_cpu_features());
}

/* The reference code ignores what its hash functions return, so this also prints a warning. */
static bool is_refused(const reference_params *params) {
    static atomic_flag complained = ATOMIC_FLAG_INIT;
    const bool refused = params->n != node_bytes || params->padding_len != node_bytes;
    if (refused && !atomic_flag_test_and_set(&complained))
        fputs("hbsbench's hash.c serves only the sets with n = 32; this result is void\n", stderr);
    return refused;
}

void addr_to_bytes(unsigned char *out, const uint32_t address[8]) {
    uint32_t words[8];
    for (size_t i = 0; i < 8; i++)
        words[i] = HBS_BIG_ENDIAN ? address[i] : __builtin_bswap32(address[i]);
    memcpy(out, words, sizeof words);
}

int prf(const reference_params *params, unsigned char *out, const unsigned char in[32],
        const unsigned char *key) {
    if (is_refused(params))
        return -1;
    hbs_xmss_keyed(&chosen, out, XMSS_PRF, key, in, node_bytes);
    return 0;
}

int prf_keygen(const reference_params *params, unsigned char *out, const unsigned char *in,
               const unsigned char *key) {
    if (is_refused(params))
        return -1;
    hbs_xmss_keyed(&chosen, out, XMSS_PRF_KEYGEN, key, in, 2 * node_bytes);
    return 0;
}

static int thash(const reference_params *params, unsigned char *out, const unsigned char *in,
                 size_t count, const unsigned char *public_seed, const uint32_t address[8]) {
    if (is_refused(params))
        return -1;
    hbs_node values[2], address_bytes;
    memcpy(values, in, count * node_bytes);
    addr_to_bytes(address_bytes.bytes, address);
    hbs_store_be(address_bytes.bytes + 28, 4, 0); /* keyAndMask */
    hbs_xmss_hash_values(&chosen, out, (uint8_t *)values, count, public_seed, address_bytes);
    return 0;
}

int thash_f(const reference_params *params, unsigned char *out, const unsigned char *in,
            const unsigned char *public_seed, uint32_t address[8]) {
    return thash(params, out, in, 1, public_seed, address);
}

int thash_h(const reference_params *params, unsigned char *out, const unsigned char *in,
            const unsigned char *public_seed, uint32_t address[8]) {
    return thash(params, out, in, 2, public_seed, address);
}

/* In `buffer`, the message comes after room for the prefix, r, the root and the index. */
int hash_message(const reference_params *params, unsigned char *out, const unsigned char *r,
                 const unsigned char *root, unsigned long long index, unsigned char *buffer,
                 unsigned long long length) {
    if (is_refused(params))
        return -1;
    hbs_xmss_hash_message(&chosen, out, r, root, index, buffer + 4 * node_bytes, (size_t)length);
    return 0;
}
