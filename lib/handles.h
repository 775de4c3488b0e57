/* What is behind the handles of hbs.h, for the library, the worker and the tests. */
#ifndef HBS_HANDLES_H
#define HBS_HANDLES_H

#include "scheme/family.h"

struct hbs_hash {
    hbs_kernels kernels;
};

/* Offers a name to each family in turn. It fills in only what a family's `parse` does. */
bool hbs_scheme_parse(hbs_scheme *scheme, const char *name);

/* These look names up as hbs_scheme_new does, but for a CPU with the given features. */
hbs_status hbs_isa_find(hbs_isa *isa, const char *name, hbs_features cpu);
hbs_status hbs_kernels_find(hbs_kernels *kernels, const char *hash, const char *isa,
                            hbs_features cpu);
hbs_status hbs_scheme_find(hbs_scheme *scheme, const char *name, const char *hash, const char *isa,
                           const char *engine, hbs_features cpu);

/* Like hbs_scheme_find, but `hash` may also name `plugin`, which may be NULL. */
hbs_status hbs_scheme_find_with(hbs_scheme *scheme, const char *name, const char *hash,
                                const char *isa, const char *engine, hbs_features cpu,
                                const hbs_hash_type *plugin);

/* Returns the last arc of the OID of a digest that hbs_prehash_name lists, or 0. */
uint8_t hbs_prehash_arc(const char *name);

/* Returns the size of the one allocation that hbs_sign makes. */
size_t hbs_sign_heap_bytes(const hbs_scheme *scheme);

#endif
