/* SPHINCS-256 as an hbs_scheme_type. */
#include "lib/handles.h"
#include "sphincs-haraka/sphincs256/sphincs256.h"

static const sphincs256_engine *engine_of(const hbs_scheme *scheme) {
    return scheme->engine == HBS_ENGINE_PAPER ? &hbs_sphincs256_paper : &hbs_sphincs256_tuned;
}

static const char *name(size_t i) {
    (void)i;
    return "sphincs256";
}

static const hbs_kernel *as_published(const hbs_kernel *kernel) {
    return kernel->as_published ? kernel->as_published : kernel;
}

static hbs_status configure(hbs_scheme *scheme, size_t i, const char *hash, const char *isa,
                            hbs_features cpu) {
    (void)i;
    const hbs_status status = hbs_kernels_find(&scheme->kernels, hash, isa, cpu);
    if (status != HBS_OK)
        return status;
    if (scheme->engine == HBS_ENGINE_PAPER) {
        scheme->kernels.wide = as_published(scheme->kernels.wide);
        scheme->kernels.narrow = as_published(scheme->kernels.narrow);
    }
    scheme->hash = scheme->kernels.hash->name;
    scheme->seed_bytes = HBS_SPHINCS256_SEED_BYTES;
    scheme->public_key_bytes = HBS_SPHINCS256_PUBLIC_KEY_BYTES;
    scheme->secret_key_bytes = HBS_SPHINCS256_SECRET_KEY_BYTES;
    scheme->signature_bytes = HBS_SPHINCS256_SIGNATURE_BYTES;
    scheme->sign_workspace_bytes = engine_of(scheme)->sign_workspace_bytes;
    return HBS_OK;
}

static void keygen(const hbs_scheme *scheme, void *workspace, uint8_t *public_key,
                   uint8_t *secret_key, const uint8_t *seed, hbs_keygen_options options) {
    (void)workspace;
    (void)options;
    const sphincs256_secret_key *secret = memcpy(secret_key, seed, sizeof *secret);
    sphincs256_public_key *public = (sphincs256_public_key *)public_key;
    memcpy(public->masks, secret->masks, sizeof public->masks);
    engine_of(scheme)->root(&scheme->kernels, &public->root, secret);
}

static void sign(const hbs_scheme *scheme, void *workspace, uint8_t *signature,
                 const uint8_t *message, size_t length, uint8_t *secret_key,
                 hbs_message_options options) {
    (void)options;
    engine_of(scheme)->sign(&scheme->kernels, workspace, (sphincs256_signature *)signature, message,
                            length, (const sphincs256_secret_key *)secret_key);
}

static bool verify(const hbs_scheme *scheme, const uint8_t *signature, const uint8_t *message,
                   size_t length, const uint8_t *public_key, hbs_message_options options) {
    (void)options;
    return hbs_sphincs256_verify(engine_of(scheme), &scheme->kernels,
                                 (const sphincs256_signature *)signature, message, length,
                                 (const sphincs256_public_key *)public_key);
}

const hbs_scheme_type hbs_sphincs256_type = {
    .name_count = 1,
    .name = name,
    .configure = configure,
    .check_secret_key = hbs_check_plain_secret_key,
    .check_public_key = hbs_check_plain_public_key,
    .keygen = keygen,
    .sign = sign,
    .verify = verify,
};
