/* Both drop-ins share this code. */
#ifndef HBS_DROPIN_H
#define HBS_DROPIN_H

#include "primitives/batch/hash.h"

extern const hbs_hash_type HBS_CHOSEN_HASH_TYPE;

/* The reference code makes single calls, so a drop-in has only the narrow kernels. */
static inline hbs_kernels hbs_dropin_kernels(void) {
    hbs_kernels kernels =
        hbs_kernels_select(&HBS_CHOSEN_HASH_TYPE, HBS_ISA_BEST, hbs_cpu_features());
    kernels.wide = kernels.narrow;
    return kernels;
}

#endif
