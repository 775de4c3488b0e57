/* Makes kernels from a plug-in's vector code, just as for a built-in hash. Each kind gives hash_f
 * and hash_h in its own way. */
#define F_IN_FLIGHT (HBS_PLUGIN_F_IN_FLIGHT)
#define H_IN_FLIGHT (HBS_PLUGIN_H_IN_FLIGHT)

#if HBS_PLUGIN_IS_SHORT
#    define hash_f plugin_vec_f
#    define hash_h plugin_vec_h
#elif defined(HBS_PLUGIN_AES_PERMUTATION)
#    include "primitives/plugin/aes_body.h"
#elif defined(HBS_PLUGIN_MAKES_KERNEL)
#    include "primitives/plugin/lanes_digest.h"
#endif

#if !HBS_PLUGIN_IS_DIGEST
/* Computes a single F or H with the plug-in's vector code. Only the portable type ever runs this,
 * and its batches are plain nodes. */
static inline void hbs_plugin_by_round(uint8_t *out, const uint8_t *in, size_t arity) {
    vec x[1][2 * NODE_VECS];
    for (size_t i = 0; i < arity * NODE_VECS; i++)
        x[0][i] = vec_broadcast(in + i * sizeof(hbs_node) / NODE_VECS);
    if (arity == 1)
        hash_f((vec(*)[NODE_VECS])x, 1);
    else
        hash_h(x, 1);
    hbs_node results[VEC_LANES];
    for (size_t i = 0; i < NODE_VECS; i++)
        vec_store(results, i, x[0][i]);
    memcpy(out, results, sizeof *results);
}

#    define hbs_plugin_f_by_round(out, in) hbs_plugin_by_round(out, in, 1)
#    define hbs_plugin_h_by_round(out, in) hbs_plugin_by_round(out, in, 2)
#endif

#if defined(HBS_PLUGIN_AES_PERMUTATION)
static inline void plugin_f(uint8_t *out, const uint8_t *in) {
    hbs_plugin_f_by_round(out, in);
}

static inline void plugin_h(uint8_t *out, const uint8_t *in) {
    hbs_plugin_h_by_round(out, in);
}
#endif

#if defined(HBS_PLUGIN_MAKES_KERNEL)
#    define KERNEL_HASH HBS_PLUGIN_STEM
#    include "primitives/simd/kernel_body.h"
#endif
#undef hash_f
#undef hash_h
