#include "measure/checks/spec.h"

#include "measure/base/fail.h"
#include "measure/timing/machine.h"
#include "measure/checks/instruments.h"
#include "measure/checks/openssl.h"
#include "measure/isolation/plugin.h"

#include <stdlib.h>

hbs_spec hbs_spec_of(const char *target) {
    hbs_spec spec;
    char *const fields[] = {spec.scheme, spec.hash, spec.isa, spec.engine};
    for (size_t i = 0; i < HBS_COUNT(fields); i++) {
        const size_t length = strcspn(target, ":");
        snprintf(fields[i], HBS_NAME_BYTES, "%.*s", (int)length, target);
        target += length + (target[length] != 0);
    }
    return spec;
}

hbs_status hbs_find_target(hbs_scheme *scheme, const char *target, hbs_features cpu) {
    const hbs_spec spec = hbs_spec_of(target);
    const char *path = hbs_plugin_path(spec.hash);
    const hbs_hash_type *plugin = path ? hbs_plugin_load(path)->hash : NULL;
    const char *hash = hbs_openssl_twin(spec.hash);
    const hbs_status status =
        hbs_scheme_find_with(scheme, spec.scheme, *hash ? hash : NULL, *spec.isa ? spec.isa : NULL,
                             spec.engine, cpu, plugin);
    if (status != HBS_OK || hash == spec.hash)
        return status;
    if ((scheme->standard || scheme->custom) && !hbs_instruments_of(scheme->family)->digest)
        return HBS_ERR_HASH_MISMATCH;
    hbs_openssl_take_over(scheme);
    return HBS_OK;
}

bool hbs_is_plugin_target(const char *target) {
    const hbs_spec spec = hbs_spec_of(target);
    return hbs_plugin_path(spec.hash) != NULL;
}

hbs_scheme hbs_parse_target(const char *target) {
    const hbs_spec spec = hbs_spec_of(target);
    if (hbs_plugin_path(spec.hash))
        hbs_plugin_supervise(spec.hash);
    hbs_scheme scheme;
    hbs_require(hbs_find_target(&scheme, target, hbs_machine_features()));
    return scheme;
}

double hbs_parse_number(const char *text) {
    char *end = NULL;
    const double number = text ? strtod(text, &end) : 0;
    if (end == text || *end)
        hbs_fail(HBS_EXIT_USAGE, "not a number: %s", text ? text : "");
    return number;
}
