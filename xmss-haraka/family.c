/* XMSS and XMSS^MT as an hbs_scheme_type. */
#include "lib/handles.h"
#include "xmss-haraka/key.h"
#include "xmss-haraka/traversal.h"
#include "xmss-haraka/xmss.h"

static hbs_status configure(hbs_scheme *scheme, size_t i, const char *hash, const char *isa,
                            hbs_features cpu) {
    xmss_params *params = &scheme->xmss;
    const xmss_set *set = &params->set;
    if (i >= XMSS_FIRST_STANDARD_NAME) {
        if (hash || !hbs_xmss_set(&params->set, i, NULL))
            return HBS_ERR_HASH_MISMATCH;
        /* A back end settles the tier. This one has kernels for the same tiers as the digest. */
        hash = set->digest == HBS_SHA256 ? "sha256" : "shake256";
    }
    const hbs_status status = hbs_kernels_find(&scheme->kernels, hash, isa, cpu);
    if (status != HBS_OK)
        return status;
    if (!hbs_xmss_set(&params->set, i, scheme->kernels.hash->name))
        return HBS_ERR_HASH_MISMATCH;

    params->digest = hbs_digest_select(set->digest, scheme->kernels.isa, cpu);
    params->engine = scheme->engine == HBS_ENGINE_PAPER ? &hbs_xmss_paper : &hbs_xmss_tuned;
    scheme->hash = set->standard ? params->digest.name : scheme->kernels.hash->name;
    scheme->seed_bytes = 3 * set->n;
    scheme->public_key_bytes = XMSS_OID_BYTES + 2 * set->n;
    scheme->secret_key_bytes = hbs_xmss_key_bytes(set);
    scheme->signature_bytes = hbs_xmss_signature_bytes(set);
    scheme->keygen_workspace_bytes = xmss_leaves_scratch_bytes(set, XMSS_LEAVES_AT_ONCE);
    scheme->sign_workspace_bytes = xmss_leaves_scratch_bytes(set, xmss_leaves_a_step(set));
    scheme->signatures_per_key = UINT64_C(1) << set->height;
    return HBS_OK;
}

/* From the last name down, so that a standard set is found under its standard name. */
hbs_status hbs_xmss_find_oid(const char **name, const char **hash, uint32_t oid, bool multi_tree) {
    for (size_t i = XMSS_NAMES; i-- > 0;) {
        for (size_t h = 0; hbs_hash_name(h); h++) {
            xmss_set set;
            if (hbs_xmss_set(&set, i, hbs_hash_name(h)) && set.oid == oid &&
                (set.layers > 1) == multi_tree) {
                *name = hbs_xmss_name(i);
                *hash = set.standard ? NULL : hbs_hash_name(h);
                return HBS_OK;
            }
        }
    }
    return HBS_ERR_UNKNOWN_OID;
}

hbs_status hbs_scheme_new_xmss(hbs_scheme **scheme, uint32_t oid, int multi_tree, const char *isa,
                               const char *engine) {
    const char *name, *hash;
    const hbs_status status = hbs_xmss_find_oid(&name, &hash, oid, multi_tree);
    return status == HBS_OK ? hbs_scheme_new(scheme, name, hash, isa, engine) : status;
}

static hbs_status check_secret_key(const hbs_scheme *scheme, uint64_t *left, const uint8_t *key,
                                   size_t length) {
    const hbs_status status = hbs_xmss_key_check(&scheme->xmss.set, key, length);
    if (status == HBS_OK)
        *left = scheme->signatures_per_key - hbs_xmss_key_index(key);
    return status;
}

static hbs_status check_public_key(const hbs_scheme *scheme, const uint8_t *key, size_t length) {
    const bool fits = length == scheme->public_key_bytes;
    if (length < XMSS_OID_BYTES)
        return HBS_ERR_LENGTH;
    const uint32_t oid = (uint32_t)hbs_load_be(key, XMSS_OID_BYTES);
    if (oid == scheme->xmss.set.oid)
        return fits ? HBS_OK : HBS_ERR_LENGTH;

    const char *name, *hash;
    if (hbs_xmss_find_oid(&name, &hash, oid, false) == HBS_OK ||
        hbs_xmss_find_oid(&name, &hash, oid, true) == HBS_OK)
        return HBS_ERR_KEY_MISMATCH;
    return fits ? HBS_ERR_UNKNOWN_OID : HBS_ERR_LENGTH;
}

static void keygen(const hbs_scheme *scheme, void *workspace, uint8_t *public_key,
                   uint8_t *secret_key, const uint8_t *seed, hbs_keygen_options options) {
    hbs_xmss_keygen(&scheme->xmss, &scheme->kernels, workspace, public_key, secret_key, seed,
                    options.index, options.progress, options.context);
}

static void sign(const hbs_scheme *scheme, void *workspace, uint8_t *signature,
                 const uint8_t *message, size_t length, uint8_t *secret_key,
                 hbs_message_options options) {
    (void)options;
    hbs_xmss_sign(&scheme->xmss, &scheme->kernels, workspace, signature, message, length,
                  secret_key);
}

static bool verify(const hbs_scheme *scheme, const uint8_t *signature, const uint8_t *message,
                   size_t length, const uint8_t *public_key, hbs_message_options options) {
    (void)options;
    return hbs_xmss_verify(&scheme->xmss, &scheme->kernels, signature, message, length, public_key);
}

const hbs_scheme_type hbs_xmss_type = {
    .name_count = XMSS_NAMES,
    .name = hbs_xmss_name,
    .configure = configure,
    .check_secret_key = check_secret_key,
    .check_public_key = check_public_key,
    .keygen = keygen,
    .sign = sign,
    .verify = verify,
};
