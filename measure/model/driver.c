/* Runs operations on instrumented code, and prints a line of JSON for each (trace.h).
 * scripts/hbsbench/model/ makes that code, and docs/cpus.md says why. The arguments are the files
 * of the cores to simulate, and then one of these:
 *
 *   signatures TARGET                    each operation, on a CPU that has every feature
 *   hashes (NAME MODE BYTES INPUTS)...   calls of primitives of the papers */
#include "measure/base/fail.h"
#include "measure/base/random.h"
#include "measure/checks/signed.h"
#include "measure/checks/spec.h"
#include "measure/model/trace.h"
#include "other-primitives/catalogue.h"

#include <stdlib.h>

enum {
    MESSAGE_BYTES = 59,
    STATEFUL_SIGNATURES = 128,
    VERIFICATIONS = 32,
    CALLS = 1024,
    LONGEST_INPUT = 4096,
};

static void signatures(const char *target) {
    hbs_scheme scheme;
    hbs_require(hbs_find_target(&scheme, target, ~(hbs_features)0));
    uint64_t random = 0;
    hbs_signed item = hbs_signed_new(&scheme, MESSAGE_BYTES);
    hbs_signed_draw(&scheme, &item, &random);

    if (!scheme.signatures_per_key) /* a measurement warms a short key generation up too */
        hbs_signed_keygen(&scheme, &item);
    hbs_trace_start();
    hbs_signed_keygen(&scheme, &item);
    hbs_trace_print(1);

    const uint64_t capacity = scheme.signatures_per_key ? scheme.signatures_per_key : 1;
    const int repeats = capacity < STATEFUL_SIGNATURES ? (int)capacity : STATEFUL_SIGNATURES;
    hbs_trace_start();
    for (int i = 0; i < repeats; i++)
        hbs_signed_sign(&scheme, &item);
    hbs_trace_print(repeats);

    /* A wrong signature takes as long to reject as a true one to accept. In a stateful scheme,
     * another message changes every digit. In a stateless one the nodes must change, and only the
     * index must stay in range, which SPHINCS-256 has in the eight bytes after the first 32. */
    hbs_trace_start();
    for (int i = 0; i < VERIFICATIONS; i++) {
        if (!scheme.signatures_per_key)
            hbs_random_fill(&random, item.signature + 40, scheme.signature_bytes - 40);
        hbs_signed_draw(&scheme, &item, &random);
        hbs_signed_verify(&scheme, &item);
    }
    hbs_trace_print(VERIFICATIONS);
    hbs_signed_free(&item);
}

static void hashes(char **arguments) {
    static uint8_t in[LONGEST_INPUT], apart[LONGEST_INPUT];
    for (; arguments[0] && arguments[1] && arguments[2] && arguments[3]; arguments += 4) {
        const hbs_primitive *primitive = hbs_find_primitive(arguments[0], HBS_PATH_AESNI).primitive;
        uint8_t *out = strcmp(arguments[1], "latency") == 0 ? in : apart;
        const size_t bytes = (size_t)hbs_parse_number(arguments[2]);
        const size_t inputs = (size_t)hbs_parse_number(arguments[3]);
        if (!primitive || inputs * hbs_sizes_of(primitive, bytes).slot > LONGEST_INPUT)
            hbs_fail(HBS_EXIT_USAGE, "%s cannot be modelled", arguments[0]);
        const hbs_context context = {.bytes = bytes, .rounds = primitive->rounds};
        hbs_trace_start();
        for (int i = 0; i < CALLS; i++)
            hbs_call_all(primitive, out, in, inputs, &context);
        hbs_trace_print(CALLS);
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "signatures") == 0 && i + 2 == argc) {
            signatures(argv[i + 1]);
            return EXIT_SUCCESS;
        }
        if (strcmp(argv[i], "hashes") == 0) {
            hashes(argv + i + 1);
            return EXIT_SUCCESS;
        }
        hbs_trace_add_core(argv[i]);
    }
    hbs_fail(HBS_EXIT_USAGE, "this program is driven by `hbsbench model`");
}
