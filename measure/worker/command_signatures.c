/* The commands that sign and verify without measuring. */
#include "measure/worker/commands.h"
#include "measure/base/fail.h"
#include "measure/checks/footprint.h"
#include "measure/base/json.h"
#include "measure/checks/instruments.h"
#include "measure/checks/known_answer.h"
#include "measure/isolation/sandbox.h"
#include "measure/checks/signed.h"
#include "measure/checks/spec.h"
#include "supercop-glue/checksum.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static const size_t small_stack_bytes = (size_t)128 * 1024;

static uint8_t *read_input(size_t *length) {
    uint8_t header[8];
    if (fread(header, sizeof header, 1, stdin) == 1) {
        *length = (size_t)hbs_load_le64(header);
        uint8_t *bytes = hbs_allocate(*length, 1);
        if (fread(bytes, 1, *length, stdin) == *length)
            return bytes;
    }
    hbs_fail(HBS_EXIT_USAGE, "the worker's input is cut short");
}

/* The two long steps of `kat`, and the last share of either that was printed. */
static const char *step = "keygen";
static double printed;

static void print_progress(void *context, uint64_t done, uint64_t total) {
    (void)context;
    const double share = (double)done / (double)total;
    if (share - printed >= 0.002) {
        printf("{\"step\":\"%s\",\"progress\":%.4f}\n", step, printed = share);
        fflush(stdout);
    }
}

/* An INTERFACE is "pure", "internal" or the name of a pre-hash digest. The default is pure. */
static hbs_options options_for(const char *interface) {
    if (!interface || strcmp(interface, "pure") == 0)
        return (hbs_options){0};
    if (strcmp(interface, "internal") == 0)
        return (hbs_options){.internal = 1};
    return (hbs_options){.prehash = interface};
}

void hbs_command_kat(char **arguments) {
    const hbs_scheme scheme = hbs_parse_target(arguments[0]);
    hbs_signed item = hbs_signed_new(&scheme, 0);
    item.index = strtoull(arguments[1], NULL, 10);
    item.progress = print_progress;
    size_t seed_bytes;
    free(item.seed);
    free(item.message);
    item.seed = read_input(&seed_bytes);
    item.message = read_input(&item.message_bytes);
    hbs_require(seed_bytes == hbs_seed_bytes(&scheme) ? HBS_OK : HBS_ERR_LENGTH);

    item.options = options_for(arguments[2]);
    uint8_t *context = arguments[2] ? read_input(&item.options.context_length) : NULL;
    uint8_t *randomness = arguments[2] ? read_input(&item.options.randomness_length) : NULL;
    item.options.context = context;
    item.options.randomness = item.options.randomness_length ? randomness : NULL;

    hbs_signed_keygen(&scheme, &item);
    step = "sign";
    printed = 0;
    hbs_signed_sign(&scheme, &item);
    putchar('{');
    hbs_print_hex(stdout, "public_key", item.public_key, hbs_public_key_bytes(&scheme));
    hbs_print_hex(stdout, "signature", item.signature, hbs_signature_bytes(&scheme));
    printf("\"verified\":%s}\n", hbs_signed_verify(&scheme, &item) ? "true" : "false");
    hbs_signed_free(&item);
    free(context);
    free(randomness);
}

/* Prints the parameter sets that a refused public key may belong to. */
static void print_owners(const hbs_scheme *scheme, const uint8_t *key) {
    const hbs_instruments *instruments = hbs_instruments_of(scheme->family);
    hbs_set_name owners[2];
    const size_t count = instruments->key_owners ? instruments->key_owners(scheme, owners, key) : 0;
    fputs(",\"owners\":[", stdout);
    for (size_t i = 0; i < count; i++)
        printf("%s\"%s%s%s\"", i ? "," : "", owners[i].scheme, owners[i].hash ? " with " : "",
               owners[i].hash ? owners[i].hash : "");
    putchar(']');
}

void hbs_command_verify(char **arguments) {
    const hbs_scheme scheme = hbs_parse_target(arguments[0]);
    size_t key_bytes, signature_bytes, message_bytes;
    uint8_t *key = read_input(&key_bytes);
    uint8_t *signature = read_input(&signature_bytes);
    uint8_t *message = read_input(&message_bytes);
    hbs_options options = options_for(arguments[1]);
    uint8_t *context = read_input(&options.context_length);
    options.context = context;
    const hbs_status status = hbs_verify_with_options(&scheme, signature, signature_bytes, message,
                                                      message_bytes, key, key_bytes, &options);
    const bool foreign = status == HBS_ERR_KEY_MISMATCH || status == HBS_ERR_UNKNOWN_OID;
    if (status != HBS_ERR_BAD_SIGNATURE && !foreign)
        hbs_require(status);
    printf("{\"verified\":%s", status == HBS_OK ? "true" : "false");
    if (foreign)
        print_owners(&scheme, key);
    puts("}");
    free(key);
    free(signature);
    free(message);
    free(context);
}

void hbs_command_checksums(char **arguments) {
    const hbs_scheme scheme = hbs_parse_target(arguments[0]);
    const char *check = hbs_check_scheme(&scheme);
    uint8_t small[32], big[32];
    if (!hbs_checksum(small, &scheme, HBS_CHECKSUM_SMALL, hbs_heartbeat) ||
        !hbs_checksum(big, &scheme, HBS_CHECKSUM_BIG, hbs_heartbeat))
        hbs_refuse(&scheme, "rejects its own signature");
    putchar('{');
    hbs_print_hex(stdout, "small", small, sizeof small);
    hbs_print_hex(stdout, "big", big, sizeof big);
    printf("\"check\":\"%s\"}\n", check);
}

/* ---- The pace, for estimates of time ---- */

static const double pace_seconds = 0.03;

/* Other processes must not lengthen an estimate. */
static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static double seconds_per_leaf(const hbs_scheme *scheme) {
    uint8_t *scratch = aligned_alloc(alignof(hbs_row), scheme->keygen_workspace_bytes);
    if (!scratch)
        hbs_fail(HBS_EXIT_USAGE, "%s", hbs_status_message(HBS_ERR_MEMORY));
    memset(scratch, 0, scheme->keygen_workspace_bytes); /* so that no page fault is timed */
    const double start = cpu_seconds();
    size_t leaves = 0;
    do
        leaves += hbs_instruments_of(scheme->family)->make_leaves(scheme, scratch);
    while (cpu_seconds() - start < pace_seconds);
    free(scratch);
    return (cpu_seconds() - start) / (double)leaves;
}

static double seconds_per_signature(const hbs_scheme *scheme) {
    hbs_signed item = hbs_signed_new(scheme, 0);
    const double start = cpu_seconds();
    size_t made = 0;
    for (; made == 0 || cpu_seconds() - start < pace_seconds; made++)
        hbs_signed_sign(scheme, &item);
    hbs_signed_free(&item);
    return (cpu_seconds() - start) / (double)made;
}

/* A stateless scheme hashes the whole message before it finds the signature invalid. */
static double seconds_per_byte(const hbs_scheme *scheme) {
    hbs_signed item = hbs_signed_new(scheme, (size_t)1 << 20);
    const hbs_instruments *instruments = hbs_instruments_of(scheme->family);
    memset(item.message, 1, item.message_bytes);
    const double start = cpu_seconds();
    if (instruments->hash_message)
        instruments->hash_message(scheme, item.message, item.message_bytes, false);
    else
        hbs_signed_verify(scheme, &item);
    const double seconds = cpu_seconds() - start;
    hbs_signed_free(&item);
    return seconds / (double)item.message_bytes;
}

/* A call is what hbs_facts counts in `blocks`. */
void hbs_command_pace(char **arguments) {
    const hbs_scheme whole = hbs_parse_target(arguments[0]);
    const hbs_scheme scheme = whole.signatures_per_key ? whole : hbs_miniature(&whole);
    const hbs_work calls = hbs_facts_of(&scheme).blocks;
    printf("{\"seconds_per_byte\":%g,", seconds_per_byte(&scheme));
    if (!scheme.signatures_per_key) {
        printf("\"seconds_per_call\":%g}\n", seconds_per_signature(&scheme) / calls.sign);
        return;
    }
    const double leaf = seconds_per_leaf(&scheme);
    const double leaves = (double)((uint64_t)scheme.layers << scheme.tree_height);
    printf("\"seconds_per_leaf\":%g,\"seconds_per_call\":%g}\n", leaf,
           calls.keygen > 0 ? leaf * leaves / calls.keygen : 0);
}

/* ---- Memory ---- */

static void *sign_once(void *scheme) {
    hbs_signed item = hbs_signed_new(scheme, 0);
    hbs_signed_keygen(scheme, &item);
    hbs_signed_sign(scheme, &item);
    hbs_require(hbs_signed_verify(scheme, &item) ? HBS_OK : HBS_ERR_BAD_SIGNATURE);
    hbs_signed_free(&item);
    return NULL;
}

void hbs_command_footprint(char **arguments) {
    hbs_scheme scheme = hbs_parse_target(arguments[0]);
    const size_t signing = hbs_sign_heap_bytes(&scheme), keygen = scheme.keygen_workspace_bytes;
    printf("{\"heap\":%zu,\"stack\":%zu}\n", signing > keygen ? signing : keygen,
           hbs_run_on_stack(sign_once, &scheme, small_stack_bytes, NULL));
}
