/* One parameter set of libhbs behind the interface that macros choose, as another project might
 * offer it. It is linked with libhbs.so.
 *
 *   SCHEME, HASH      by default SLH-DSA-SHA2-128f, which has its own hash
 *   PREFIX            of its symbols
 *   ATTACHED          has crypto_sign and crypto_sign_open, and otherwise detached signatures
 *   CONTEXT           its functions take a context
 *   ENDING            follows their names, as _ctx does
 *   NO_SIZES          has no functions that tell its sizes
 *   RANDOMBYTES       the name under which it takes randomness
 *   SKIPPED=2         drops the first two bytes of each message if they are zeros, which looks like
 *                     FIPS 205's internal interface
 *   SCRAMBLED=1       changes a byte of each signature, so that only it accepts them
 */
#include "hbs.h"

#include <stdlib.h>
#include <string.h>

#ifndef SCHEME
#    define SCHEME "SLH-DSA-SHA2-128f"
#endif
#ifndef HASH
#    define HASH NULL
#endif
#ifndef PREFIX
#    define PREFIX
#endif
#ifndef ENDING
#    define ENDING
#endif
#ifndef RANDOMBYTES
#    define RANDOMBYTES randombytes
#endif
#ifndef SKIPPED
#    define SKIPPED 0
#endif
#ifndef SCRAMBLED
#    define SCRAMBLED 0
#endif
#ifdef CONTEXT
#    define KEY const uint8_t *context, size_t context_length, const uint8_t *key
#    define HAS_CONTEXT (context && context_length)
#else
#    define KEY const uint8_t *key
#    define HAS_CONTEXT 0
#endif

#define PASTE(prefix, name, ending) prefix##name##ending
#define JOIN(prefix, name, ending) PASTE(prefix, name, ending)
#define EXPORT(type, name, ending, ...)                                                            \
    type JOIN(PREFIX, name, ending)(__VA_ARGS__);                                                  \
    type JOIN(PREFIX, name, ending)(__VA_ARGS__)

int RANDOMBYTES(uint8_t *out, size_t length);

static const hbs_scheme *scheme(void) {
    static hbs_scheme *made;
    if (!made && hbs_scheme_new(&made, SCHEME, HASH, NULL, NULL) != HBS_OK)
        abort();
    return made;
}

static size_t skipped(const uint8_t *message, size_t length) {
    return (size_t)(length >= 2 && !message[0] && !message[1]) * SKIPPED;
}

static int sign(uint8_t *signature, const uint8_t *message, size_t length, const uint8_t *key) {
    const size_t skip = skipped(message, length);
    if (hbs_sign_stateful(scheme(), signature, hbs_signature_bytes(scheme()), message + skip,
                          length - skip, (uint8_t *)key, hbs_secret_key_bytes(scheme())))
        return -1;
    signature[9] ^= SCRAMBLED;
    return 0;
}

static int verify(const uint8_t *signature, size_t bytes, const uint8_t *message, size_t length,
                  const uint8_t *key) {
    const size_t skip = skipped(message, length);
    uint8_t *copy = malloc(bytes);
    if (!copy)
        return -1;
    memcpy(copy, signature, bytes);
    copy[9] ^= SCRAMBLED;
    const int status = hbs_verify(scheme(), copy, bytes, message + skip, length - skip, key,
                                  hbs_public_key_bytes(scheme()));
    free(copy);
    return status;
}

#ifndef NO_SIZES
EXPORT(size_t, crypto_sign_publickeybytes, , void) {
    return hbs_public_key_bytes(scheme());
}

EXPORT(size_t, crypto_sign_secretkeybytes, , void) {
    return hbs_secret_key_bytes(scheme());
}

EXPORT(size_t, crypto_sign_bytes, , void) {
    return hbs_signature_bytes(scheme());
}

EXPORT(size_t, crypto_sign_signatures_per_key, , void) {
    return hbs_signatures_per_key(scheme());
}
#endif

EXPORT(int, crypto_sign_keypair, , uint8_t *public_key, uint8_t *secret_key) {
    uint8_t seed[128];
    RANDOMBYTES(seed, hbs_seed_bytes(scheme()));
    return hbs_keygen_from_seed(scheme(), public_key, hbs_public_key_bytes(scheme()), secret_key,
                                hbs_secret_key_bytes(scheme()), seed, hbs_seed_bytes(scheme()));
}

#ifdef ATTACHED
EXPORT(int, crypto_sign, ENDING, uint8_t *out, size_t *out_length, const uint8_t *message,
       size_t length, KEY) {
    *out_length = hbs_signature_bytes(scheme()) + length;
    memcpy(out + hbs_signature_bytes(scheme()), message, length);
    return HAS_CONTEXT ? -1 : sign(out, message, length, key);
}

EXPORT(int, crypto_sign_open, ENDING, uint8_t *message, size_t *length, const uint8_t *in,
       size_t in_length, KEY) {
    const size_t bytes = hbs_signature_bytes(scheme());
    *length = in_length - bytes;
    memcpy(message, in + bytes, *length);
    return HAS_CONTEXT ? -1 : verify(in, bytes, message, *length, key);
}
#else
EXPORT(int, crypto_sign_signature, ENDING, uint8_t *signature, size_t *bytes,
       const uint8_t *message, size_t length, KEY) {
    *bytes = hbs_signature_bytes(scheme());
    return HAS_CONTEXT ? -1 : sign(signature, message, length, key);
}

EXPORT(int, crypto_sign_verify, ENDING, const uint8_t *signature, size_t bytes,
       const uint8_t *message, size_t length, KEY) {
    return HAS_CONTEXT ? -1 : verify(signature, bytes, message, length, key);
}
#endif
