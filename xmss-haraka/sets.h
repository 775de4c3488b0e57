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
    hbs_digest_id digest; /* for a form that folds H, of the message hash alone */
    bool masked;
} xmss_set;

/* The standard sets and the digest form hash with a digest. The other research forms fold H. */
static inline bool xmss_folds(const xmss_set *set) {
    return !set->standard && set->digest != HBS_OWN_DIGEST;
}

static inline hbs_digest_kernels xmss_digest(const xmss_set *set, const hbs_kernels *kernels,
                                             hbs_features cpu) {
    return set->digest == HBS_OWN_DIGEST ? hbs_digest_in_place_of_shake(kernels, cpu)
                                         : hbs_digest_select(set->digest, kernels->isa, cpu);
}

/* The names are the 11 tree sizes, then the same with -masked, and then the standard names. */
enum {
    XMSS_FIRST_MASKED_NAME = 11,
    XMSS_FIRST_STANDARD_NAME = 22,
    XMSS_NAMES = XMSS_FIRST_STANDARD_NAME + 77
};

const char *hbs_xmss_name(size_t i);

/* Finds the set with name number `i`. A standard name ignores `hash`, and any other needs it. It
 * fails only for a masked name with a hash that has no masked form. */
bool hbs_xmss_set(xmss_set *set, size_t i, const hbs_hash_type *hash);

#endif
