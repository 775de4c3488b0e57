/* The commands that sign and verify without measuring. */
#include "measure/worker/commands.h"
#include "measure/timing/clocks.h"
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

static void print_progress(void *context, uint64_t done, uint64_t total) {
    (void)context;
    if (done % 1024 < HBS_ROW_LANES) {
        printf("{\"progress\":%.4f}\n", (double)done / (double)total);
        fflush(stdout);
    }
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

    hbs_signed_keygen(&scheme, &item);
    hbs_signed_sign(&scheme, &item);
    putchar('{');
    hbs_print_hex(stdout, "public_key", item.public_key, hbs_public_key_bytes(&scheme));
    hbs_print_hex(stdout, "signature", item.signature, hbs_signature_bytes(&scheme));
    printf("\"verified\":%s}\n", hbs_signed_verify(&scheme, &item) ? "true" : "false");
    hbs_signed_free(&item);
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
    size_t key_bytes, signature_bytes, message_bytes, context_bytes;
    uint8_t *key = read_input(&key_bytes);
    uint8_t *signature = read_input(&signature_bytes);
    uint8_t *message = read_input(&message_bytes);
    uint8_t *context = read_input(&context_bytes);
    const hbs_status status =
        hbs_verify_with_context(&scheme, signature, signature_bytes, message, message_bytes,
                                context, context_bytes, key, key_bytes);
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

void hbs_command_pace(char **arguments) {
    const hbs_scheme scheme = hbs_parse_target(arguments[0]);
    hbs_require(scheme.signatures_per_key ? HBS_OK : HBS_ERR_ARGUMENT);
    uint8_t *scratch = aligned_alloc(alignof(hbs_row), scheme.keygen_workspace_bytes);
    if (!scratch)
        hbs_fail(HBS_EXIT_USAGE, "%s", hbs_status_message(HBS_ERR_MEMORY));
    memset(scratch, 0, scheme.keygen_workspace_bytes); /* so that no page fault is timed */
    const hbs_instruments *instruments = hbs_instruments_of(scheme.family);

    const double start = hbs_seconds();
    size_t leaves = 0;
    while (hbs_seconds() - start < 0.03)
        leaves += instruments->make_leaves(&scheme, scratch);
    const double middle = hbs_seconds();
    instruments->hash_message(&scheme, scratch, scheme.keygen_workspace_bytes, false);
    printf("{\"seconds_per_leaf\":%g,\"seconds_per_byte\":%g}\n",
           (middle - start) / (double)(leaves ? leaves : 1),
           (hbs_seconds() - middle) / (double)scheme.keygen_workspace_bytes);
    free(scratch);
}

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
