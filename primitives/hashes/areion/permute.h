/* The two permutations of Areion, on n batches. Include it after the vector type. */
#include "primitives/hashes/areion/areion.h"

#define F_CONSTANTS hbs_areion_constants
#define H_CONSTANTS hbs_areion_constants
#define H_KEEPS_FIRST_HALF false

HBS_INLINE void permute256(vec x[][2], size_t n, const hbs_aes_constant *constants) {
    HBS_EACH_ROUND (round, 10) {
        const vec key = vec_constant(&constants[round]);
        HBS_EACH (p, n) {
            const vec x0 = x[p][0];
            x[p][0] = vec_aes(vec_aes(x0, key), x[p][1]);
            x[p][1] = vec_aes_last(x0, vec_zero());
        }
    }
}

HBS_INLINE void permute512(vec x[][4], size_t n, const hbs_aes_constant *constants) {
    HBS_EACH_ROUND (round, 15) {
        const vec key = vec_constant(&constants[round]);
        HBS_EACH (p, n) {
            const vec x0 = x[p][0], x2 = x[p][2];
            x[p][0] = vec_aes(x0, x[p][1]);
            x[p][1] = vec_aes(vec_aes_last(x2, key), vec_zero());
            x[p][2] = vec_aes(x2, x[p][3]);
            x[p][3] = vec_aes_last(x0, vec_zero());
        }
    }
}
