/* XMSS and XMSS^MT (RFC 8391) are one scheme here. XMSS is the case of one layer. */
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

/* Their workspace is the scratch space for leaves (leaves.h). */
hbs_keygen_fn hbs_xmss_keygen;
hbs_sign_fn hbs_xmss_sign;
hbs_verify_fn hbs_xmss_verify;

#endif
