/* The one function of hbs.h that is about a single family. */
#include "xmss-haraka/xmss.h"

hbs_status hbs_scheme_new_xmss(hbs_scheme **scheme, uint32_t oid, int multi_tree, const char *isa,
                               const char *engine) {
    const char *name, *hash;
    const hbs_status status = hbs_xmss_find_oid(&name, &hash, oid, multi_tree, NULL);
    return status == HBS_OK ? hbs_scheme_new(scheme, name, hash, isa, engine) : status;
}
