#include "measure/cases/plugin_primitives.h"

#include "measure/base/fail.h"
#include "measure/isolation/plugin.h"
#include "measure/checks/spec.h"
#include "other-primitives/batched.h"

enum { PORTABLE, AESNI, TIERS };
static hbs_kernels backends[TIERS];

/* clang-format off */
#define WIDTHS(X, function, tier)                                                                  \
    X(function, tier, 1) X(function, tier, 2) X(function, tier, 3) X(function, tier, 4)            \
    X(function, tier, 5) X(function, tier, 6) X(function, tier, 7) X(function, tier, 8)
#define DEFINE(function, tier, n)                                                                  \
    static bool function##_##tier##_##n(uint8_t *out, const uint8_t *in, const hbs_context *c) {   \
        (void)c;                                                                                   \
        hbs_batched_##function(out, in, n, &backends[tier]);                                       \
        return true;                                                                               \
    }
#define LIST(function, tier, n) [n] = function##_##tier##_##n,
#define DESCRIBE(function, tier, bytes)                                                            \
    {#function, .lengths = HBS_EXACTLY(bytes), .output_bytes = 32,                                 \
     .call = {WIDTHS(LIST, function, tier)}}

WIDTHS(DEFINE, f, PORTABLE) WIDTHS(DEFINE, h, PORTABLE)
WIDTHS(DEFINE, f, AESNI) WIDTHS(DEFINE, h, AESNI)
static const hbs_primitive patterns[TIERS][2] = {
    {DESCRIBE(f, PORTABLE, 32), DESCRIBE(h, PORTABLE, 64)},
    {DESCRIBE(f, AESNI, 32), DESCRIBE(h, AESNI, 64)},
};
/* clang-format on */

const hbs_primitive_set *hbs_plugin_set(hbs_path path) {
    static hbs_primitive_set sets[TIERS];
    const size_t tier = path == HBS_PATH_AESNI ? AESNI : PORTABLE;
    hbs_primitive_set *set = &sets[tier];
    if (set->primitives)
        return set;
    while (hbs_plugin_name(set->count / 2))
        set->count += 2;
    hbs_primitive *primitives = hbs_allocate(set->count, sizeof *primitives);
    for (size_t i = 0; i < set->count; i++) {
        primitives[i] = patterns[tier][i % 2];
        primitives[i].family = hbs_plugin_name(i / 2);
        char *name = hbs_allocate(HBS_NAME_BYTES, 1);
        snprintf(name, HBS_NAME_BYTES, "%s-%s", primitives[i].family, primitives[i].name);
        primitives[i].name = name;
    }
    set->primitives = primitives;
    return set;
}

hbs_found hbs_find_plugin_primitive(const char *name, hbs_path path) {
    const hbs_primitive_set *set = hbs_plugin_set(path);
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(set->primitives[i].name, name) == 0)
            return (hbs_found){&set->primitives[i], set};
    return (hbs_found){NULL, NULL};
}

void hbs_plugin_set_up(const char *plugin) {
    const hbs_hash_type *hash = hbs_plugin_load(hbs_plugin_path(plugin))->hash;
    backends[PORTABLE] = hbs_kernels_select(hash, HBS_ISA_PORTABLE, 0);
    backends[AESNI] = hbs_kernels_select(hash, HBS_ISA_AESNI, hbs_tiers[HBS_ISA_AESNI].needs);
}
