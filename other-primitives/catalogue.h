/* Finds a primitive by its name, and calls it on any number of inputs. */
#ifndef HBS_OTHER_CATALOGUE_H
#define HBS_OTHER_CATALOGUE_H

#include "other-primitives/primitive.h"

typedef enum { HBS_PATH_PORTABLE, HBS_PATH_TRACED, HBS_PATH_AESNI, HBS_PATH_COUNT } hbs_path;

extern const hbs_primitive_set hbs_openssl_set, hbs_blake3_set;

bool hbs_has_aesni_path(hbs_features cpu);

/* Returns set number i of a path, or NULL past the last. A library's set is the same on every
 * path. */
const hbs_primitive_set *hbs_primitive_set_at(hbs_path path, size_t i);

typedef struct {
    const hbs_primitive *primitive; /* NULL if there is no such name */
    const hbs_primitive_set *set;
} hbs_found;

/* The primitive is ready to be called, unless its library is missing or it is a plug-in's. */
hbs_found hbs_find_primitive(const char *name, hbs_path path);

typedef struct {
    size_t input, output, slot;
} hbs_call_sizes;

hbs_call_sizes hbs_sizes_of(const hbs_primitive *primitive, size_t message_bytes);
bool hbs_takes_length(const hbs_primitive *primitive, size_t message_bytes);

/* Returns the most inputs, up to `inputs`, that one of the primitive's functions takes. */
size_t hbs_widest_call(const hbs_primitive *primitive, size_t inputs);

/* Processes all inputs, each time with the widest function that fits. */
bool hbs_call_all(const hbs_primitive *primitive, uint8_t *out, const uint8_t *in, size_t inputs,
                  const hbs_context *context);

#endif
