/* XMSS and XMSS^MT (RFC 8391), as one scheme: XMSS is the case of one layer.
 *
 * Arguments are checked by the caller, and outputs overlap no input. `scratch` has
 * xmss_leaves_scratch_bytes, for HBS_BDS_LEAVES_AT_ONCE leaves in key generation and for
 * hbs_bds_leaves_per_step in signing. The caller wipes it and the stack. */
#ifndef HBS_XMSS_H
#define HBS_XMSS_H

#include "hbs.h"
#include "xmss-haraka/hash.h"

enum { XMSS_OID_BYTES = 4 };

/* Finds the name of the set with this OID, and its hash unless the name fixes that. It tries the
 * built-in hashes, and then `plugin` unless that is NULL. */
hbs_status hbs_xmss_find_oid(const char **name, const char **hash, uint32_t oid, bool multi_tree,
                             const hbs_hash_type *plugin);

size_t hbs_xmss_signature_bytes(const xmss_set *set);

/* Makes the key of a seed, ready to sign at `index`. `report` may be NULL. */
void hbs_xmss_keygen(const xmss_params *params, const hbs_kernels *kernels, uint8_t *scratch,
                     uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed, uint64_t index,
                     hbs_progress_fn *report, void *context);

/* Signs, and advances the key, which is not used up. The message may overlap the key. */
void hbs_xmss_sign(const xmss_params *params, const hbs_kernels *kernels, uint8_t *scratch,
                   uint8_t *signature, const uint8_t *message, size_t length, uint8_t *secret_key);

bool hbs_xmss_verify(const xmss_params *params, const hbs_kernels *kernels,
                     const uint8_t *signature, const uint8_t *message, size_t length,
                     const uint8_t *public_key);

#endif
