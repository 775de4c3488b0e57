#include "lms/hash.h"

#include "primitives/batch/batch.h"

HBS_DEFINE_KERNEL_SET(lms_steps_kernel, lms_sha256, SHA256_DIGEST);
const hbs_kernel_set *const hbs_lms_steps_kernels = &hbs_lms_sha256_set;

void hbs_lms_choose_hashing(lms_params *params, const hbs_scheme *scheme) {
    const hbs_kernels *kernels = &scheme->kernels;
    const bool sha256 = params->set.sha256;
    params->folded = params->set.private_codes && !kernels->hash->digest;
    params->digest = sha256 || params->folded
                         ? hbs_digest_select(HBS_SHA256, kernels->isa, scheme->cpu)
                         : hbs_digest_in_place_of_shake(kernels, scheme->cpu);
    params->steps = sha256 ? hbs_choose(&hbs_lms_sha256_set, kernels->isa, scheme->cpu).wide : NULL;
}

/* Returns the header, with zeros after it. */
static hbs_node header_of(const lms_tree *tree, uint32_t number, uint16_t domain, uint8_t step) {
    hbs_node header = {{0}};
    memcpy(header.bytes, tree->id, LMS_ID_BYTES);
    hbs_store_le64(header.bytes + LMS_ID_BYTES, lms_tag(number, domain, step));
    return header;
}

/* A fold starts at the header, and takes state = H(state || value) for each value. */
static void fold(const lms_hasher *hasher, uint8_t *out, hbs_node state, const uint8_t *values,
                 size_t count) {
    const size_t n = hasher->params->set.n;
    for (const uint8_t *value = values; value < values + count * n; value += n) {
        hbs_node padded = {{0}};
        const hbs_node *right =
            n == sizeof padded ? (const hbs_node *)value : memcpy(&padded, value, n);
        hbs_single_join(hasher->kernels, &state, &state, right, hbs_no_mask);
    }
    memcpy(out, &state, n);
}

static void hash(const lms_hasher *hasher, uint8_t *out, hbs_node header, size_t header_bytes,
                 const uint8_t *values, size_t count) {
    const lms_params *params = hasher->params;
    if (params->folded) {
        fold(hasher, out, header, values, count);
        return;
    }
    hbs_digest digest;
    hbs_digest_start(&digest, &params->digest);
    hbs_digest_absorb(&digest, &header, header_bytes);
    hbs_digest_absorb(&digest, values, count * params->set.n);
    hbs_digest_finish(&digest, out, params->set.n);
}

void hbs_lms_step(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out, uint32_t leaf,
                  uint16_t chain, uint8_t step, const uint8_t *value) {
    hash(hasher, out, header_of(tree, leaf, chain, step), LMS_STEP_HEADER_BYTES, value, 1);
}

void hbs_lms_hash(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out, uint32_t number,
                  uint16_t domain, const uint8_t *values, size_t count) {
    hash(hasher, out, header_of(tree, number, domain, 0), LMS_HEADER_BYTES, values, count);
}

/* Every set hashes the message with a digest, because a message may be long. */
void hbs_lms_hash_message(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out,
                          uint32_t leaf, const uint8_t *randomiser, const uint8_t *message,
                          size_t length) {
    const size_t n = hasher->params->set.n;
    const hbs_node header = header_of(tree, leaf, LMS_D_MESG, 0);
    hbs_digest digest;
    hbs_digest_start(&digest, &hasher->params->digest);
    hbs_digest_absorb(&digest, &header, LMS_HEADER_BYTES);
    hbs_digest_absorb(&digest, randomiser, n);
    hbs_digest_absorb(&digest, message, length);
    hbs_digest_finish(&digest, out, n);
}
