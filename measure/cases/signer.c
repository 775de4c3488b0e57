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

int PQCLEAN_randombytes(uint8_t *out, size_t length) {
    return randombytes(out, length);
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
    const hbs_signer *signer = e->signer;
    hbs_heartbeat();
    if (signer->sign) {
        e->sign_status = signer->sign(signer, e->signed_message, &e->signed_length, e->message,
                                      e->length, e->secret_key);
        return;
    }
    size_t bytes = signer->signature_bytes;
    e->sign_status = signer->sign_detached(signer, e->signed_message, &bytes, e->message,
                                           (size_t)e->length, e->secret_key);
    e->signed_length = bytes + e->length;
}

static size_t signature_length(const hbs_envelope *e) {
    return (size_t)(e->signed_length - e->length);
}

void hbs_envelope_open(hbs_envelope *e) {
    const hbs_signer *signer = e->signer;
    hbs_heartbeat();
    e->open_status = signer->open ? signer->open(signer, e->opened, &e->opened_length,
                                                 e->signed_message, e->signed_length, e->public_key)
                                  : signer->verify(signer, e->signed_message, signature_length(e),
                                                   e->message, (size_t)e->length, e->public_key);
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
    if (e->open_status != 0)
        return false;
    return !e->signer->open ||
           (e->opened_length == e->length && memcmp(e->opened, e->message, (size_t)e->length) == 0);
}

void hbs_envelope_require_sound(const hbs_envelope *envelope) {
    require_signed(envelope);
    if (!gave_message_back(envelope))
        hbs_fail(HBS_EXIT_CHECK_FAILED, "rejects its own signature");
}

void hbs_envelope_check(hbs_envelope *e) {
    enum { PLACES = 4 };
    require_signed(e);
    hbs_envelope_open(e);
    hbs_envelope_require_sound(e);

    const size_t last = (size_t)e->signed_length - 1;
    for (size_t i = 0; i <= PLACES; i++) { /* the message is at one end or the other */
        const size_t place = last * i / PLACES;
        uint8_t *byte = e->signer->open || place < signature_length(e)
                            ? &e->signed_message[place]
                            : &e->message[place - signature_length(e)];
        *byte ^= 0x10;
        hbs_envelope_open(e);
        *byte ^= 0x10;
        if (e->open_status == 0)
            hbs_fail(HBS_EXIT_CHECK_FAILED, "accepts a damaged signature");
    }
}

void hbs_signer_check(const hbs_signer *signer) {
    enum { MESSAGE_BYTES = 59 };
    hbs_envelope e = hbs_envelope_new(signer, MESSAGE_BYTES);
    hbs_envelope_draw(&e, MESSAGE_BYTES);
    hbs_envelope_keypair(&e);
    hbs_envelope_sign(&e);
    hbs_envelope_check(&e);
    hbs_envelope_free(&e);
}

/* ---- Specimens ---- */

hbs_specimen hbs_envelope_specimen(hbs_envelope *e) {
    if (!e->signer->sign)
        memcpy(e->signed_message + signature_length(e), e->message, (size_t)e->length);
    return (hbs_specimen){.public_key = e->public_key,
                          .message = e->message,
                          .signed_message = e->signed_message,
                          .public_key_bytes = e->signer->public_key_bytes,
                          .length = (size_t)e->length,
                          .signed_length = (size_t)e->signed_length};
}

bool hbs_signer_accepts(const hbs_signer *signer, const hbs_specimen *specimen) {
    if (specimen->public_key_bytes != signer->public_key_bytes ||
        specimen->signed_length > specimen->length + signer->signature_bytes)
        return false;
    hbs_envelope e = hbs_envelope_new(signer, specimen->length);
    e.length = specimen->length;
    e.signed_length = specimen->signed_length;
    memcpy(e.public_key, specimen->public_key, specimen->public_key_bytes);
    memcpy(e.message, specimen->message, specimen->length);
    memcpy(e.signed_message, specimen->signed_message, specimen->signed_length);
    hbs_envelope_open(&e);
    const bool accepted = gave_message_back(&e);
    hbs_envelope_free(&e);
    return accepted;
}
