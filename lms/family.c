/* Describes LMS and HSS to the library. */
#include "lms/hss.h"

static bool is_called(hbs_scheme *scheme, const char *ours, const char *name) {
    if (!hbs_same_name(ours, name))
        return false;
    hbs_scheme_set_name(scheme, ours);
    return true;
}

static bool find_name(hbs_scheme *scheme, const char *name, size_t sets) {
    for (size_t number = 0; number < sets; number++) {
        lms_params_of(scheme)->number = number;
        if (is_called(scheme, hbs_lms_name(number), name))
            return true;
        for (int sha256 = 0; sha256 < 2; sha256++) {
            if (is_called(scheme, hbs_lms_standard_name(number, sha256), name)) {
                scheme->hash = sha256 ? "sha256" : "shake256";
                return true;
            }
        }
    }
    return false;
}

static bool parse(hbs_scheme *scheme, const char *name) {
    const size_t length = strlen(name);
    char part[HBS_NAME_BYTES] = "";
    if (!hbs_after_prefix(name, "lms") || length >= sizeof part)
        return false;
    if (find_name(scheme, name, LMS_SETS))
        return true;

    /* Our names of one level leave that number out, but a user may write it. */
    const char *ending = name + length - 3;
    if ((hbs_same_name(ending, "-l1") || hbs_same_name(ending, "/L1")) &&
        find_name(scheme, memcpy(part, name, length - 3), LMS_ONE_LEVEL_SETS))
        return true;
    scheme->refusal = "LMS has n = 24 or 32, h = 5, 10, 15, 20 or 25, w = 1, 2, 4 or 8, and l = 1 "
                      "to 8, as in lms-n32-h10-w4 or lms-n24-h5-w8-l2";
    return false;
}

static hbs_status configure(hbs_scheme *scheme) {
    lms_params *params = lms_params_of(scheme);
    const hbs_hash_type *hash = scheme->kernels.hash;
    lms_set *set = &params->set;
    *set = hbs_lms_set(params->number);
    set->sha256 = strcmp(hash->name, "sha256") == 0;
    if (!set->sha256 && strcmp(hash->name, "shake256") != 0)
        set->private_codes = lms_private_codes(hash->number);
    params->levels = lms_levels(params->number);
    params->engine = scheme->engine == HBS_ENGINE_PAPER ? &hbs_lms_paper : &hbs_lms_tuned;
    hbs_lms_choose_hashing(params, scheme);

    scheme->standard = scheme->form = NULL;
    if (set->private_codes)
        scheme->form = params->folded ? "generic" : "digest";
    else
        scheme->standard = hbs_lms_standard_name(params->number, set->sha256);
    scheme->layers = params->levels;
    scheme->tree_height = set->height;
    scheme->signatures_per_key = lms_signatures_per_key(params);
    scheme->seed_bytes = LMS_ID_BYTES + set->n;
    scheme->public_key_bytes = LMS_WORD_BYTES + lms_public_key_bytes(set);
    scheme->secret_key_bytes = hbs_lms_key_frame(params).bytes;
    scheme->signature_bytes = LMS_WORD_BYTES + lms_layer_at(params, 0) + lms_signature_bytes(set);
    scheme->keygen_workspace_bytes = lms_scratch_bytes(set, HBS_BDS_LEAVES_AT_ONCE);
    scheme->sign_workspace_bytes = lms_scratch_bytes(set, hbs_bds_leaves_per_step(set->height));
    return HBS_OK;
}

static hbs_status check_secret_key(const hbs_scheme *scheme, uint64_t *left, const uint8_t *key,
                                   size_t length) {
    const hbs_status status = hbs_key_check(hbs_lms_key_frame(lms_params_of(scheme)), key, length);
    if (status == HBS_OK)
        *left = scheme->signatures_per_key - hbs_key_index(key);
    return status;
}

static hbs_status check_public_key(const hbs_scheme *scheme, const uint8_t *key, size_t length) {
    const lms_params *params = lms_params_of(scheme);
    const bool fits = length == scheme->public_key_bytes;
    lms_set set;
    size_t levels;
    if (length < LMS_WORD_BYTES + LMS_ID_AT)
        return HBS_ERR_LENGTH;
    if (!hbs_lms_decode_hss(&set, &levels, key))
        return fits ? HBS_ERR_UNKNOWN_OID : HBS_ERR_LENGTH;
    if (levels != params->levels || set.digit_bits != params->set.digit_bits ||
        hbs_lms_tree_code(&set) != hbs_lms_tree_code(&params->set))
        return HBS_ERR_KEY_MISMATCH;
    return fits ? HBS_OK : HBS_ERR_LENGTH;
}

const hbs_family hbs_lms_family = {
    .name = "lms",
    .label = "LMS",
    .own_hash = "sha256",
    .example = "lms-n32-h10-w4",
    .set_count = LMS_ONE_LEVEL_SETS,
    .set_name = hbs_lms_name,
    .pattern = "lms-nN-hH-wW[-lL]",
    .parse = parse,
    .configure = configure,
    .check_secret_key = check_secret_key,
    .check_public_key = check_public_key,
    .is_well_formed = hbs_lms_is_well_formed,
    .keygen = hbs_lms_keygen,
    .sign = hbs_lms_sign,
    .verify = hbs_lms_verify,
};
