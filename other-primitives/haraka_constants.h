/* Haraka v2 has 40 constants. For more rounds we follow its rule further along the digits of pi. */
#ifndef HBS_OTHER_HARAKA_CONSTANTS_H
#define HBS_OTHER_HARAKA_CONSTANTS_H

#include "primitives/hashes/haraka/haraka.h"

extern const hbs_aes_constant hbs_haraka_later_constants[24];

/* Returns constant number i. The rest of its round follows it in memory. */
static inline const hbs_aes_constant *hbs_haraka_keys(size_t i) {
    return i < 40 ? hbs_haraka_constants + i : hbs_haraka_later_constants + (i - 40);
}

#endif
