/* Runs operations on code whose basic blocks count their own executions, and prints the counts as
 * lines of JSON. scripts/hbsbench/model/ makes that code, and docs/cpus.md says why.
 *
 *   signatures TARGET                 a line for each operation, on a CPU that has every feature
 *   hashes (NAME BYTES INPUTS)...     a line for each call of a primitive of the papers */
#include "measure/base/fail.h"
#include "measure/base/random.h"
#include "measure/checks/signed.h"
#include "measure/checks/spec.h"
#include "other-primitives/catalogue.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MESSAGE_BYTES = 59, STATEFUL_SIGNATURES = 128, VERIFICATIONS = 8, LONGEST_INPUT = 4096 };

extern uint64_t hbs_block_counts[];
extern const uint64_t hbs_block_total;

static void start(void) {
    memset(hbs_block_counts, 0, hbs_block_total * sizeof *hbs_block_counts);
}

static void print_counts(const char *name, int repeats) {
    printf("{\"name\":\"%s\",\"repeats\":%d,\"counts\":{", name, repeats);
    for (uint64_t i = 0, listed = 0; i < hbs_block_total; i++)
        if (hbs_block_counts[i])
            printf("%s\"%" PRIu64 "\":%" PRIu64, listed++ ? "," : "", i, hbs_block_counts[i]);
    puts("}}");
}

static void signatures(const char *target) {
    hbs_scheme scheme;
    hbs_require(hbs_find_target(&scheme, target, ~(hbs_features)0));
    uint64_t random = 0;
    hbs_signed item = hbs_signed_new(&scheme, MESSAGE_BYTES);
    hbs_signed_draw(&scheme, &item, &random);

    start();
    hbs_signed_keygen(&scheme, &item);
    print_counts("keygen", 1);

    const uint64_t capacity = scheme.signatures_per_key ? scheme.signatures_per_key : 1;
    const int repeats = capacity < STATEFUL_SIGNATURES ? (int)capacity : STATEFUL_SIGNATURES;
    start();
    for (int i = 0; i < repeats; i++)
        hbs_signed_sign(&scheme, &item);
    print_counts("sign", repeats);

    /* Another message gives other digits, and rejecting it takes as long as accepting a true one. */
    start();
    for (int i = 0; i < VERIFICATIONS; i++) {
        hbs_signed_draw(&scheme, &item, &random);
        hbs_signed_verify(&scheme, &item);
    }
    print_counts("verify", VERIFICATIONS);
    hbs_signed_free(&item);
}

static void hashes(char **arguments) {
    static uint8_t in[LONGEST_INPUT], out[LONGEST_INPUT];
    for (; arguments[0] && arguments[1] && arguments[2]; arguments += 3) {
        const hbs_primitive *primitive = hbs_find_primitive(arguments[0], HBS_PATH_AESNI).primitive;
        const size_t bytes = (size_t)hbs_parse_number(arguments[1]);
        const size_t inputs = (size_t)hbs_parse_number(arguments[2]);
        if (!primitive || inputs * hbs_sizes_of(primitive, bytes).slot > LONGEST_INPUT)
            hbs_fail(HBS_EXIT_USAGE, "%s cannot be modelled", arguments[0]);
        start();
        hbs_call_all(primitive, out, in, inputs,
                     &(hbs_context){.bytes = bytes, .rounds = primitive->rounds});
        print_counts(arguments[0], 1);
    }
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "signatures") == 0)
        signatures(argv[2]);
    else if (argc > 2 && strcmp(argv[1], "hashes") == 0)
        hashes(argv + 2);
    else
        hbs_fail(HBS_EXIT_USAGE, "this program is driven by `hbsbench model`");
    return EXIT_SUCCESS;
}
