/* SHAKE256 as a vector plug-in. It signs FIPS 205's bytes, and `make bench` compares its time with
 * that of the built-in SHAKE256, whose permutation it shares. */
#define HBS_PLUGIN_VERSION 2
#define HBS_PLUGIN_NAME "shake256-plugin"
#define HBS_PLUGIN_LABEL "SHAKE256"
#define HBS_PLUGIN_SECURITY_BITS 256
#define HBS_PLUGIN_ANSWER "483366601360a8771c6863080cc4114d8db44530f8f1e1ee4f94ea37e78b5739"

#define HBS_PLUGIN_PERMUTATION
#define HBS_PLUGIN_VECTOR_WORDS 64
#define HBS_PLUGIN_STATE_WORDS 25
#define HBS_PLUGIN_RATE 136
#define HBS_PLUGIN_PAD_FIRST 0x1f
#define HBS_PLUGIN_PAD_LAST 0x80
#include "hbs_plugin.h"

#include "primitives/digest/keccak.h"

HBS_INLINE void plugin_permute(vec state[25]) {
    keccak_permute(state);
}
