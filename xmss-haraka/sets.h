/* The parameter sets of XMSS and XMSS^MT: those of RFC 8391 and NIST SP 800-208, and this
 * project's research forms. docs/xmss.md defines them. */
#ifndef HBS_XMSS_SETS_H
#define HBS_XMSS_SETS_H

#include "primitives/batch/hash.h"
#include "primitives/digest/digest.h"

enum { XMSS_MAX_N = 64, XMSS_MAX_CHAINS = 2 * XMSS_MAX_N + 3 };

typedef struct {
    const char *standard; /* its name in the standards, or NULL for a research form */
    uint32_t oid;         /* XMSS and XMSS^MT each have their own list */
    size_t n, prefix_bytes, chains;
    unsigned height, layers, tree_height;
    hbs_digest_id digest; /* for a research form, of the message hash alone */
    bool masked;
} xmss_set;

/* The names are the 11 tree sizes, then the same with -masked, and then the standard names. */
enum {
    XMSS_FIRST_MASKED_NAME = 11,
    XMSS_FIRST_STANDARD_NAME = 22,
    XMSS_NAMES = XMSS_FIRST_STANDARD_NAME + 77
};

const char *hbs_xmss_name(size_t i);

/* Finds the set with name number `i`. A standard name ignores `hash`, and any other needs it. It
 * fails only for a masked name with a hash that would make it a standard set. */
bool hbs_xmss_set(xmss_set *set, size_t i, const hbs_hash_type *hash);

#endif
