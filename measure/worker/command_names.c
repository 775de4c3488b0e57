/* The commands that look up names and examine external code. None of them signs. */
#include "measure/worker/commands.h"
#include "lib/families.h"
#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/cases/library.h"
#include "measure/timing/machine.h"
#include "measure/checks/instruments.h"
#include "measure/checks/openssl.h"
#include "measure/isolation/plugin.h"
#include "measure/checks/spec.h"
#include "primitives/hashes/table.h"

static void print_names(const char *key, const char *(*name_of)(size_t)) {
    printf(",\"%s\":[", key);
    for (size_t i = 0; name_of(i); i++)
        printf("%s\"%s\"", i ? "," : "", name_of(i));
    putchar(']');
}

static void print_standards(void) {
    const char *comma = "";
    fputs(",\"standards\":[", stdout);
    for (const hbs_family *const *family = hbs_families; *family; family++) {
        for (size_t i = 0; i < (*family)->set_count; i++) {
            if (hbs_name_fixes_hash(*family, (*family)->set_name(i))) {
                printf("%s\"%s\"", comma, (*family)->set_name(i));
                comma = ",";
            }
        }
    }
    putchar(']');
}

static void print_families(void) {
    fputs(",\"families\":{", stdout);
    for (size_t f = 0; hbs_families[f]; f++) {
        const hbs_family *family = hbs_families[f];
        printf("%s\"%s\":{\"label\":\"%s\",\"own_hash\":\"%s\",\"example\":\"%s\",", f ? "," : "",
               family->name, family->label, family->own_hash, family->example);
        hbs_print_text(stdout, "pattern", family->pattern ? family->pattern : "");
        fputs("\"schemes\":[", stdout);
        for (size_t i = 0; i < family->set_count; i++)
            printf("%s\"%s\"", i ? "," : "", family->set_name(i));
        fputs("]}", stdout);
    }
    putchar('}');
}

static void print_hash_types(void) {
    fputs(",\"hash_types\":{", stdout);
    for (size_t h = 0; hbs_hash_types[h]; h++) {
        const hbs_hash_type *hash = hbs_hash_types[h];
        printf("%s\"%s\":{\"label\":\"%s\",\"f_aes_rounds\":%u,\"h_aes_rounds\":%u,\"aliases\":[",
               h ? "," : "", hash->name, hash->label, hash->f_aes_rounds, hash->h_aes_rounds);
        for (size_t i = 0; i < HBS_COUNT(hash->aliases) && hash->aliases[i]; i++)
            printf("%s\"%s\"", i ? "," : "", hash->aliases[i]);
        fputs("]}", stdout);
    }
    fputs("},\"digests\":{", stdout);
    for (size_t i = 0; i < HBS_DIGEST_COUNT; i++)
        printf("%s\"%s\":{\"label\":\"%s\"}", i ? "," : "", hbs_digest_types[i].name,
               hbs_digest_types[i].label);
    putchar('}');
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
    print_standards();
    print_families();
    print_hash_types();
    print_names("hashes", hbs_hash_name);
    print_names("isas", native_isa_name);
    print_names("foreign_isas", foreign_isa_name);
    print_names("engines", hbs_engine_name);
    print_names("prehashes", hbs_prehash_name);
    print_names("openssl_hashes", hbs_openssl_name);
    printf(",\"openssl\":%s}\n", hbs_openssl_present() ? "true" : "false");
    hbs_machine_print(stdout, -1);
}

static size_t list_kernels(const hbs_scheme *scheme, hbs_kernel_use uses[HBS_MOST_KERNEL_USES]) {
    const hbs_instruments *instruments = hbs_instruments_of(scheme->family);
    return (size_t)((instruments->list_kernels ? instruments->list_kernels
                                               : hbs_list_hash_kernels)(scheme, uses) -
                    uses);
}

static const char *status_of(const hbs_scheme *scheme) {
    if (!scheme->standard)
        return "research";
    return scheme->draft ? "draft" : "standard";
}

/* Result files store this reply, so it has no members but theirs. */
static void print_target(const hbs_scheme *scheme) {
    printf("{\"scheme\":\"%s\",\"hash\":\"%s\",\"isa\":\"%s\",\"engine\":\"%s\",", scheme->name,
           scheme->hash, hbs_scheme_isa(scheme), hbs_engine_name(scheme->engine));
    if (scheme->standard)
        printf("\"standard\":\"%s\",", scheme->standard);
    hbs_print_text(stdout, "status", status_of(scheme));
    if (scheme->layers)
        printf("\"trees\":{\"height\":%zu,\"layers\":%zu},", scheme->layers * scheme->tree_height,
               scheme->layers);
    if (scheme->form)
        printf("\"form\":\"%s\",", scheme->form);
    fputs("\"kernels\":{", stdout);
    hbs_kernel_use uses[HBS_MOST_KERNEL_USES];
    for (size_t i = 0, count = list_kernels(scheme, uses); i < count; i++)
        printf("%s\"%s\":\"%s\"", i ? "," : "", uses[i].role, uses[i].backend);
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

/* Prints whose name this is, or the rule that it breaks. */
static void print_parsed(const char *name) {
    hbs_scheme scheme;
    const bool known = hbs_scheme_parse(&scheme, name);
    putchar('{');
    hbs_print_text(stdout, "scheme", known ? scheme.name : "");
    hbs_print_text(stdout, "family", known ? scheme.family->name : "");
    hbs_print_text(stdout, "refusal", !known && scheme.refusal ? scheme.refusal : "");
    printf("\"fixes_hash\":%s}\n", known && scheme.hash ? "true" : "false");
}

static void print_work(const char *key, hbs_work work) {
    printf("\"%s\":{\"keygen\":%.3f,\"sign\":%.3f,\"verify\":%.3f},", key, work.keygen, work.sign,
           work.verify);
}

static void print_facts(const hbs_scheme *scheme) {
    const hbs_facts facts = hbs_facts_of(scheme);
    const hbs_few_time *few = &facts.few_time;
    hbs_print_text(stdout, "status", status_of(scheme));
    hbs_print_text(stdout, "source", facts.source ? facts.source : "");
    const char *hash_caution = scheme->kernels.hash->caution;
    hbs_print_text(stdout, "hash_caution", hash_caution ? hash_caution : "");
    hbs_print_text(stdout, "set_caution", facts.caution ? facts.caution : "");
    fputs("\"parameters\":{", stdout);
    for (size_t i = 0; i < HBS_COUNT(facts.parameters) && facts.parameters[i].name; i++)
        printf("%s\"%s\":%zu", i ? "," : "", facts.parameters[i].name, facts.parameters[i].value);
    printf("},\"most_bits\":%zu,\"hash_bits\":%u,\"log2_signatures\":%zu,", facts.security_bits,
           scheme->kernels.hash->security_bits, facts.log2_signatures);
    if (few->openings)
        printf("\"few_time\":{\"height\":%zu,\"leaf_bits\":%zu,\"openings\":%zu,\"revealed\":%zu},",
               few->height, few->leaf_bits, few->openings, few->revealed);
    print_work("calls", facts.calls);
    print_work("blocks", facts.blocks);
    if (scheme->signatures_per_key) { /* how often each operation needs each part */
        print_work("leaf", hbs_stateful_work(scheme, (hbs_part_costs){.leaf = 1}));
        print_work("node", hbs_stateful_work(scheme, (hbs_part_costs){.node = 1}));
        print_work("one_time_sign",
                   hbs_stateful_work(scheme, (hbs_part_costs){.one_time_sign = 1}));
        print_work("one_time_verify",
                   hbs_stateful_work(scheme, (hbs_part_costs){.one_time_verify = 1}));
    }
}

static void print_details(const char *target) {
    hbs_scheme scheme;
    hbs_require(hbs_find_target(&scheme, target, hbs_tiers[HBS_ISA_NATIVE_COUNT - 1].needs));
    printf("{\"family\":\"%s\",\"hash_type\":\"%s\",\"most_context_bytes\":%zu,"
           "\"randomness_bytes\":%zu,",
           scheme.family->name, scheme.kernels.hash->kernels->name, scheme.most_context_bytes,
           scheme.hedge_bytes);
    print_facts(&scheme);
    fputs("\"kernels\":[", stdout);
    hbs_kernel_use uses[HBS_MOST_KERNEL_USES];
    for (size_t i = 0, count = list_kernels(&scheme, uses); i < count; i++)
        printf("%s{\"role\":\"%s\",\"function\":\"%s\",\"backend\":\"%s\"}", i ? "," : "",
               uses[i].role, uses[i].set->name, uses[i].backend);
    puts("]}");
}

/* Each argument is a target, or the bare name of a scheme. */
void hbs_command_details(char **arguments) {
    for (; *arguments; arguments++)
        (strchr(*arguments, ':') ? print_details : print_parsed)(*arguments);
}

enum { TIMEOUT, PATH };

static void find_interface(void *context, void *reply) {
    char **arguments = (char **)context;
    const char *interface = hbs_libcrypto_version(arguments[PATH]);
    snprintf(reply, HBS_NAME_BYTES, "%s", interface ? interface : "");
}

void hbs_command_probe(char **arguments) {
    hbs_sandbox sandbox;
    char interface[HBS_NAME_BYTES] = "";
    hbs_sandbox_open(&sandbox, sizeof interface,
                     hbs_library_timeout(hbs_parse_number(arguments[TIMEOUT])));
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
    hbs_print_hex(stdout, "outputs", hbs_vetted_outputs()->bytes, 2 * sizeof(hbs_node));
    puts("\"event\":\"vet\"}");
}
