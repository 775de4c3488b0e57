/* Gives a plug-in its vector type, and makes a kernel from its round just as for a built-in hash.
 * The compilation without HBS_UNIT makes no kernel, and gets a portable type. */
#if defined(HBS_UNIT)
#    define HBS_PLUGIN_MAKES_KERNEL
#elif defined(HBS_PLUGIN_VECTOR_AES)
#    define HBS_UNIT bitsliced
#endif

#if defined(HBS_PLUGIN_VECTOR_AES)
#    include "primitives/simd/aes.h"
#elif HBS_PLUGIN_VECTOR_WORDS == 32 || HBS_PLUGIN_VECTOR_WORDS == 64
#    define WORD_BITS HBS_PLUGIN_VECTOR_WORDS
#    include "primitives/simd/words.h"
#else
#    error "HBS_PLUGIN_VECTOR_WORDS must be 32 or 64"
#endif

#if !defined(HBS_PLUGIN_F_IN_FLIGHT)
#    define HBS_PLUGIN_F_IN_FLIGHT (NODE_VECS == 2 ? 4 : 1)
#endif
#if !defined(HBS_PLUGIN_H_IN_FLIGHT)
#    define HBS_PLUGIN_H_IN_FLIGHT (NODE_VECS == 2 ? 2 : 1)
#endif
_Static_assert((HBS_PLUGIN_F_IN_FLIGHT) >= 1 && (HBS_PLUGIN_F_IN_FLIGHT) <= 8,
               "HBS_PLUGIN_F_IN_FLIGHT must be from 1 to 8");
_Static_assert((HBS_PLUGIN_H_IN_FLIGHT) >= 1 && (HBS_PLUGIN_H_IN_FLIGHT) <= 8,
               "HBS_PLUGIN_H_IN_FLIGHT must be from 1 to 8");

/* Both work in place on each of n batches. H leaves its result in the first half. */
HBS_INLINE void plugin_vec_f(vec x[][NODE_VECS], size_t n);
HBS_INLINE void plugin_vec_h(vec x[][2 * NODE_VECS], size_t n);

/* Computes a single F or H with the plug-in's vector round. Only the portable type ever runs this,
 * and its batches are plain nodes. */
static inline void hbs_plugin_by_round(uint8_t *out, const uint8_t *in, size_t arity) {
    vec x[1][2 * NODE_VECS];
    for (size_t i = 0; i < arity * NODE_VECS; i++)
        x[0][i] = vec_broadcast(in + i * sizeof(hbs_node) / NODE_VECS);
    if (arity == 1)
        plugin_vec_f((vec(*)[NODE_VECS])x, 1);
    else
        plugin_vec_h(x, 1);
    hbs_node results[VEC_LANES];
    for (size_t i = 0; i < NODE_VECS; i++)
        vec_store(results, i, x[0][i]);
    memcpy(out, results, sizeof *results);
}

#define hbs_plugin_f_by_round(out, in) hbs_plugin_by_round(out, in, 1)
#define hbs_plugin_h_by_round(out, in) hbs_plugin_by_round(out, in, 2)

#if defined(HBS_PLUGIN_MAKES_KERNEL)
#    define KERNEL_HASH user
#    define F_IN_FLIGHT (HBS_PLUGIN_F_IN_FLIGHT)
#    define H_IN_FLIGHT (HBS_PLUGIN_H_IN_FLIGHT)
#    define hash_f plugin_vec_f
#    define hash_h plugin_vec_h
#    include "primitives/simd/kernel_body.h"
#    undef hash_f
#    undef hash_h
#endif
