/* Parses the worker's arguments. A TARGET is SCHEME:HASH:ISA:ENGINE, where HASH and ISA may be
 * empty. */
#ifndef HBS_SPEC_H
#define HBS_SPEC_H

#include "lib/handles.h"

typedef struct {
    char scheme[HBS_NAME_BYTES], hash[HBS_NAME_BYTES], isa[HBS_NAME_BYTES], engine[HBS_NAME_BYTES];
} hbs_spec;

hbs_spec hbs_spec_of(const char *target);

bool hbs_is_plugin_target(const char *target);

/* Looks a target up. Unlike the library, it also knows the OpenSSL hashes and the plug-ins. */
hbs_status hbs_find_target(hbs_scheme *scheme, const char *target, hbs_features cpu);

/* A target gets the kernels for this machine. Both stop the worker on a bad argument. After a
 * target with a plug-in, the rest of the command runs under supervision (sandbox.h). */
hbs_scheme hbs_parse_target(const char *target);
double hbs_parse_number(const char *text);

#endif
