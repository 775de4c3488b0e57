/* The checks of a plug-in, by its kind. They run in a sandbox, and stop it at the first fault. */
#ifndef HBS_PLUGIN_VET_H
#define HBS_PLUGIN_VET_H

#include "measure/base/fail.h"
#include "primitives/plugin/entry.h"

#define HBS_REFUSE(...) hbs_fail(HBS_EXIT_CHECK_FAILED, __VA_ARGS__)

enum { HBS_GUARD_BYTES = 4096, HBS_TRIAL_BYTES = 96 };

/* Bytes of one value surround a plug-in's buffers, so that stray writes show. */
static inline bool hbs_is_painted(const uint8_t *bytes, size_t length, uint8_t paint) {
    return bytes[0] == paint && memcmp(bytes, bytes + 1, length - 1) == 0;
}

/* Refuses `function` unless the bytes are those of the hex. */
void hbs_require_hex(const char *function, const uint8_t *bytes, size_t length, const char *hex);

/* Gives two outputs. `trial` always describes the call that is under way, or is empty. */
void hbs_vet_digest(const hbs_plugin_entry *entry, hbs_node outputs[2], char *trial);

void hbs_vet_sponge(const hbs_hash_type *hash);

#endif
