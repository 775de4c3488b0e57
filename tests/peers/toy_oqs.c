/* libhbs behind the functions of liboqs. With VERIFIES_ONLY, OQS_SIG_STFL has the layout that
 * liboqs gives it when stateful signing is turned off. */
#include "hbs.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT(type, name, ...)                                                                    \
    type name(__VA_ARGS__);                                                                        \
    type name(__VA_ARGS__)

typedef struct {
    const char *method_name, *version;
    uint8_t level;
    bool unforgeable;
    size_t public_key, secret_key, signature;
    hbs_scheme *scheme;
} algorithm;

typedef struct {
    uint32_t oid;
    algorithm rest;
} stateful_algorithm;

typedef int store_fn(uint8_t *, size_t, void *);

typedef struct {
    store_fn *store;
    uint8_t bytes[1 << 16];
} key;

/* Each has its name in liboqs and ours. The first is left out of this build. */
static const char *const names[][2] = {
    {"ML-DSA-44", "none"},
    {"SLH_DSA_PURE_SHA2_128F", "SLH-DSA-SHA2-128f"},
    {"SLH_DSA_PURE_SHA2_192F", "SLH-DSA-SHA2-192f"},
    {"SLH_DSA_SHA2_256_PREHASH_SHA2_128F", "SLH-DSA-SHA2-128f"},
};
static const char stateful_name[] = "XMSSMT-SHA2_20/4_256";

static void (*draw)(uint8_t *, size_t);

EXPORT(void, OQS_randombytes_custom_algorithm, void (*function)(uint8_t *, size_t)) {
    draw = function;
}

static algorithm describe(const char *ours) {
    hbs_scheme *s = NULL;
    if (hbs_scheme_new(&s, ours, NULL, NULL, NULL) != HBS_OK)
        return (algorithm){0};
    return (algorithm){ours,
                       "1",
                       1,
                       true,
                       hbs_public_key_bytes(s),
                       hbs_secret_key_bytes(s),
                       hbs_signature_bytes(s),
                       s};
}

/* ---- OQS_SIG ---- */

EXPORT(int, OQS_SIG_alg_count, void) {
    return sizeof names / sizeof *names;
}

EXPORT(const char *, OQS_SIG_alg_identifier, size_t i) {
    return names[i][0];
}

EXPORT(algorithm *, OQS_SIG_new, const char *name) {
    static algorithm made;
    made.scheme = NULL;
    for (int i = 0; i < OQS_SIG_alg_count(); i++)
        if (strcmp(name, names[i][0]) == 0)
            made = describe(names[i][1]);
    return made.scheme ? &made : NULL;
}

EXPORT(int, OQS_SIG_keypair, const algorithm *a, uint8_t *public_key, uint8_t *secret_key) {
    uint8_t seed[128];
    draw(seed, hbs_seed_bytes(a->scheme));
    return hbs_keygen_from_seed(a->scheme, public_key, a->public_key, secret_key, a->secret_key,
                                seed, hbs_seed_bytes(a->scheme));
}

EXPORT(int, OQS_SIG_sign, const algorithm *a, uint8_t *signature, size_t *bytes,
       const uint8_t *message, size_t length, uint8_t *secret_key) {
    *bytes = a->signature;
    return hbs_sign_stateful(a->scheme, signature, *bytes, message, length, secret_key,
                             a->secret_key);
}

EXPORT(int, OQS_SIG_verify, const algorithm *a, const uint8_t *message, size_t length,
       const uint8_t *signature, size_t bytes, const uint8_t *public_key) {
    return hbs_verify(a->scheme, signature, bytes, message, length, public_key, a->public_key);
}

/* ---- OQS_SIG_STFL ---- */

EXPORT(int, OQS_SIG_STFL_alg_count, void) {
    return 1;
}

EXPORT(const char *, OQS_SIG_STFL_alg_identifier, size_t i) {
    return i ? NULL : stateful_name;
}

EXPORT(void *, OQS_SIG_STFL_new, const char *name) {
    static stateful_algorithm made;
    made.rest = describe(name);
#ifdef VERIFIES_ONLY
    return &made.rest;
#else
    return &made;
#endif
}

EXPORT(key *, OQS_SIG_STFL_SECRET_KEY_new, const char *name) {
    return strcmp(name, stateful_name) == 0 ? calloc(1, sizeof(key)) : NULL;
}

EXPORT(void, OQS_SIG_STFL_SECRET_KEY_free, key *secret) {
    free(secret);
}

EXPORT(void, OQS_SIG_STFL_SECRET_KEY_SET_store_cb, key *secret, store_fn *store, void *context) {
    secret->store = context ? store : NULL;
}

EXPORT(int, OQS_SIG_STFL_keypair, const stateful_algorithm *a, uint8_t *public_key, key *secret) {
    return OQS_SIG_keypair(&a->rest, public_key, secret->bytes);
}

EXPORT(int, OQS_SIG_STFL_sign, const stateful_algorithm *a, uint8_t *signature, size_t *bytes,
       const uint8_t *message, size_t length, key *secret) {
    if (!secret->store || OQS_SIG_sign(&a->rest, signature, bytes, message, length, secret->bytes))
        return -1;
    return secret->store(secret->bytes, a->rest.secret_key, NULL);
}

EXPORT(int, OQS_SIG_STFL_verify, const stateful_algorithm *a, const uint8_t *message, size_t length,
       const uint8_t *signature, size_t bytes, const uint8_t *public_key) {
    return OQS_SIG_verify(&a->rest, message, length, signature, bytes, public_key);
}
