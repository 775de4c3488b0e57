/* As a program would use it: the algorithm is fetched once, and a key stays an EVP_PKEY, so that no
 * import is timed. Signing is hedged, which is OpenSSL's default. */
#include "measure/cases/openssl_slhdsa.h"

#include "measure/base/fail.h"
#include "measure/base/symbol.h"
#include "sphincs-haraka/slhdsa/slhdsa.h"

#include <stdio.h>

/* The headers at hand may be too old, or missing. Every pointer here is to an opaque type. */
#define FUNCTIONS(X)                                                                               \
    X(const char *, OpenSSL_version, int)                                                          \
    X(void *, EVP_SIGNATURE_fetch, void *, const char *, const char *)                             \
    X(void *, EVP_PKEY_CTX_new_from_name, void *, const char *, const char *)                      \
    X(void *, EVP_PKEY_CTX_new_from_pkey, void *, void *, const char *)                            \
    X(void, EVP_PKEY_CTX_free, void *)                                                             \
    X(void, EVP_PKEY_free, void *)                                                                 \
    X(int, EVP_PKEY_keygen_init, void *)                                                           \
    X(int, EVP_PKEY_generate, void *, void **)                                                     \
    X(int, EVP_PKEY_get_raw_private_key, const void *, uint8_t *, size_t *)                        \
    X(int, EVP_PKEY_sign_message_init, void *, void *, const void *)                               \
    X(int, EVP_PKEY_sign, void *, uint8_t *, size_t *, const uint8_t *, size_t)                    \
    X(int, EVP_PKEY_verify_message_init, void *, void *, const void *)                             \
    X(int, EVP_PKEY_verify, void *, const uint8_t *, size_t, const uint8_t *, size_t)

#define MEMBER(result, name, ...) result (*(name))(__VA_ARGS__);
static struct {
    FUNCTIONS(MEMBER)
} libcrypto;

static void *algorithm, *generator;

/* A benchmark case holds two key pairs at a time. */
static struct {
    void *key;
    const uint8_t *buffer; /* that got its public key */
    uint8_t public_key[2 * SLHDSA_MAX_N];
} keys[2];

const char *hbs_openssl_slhdsa_version(void *handle) {
    enum { FULL_VERSION_STRING = 7 };
    static char version[64];
#define FIND(result, name, ...) &&hbs_find_function((void *)&libcrypto.name, handle, #name)
    if (!(handle FUNCTIONS(FIND)) ||
        !libcrypto.EVP_SIGNATURE_fetch(NULL, "SLH-DSA-SHA2-128f", NULL))
        return NULL;
    snprintf(version, sizeof version, "OpenSSL %s", libcrypto.OpenSSL_version(FULL_VERSION_STRING));
    return version;
}

static int keypair(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key) {
    static size_t last;
    last = keys[last].buffer == public_key ? last : 1 - last;
    libcrypto.EVP_PKEY_free(keys[last].key);
    keys[last].key = NULL;
    keys[last].buffer = public_key;
    size_t length = self->secret_key_bytes;
    if (libcrypto.EVP_PKEY_generate(generator, &keys[last].key) != 1 ||
        libcrypto.EVP_PKEY_get_raw_private_key(keys[last].key, secret_key, &length) != 1)
        return -1;
    memcpy(public_key, secret_key + self->public_key_bytes, self->public_key_bytes);
    memcpy(keys[last].public_key, public_key, self->public_key_bytes);
    return 0;
}

/* NULL for a key that is not at hand. */
static void *context_for(const hbs_signer *self, const uint8_t *public_key) {
    for (size_t i = 0; i < HBS_COUNT(keys); i++)
        if (keys[i].key && memcmp(keys[i].public_key, public_key, self->public_key_bytes) == 0)
            return libcrypto.EVP_PKEY_CTX_new_from_pkey(NULL, keys[i].key, NULL);
    return NULL;
}

static int sign(const hbs_signer *self, uint8_t *signature, size_t *signature_length,
                const uint8_t *message, size_t length, uint8_t *secret_key) {
    void *context = context_for(self, secret_key + self->public_key_bytes);
    *signature_length = self->signature_bytes;
    const bool done =
        context && libcrypto.EVP_PKEY_sign_message_init(context, algorithm, NULL) == 1 &&
        libcrypto.EVP_PKEY_sign(context, signature, signature_length, message, length) == 1;
    libcrypto.EVP_PKEY_CTX_free(context);
    return done ? 0 : -1;
}

static int verify(const hbs_signer *self, const uint8_t *signature, size_t signature_length,
                  const uint8_t *message, size_t length, const uint8_t *public_key) {
    void *context = context_for(self, public_key);
    const bool valid =
        context && libcrypto.EVP_PKEY_verify_message_init(context, algorithm, NULL) == 1 &&
        libcrypto.EVP_PKEY_verify(context, signature, signature_length, message, length) == 1;
    libcrypto.EVP_PKEY_CTX_free(context);
    return valid ? 0 : -1;
}

hbs_signer hbs_openssl_slhdsa_load(void *handle, const hbs_scheme *ours) {
    const char *name = ours->standard;
    if (name && hbs_openssl_slhdsa_version(handle)) {
        algorithm = libcrypto.EVP_SIGNATURE_fetch(NULL, name, NULL);
        generator = libcrypto.EVP_PKEY_CTX_new_from_name(NULL, name, NULL);
    }
    if (!algorithm || !generator || libcrypto.EVP_PKEY_keygen_init(generator) != 1)
        hbs_fail(HBS_EXIT_USAGE, "lacks %s", name ? name : ours->name);
    return (hbs_signer){
        .public_key_bytes = ours->public_key_bytes,
        .secret_key_bytes = ours->secret_key_bytes,
        .signature_bytes = ours->signature_bytes,
        .keypair = keypair,
        .sign_detached = sign,
        .verify = verify,
    };
}
