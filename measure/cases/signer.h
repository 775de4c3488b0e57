/* A signer is one of our schemes behind its adapters, or a shared library. Each of its functions
 * returns 0 on success. */
#ifndef HBS_SIGNER_H
#define HBS_SIGNER_H

#include "supercop-glue/adapters.h"

#include <stdbool.h>

typedef struct hbs_signer hbs_signer;
struct hbs_signer {
    size_t public_key_bytes, secret_key_bytes;
    size_t signature_bytes;      /* the most that signing adds to a message */
    uint64_t signatures_per_key; /* 0 if signing leaves the key as it is */
    unsigned tree_height;        /* of a stateful scheme, if it is known */

    int (*keypair)(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key);

    /* A signer has either these two, which put the message into the signed message, */
    int (*sign)(const hbs_signer *self, uint8_t *signed_message, hbs_length *signed_length,
                const uint8_t *message, hbs_length length, uint8_t *secret_key);
    int (*open)(const hbs_signer *self, uint8_t *message, hbs_length *length,
                const uint8_t *signed_message, hbs_length signed_length, const uint8_t *public_key);

    /* or these two, whose signature is detached. */
    int (*sign_detached)(const hbs_signer *self, uint8_t *signature, size_t *signature_length,
                         const uint8_t *message, size_t length, uint8_t *secret_key);
    int (*verify)(const hbs_signer *self, const uint8_t *signature, size_t signature_length,
                  const uint8_t *message, size_t length, const uint8_t *public_key);

    const void *state;
};

hbs_signer hbs_signer_of_scheme(const hbs_scheme *scheme);

/* An envelope holds a key pair, a message, and that message signed and opened. Every buffer is
 * aligned to 64 bytes, and has a guard behind it. A detached signature lies at the start of
 * `signed_message`. Its message counts in `signed_length`, but is not copied there. */
typedef struct {
    const hbs_signer *signer;
    uint8_t *public_key, *secret_key, *message, *signed_message, *opened;
    hbs_length longest, length, signed_length, opened_length;
    int keypair_status, sign_status, open_status;
} hbs_envelope;

hbs_envelope hbs_envelope_new(const hbs_signer *signer, size_t longest);
void hbs_envelope_free(hbs_envelope *envelope);

/* Draws a message of this length. */
void hbs_envelope_draw(hbs_envelope *envelope, size_t length);

/* These three calls are the ones that are timed. Each adds only a heartbeat, and stores its status.
 */
void hbs_envelope_keypair(hbs_envelope *envelope);
void hbs_envelope_sign(hbs_envelope *envelope);
void hbs_envelope_open(hbs_envelope *envelope);

/* Stops the process unless all three succeeded, kept to their buffers and gave the message back. */
void hbs_envelope_require_sound(const hbs_envelope *envelope);

/* Stops the process unless the envelope's signed message opens, and no damaged copy does. */
void hbs_envelope_check(hbs_envelope *envelope);

/* Does that with a new key and message. */
void hbs_signer_check(const hbs_signer *signer);

/* A specimen is what one signer shows to another: a public key, a message and its signature. */
typedef struct {
    const uint8_t *public_key, *message, *signed_message;
    size_t public_key_bytes, length, signed_length;
} hbs_specimen;

/* The specimen points into the envelope, and its signed message is complete. */
hbs_specimen hbs_envelope_specimen(hbs_envelope *envelope);

bool hbs_signer_accepts(const hbs_signer *signer, const hbs_specimen *specimen);

/* Seeds the messages, and the keys of every signer that calls randombytes. The worker exports that
 * function, also under PQClean's name for it, and so takes the place of a library's own. */
void hbs_seed_randombytes(uint64_t seed);
void hbs_randombytes(uint8_t *out, hbs_length length);
HBS_API int randombytes(uint8_t *out, hbs_length length);
HBS_API int PQCLEAN_randombytes(uint8_t *out, size_t length);

#endif
