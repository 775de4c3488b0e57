#include "other-primitives/block/block.h"

#include "primitives/hashes/simpira/permute.h"

#define KERNEL simpira
#define FAMILY "simpira"
#define VARIANT ""
#define F_IN_FLIGHT 6
#define H_IN_FLIGHT 4

/* A Feistel step is its own inverse, so these take the same steps backwards. */
HBS_INLINE void invert256(vec x[][2], size_t n) {
    const hbs_aes_constant *constants = hbs_opaque(F_CONSTANTS);
    HBS_EACH_ROUND (undone, ROUNDS)
        step256(x, n, constants, ROUNDS - 1 - undone);
}

HBS_INLINE void invert512(vec x[][4], size_t n) {
    const hbs_aes_constant *constants = hbs_opaque(H_CONSTANTS);
    HBS_EACH_ROUND (undone, 2 * ROUNDS)
        step512(x, n, constants, 2 * ROUNDS - 1 - undone);
}

#include "other-primitives/modes/permutation.h"

#include "other-primitives/modes/aead.h"

static const hbs_primitive primitives[] = {HASH_PRIMITIVES, AEAD_PRIMITIVES};
DEFINE_SET(primitives, NULL);
