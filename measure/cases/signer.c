#include "measure/cases/signer.h"

#include "measure/base/fail.h"
#include "measure/base/random.h"
#include "measure/isolation/sandbox.h"

#include <stdlib.h>

static uint64_t random_state;

void hbs_seed_randombytes(uint64_t seed) {
    random_state = seed;
}

void hbs_randombytes(uint8_t *out, hbs_length length) {
    hbs_random_fill(&random_state, out, (size_t)length);
}

int randombytes(uint8_t *out, hbs_length length) {
    hbs_randombytes(out, length);
    return 0;
}

/* ---- Our own schemes ---- */

static int own_keypair(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key) {
    return hbs_adapter_keypair(self->state, public_key, secret_key, hbs_randombytes);
}

static int own_sign(const hbs_signer *self, uint8_t *signed_message, hbs_length *signed_length,
                    const uint8_t *message, hbs_length length, uint8_t *secret_key) {
    return hbs_adapter_sign(self->state, signed_message, signed_length, message, length,
                            secret_key);
}

static int own_open(const hbs_signer *self, uint8_t *message, hbs_length *length,
                    const uint8_t *signed_message, hbs_length signed_length,
                    const uint8_t *public_key) {
    return hbs_adapter_open(self->state, message, length, signed_message, signed_length,
                            public_key);
}

hbs_signer hbs_signer_of_scheme(const hbs_scheme *scheme) {
    return (hbs_signer){
        .public_key_bytes = hbs_public_key_bytes(scheme),
        .secret_key_bytes = hbs_secret_key_bytes(scheme),
        .signature_bytes = hbs_signature_bytes(scheme),
        .keypair = own_keypair,
        .sign = own_sign,
        .open = own_open,
        .state = scheme,
    };
}

/* ---- Envelopes ---- */

/* A guard is long, so that a size that is too small shows as that, and not as a crash. */
enum { ALIGNMENT = 64, GUARD_BYTES = 64 * 1024, CHECKED_GUARD_BYTES = 64, PAINT = 0xa5 };

static uint8_t *guarded(size_t bytes) {
    uint8_t *buffer = aligned_alloc(ALIGNMENT, bytes / ALIGNMENT * ALIGNMENT + GUARD_BYTES);
    if (!buffer)
        hbs_fail(HBS_EXIT_USAGE, "%s", hbs_status_message(HBS_ERR_MEMORY));
    memset(buffer, 0, bytes);
    memset(buffer + bytes, PAINT, CHECKED_GUARD_BYTES);
    return buffer;
}

static void require_guard(const uint8_t *buffer, size_t bytes, const char *what) {
    for (size_t i = 0; i < CHECKED_GUARD_BYTES; i++)
        if (buffer[bytes + i] != PAINT)
            hbs_fail(HBS_EXIT_CHECK_FAILED, "wrote past the %zu bytes of a %s; check its sizes",
                     bytes, what);
}

hbs_envelope hbs_envelope_new(const hbs_signer *signer, size_t longest) {
    return (hbs_envelope){
        .signer = signer,
        .public_key = guarded(signer->public_key_bytes),
        .secret_key = guarded(signer->secret_key_bytes),
        .message = guarded(longest),
        .signed_message = guarded(longest + signer->signature_bytes),
        .opened = guarded(longest + signer->signature_bytes), /* open may use it all */
        .longest = longest,
    };
}

void hbs_envelope_free(hbs_envelope *envelope) {
    free(envelope->public_key);
    free(envelope->secret_key);
    free(envelope->message);
    free(envelope->signed_message);
    free(envelope->opened);
}

void hbs_envelope_draw(hbs_envelope *envelope, size_t length) {
    envelope->length = length;
    hbs_randombytes(envelope->message, length);
}

void hbs_envelope_keypair(hbs_envelope *e) {
    hbs_heartbeat();
    e->keypair_status = e->signer->keypair(e->signer, e->public_key, e->secret_key);
}

void hbs_envelope_sign(hbs_envelope *e) {
    hbs_heartbeat();
    e->sign_status = e->signer->sign(e->signer, e->signed_message, &e->signed_length, e->message,
                                     e->length, e->secret_key);
}

void hbs_envelope_open(hbs_envelope *e) {
    hbs_heartbeat();
    e->open_status = e->signer->open(e->signer, e->opened, &e->opened_length, e->signed_message,
                                     e->signed_length, e->public_key);
}

static void require_signed(const hbs_envelope *e) {
    const hbs_signer *signer = e->signer;
    require_guard(e->public_key, signer->public_key_bytes, "public key");
    require_guard(e->secret_key, signer->secret_key_bytes, "secret key");
    require_guard(e->signed_message, (size_t)e->longest + signer->signature_bytes,
                  "signed message");
    if (e->keypair_status || e->sign_status)
        hbs_fail(HBS_EXIT_CHECK_FAILED, "returned %d from %s",
                 e->keypair_status ? e->keypair_status : e->sign_status,
                 e->keypair_status ? "key generation" : "signing");
    if (e->signed_length <= e->length || e->signed_length > e->length + signer->signature_bytes)
        hbs_fail(HBS_EXIT_CHECK_FAILED, "made %llu bytes of a message of %llu; check its sizes",
                 e->signed_length, e->length);
}

static bool gave_message_back(const hbs_envelope *e) {
    return e->open_status == 0 && e->opened_length == e->length &&
           memcmp(e->opened, e->message, (size_t)e->length) == 0;
}

void hbs_envelope_require_sound(const hbs_envelope *envelope) {
    require_signed(envelope);
    if (!gave_message_back(envelope))
        hbs_fail(HBS_EXIT_CHECK_FAILED, "rejects its own signature");
}

void hbs_signer_check(const hbs_signer *signer) {
    enum { MESSAGE_BYTES = 59, PLACES = 4 };
    hbs_envelope e = hbs_envelope_new(signer, MESSAGE_BYTES);
    hbs_envelope_draw(&e, MESSAGE_BYTES);
    hbs_envelope_keypair(&e);
    hbs_envelope_sign(&e);
    require_signed(&e);
    hbs_envelope_open(&e);
    hbs_envelope_require_sound(&e);

    const size_t last = (size_t)e.signed_length - 1;
    bool accepted = false;
    for (size_t i = 0; i <= PLACES; i++) { /* the message is at one end or the other */
        e.signed_message[last * i / PLACES] ^= 0x10;
        hbs_envelope_open(&e);
        accepted |= e.open_status == 0;
        e.signed_message[last * i / PLACES] ^= 0x10;
    }
    if (accepted)
        hbs_fail(HBS_EXIT_CHECK_FAILED, "accepts a damaged signature");
    hbs_envelope_free(&e);
}
