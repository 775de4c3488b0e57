/* The plug-in interface, version 1: a user's own F and H. docs/plugins.md is its manual.
 *
 * A plug-in defines HBS_PLUGIN_VERSION, HBS_PLUGIN_NAME and its options, includes this header, and
 * then defines the functions that are declared here. hbsbench compiles it once without HBS_UNIT,
 * and if it has a vector round, once more for each SIMD back end. */
#ifndef HBS_PLUGIN_H
#define HBS_PLUGIN_H

#if !defined(HBS_PLUGIN_VERSION) || !defined(HBS_PLUGIN_NAME)
#    error "define HBS_PLUGIN_VERSION and HBS_PLUGIN_NAME before including this header"
#elif HBS_PLUGIN_VERSION != 1
#    error "HBS_PLUGIN_VERSION must be 1, the only version of the interface that this hbsbench has"
#endif
#if defined(HBS_PLUGIN_VECTOR_AES) && defined(HBS_PLUGIN_VECTOR_WORDS)
#    error "define only one of HBS_PLUGIN_VECTOR_AES and HBS_PLUGIN_VECTOR_WORDS"
#endif

#include "primitives/common.h"

/* Both pointers are aligned to 32 bytes, and never overlap. */
static void plugin_f(uint8_t out[32], const uint8_t in[32]) __attribute__((unused));
static void plugin_h(uint8_t out[32], const uint8_t in[64]) __attribute__((unused));

#if defined(HBS_PLUGIN_BATCHED)
/* These do the same for 2 to 32 consecutive inputs, and write consecutive outputs. */
static void plugin_f_batch(uint8_t *out, const uint8_t *in, size_t count) __attribute__((unused));
static void plugin_h_batch(uint8_t *out, const uint8_t *in, size_t count) __attribute__((unused));
#endif

#if !defined(HBS_UNIT)
#    include "primitives/plugin/hash_body.h"
#endif
#if defined(HBS_PLUGIN_VECTOR_AES) || defined(HBS_PLUGIN_VECTOR_WORDS)
#    include "primitives/plugin/vector_body.h"
#endif

#endif
