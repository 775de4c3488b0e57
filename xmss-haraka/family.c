/* Describes XMSS and XMSS^MT to the library. */
#include "primitives/hashes/table.h"
#include "xmss-haraka/key.h"
#include "xmss-haraka/leaves.h"
#include "xmss-haraka/xmss.h"

static bool parse(hbs_scheme *scheme, const char *name) {
    xmss_params *params = xmss_params_of(scheme);
    if (!hbs_parse_listed(scheme, &params->name_number, name))
        return false;
    if (params->name_number >= XMSS_FIRST_STANDARD_NAME &&
        hbs_xmss_set(&params->set, params->name_number, NULL))
        scheme->hash = params->set.digest == HBS_SHA256 ? "sha256" : "shake256";
    return true;
}

static hbs_status configure(hbs_scheme *scheme) {
    xmss_params *params = xmss_params_of(scheme);
    const xmss_set *set = &params->set;
    if (!hbs_xmss_set(&params->set, params->name_number, scheme->kernels.hash))
        return HBS_ERR_HASH_MISMATCH;
    params->digest = xmss_digest(set, &scheme->kernels, scheme->cpu);
    params->engine = scheme->engine == HBS_ENGINE_PAPER ? &hbs_xmss_paper : &hbs_xmss_tuned;

    if (set->standard)
        scheme->hash = hbs_digest_types[set->digest].name;
    scheme->standard = set->standard;
    scheme->form = set->digest == HBS_OWN_DIGEST ? "digest" : NULL;
    scheme->oid = set->oid;
    scheme->layers = set->layers;
    scheme->tree_height = set->tree_height;
    scheme->seed_bytes = 3 * set->n;
    scheme->public_key_bytes = XMSS_OID_BYTES + 2 * set->n;
    scheme->secret_key_bytes = hbs_xmss_key_bytes(set);
    scheme->signature_bytes = hbs_xmss_signature_bytes(set);
    scheme->keygen_workspace_bytes = xmss_leaves_scratch_bytes(set, HBS_BDS_LEAVES_AT_ONCE);
    scheme->sign_workspace_bytes =
        xmss_leaves_scratch_bytes(set, hbs_bds_leaves_per_step(set->tree_height));
    scheme->signatures_per_key = UINT64_C(1) << set->height;
    return HBS_OK;
}

static bool has_oid(size_t i, const hbs_hash_type *hash, uint32_t oid, bool multi_tree) {
    xmss_set set;
    return hash && hbs_xmss_set(&set, i, hash) && set.oid == oid && (set.layers > 1) == multi_tree;
}

/* The search starts at the last name, so that a standard set is found under its standard name. */
hbs_status hbs_xmss_find_oid(const char **name, const char **hash, uint32_t oid, bool multi_tree,
                             const hbs_hash_type *plugin) {
    for (size_t i = XMSS_NAMES; i-- > 0;) {
        const hbs_hash_type *const *built_in = hbs_hash_types;
        while (*built_in && !has_oid(i, *built_in, oid, multi_tree))
            built_in++;
        const hbs_hash_type *type = *built_in ? *built_in : plugin;
        if (has_oid(i, type, oid, multi_tree)) {
            *name = hbs_xmss_name(i);
            *hash = i >= XMSS_FIRST_STANDARD_NAME ? NULL : type->name;
            return HBS_OK;
        }
    }
    return HBS_ERR_UNKNOWN_OID;
}

static hbs_status check_secret_key(const hbs_scheme *scheme, uint64_t *left, const uint8_t *key,
                                   size_t length) {
    const hbs_status status = hbs_xmss_key_check(&xmss_params_of(scheme)->set, key, length);
    if (status == HBS_OK)
        *left = scheme->signatures_per_key - hbs_xmss_key_index(key);
    return status;
}

static hbs_status check_public_key(const hbs_scheme *scheme, const uint8_t *key, size_t length) {
    const bool fits = length == scheme->public_key_bytes;
    if (length < XMSS_OID_BYTES)
        return HBS_ERR_LENGTH;
    const uint32_t oid = (uint32_t)hbs_load_be(key, XMSS_OID_BYTES);
    if (oid == scheme->oid)
        return fits ? HBS_OK : HBS_ERR_LENGTH;

    const char *name, *hash;
    if (hbs_xmss_find_oid(&name, &hash, oid, false, scheme->kernels.hash) == HBS_OK ||
        hbs_xmss_find_oid(&name, &hash, oid, true, scheme->kernels.hash) == HBS_OK)
        return HBS_ERR_KEY_MISMATCH;
    return fits ? HBS_ERR_UNKNOWN_OID : HBS_ERR_LENGTH;
}

const hbs_family hbs_xmss_family = {
    .name = "xmss",
    .label = "XMSS",
    .own_hash = "sha256",
    .example = "xmss-10",
    .set_count = XMSS_NAMES,
    .set_name = hbs_xmss_name,
    .parse = parse,
    .configure = configure,
    .check_secret_key = check_secret_key,
    .check_public_key = check_public_key,
    .keygen = hbs_xmss_keygen,
    .sign = hbs_xmss_sign,
    .verify = hbs_xmss_verify,
};
