/* The commands of the gate that time nothing. */
#include "measure/checks/calls.h"
#include "measure/worker/commands.h"
#include "measure/base/fail.h"
#include "measure/base/random.h"
#include "measure/cases/external.h"
#include "measure/checks/known_answer.h"
#include "measure/timing/machine.h"
#include "measure/checks/signed.h"
#include "measure/checks/spec.h"

#include <inttypes.h>

/* Stateful signing is counted over one period of the traversal at height 10, which is also one
 * bottom tree at height 5. */
enum { MESSAGE_BYTES = 59, STATEFUL_SIGNATURES = 32 };

void hbs_command_check(char **arguments) {
    const hbs_scheme scheme = hbs_parse_target(arguments[0]);
    printf("{\"check\":\"%s\"}\n", hbs_check_scheme(&scheme));
}

/* ---- The operations that are counted. Valgrind finds them by these names. ---- */

typedef void operation_fn(const hbs_scheme *scheme, hbs_signed *item);
operation_fn hbs_counted_keygen, hbs_counted_sign, hbs_counted_verify;
static volatile int operations_done; /* keeps the compiler from making tail calls */

void hbs_counted_keygen(const hbs_scheme *scheme, hbs_signed *item) {
    hbs_signed_keygen(scheme, item);
    operations_done = 1;
}

void hbs_counted_sign(const hbs_scheme *scheme, hbs_signed *item) {
    for (int i = scheme->signatures_per_key ? STATEFUL_SIGNATURES : 1; i > 0; i--)
        hbs_signed_sign(scheme, item);
    operations_done = 2;
}

void hbs_counted_verify(const hbs_scheme *scheme, hbs_signed *item) {
    if (!hbs_signed_verify(scheme, item))
        hbs_refuse(scheme, "rejects its own signature");
    operations_done = 3;
}

static operation_fn *const volatile operations[] = {hbs_counted_keygen, hbs_counted_sign,
                                                    hbs_counted_verify};

static hbs_signed seeded_item(const hbs_scheme *scheme) {
    hbs_signed item = hbs_signed_new(scheme, MESSAGE_BYTES);
    hbs_signed_draw(scheme, &item, &(uint64_t){0});
    return item;
}

/* This runs without supervision, because Valgrind counts only one process. `count` has already run
 * the same calls under supervision. */
void hbs_command_exercise(char **arguments) {
    hbs_scheme scheme;
    hbs_require(hbs_find_target(&scheme, arguments[0], hbs_machine_features()));
    hbs_signed item = seeded_item(&scheme);
    for (size_t i = 0; i < HBS_COUNT(operations); i++)
        operations[i](&scheme, &item);
    hbs_signed_free(&item);
}

void hbs_command_count(char **arguments) {
    const hbs_scheme scheme = hbs_parse_target(arguments[0]);
    hbs_calls calls;
    const hbs_scheme counted = hbs_counting(&scheme, &calls);
    const hbs_hash_type *hash = scheme.kernels.hash;
    hbs_signed item = seeded_item(&scheme);
    for (size_t i = 0; i < HBS_COUNT(operations); i++) {
        calls = (hbs_calls){0};
        operations[i](&counted, &item);
        printf("{\"f\":%" PRIu64 ",\"h\":%" PRIu64 ",\"blocks\":%" PRIu64 ",\"aes_rounds\":%" PRIu64
               "}\n",
               calls.f, calls.h, calls.blocks,
               calls.f * hash->f_aes_rounds + calls.h * hash->h_aes_rounds);
    }
    hbs_signed_free(&item);
}

/* ---- The same for a library ---- */

typedef void library_operation_fn(hbs_envelope *envelope);
library_operation_fn hbs_counted_library_keygen, hbs_counted_library_sign,
    hbs_counted_library_verify;

void hbs_counted_library_keygen(hbs_envelope *envelope) {
    hbs_envelope_keypair(envelope);
    operations_done = 4;
}

/* A stateful library never signs at its last index, where the XMSS reference goes wrong. */
void hbs_counted_library_sign(hbs_envelope *envelope) {
    const uint64_t capacity = envelope->signer->signatures_per_key;
    const uint64_t count = capacity > STATEFUL_SIGNATURES ? STATEFUL_SIGNATURES : capacity / 2;
    for (uint64_t i = count ? count : 1; i > 0; i--)
        hbs_envelope_sign(envelope);
    operations_done = 5;
}

void hbs_counted_library_verify(hbs_envelope *envelope) {
    hbs_envelope_open(envelope);
    operations_done = 6;
}

/* This is unsupervised too, and follows `examine`. It prints a checksum of the signature, which
 * shows whether the seed decides it. */
void hbs_command_exercise_library(char **arguments) {
    static library_operation_fn *const volatile steps[] = {
        hbs_counted_library_keygen, hbs_counted_library_sign, hbs_counted_library_verify};
    const hbs_signer signer = hbs_external_signer(arguments[0]);
    hbs_envelope envelope = hbs_envelope_new(&signer, MESSAGE_BYTES);
    hbs_envelope_draw(&envelope, MESSAGE_BYTES);
    for (size_t i = 0; i < HBS_COUNT(steps); i++) {
        hbs_seed_randombytes(i + 1);
        steps[i](&envelope);
    }
    hbs_envelope_require_sound(&envelope);

    uint64_t checksum = 0;
    for (size_t i = 0; i < envelope.signed_length - envelope.length; i++)
        checksum = hbs_random(&(uint64_t){checksum ^ envelope.signed_message[i]});
    printf("\n{\"checksum\":\"%016" PRIx64 "\"}\n", checksum); /* the library may have printed */
    hbs_envelope_free(&envelope);
}
