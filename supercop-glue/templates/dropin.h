/* What both drop-ins share. */
#ifndef HBS_DROPIN_H
#define HBS_DROPIN_H

#include "primitives/batch/hash.h"

extern const hbs_hash_type HBS_CHOSEN_HASH_TYPE;

/* The reference code makes single calls, so a drop-in has only the narrow kernels. */
static inline hbs_backend hbs_dropin_backend(void) {
    hbs_backend backend =
        hbs_backend_select(&HBS_CHOSEN_HASH_TYPE, HBS_ISA_BEST, hbs_cpu_features());
    backend.wide = backend.narrow;
    return backend;
}

#endif
