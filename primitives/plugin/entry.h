/* This is all that the worker sees of a compiled plug-in (hbs_plugin.h). */
#ifndef HBS_PLUGIN_ENTRY_H
#define HBS_PLUGIN_ENTRY_H

#include "primitives/batch/hash.h"

typedef struct {
    void (*single)(uint8_t *out, const uint8_t *in);
    void (*batch)(uint8_t *out, const uint8_t *in, size_t count); /* or NULL */
    const char *answer; /* to the bytes 0, 1, 2 and so on, in hex; or NULL */
} hbs_plugin_function;

typedef struct {
    /* These sizes reveal a worker that was built from other headers than the plug-in. */
    size_t kernel_bytes, hash_type_bytes;
    const hbs_hash_type *hash;
    hbs_plugin_function f, h;
} hbs_plugin_entry;

#endif
