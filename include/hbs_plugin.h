/* The plug-in interface, versions 1 and 2: a user's own hash. docs/plugins.md is its manual.
 *
 * A plug-in defines HBS_PLUGIN_VERSION, HBS_PLUGIN_NAME and its options, includes this header, and
 * then defines the functions that are declared here for its kind. hbsbench compiles it once without
 * HBS_UNIT, and if it is written over the vector type, once more for each SIMD back end. */
#ifndef HBS_PLUGIN_H
#define HBS_PLUGIN_H

#include "primitives/common.h"
#include "primitives/plugin/options.h"

/* ---- A plain function. Its buffers never overlap, are never NULL, and need not be aligned. ----
 */

#if defined(HBS_PLUGIN_XOF)
static void plugin_xof(uint8_t *out, size_t out_length, const uint8_t *in, size_t in_length)
    __attribute__((unused));
#elif defined(HBS_PLUGIN_DIGEST)
static void plugin_digest(uint8_t out[32], const uint8_t *in, size_t length)
    __attribute__((unused));
#endif

/* ---- A sponge's permutation, or a compression function, over simd/words.h ---- */

#if defined(HBS_PLUGIN_PERMUTATION) && defined(HBS_PLUGIN_IN_FLIGHT)
/* Permutes n states. Those of a small permutation can take turns, so that no round waits. */
HBS_INLINE void plugin_permute(vec states[][HBS_PLUGIN_STATE_WORDS], size_t n)
    __attribute__((unused));
#elif defined(HBS_PLUGIN_PERMUTATION)
HBS_INLINE void plugin_permute(vec state[HBS_PLUGIN_STATE_WORDS]) __attribute__((unused));
#endif

#if HBS_PLUGIN_HAS_BLOCKS
/* Says where a block stands in its message. It is the same in every lane. */
typedef struct {
    uint64_t before; /* the bytes of the message before this block */
    size_t bytes;    /* those in this block, which only the last block may not fill */
    bool last;
    /* With HBS_PLUGIN_OUTPUT_BYTES, the last block is compressed from the same state once for each
     * block of output, which this numbers from 0. */
    uint64_t output;
    /* HBS_PLUGIN_TREE_WORDS words, which last for the message. A tree mode may use them once
     * `before` is at least 128, and must not change them in the last block. */
    vec *tree;
} hbs_plugin_block;
#endif

#if defined(HBS_PLUGIN_COMPRESSION)
/* After the last block, the output is the start of the state. */
HBS_INLINE void plugin_compress(vec state[HBS_PLUGIN_STATE_WORDS], const vec *block,
                                hbs_plugin_block at) __attribute__((unused));
#endif

/* ---- Permutations made of AES rounds, over simd/aes.h. Each works on n batches. ---- */

#if defined(HBS_PLUGIN_AES_PERMUTATION)
static const hbs_aes_constant plugin_constants[HBS_PLUGIN_CONSTANTS];

/* This must take its round constants from `constants`, which SLH-DSA derives from its key. */
HBS_INLINE void plugin_permute512(vec x[][4], size_t n, const hbs_aes_constant *constants);
#    if defined(HBS_PLUGIN_PERMUTE512_KEPT)
/* This gives only the 32 bytes of that permutation which H keeps, in blocks 0 and 1. */
HBS_INLINE void plugin_permute512_kept(vec x[][4], size_t n, const hbs_aes_constant *constants);
#    endif
#    if defined(HBS_PLUGIN_PERMUTE256)
HBS_INLINE void plugin_permute256(vec x[][2], size_t n, const hbs_aes_constant *constants);
#    endif
#endif

/* ---- F and H by themselves, as in version 1 ---- */

#if HBS_PLUGIN_IS_SHORT
/* Both pointers are aligned to 32 bytes, and never overlap. */
static void plugin_f(uint8_t out[32], const uint8_t in[32]) __attribute__((unused));
static void plugin_h(uint8_t out[32], const uint8_t in[64]) __attribute__((unused));

#    if defined(HBS_PLUGIN_BATCHED)
/* These do the same for 2 to 32 consecutive inputs, and write consecutive outputs. */
static void plugin_f_batch(uint8_t *out, const uint8_t *in, size_t count) __attribute__((unused));
static void plugin_h_batch(uint8_t *out, const uint8_t *in, size_t count) __attribute__((unused));
#    endif

#    if HBS_PLUGIN_HAS_VECTORS
/* Both work in place on each of n batches. H leaves its result in the first half. */
HBS_INLINE void plugin_vec_f(vec x[][NODE_VECS], size_t n);
HBS_INLINE void plugin_vec_h(vec x[][2 * NODE_VECS], size_t n);
#    endif
#endif

/* ---- What hbsbench makes of them ---- */

#if HBS_PLUGIN_HAS_VECTORS
#    include "primitives/plugin/vector_body.h"
#endif
#if !defined(HBS_PLUGIN_MAKES_KERNEL)
#    include "primitives/plugin/hash_body.h"
#endif

#endif
