/* my-hash, a plug-in for hbsbench. It works as it is:
 *
 *     hbsbench run --plugin my-hash.c
 *
 * Replace plugin_f and plugin_h with your own. Keep everything `static`. Compiler flags go in
 * --plugin-flags, for example '-O3 -maes'. docs/plugins.md is the manual. */
#define HBS_PLUGIN_VERSION 2 /* of the interface */
#define HBS_PLUGIN_NAME "my-hash"

/* Optional. All of these go before the #include.
 *
 * Its name in tables, and the security level that you claim:
 *     #define HBS_PLUGIN_LABEL "My Hash"
 *     #define HBS_PLUGIN_SECURITY_BITS 128
 *
 * Known answers, in hex, for the input whose bytes are 0, 1, 2 and so on:
 *     #define HBS_PLUGIN_F_ANSWER "..."
 *     #define HBS_PLUGIN_H_ANSWER "..."
 *
 * Batched forms, for 2 to 32 inputs that lie one after another:
 *     #define HBS_PLUGIN_BATCHED
 *     static void plugin_f_batch(uint8_t *out, const uint8_t *in, size_t count);
 *     static void plugin_h_batch(uint8_t *out, const uint8_t *in, size_t count);
 *
 * A round over hbsbench's vector type, which makes the comparison with the built-in hashes fair:
 *     #define HBS_PLUGIN_VECTOR_AES        or        #define HBS_PLUGIN_VECTOR_WORDS 32
 *     HBS_INLINE void plugin_vec_f(vec x[][NODE_VECS], size_t n);
 *     HBS_INLINE void plugin_vec_h(vec x[][2 * NODE_VECS], size_t n); */
#include "hbs_plugin.h"

/* This placeholder only mixes its input. It is not a secure hash. */
static inline void stand_in(uint8_t out[32], const uint8_t *in, size_t words) {
    uint64_t x[8];
    HBS_EACH (i, words) /* a loop that is unrolled */
        x[i] = hbs_load_le64(in + 8 * i);
    for (uint64_t round = 1; round <= 4; round++) {
        HBS_EACH (i, words) {
            const uint64_t sum = (x[i] + x[(i + 1) % words] + round) * 0x9e3779b97f4a7c15;
            x[i] = sum ^ sum >> 29;
        }
        x[0] += x[words - 1] ^ x[words / 2];
    }
    HBS_EACH (i, 4)
        hbs_store_le64(out + 8 * i, x[i] ^ hbs_load_le64(in + 8 * i));
}

/* F maps 32 bytes to 32. `out` never overlaps `in`, and both are aligned to 32 bytes. */
static void plugin_f(uint8_t out[32], const uint8_t in[32]) {
    stand_in(out, in, 4);
}

/* H maps 64 bytes to 32. */
static void plugin_h(uint8_t out[32], const uint8_t in[64]) {
    stand_in(out, in, 8);
}
