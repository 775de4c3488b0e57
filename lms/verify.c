/* Verifies HSS signatures (RFC 8554, Algorithm 6a and section 6.3). The top tree has the scheme's
 * set. Each tree below it has the set of its own public key, which is part of the signature. */
#include "lms/hss.h"

typedef struct {
    lms_params params;
    const uint8_t *signature;
} level;

/* Gives a level the set of a public key. A standard tree may sign one with the other standard hash,
 * unless this is an export, in which the kernels of other hashes are empty. */
static bool take_set(lms_params *params, const hbs_scheme *scheme, const uint8_t *public_key) {
    const lms_set top = params->set;
    if (!hbs_lms_decode(&params->set, public_key) || params->set.private_codes != top.private_codes)
        return false;
    if (params->set.sha256 != top.sha256)
        hbs_lms_choose_hashing(params, scheme);
    return params->digest.narrow->name != NULL;
}

static bool suits(const lms_set *set, const uint8_t *signature) {
    return lms_load_word(signature) >> set->height == 0 &&
           lms_load_word(signature + LMS_OTS_CODE_AT) == hbs_lms_ots_code(set) &&
           lms_load_word(signature + lms_tree_code_at(set)) == hbs_lms_tree_code(set);
}

/* Finds the levels from the top down, and reads no more than `length` bytes. Returns the length
 * that the signature must have, or 0 if it is malformed. */
static size_t split(level *levels, const hbs_scheme *scheme, const uint8_t *signature,
                    size_t length) {
    const lms_params *top = lms_params_of(scheme);
    if (length < LMS_WORD_BYTES || lms_load_word(signature) != top->levels - 1)
        return 0;
    size_t at = LMS_WORD_BYTES;
    for (size_t i = 0; i < top->levels; i++) {
        lms_params *params = &levels[i].params;
        *params = *top;
        if (i > 0) {
            if (length < at + LMS_ID_AT || !take_set(params, scheme, signature + at))
                return 0;
            at += lms_public_key_bytes(&params->set);
        }
        if (length < at + lms_signature_bytes(&params->set) || !suits(&params->set, signature + at))
            return 0;
        levels[i].signature = signature + at;
        at += lms_signature_bytes(&params->set);
    }
    return at;
}

bool hbs_lms_is_well_formed(const hbs_scheme *scheme, const uint8_t *signature, size_t length) {
    level levels[LMS_MAX_LEVELS];
    return length > 0 && split(levels, scheme, signature, length) == length;
}

bool hbs_lms_verify(const hbs_scheme *scheme, const uint8_t *signature, const uint8_t *message,
                    size_t length, const uint8_t *public_key, hbs_message_options options) {
    (void)options;
    const size_t count = lms_params_of(scheme)->levels;
    level levels[LMS_MAX_LEVELS];
    if (!split(levels, scheme, signature, SIZE_MAX)) /* the caller has checked the length */
        return false;

    public_key += LMS_WORD_BYTES;
    for (size_t i = 0; i < count; i++) {
        const lms_hasher hasher = {&levels[i].params, &scheme->kernels};
        const lms_set *set = &levels[i].params.set;
        const uint8_t *child = levels[i].signature + lms_signature_bytes(set);
        const bool lowest = i + 1 == count;
        lms_tree tree = {.layer = count - 1 - i};
        memcpy(tree.id, public_key + LMS_ID_AT, LMS_ID_BYTES);

        uint8_t root[LMS_MAX_N];
        hbs_lms_root_from_signature(
            &hasher, &tree, root, levels[i].signature, lowest ? message : child,
            lowest ? length : lms_public_key_bytes(&levels[i + 1].params.set));
        if (memcmp(root, public_key + LMS_ROOT_AT, set->n) != 0)
            return false;
        public_key = child;
    }
    return true;
}
