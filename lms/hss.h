/* HSS (RFC 8554, section 6). LMS is the case of one level. The RFC counts levels from the top; this
 * code counts layers from the bottom, as merkle/ does. */
#ifndef HBS_LMS_HSS_H
#define HBS_LMS_HSS_H

#include "lms/tree.h"
#include "merkle/bds.h"
#include "merkle/bds_key.h"

/* A public key is the number of levels and the top tree's key. A signature is the number of levels
 * less one, a signed public key for each tree below the top, and the signature of the message. */
static inline size_t lms_signed_key_bytes(const lms_set *set) {
    return lms_signature_bytes(set) + lms_public_key_bytes(set);
}

/* Returns where a layer's LMS signature starts within the signed keys. */
static inline size_t lms_layer_at(const lms_params *params, size_t layer) {
    return (params->levels - 1 - layer) * lms_signed_key_bytes(&params->set);
}

/* A key gives at most 2^63 signatures, because the API counts them in 64 bits. */
static inline uint64_t lms_signatures_per_key(const lms_params *params) {
    return UINT64_C(1) << hbs_min(params->levels * params->set.height, 63);
}

/* docs/lms.md gives the bytes of a secret key. */
hbs_key_frame hbs_lms_key_frame(const lms_params *params);

/* Their workspace is the scratch space for leaves (tree.h). */
hbs_keygen_fn hbs_lms_keygen;
hbs_sign_fn hbs_lms_sign;

/* Says whether a signature has this scheme's levels, known type codes that agree with its keys,
 * leaves within their trees, and exactly the length that follows from those. */
bool hbs_lms_is_well_formed(const hbs_scheme *scheme, const uint8_t *signature, size_t length);
hbs_verify_fn hbs_lms_verify;

#endif
