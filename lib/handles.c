/* From names to handles. */
#include "lib/handles.h"

#include "lib/extra_hash.h"

#include <stdlib.h>

/* Turns a number among all names into one among those of the type that it returns, or NULL. */
static const hbs_scheme_type *type_of_name(size_t *i) {
    static const hbs_scheme_type *const types[] = {&hbs_sphincs256_type, &hbs_xmss_type,
                                                   &hbs_slhdsa_type};
    for (size_t t = 0; t < HBS_COUNT(types); *i -= types[t++]->name_count)
        if (*i < types[t]->name_count)
            return types[t];
    return NULL;
}

const char *hbs_scheme_name(size_t i) {
    const hbs_scheme_type *type = type_of_name(&i);
    return type ? type->name(i) : NULL;
}

static const hbs_hash_type *hash_type(size_t i) {
    for (const hbs_hash_type *const *type = hbs_hash_types; *type; type++)
        if (i-- == 0)
            return *type;
    return i == 0 ? hbs_extra_hash : NULL;
}

const char *hbs_hash_name(size_t i) {
    const hbs_hash_type *type = hash_type(i);
    return type ? type->name : NULL;
}

const char *hbs_isa_name(size_t i) {
    return i < HBS_ISA_COUNT ? hbs_tiers[i].name : NULL;
}

const char *hbs_engine_name(size_t i) {
    static const char *const names[] = {[HBS_ENGINE_TUNED] = "tuned", [HBS_ENGINE_PAPER] = "paper"};
    return i < HBS_ENGINE_COUNT ? names[i] : NULL;
}

/* Unlike tolower, the same in every locale. */
static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool same_name(const char *a, const char *b) {
    for (; lower(*a) == lower(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

static bool find(size_t *i, const char *(*name_of)(size_t), const char *name) {
    for (*i = 0; name_of(*i); ++*i)
        if (same_name(name_of(*i), name))
            return true;
    return false;
}

hbs_status hbs_isa_find(hbs_isa *isa, const char *name, hbs_features cpu) {
    size_t i = HBS_ISA_BEST;
    if (name && !find(&i, hbs_isa_name, name))
        return HBS_ERR_UNKNOWN_ISA;
    if (name && !hbs_cpu_has(cpu, hbs_tiers[i].needs))
        return HBS_ERR_CPU;
    *isa = (hbs_isa)i;
    return HBS_OK;
}

hbs_status hbs_isa_check(const char *isa) {
    hbs_isa found;
    return isa ? hbs_isa_find(&found, isa, hbs_cpu_features()) : HBS_ERR_ARGUMENT;
}

hbs_status hbs_kernels_find(hbs_kernels *kernels, const char *hash, const char *isa,
                            hbs_features cpu) {
    size_t i;
    if (!hash)
        return HBS_ERR_ARGUMENT;
    if (!find(&i, hbs_hash_name, hash))
        return HBS_ERR_UNKNOWN_HASH;
    hbs_isa tier;
    const hbs_status status = hbs_isa_find(&tier, isa, cpu);
    if (status == HBS_OK)
        *kernels = hbs_kernels_select(hash_type(i), tier, cpu);
    return status;
}

hbs_status hbs_scheme_find(hbs_scheme *scheme, const char *name, const char *hash, const char *isa,
                           const char *engine, hbs_features cpu) {
    size_t i, e = HBS_ENGINE_TUNED;
    if (!name)
        return HBS_ERR_ARGUMENT;
    if (!find(&i, hbs_scheme_name, name))
        return HBS_ERR_UNKNOWN_SCHEME;
    if (engine && !find(&e, hbs_engine_name, engine))
        return HBS_ERR_UNKNOWN_ENGINE;
    *scheme = (hbs_scheme){.name = hbs_scheme_name(i), .engine = (hbs_engine)e};
    scheme->type = type_of_name(&i);
    return scheme->type->configure(scheme, i, hash, isa, cpu);
}

hbs_status hbs_scheme_new(hbs_scheme **scheme, const char *name, const char *hash, const char *isa,
                          const char *engine) {
    hbs_scheme found;
    const hbs_status status =
        scheme ? hbs_scheme_find(&found, name, hash, isa, engine, hbs_cpu_features())
               : HBS_ERR_ARGUMENT;
    if (status != HBS_OK)
        return status;
    hbs_scheme *made = malloc(sizeof *made);
    if (!made)
        return HBS_ERR_MEMORY;
    *made = found;
    *scheme = made;
    return HBS_OK;
}

hbs_status hbs_hash_new(hbs_hash **hash, const char *name, const char *isa) {
    hbs_kernels found;
    const hbs_status status =
        hash ? hbs_kernels_find(&found, name, isa, hbs_cpu_features()) : HBS_ERR_ARGUMENT;
    if (status != HBS_OK)
        return status;
    hbs_hash *made = malloc(sizeof *made);
    if (!made)
        return HBS_ERR_MEMORY;
    made->kernels = found;
    *hash = made;
    return HBS_OK;
}

void hbs_scheme_free(hbs_scheme *scheme) {
    free(scheme);
}

void hbs_hash_free(hbs_hash *hash) {
    free(hash);
}

const char *hbs_scheme_isa(const hbs_scheme *scheme) {
    return scheme ? hbs_isa_name(scheme->kernels.isa) : NULL;
}

const char *hbs_scheme_standard(const hbs_scheme *scheme) {
    if (!scheme)
        return NULL;
    return scheme->xmss.set.standard ? scheme->xmss.set.standard : scheme->slhdsa.set.standard;
}

uint32_t hbs_scheme_oid(const hbs_scheme *scheme) {
    return scheme ? scheme->xmss.set.oid : 0;
}

const char *hbs_hash_isa(const hbs_hash *hash) {
    return hash ? hbs_isa_name(hash->kernels.isa) : NULL;
}
