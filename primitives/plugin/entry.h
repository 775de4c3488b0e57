/* This is all that the worker sees of a compiled plug-in (hbs_plugin.h). */
#ifndef HBS_PLUGIN_ENTRY_H
#define HBS_PLUGIN_ENTRY_H

#include "primitives/batch/hash.h"

typedef struct {
    void (*single)(uint8_t *out, const uint8_t *in);
    void (*batch)(uint8_t *out, const uint8_t *in, size_t count); /* or NULL */
    const char *answer; /* to the bytes 0, 1, 2 and so on, in hex; or NULL */
} hbs_plugin_function;

typedef void hbs_xof_fn(uint8_t *out, size_t out_length, const uint8_t *in, size_t in_length);

typedef struct {
    /* These sizes reveal a worker that was built from other headers than the plug-in. */
    size_t kernel_bytes, hash_type_bytes;
    const hbs_hash_type *hash;
    hbs_plugin_function f, h; /* unless the hash has a digest */

    /* A hash that has a digest may give one of these plain functions, and an answer. */
    hbs_xof_fn *xof;
    void (*digest)(uint8_t out[32], const uint8_t *in, size_t length);
    const char *answer; /* to "abc", in hex */
} hbs_plugin_entry;

/* Extends a digest of 32 bytes to any length. A longer output is made of the digests of
 * digest(in) || BE32(i), for i = 0, 1 and so on. */
HBS_INLINE void hbs_extend_digest(void (*digest)(uint8_t *out, const uint8_t *in, size_t length),
                                  uint8_t *out, size_t length, const hbs_node *first) {
    uint8_t in[sizeof *first + 4];
    if (length <= sizeof *first) {
        memcpy(out, first, length);
        return;
    }
    memcpy(in, first, sizeof *first);
    for (size_t at = 0; at < length; at += sizeof *first) {
        hbs_node block;
        hbs_store_be(in + sizeof *first, 4, at / sizeof *first);
        digest(block.bytes, in, sizeof in);
        memcpy(out + at, &block, hbs_min(sizeof block, length - at));
    }
}

/* Returns how often hbs_extend_digest calls the digest. */
static inline size_t hbs_extension_calls(size_t length) {
    return length <= sizeof(hbs_node) ? 0 : (length + sizeof(hbs_node) - 1) / sizeof(hbs_node);
}

#endif
