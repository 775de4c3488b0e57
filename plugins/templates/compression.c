/* my-hash, a plug-in for hbsbench: an iterated hash, which takes SHAKE256's place. Its compression
 * function is written once over `vec`, and gets full lanes on every tier. It works as it is:
 *
 *     hbsbench run --plugin my-hash.c --scheme slhdsa-128f --hash sha256,shake256
 *
 * Put your own sizes and function below, and keep everything `static`. docs/plugins.md is the
 * manual. */
#define HBS_PLUGIN_VERSION 2 /* of the interface */
#define HBS_PLUGIN_NAME "my-hash"
#define HBS_PLUGIN_LABEL "my-hash" /* in tables */

#define HBS_PLUGIN_COMPRESSION
#define HBS_PLUGIN_VECTOR_WORDS 32 /* bits in a word: 32 or 64. Words are little-endian. */
#define HBS_PLUGIN_STATE_WORDS 8   /* the first 32 bytes of the last state are the digest */
#define HBS_PLUGIN_RATE 64         /* the bytes of a block */
#define HBS_PLUGIN_INITIAL_STATE 1, 2, 3, 4, 5, 6, 7, 8

/* Zeros fill the last block. Optional, before the #include: a byte that always follows the message,
 * the level that you claim, and the output for "abc" in hex.
 *     #define HBS_PLUGIN_PAD_FIRST 0x80
 *     #define HBS_PLUGIN_SECURITY_BITS 128
 *     #define HBS_PLUGIN_ANSWER "..."
 *
 * With HBS_PLUGIN_DIGEST you can also keep a plain plugin_digest, against which the lanes are
 * checked. */
#include "hbs_plugin.h"

/* A `vec` has one word of each of several inputs. C's operators work on it, as does vec_rotl.
 * `at` gives the bytes before this block and in it, and whether it is the last.
 * This placeholder only mixes its input. It is not a secure compression function. */
HBS_INLINE void plugin_compress(vec state[8], const vec *block, hbs_plugin_block at) {
    vec x[8];
    HBS_EACH (i, 8) /* an unrolled loop, which keeps the words in registers */
        x[i] = state[i];
    x[6] ^= (word)at.last;
    x[7] ^= (word)(at.before + at.bytes);
    for (size_t round = 0; round < 8; round++)
        HBS_EACH (i, 8) {
            x[i] += x[(i + 5) % 8] + block[round % 2 * 8 + i];
            x[(i + 3) % 8] = vec_rotl(x[(i + 3) % 8] ^ x[i], 3 * (unsigned)i + 5);
        }
    HBS_EACH (i, 8)
        state[i] ^= x[i];
}
