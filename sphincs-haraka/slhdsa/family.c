/* SLH-DSA and its relatives as an hbs_scheme_type. */
#include "lib/handles.h"
#include "sphincs-haraka/slhdsa/hash.h"

static hbs_status configure(hbs_scheme *scheme, size_t i, const char *hash, const char *isa,
                            hbs_features cpu) {
    static const slhdsa_form *const forms[] = {
        [SLHDSA_SHA2] = &hbs_slhdsa_sha2,
        [SLHDSA_SHAKE] = &hbs_slhdsa_shake,
        [SLHDSA_SPONGE] = &hbs_slhdsa_sponge,
        [SLHDSA_GENERIC] = &hbs_slhdsa_generic,
    };
    if (i >= SLHDSA_FIRST_STANDARD_NAME) {
        if (hash)
            return HBS_ERR_HASH_MISMATCH;
        /* A back end settles the tier. This one has kernels for the same tiers as the digest. */
        hash = hbs_slhdsa_set(i, NULL).form == SLHDSA_SHA2 ? "sha256" : "shake256";
    }
    const hbs_status status = hbs_kernels_find(&scheme->kernels, hash, isa, cpu);
    if (status != HBS_OK)
        return status;

    slhdsa_params *params = &scheme->slhdsa;
    const slhdsa_set *set = &params->set;
    params->set = hbs_slhdsa_set(i, &scheme->kernels);
    params->form = forms[set->form];
    params->engine = scheme->engine == HBS_ENGINE_PAPER ? &hbs_slhdsa_paper : &hbs_slhdsa_tuned;
    const bool sha2 = set->form == SLHDSA_SHA2;
    params->digest = hbs_digest_select(sha2 ? HBS_SHA256 : HBS_SHAKE256, scheme->kernels.isa, cpu);
    params->long_digest = sha2 && set->n > 16
                              ? hbs_digest_select(HBS_SHA512, scheme->kernels.isa, cpu)
                              : params->digest;

    scheme->hash = scheme->kernels.hash->name;
    scheme->seed_bytes = 3 * set->n;
    scheme->public_key_bytes = 2 * set->n;
    scheme->secret_key_bytes = 4 * set->n;
    scheme->signature_bytes = slhdsa_signature_bytes(set);
    scheme->most_context_bytes = set->form == SLHDSA_SPONGE ? 0 : SLHDSA_MAX_CONTEXT_BYTES;
    scheme->hedge_bytes = set->n;
    scheme->keygen_workspace_bytes = params->engine->workspace_bytes(set, false);
    scheme->sign_workspace_bytes = params->engine->workspace_bytes(set, true);
    return HBS_OK;
}

static void keygen(const hbs_scheme *scheme, void *workspace, uint8_t *public_key,
                   uint8_t *secret_key, const uint8_t *seed, hbs_keygen_options options) {
    (void)options;
    hbs_slhdsa_keygen(&scheme->slhdsa, &scheme->kernels, workspace, public_key, secret_key, seed);
}

static void sign(const hbs_scheme *scheme, void *workspace, uint8_t *signature,
                 const uint8_t *message, size_t length, uint8_t *secret_key,
                 hbs_message_options options) {
    const slhdsa_message whole = {message, options.context, length, options.context_length};
    hbs_slhdsa_sign(&scheme->slhdsa, &scheme->kernels, workspace, signature, &whole, secret_key,
                    options.randomness);
}

static bool verify(const hbs_scheme *scheme, const uint8_t *signature, const uint8_t *message,
                   size_t length, const uint8_t *public_key, hbs_message_options options) {
    const slhdsa_message whole = {message, options.context, length, options.context_length};
    return hbs_slhdsa_verify(&scheme->slhdsa, &scheme->kernels, signature, &whole, public_key);
}

const hbs_scheme_type hbs_slhdsa_type = {
    .name_count = SLHDSA_NAMES,
    .name = hbs_slhdsa_name,
    .configure = configure,
    .check_secret_key = hbs_check_plain_secret_key,
    .check_public_key = hbs_check_plain_public_key,
    .keygen = keygen,
    .sign = sign,
    .verify = verify,
};
