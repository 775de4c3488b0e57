/* A small library with an API of its own: Winternitz one-time signatures over a toy hash. It has no
 * security. Like slhdsa-c, it takes a parameter object in every call. */
#ifndef TINY_H
#define TINY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tiny_params tiny_params;
extern const tiny_params tiny_w16, tiny_w256;

enum { TINY_KEY_BYTES = 32 }; /* of the public key, and of the secret one */

size_t tiny_signature_bytes(const tiny_params *params);

/* Any bytes are a secret key. */
void tiny_public_key(const tiny_params *params, uint8_t *public_key, const uint8_t *secret_key);

/* Returns the length of the signature. */
size_t tiny_sign(const tiny_params *params, uint8_t *signature, const uint8_t *message,
                 size_t length, const uint8_t *secret_key);

bool tiny_verify(const tiny_params *params, const uint8_t *message, size_t length,
                 const uint8_t *signature, size_t signature_length, const uint8_t *public_key);

#endif
