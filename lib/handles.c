/* Turns names into handles. */
#include "lib/handles.h"

#include "lib/families.h"
#include "primitives/hashes/table.h"

#include <stdlib.h>

#define DECLARE(name) extern const hbs_family hbs_##name##_family;
#define LIST(name) &hbs_##name##_family,
HBS_FAMILIES(DECLARE)
const hbs_family *const hbs_families[] = {HBS_FAMILIES(LIST) NULL};

const char *hbs_scheme_name(size_t i) {
    for (const hbs_family *const *family = hbs_families; *family; i -= (*family++)->set_count)
        if (i < (*family)->set_count)
            return (*family)->set_name(i);
    return NULL;
}

const char *hbs_hash_name(size_t i) {
    for (const hbs_hash_type *const *type = hbs_hash_types; *type; type++)
        if (i-- == 0)
            return (*type)->name;
    return NULL;
}

const char *hbs_isa_name(size_t i) {
    return i < HBS_ISA_COUNT ? hbs_tiers[i].name : NULL;
}

const char *hbs_engine_name(size_t i) {
    static const char *const names[] = {[HBS_ENGINE_TUNED] = "tuned", [HBS_ENGINE_PAPER] = "paper"};
    return i < HBS_ENGINE_COUNT ? names[i] : NULL;
}

static bool find(size_t *i, const char *(*name_of)(size_t), const char *name) {
    for (*i = 0; name_of(*i); ++*i)
        if (hbs_same_name(name_of(*i), name))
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

static bool is_called(const hbs_hash_type *type, const char *name) {
    for (size_t i = 0; i < HBS_COUNT(type->aliases); i++)
        if (type->aliases[i] && hbs_same_name(type->aliases[i], name))
            return true;
    return hbs_same_name(type->name, name);
}

static hbs_status find_kernels(hbs_kernels *kernels, const char *hash, const char *isa,
                               hbs_features cpu, const hbs_hash_type *plugin) {
    if (!hash)
        return HBS_ERR_ARGUMENT;
    const hbs_hash_type *const *built_in = hbs_hash_types;
    while (*built_in && !is_called(*built_in, hash))
        built_in++;
    const hbs_hash_type *type = plugin && is_called(plugin, hash) ? plugin : *built_in;
    if (!type)
        return HBS_ERR_UNKNOWN_HASH;
    hbs_isa tier;
    const hbs_status status = hbs_isa_find(&tier, isa, cpu);
    if (status == HBS_OK)
        *kernels = hbs_kernels_select(type, tier, cpu);
    return status;
}

hbs_status hbs_kernels_find(hbs_kernels *kernels, const char *hash, const char *isa,
                            hbs_features cpu) {
    return find_kernels(kernels, hash, isa, cpu, NULL);
}

bool hbs_scheme_parse(hbs_scheme *scheme, const char *name) {
    for (const hbs_family *const *family = hbs_families; *family; family++) {
        *scheme = (hbs_scheme){.family = *family};
        if ((*family)->parse(scheme, name))
            return true;
        if (scheme->refusal)
            break;
    }
    return false;
}

const char *hbs_scheme_refusal(const char *name) {
    hbs_scheme scheme;
    return name && !hbs_scheme_parse(&scheme, name) ? scheme.refusal : NULL;
}

hbs_status hbs_scheme_find_with(hbs_scheme *scheme, const char *name, const char *hash,
                                const char *isa, const char *engine, hbs_features cpu,
                                const hbs_hash_type *plugin) {
    size_t engine_number = HBS_ENGINE_TUNED;
    if (!name)
        return HBS_ERR_ARGUMENT;
    if (!hbs_scheme_parse(scheme, name))
        return HBS_ERR_UNKNOWN_SCHEME;
    if (engine && !find(&engine_number, hbs_engine_name, engine))
        return HBS_ERR_UNKNOWN_ENGINE;
    if (hash && scheme->hash)
        return HBS_ERR_HASH_MISMATCH;
    const hbs_status status =
        find_kernels(&scheme->kernels, hash ? hash : scheme->hash, isa, cpu, plugin);
    if (status != HBS_OK)
        return status;
    scheme->hash = scheme->kernels.hash->name;
    scheme->engine = (hbs_engine)engine_number;
    scheme->cpu = cpu;
    return scheme->family->configure(scheme);
}

hbs_status hbs_scheme_find(hbs_scheme *scheme, const char *name, const char *hash, const char *isa,
                           const char *engine, hbs_features cpu) {
    return hbs_scheme_find_with(scheme, name, hash, isa, engine, cpu, NULL);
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
    return scheme ? scheme->standard : NULL;
}

int hbs_scheme_is_draft(const hbs_scheme *scheme) {
    return scheme && scheme->draft;
}

uint32_t hbs_scheme_oid(const hbs_scheme *scheme) {
    return scheme ? scheme->oid : 0;
}

const char *hbs_hash_isa(const hbs_hash *hash) {
    return hash ? hbs_isa_name(hash->kernels.isa) : NULL;
}
