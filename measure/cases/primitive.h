/* A primitive by itself as a benchmark case: some inputs of one length, for latency or throughput.
 */
#ifndef HBS_PRIMITIVE_CASE_H
#define HBS_PRIMITIVE_CASE_H

#include "measure/isolation/isolated.h"
#include "other-primitives/catalogue.h"

enum { HBS_MOST_INPUTS = 16, HBS_MOST_BYTES = 1 << 20 };

/* A PRIMITIVE is +NAME:ISA:MODE:BYTES:INPUTS:AD_BYTES. The name aesenc stands for the AES round
 * instruction by itself. */
static inline bool hbs_is_primitive(const char *argument) {
    return *argument == '+';
}

bool hbs_is_plugin_primitive(const char *argument);

/* Checks what it will time against single calls on the portable path. */
hbs_open_fn hbs_primitive_open;

/* These stop the process if the path, name, length or number does not exist. */
hbs_path hbs_parse_path(const char *isa);
hbs_found hbs_require_primitive(const char *name, hbs_path path, size_t message_bytes);
size_t hbs_parse_count(const char *text, size_t least, size_t most);

#endif
