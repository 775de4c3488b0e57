/* my-hash, a plug-in for hbsbench: a plain function from bytes to bytes, which takes SHAKE256's
 * place. It works as it is, and this gives a fair table:
 *
 *     hbsbench run --plugin my-hash.c --scheme slhdsa-128f --hash sha256,shake256 \
 *         --engine paper --isa portable
 *
 * Put your own hash into plugin_xof, and keep everything `static`. To call a library, link it with
 * --plugin-flags, for example '-lcrypto'. docs/plugins.md is the manual. */
#define HBS_PLUGIN_VERSION 2 /* of the interface */
#define HBS_PLUGIN_NAME "my-hash"
#define HBS_PLUGIN_LABEL "my-hash" /* in tables */
#define HBS_PLUGIN_XOF

/* If your hash gives 32 bytes and no more, define HBS_PLUGIN_DIGEST instead of HBS_PLUGIN_XOF, and
 *     static void plugin_digest(uint8_t out[32], const uint8_t *in, size_t length);
 *
 * Optional, before the #include: the level that you claim, and the output for "abc" in hex.
 *     #define HBS_PLUGIN_SECURITY_BITS 128
 *     #define HBS_PLUGIN_ANSWER "..." */
#include "hbs_plugin.h"

/* This placeholder only mixes its input. It is not a secure hash. */
static uint64_t stand_in(uint64_t x) {
    x = (x + 1) * 0x9e3779b97f4a7c15;
    return x ^ x >> 32;
}

static void plugin_xof(uint8_t *out, size_t out_length, const uint8_t *in, size_t in_length) {
    uint64_t state = in_length;
    size_t at = 0;
    for (; at + 8 <= in_length; at += 8)
        state = stand_in(state ^ hbs_load_le64(in + at));
    for (; at < in_length; at++)
        state = stand_in(state ^ in[at]);
    for (size_t i = 0; i < out_length; i++)
        out[i] = (uint8_t)stand_in(state + i);
}
