/* A signer is anything that signs through a crypto_sign interface: one of our schemes behind its
 * adapters, or a shared library. Each function returns 0 on success. */
#ifndef HBS_SIGNER_H
#define HBS_SIGNER_H

#include "supercop-glue/adapters.h"

#include <stdbool.h>

typedef struct hbs_signer hbs_signer;
struct hbs_signer {
    size_t public_key_bytes, secret_key_bytes;
    size_t signature_bytes;      /* the most that signing adds to a message */
    uint64_t signatures_per_key; /* 0 if signing leaves the key as it is */
    unsigned tree_height;        /* of a stateful scheme */

    int (*keypair)(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key);
    int (*sign)(const hbs_signer *self, uint8_t *signed_message, hbs_length *signed_length,
                const uint8_t *message, hbs_length length, uint8_t *secret_key);
    int (*open)(const hbs_signer *self, uint8_t *message, hbs_length *length,
                const uint8_t *signed_message, hbs_length signed_length, const uint8_t *public_key);
    const void *state;
};

hbs_signer hbs_signer_of_scheme(const hbs_scheme *scheme);

/* An envelope holds a key pair, a message, and that message signed and opened. Every buffer is
 * aligned to 64 bytes, and has a guard behind it. */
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

/* Stops the process unless the signer opens its own signed message, and no damaged one. */
void hbs_signer_check(const hbs_signer *signer);

/* Seeds the messages, and the keys of every signer that calls randombytes. The worker exports that
 * function for libraries that leave it undefined, as SUPERCOP's and NIST's do. */
void hbs_seed_randombytes(uint64_t seed);
void hbs_randombytes(uint8_t *out, hbs_length length);
HBS_API int randombytes(uint8_t *out, hbs_length length);

#endif
