/* Describes SPHINCS-256 to the library. */
#include "sphincs-haraka/sphincs256/sphincs256.h"

static const char *set_name(size_t i) {
    (void)i;
    return "sphincs256";
}

static bool parse(hbs_scheme *scheme, const char *name) {
    return hbs_parse_listed(scheme, &(size_t){0}, name);
}

static const hbs_kernel *as_published(const hbs_kernel *kernel) {
    return kernel->as_published ? kernel->as_published : kernel;
}

static hbs_status configure(hbs_scheme *scheme) {
    if (scheme->kernels.hash->lacks_f)
        return HBS_ERR_HASH_MISMATCH;
    scheme->form = scheme->kernels.hash->digest ? "digest" : NULL;
    sphincs256_params *params = sphincs256_params_of(scheme);
    params->engine = &hbs_sphincs256_tuned;
    params->prg = hbs_prg_select(scheme->kernels.isa, scheme->cpu);
    if (scheme->engine == HBS_ENGINE_PAPER) {
        params->engine = &hbs_sphincs256_paper;
        scheme->kernels.wide = as_published(scheme->kernels.wide);
        scheme->kernels.narrow = as_published(scheme->kernels.narrow);
        if (scheme->kernels.hash->paper_single_calls)
            scheme->kernels.narrow = scheme->kernels.hash->paper_single_calls;
    }
    scheme->seed_bytes = HBS_SPHINCS256_SEED_BYTES;
    scheme->public_key_bytes = HBS_SPHINCS256_PUBLIC_KEY_BYTES;
    scheme->secret_key_bytes = HBS_SPHINCS256_SECRET_KEY_BYTES;
    scheme->signature_bytes = HBS_SPHINCS256_SIGNATURE_BYTES;
    scheme->sign_workspace_bytes = params->engine->sign_workspace_bytes;
    return HBS_OK;
}

static void keygen(const hbs_scheme *scheme, void *workspace, uint8_t *public_key,
                   uint8_t *secret_key, const uint8_t *seed, hbs_keygen_options options) {
    (void)workspace;
    (void)options;
    const sphincs256_secret_key *secret = memcpy(secret_key, seed, sizeof *secret);
    sphincs256_public_key *public = (sphincs256_public_key *)public_key;
    memcpy(public->masks, secret->masks, sizeof public->masks);
    const sphincs256_params *params = sphincs256_params_of(scheme);
    params->engine->root(&scheme->kernels, &public->root, params->prg, secret);
}

static void sign(const hbs_scheme *scheme, void *workspace, uint8_t *signature,
                 const uint8_t *message, size_t length, uint8_t *secret_key,
                 hbs_message_options options) {
    (void)options;
    const sphincs256_params *params = sphincs256_params_of(scheme);
    params->engine->sign(&scheme->kernels, workspace, (sphincs256_signature *)signature, message,
                         length, params->prg, (const sphincs256_secret_key *)secret_key);
}

static bool verify(const hbs_scheme *scheme, const uint8_t *signature, const uint8_t *message,
                   size_t length, const uint8_t *public_key, hbs_message_options options) {
    (void)options;
    return hbs_sphincs256_verify(sphincs256_params_of(scheme)->engine, &scheme->kernels,
                                 (const sphincs256_signature *)signature, message, length,
                                 (const sphincs256_public_key *)public_key);
}

const hbs_family hbs_sphincs256_family = {
    .name = "sphincs256",
    .label = "SPHINCS-256",
    .own_hash = "chacha12",
    .example = "sphincs256",
    .set_count = 1,
    .set_name = set_name,
    .parse = parse,
    .configure = configure,
    .keygen = keygen,
    .sign = sign,
    .verify = verify,
};
