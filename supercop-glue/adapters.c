#include "supercop-glue/adapters.h"

#include "lib/handles.h"
#include "primitives/wipe.h"

#include <stdlib.h>

int hbs_adapter_keypair(const hbs_scheme *scheme, uint8_t *public_key, uint8_t *secret_key,
                        hbs_randombytes_fn *draw) {
    uint8_t seed[HBS_MAX_SEED_BYTES];
    draw(seed, hbs_seed_bytes(scheme));
    const hbs_status status =
        hbs_keygen_from_seed(scheme, public_key, hbs_public_key_bytes(scheme), secret_key,
                             hbs_secret_key_bytes(scheme), seed, hbs_seed_bytes(scheme));
    hbs_wipe(seed, sizeof seed);
    return status;
}

int hbs_adapter_sign(const hbs_scheme *scheme, uint8_t *signed_message, hbs_length *signed_length,
                     const uint8_t *message, hbs_length length, const uint8_t *secret_key) {
    const size_t key_bytes = hbs_secret_key_bytes(scheme), overhead = hbs_signature_bytes(scheme);
    uint8_t *key = scheme ? malloc(key_bytes) : NULL;
    if (!key) {
        *signed_length = 0;
        return scheme ? HBS_ERR_MEMORY : HBS_ERR_ARGUMENT;
    }
    memcpy(key, secret_key, key_bytes);
    if (length > 0)
        memmove(signed_message + overhead, message, (size_t)length);
    const hbs_status status =
        hbs_sign_stateful(scheme, signed_message, overhead, signed_message + overhead,
                          (size_t)length, key, key_bytes);
    hbs_wipe(key, key_bytes);
    free(key);
    *signed_length = status == HBS_OK ? overhead + length : 0;
    return status;
}

int hbs_adapter_open(const hbs_scheme *scheme, uint8_t *message, hbs_length *length,
                     const uint8_t *signed_message, hbs_length signed_length,
                     const uint8_t *public_key) {
    const size_t overhead = hbs_signature_bytes(scheme);
    *length = 0;
    if (signed_length < overhead)
        return HBS_ERR_BAD_SIGNATURE;
    const size_t rest = (size_t)signed_length - overhead;
    const hbs_status status =
        hbs_verify(scheme, signed_message, overhead, signed_message + overhead, rest, public_key,
                   hbs_public_key_bytes(scheme));
    if (status == HBS_OK && rest > 0) {
        memmove(message, signed_message + overhead, rest);
        *length = rest;
    }
    return status;
}
