/* my-hash, a plug-in for hbsbench: permutations made of AES rounds, which take Haraka's place. They
 * are written once over `vec`, and get full lanes on every tier. It works as it is:
 *
 *     hbsbench run --plugin my-hash.c --scheme slhdsa-128f --hash haraka,areion
 *
 * Put your own constants and rounds below, and keep everything `static`. docs/plugins.md is the
 * manual, and primitives/simd/aes.h lists the operations. */
#define HBS_PLUGIN_VERSION 2 /* of the interface */
#define HBS_PLUGIN_NAME "my-hash"
#define HBS_PLUGIN_LABEL "my-hash" /* in tables */

#define HBS_PLUGIN_AES_PERMUTATION
#define HBS_PLUGIN_CONSTANTS 6
#define HBS_PLUGIN_PERMUTE256 /* without this function, there is no F for SPHINCS-256 */

/* F is P256(x) ^ x. H is bytes 8-15, 24-39 and 48-55 of P512(x) ^ x, as in Haraka.
 *
 * Optional, before the #include: that H keeps the first 32 bytes instead, the level that you claim,
 * and the outputs in hex for the input whose bytes are 0, 1, 2 and so on.
 *     #define HBS_PLUGIN_KEEPS_FIRST_HALF
 *     #define HBS_PLUGIN_SECURITY_BITS 128
 *     #define HBS_PLUGIN_F_ANSWER "..."
 *     #define HBS_PLUGIN_H_ANSWER "..." */
#include "hbs_plugin.h"

static const hbs_aes_constant plugin_constants[6] = {
    HBS_BLOCK(1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0),
    HBS_BLOCK(2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0, 5, 0, 0, 0),
    HBS_BLOCK(3, 0, 0, 0, 4, 0, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0),
    HBS_BLOCK(4, 0, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0, 7, 0, 0, 0),
    HBS_BLOCK(5, 0, 0, 0, 6, 0, 0, 0, 7, 0, 0, 0, 8, 0, 0, 0),
    HBS_BLOCK(6, 0, 0, 0, 7, 0, 0, 0, 8, 0, 0, 0, 9, 0, 0, 0),
};

/* A `vec` has one 16-byte block of each of several inputs, and x[p] is batch p of n. The round
 * constants come from the argument, because SLH-DSA replaces them.
 * These placeholders only mix the state. They are not secure permutations. */
HBS_INLINE void plugin_permute512(vec x[][4], size_t n, const hbs_aes_constant *constants) {
    HBS_EACH_ROUND (round, 6) {
        const vec key = vec_constant(&constants[round]);
        HBS_EACH (p, n) /* an unrolled loop, which keeps the state in registers */
            HBS_EACH (i, 4)
                x[p][i] = vec_aes(x[p][i], vec_xor(key, x[p][(i + 1) % 4]));
    }
}

HBS_INLINE void plugin_permute256(vec x[][2], size_t n, const hbs_aes_constant *constants) {
    HBS_EACH_ROUND (round, 6) {
        const vec key = vec_constant(&constants[round]);
        HBS_EACH (p, n)
            HBS_EACH (i, 2)
                x[p][i] = vec_aes(x[p][i], vec_xor(key, x[p][1 - i]));
    }
}
