#include "other-primitives/block/block.h"

#include "primitives/hashes/areion/permute.h"

#define KERNEL areion
#define FAMILY "areion"
#define VARIANT ""
#define F_IN_FLIGHT 8
#define H_IN_FLIGHT 4

HBS_INLINE void invert256(vec x[][2], size_t n) {
    const hbs_aes_constant *constants = hbs_opaque(F_CONSTANTS);
    HBS_EACH_ROUND (undone, 10) {
        const vec key = vec_constant(&constants[9 - undone]);
        HBS_EACH (p, n) {
            const vec x0 = vec_unaes_last(x[p][1], vec_zero());
            x[p][1] = vec_aes(vec_aes(x0, key), x[p][0]);
            x[p][0] = x0;
        }
    }
}

HBS_INLINE void invert512(vec x[][4], size_t n) {
    const hbs_aes_constant *constants = hbs_opaque(H_CONSTANTS);
    HBS_EACH_ROUND (undone, 15) {
        const vec key = vec_constant(&constants[14 - undone]);
        HBS_EACH (p, n) {
            const vec x0 = vec_unaes_last(x[p][3], vec_zero());
            const vec x2 = vec_unaes_last(vec_unaes_last(vec_unmix(x[p][1]), key), vec_zero());
            x[p][1] = vec_aes(x0, x[p][0]);
            x[p][3] = vec_aes(x2, x[p][2]);
            x[p][0] = x0;
            x[p][2] = x2;
        }
    }
}

#include "other-primitives/modes/permutation.h"

#include "other-primitives/modes/aead.h"

static const hbs_primitive primitives[] = {HASH_PRIMITIVES, AEAD_PRIMITIVES};
DEFINE_SET(primitives, NULL);
