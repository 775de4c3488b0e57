/* my-hash, a plug-in for hbsbench: a sponge, which takes SHAKE256's place. Its permutation is
 * written once over `vec`, and gets full lanes on every tier. It works as it is:
 *
 *     hbsbench run --plugin my-hash.c --scheme slhdsa-128f --hash sha256,shake256
 *
 * Put your own sizes and permutation below, and keep everything `static`. docs/plugins.md is the
 * manual. */
#define HBS_PLUGIN_VERSION 2 /* of the interface */
#define HBS_PLUGIN_NAME "my-hash"
#define HBS_PLUGIN_LABEL "my-hash" /* in tables */

#define HBS_PLUGIN_PERMUTATION
#define HBS_PLUGIN_VECTOR_WORDS 64 /* bits in a word: 32 or 64. Words are little-endian. */
#define HBS_PLUGIN_STATE_WORDS 8
#define HBS_PLUGIN_RATE 32        /* in bytes, at the start of the state */
#define HBS_PLUGIN_PAD_FIRST 0x1f /* follows the message */
#define HBS_PLUGIN_PAD_LAST 0x80  /* is XORed into the last byte of the last block */

/* Optional, before the #include: the first state, the level that you claim, and the output for
 * "abc" in hex.
 *     #define HBS_PLUGIN_INITIAL_STATE 1, 2, 3, 4, 5, 6, 7, 8
 *     #define HBS_PLUGIN_SECURITY_BITS 128
 *     #define HBS_PLUGIN_ANSWER "..."
 *
 * With HBS_PLUGIN_XOF you can also keep a plain plugin_xof, against which the lanes are checked. */
#include "hbs_plugin.h"

/* A `vec` has one word of each of several inputs. C's operators work on it, as does vec_rotl.
 * This placeholder only mixes the state. It is not a secure permutation. */
HBS_INLINE void plugin_permute(vec state[8]) {
    for (word round = 1; round <= 8; round++) {
        state[0] ^= round;
        HBS_EACH (i, 8) { /* an unrolled loop, which keeps the state in registers */
            state[i] += state[(i + 5) % 8];
            state[(i + 3) % 8] = vec_rotl(state[(i + 3) % 8] ^ state[i], 7 * (unsigned)i + 5);
        }
    }
}
