/* The commands that look names up and examine others' code, and sign nothing. */
#include "measure/worker/commands.h"
#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/cases/library.h"
#include "measure/timing/machine.h"
#include "measure/checks/openssl.h"
#include "measure/isolation/plugin.h"
#include "measure/checks/spec.h"

static void print_names(const char *key, const char *(*name_of)(size_t)) {
    printf(",\"%s\":[", key);
    for (size_t i = 0; name_of(i); i++)
        printf("%s\"%s\"", i ? "," : "", name_of(i));
    putchar(']');
}

static const char *standard_name(size_t i) {
    const size_t xmss = XMSS_NAMES - XMSS_FIRST_STANDARD_NAME;
    return i < xmss ? hbs_xmss_name(XMSS_FIRST_STANDARD_NAME + i)
                    : hbs_slhdsa_name(SLHDSA_FIRST_STANDARD_NAME + i - xmss);
}

static const char *native_isa_name(size_t i) {
    return i < HBS_ISA_NATIVE_COUNT ? hbs_isa_name(i) : NULL;
}

static const char *foreign_isa_name(size_t i) {
    return hbs_isa_name(HBS_ISA_NATIVE_COUNT + i);
}

void hbs_command_info(char **arguments) {
    (void)arguments;
    fputs("{\"event\":\"names\"", stdout);
    print_names("schemes", hbs_scheme_name);
    print_names("standards", standard_name);
    print_names("hashes", hbs_hash_name);
    print_names("isas", native_isa_name);
    print_names("foreign_isas", foreign_isa_name);
    print_names("engines", hbs_engine_name);
    print_names("openssl_hashes", hbs_openssl_name);
    printf(",\"openssl\":%s}\n", hbs_openssl_present() ? "true" : "false");
    hbs_machine_print(stdout, -1);
}

static void print_kernels(const char *wide, const char *narrow) {
    printf("\"wide\":\"%s\",\"narrow\":\"%s\"", wide, narrow);
}

static void print_slhdsa_kernels(const slhdsa_params *params, const hbs_kernels *kernels) {
    if (params->set.standard)
        print_kernels(params->digest.wide->name, params->digest.narrow->name);
    else
        print_kernels(kernels->wide->name, kernels->narrow->name);
    if (params->set.form == SLHDSA_GENERIC)
        printf(",\"digest\":\"%s\"", params->digest.narrow->name);
    if (params->long_digest.id == HBS_SHA512)
        printf(",\"sha512_wide\":\"%s\",\"sha512_narrow\":\"%s\"", params->long_digest.wide->name,
               params->long_digest.narrow->name);
}

static void print_target(const hbs_scheme *scheme) {
    const hbs_kernels *kernels = &scheme->kernels;
    const xmss_set *set = &scheme->xmss.set;
    printf("{\"scheme\":\"%s\",\"hash\":\"%s\",\"isa\":\"%s\",\"engine\":\"%s\",", scheme->name,
           scheme->hash, hbs_scheme_isa(scheme), hbs_engine_name(scheme->engine));
    if (hbs_scheme_standard(scheme))
        printf("\"standard\":\"%s\",", hbs_scheme_standard(scheme));
    if (set->layers)
        printf("\"trees\":{\"height\":%u,\"layers\":%u},", set->height, set->layers);
    if (scheme->slhdsa.form && !scheme->slhdsa.set.standard)
        printf("\"form\":\"%s\",", scheme->slhdsa.set.form == SLHDSA_SPONGE ? "sponge" : "generic");
    fputs("\"kernels\":{", stdout);
    if (scheme->slhdsa.form) {
        print_slhdsa_kernels(&scheme->slhdsa, kernels);
    } else if (set->standard) {
        print_kernels(scheme->xmss.digest.wide->name, scheme->xmss.digest.narrow->name);
    } else {
        print_kernels(kernels->wide->name, kernels->narrow->name);
        printf(",\"%s\":\"%s\"", set->layers ? "digest" : "prg",
               set->layers ? scheme->xmss.digest.narrow->name : kernels->prg->name);
    }
    printf("},\"sizes\":{\"seed\":%zu,\"public_key\":%zu,\"secret_key\":%zu,\"signature\":%zu}}\n",
           scheme->seed_bytes, scheme->public_key_bytes, scheme->secret_key_bytes,
           scheme->signature_bytes);
}

static void describe(char **targets, hbs_features cpu) {
    for (; *targets; targets++) {
        hbs_scheme scheme;
        const hbs_status status = hbs_find_target(&scheme, *targets, cpu);
        if (status == HBS_ERR_HASH_MISMATCH) {
            puts("{\"wrong_hash\":true}");
            continue;
        }
        hbs_require(status);
        print_target(&scheme);
    }
}

void hbs_command_describe(char **arguments) {
    describe(arguments, hbs_machine_features());
}

void hbs_command_describe_anywhere(char **arguments) {
    describe(arguments, hbs_tiers[HBS_ISA_NATIVE_COUNT - 1].needs);
}

enum { PATIENCE, PREFIX, PATH };

static void find_interface(void *context, void *reply) {
    char **arguments = (char **)context;
    const char *interface = hbs_library_interface(arguments[PATH], arguments[PREFIX]);
    snprintf(reply, HBS_NAME_BYTES, "%s", interface ? interface : "");
}

void hbs_command_probe(char **arguments) {
    hbs_sandbox sandbox;
    char interface[HBS_NAME_BYTES] = "";
    hbs_sandbox_open(&sandbox, sizeof interface, hbs_parse_number(arguments[PATIENCE]));
    hbs_sandbox_call(&sandbox, find_interface, (void *)arguments, interface, sizeof interface);
    putchar('{');
    hbs_print_text(stdout, "interface", interface);
    hbs_print_text(stdout, "fault", sandbox.fault);
    puts("\"event\":\"probe\"}");
    hbs_sandbox_close(&sandbox);
}

void hbs_command_vet(char **arguments) {
    const char *fault = hbs_plugin_vet(arguments[0]);
    putchar('{');
    hbs_print_text(stdout, "fault", fault);
    puts("\"event\":\"vet\"}");
}
