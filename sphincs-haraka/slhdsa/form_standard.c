/* The two forms of FIPS 205, section 11: SHA2 and SHAKE. */
#include "sphincs-haraka/slhdsa/hash.h"

static const hbs_digest_kernels *digest_for(const slhdsa_hasher *hasher, size_t count) {
    return count == 1 ? &hasher->params->digest : &hasher->params->long_digest;
}

static void begin(const slhdsa_hasher *hasher, hbs_digest *digest, size_t count) {
    static const uint8_t zeros[HBS_DIGEST_BLOCK_BYTES];
    hbs_digest_start(digest, digest_for(hasher, count));
    hbs_digest_absorb(digest, hasher->public_seed, hasher->set->n);
    if (hasher->set->form == SLHDSA_SHA2)
        hbs_digest_absorb(digest, zeros, digest->kernels->block_bytes - hasher->set->n);
}

static const hbs_digest *prefix_for(const slhdsa_hasher *hasher, size_t count) {
    return &hasher->key.digests[digest_for(hasher, count)->id != hasher->params->digest.id];
}

static void start(slhdsa_hasher *hasher) {
    const slhdsa_params *params = hasher->params;
    begin(hasher, &hasher->key.digests[0], 1);
    hbs_digest_prepare(&hasher->key.digests[0]);
    if (params->long_digest.id != params->digest.id)
        begin(hasher, &hasher->key.digests[1], 2);
    hasher->f = (slhdsa_lanes){params->digest.wide->f, prefix_for(hasher, 1)};
    hasher->t = (slhdsa_lanes){params->long_digest.wide->t, prefix_for(hasher, 2)};
}

static void hash(const slhdsa_hasher *hasher, uint8_t *out, const hbs_node *address,
                 const uint8_t *values, size_t count) {
    const slhdsa_set *set = hasher->set;
    const size_t length = slhdsa_values_bytes(set, count);
    const hbs_tweak_kernel *narrow = &digest_for(hasher, count)->narrow->f;
    if (set->form == SLHDSA_SHA2 && set->n == 16 && length <= sizeof(hbs_node)) {
        hbs_row addresses, row;
        addresses.nodes[0] = *address;
        slhdsa_copy(row.nodes->bytes, values, length);
        narrow->hash(&row, &(hbs_tweak){hasher->f.key, length, &addresses, {{0}}}, &row, 1, 1);
        memcpy(out, &row, 16);
        return;
    }
    hbs_digest digest = *prefix_for(hasher, count);
    hbs_digest_absorb(&digest, address,
                      set->form == SLHDSA_SHA2 ? HBS_COMPRESSED_ADDRESS_BYTES : sizeof *address);
    hbs_digest_absorb(&digest, values, length);
    hbs_digest_finish(&digest, out, set->n);
}

/* ---- Messages ---- */

/* Absorbs M', and finishes the digest. */
static void finish_with(hbs_digest *digest, uint8_t *out, size_t length,
                        const slhdsa_message *message) {
    if (message->resume)
        *digest = *message->resume;
    hbs_digest_absorb(digest, message->head, message->head_length);
    hbs_digest_absorb(digest, message->context, message->context_length);
    hbs_digest_absorb(digest, message->oid, message->oid_length);
    hbs_digest_absorb(digest, message->bytes, message->length);
    if (message->save)
        *message->save = *digest;
    hbs_digest_finish(digest, out, length);
}

static void begin_with(const slhdsa_hasher *hasher, hbs_digest *digest, const uint8_t *first,
                       const uint8_t *second) {
    hbs_digest_start(digest, &hasher->params->long_digest);
    hbs_digest_absorb(digest, first, hasher->set->n);
    hbs_digest_absorb(digest, second, hasher->set->n);
}

void hbs_slhdsa_shake_randomize(const slhdsa_hasher *hasher, uint8_t *r, const uint8_t *secret,
                                const uint8_t *randomness, const slhdsa_message *message) {
    hbs_digest digest;
    begin_with(hasher, &digest, secret, randomness);
    finish_with(&digest, r, hasher->set->n, message);
}

/* With SHA-2 as its digest, this is the inner hash of the SHA2 sets' H_msg. */
void hbs_slhdsa_shake_digest(const slhdsa_hasher *hasher, uint8_t *out, size_t length,
                             const uint8_t *r, const uint8_t *root, const slhdsa_message *message) {
    hbs_digest digest;
    begin_with(hasher, &digest, r, hasher->public_seed);
    hbs_digest_absorb(&digest, root, hasher->set->n);
    finish_with(&digest, out, length, message);
}

enum { SHA2_MOST_OUTPUT_BYTES = 64 };

static size_t sha2_output_bytes(const slhdsa_hasher *hasher) {
    return hasher->params->long_digest.block_bytes / 2;
}

static void begin_hmac(const slhdsa_hasher *hasher, hbs_digest *digest, const uint8_t *key,
                       uint8_t pad) {
    uint8_t block[HBS_DIGEST_BLOCK_BYTES];
    memset(block, pad, sizeof block);
    hbs_xor_bytes(block, key, hasher->set->n);
    hbs_digest_start(digest, &hasher->params->long_digest);
    hbs_digest_absorb(digest, block, digest->kernels->block_bytes);
}

static void sha2_randomize(const slhdsa_hasher *hasher, uint8_t *r, const uint8_t *secret,
                           const uint8_t *randomness, const slhdsa_message *message) {
    uint8_t inner[SHA2_MOST_OUTPUT_BYTES];
    hbs_digest digest;
    begin_hmac(hasher, &digest, secret, 0x36);
    hbs_digest_absorb(&digest, randomness, hasher->set->n);
    finish_with(&digest, inner, sha2_output_bytes(hasher), message);
    begin_hmac(hasher, &digest, secret, 0x5c);
    hbs_digest_absorb(&digest, inner, sha2_output_bytes(hasher));
    hbs_digest_finish(&digest, r, hasher->set->n);
}

/* Computes MGF1 of R || PK.seed || the inner hash. */
static void sha2_digest(const slhdsa_hasher *hasher, uint8_t *out, size_t length, const uint8_t *r,
                        const uint8_t *root, const slhdsa_message *message) {
    const size_t step = sha2_output_bytes(hasher);
    uint8_t inner[SHA2_MOST_OUTPUT_BYTES];
    hbs_slhdsa_shake_digest(hasher, inner, step, r, root, message);
    hbs_digest seeded;
    begin_with(hasher, &seeded, r, hasher->public_seed);
    hbs_digest_absorb(&seeded, inner, step);
    for (size_t at = 0; at < length; at += step) {
        hbs_digest digest = seeded;
        hbs_digest_absorb(&digest, (const uint8_t[]){0, 0, 0, (uint8_t)(at / step)}, 4);
        hbs_digest_finish(&digest, out + at, hbs_min(step, length - at));
    }
}

const slhdsa_form hbs_slhdsa_sha2 = {start, hash, sha2_randomize, sha2_digest};
const slhdsa_form hbs_slhdsa_shake = {start, hash, hbs_slhdsa_shake_randomize,
                                      hbs_slhdsa_shake_digest};
