/* The two permutations of Simpira, on n batches. Include it after the vector type. */
#include "primitives/hashes/simpira/simpira.h"

#define F_CONSTANTS hbs_simpira256_constants
#define H_CONSTANTS hbs_simpira512_constants
#define H_KEEPS_FIRST_HALF true

enum { ROUNDS = 15 };

/* Returns target ^ f(source). The second round of f has a zero key, so the XOR takes that key's
 * place. */
HBS_INLINE vec feistel(vec target, vec source, vec key) {
    return vec_aes(vec_aes(source, key), target);
}

HBS_INLINE void step256(vec x[][2], size_t n, const hbs_aes_constant *constants, size_t call) {
    const vec key = vec_constant(&constants[call]);
    HBS_EACH (p, n)
        x[p][(call + 1) % 2] = feistel(x[p][(call + 1) % 2], x[p][call % 2], key);
}

HBS_INLINE void step512(vec x[][4], size_t n, const hbs_aes_constant *constants, size_t call) {
    const vec key = vec_constant(&constants[call]);
    const size_t source = (call / 2 + call % 2 * 2) % 4, target = (source + 1) % 4;
    HBS_EACH (p, n)
        x[p][target] = feistel(x[p][target], x[p][source], key);
}

HBS_INLINE void permute256(vec x[][2], size_t n, const hbs_aes_constant *constants) {
    HBS_EACH_ROUND (call, ROUNDS)
        step256(x, n, constants, call);
}

HBS_INLINE void permute512(vec x[][4], size_t n, const hbs_aes_constant *constants) {
    HBS_EACH_ROUND (call, 2 * ROUNDS)
        step512(x, n, constants, call);
}
