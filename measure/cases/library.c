#include "measure/cases/library.h"

#include "measure/base/fail.h"
#include "measure/cases/openssl_slhdsa.h"
#include "measure/checks/spec.h"
#include "measure/base/symbol.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* The reference's secret key has a size of its own choosing, and none comes near this. */
enum { MOST_XMSS_KEY_BYTES = 1 << 20, MOST_SYMBOLS = 9 };

typedef void any_fn(void);

typedef struct {
    any_fn *symbols[MOST_SYMBOLS];
    uint32_t oid;
    hbs_scheme *scheme; /* the library's own, and so opaque here */
    size_t seed_bytes;
} loaded;

enum { KEYPAIR, SIGN, OPEN, NEW, SEED_BYTES, PUBLIC_BYTES, SECRET_BYTES, SIGNATURE_BYTES, LIFE };
#define CALL(self, symbol, type) ((type *)((const loaded *)(self)->state)->symbols[symbol])

/* ---- crypto_sign, and the XMSS reference ---- */

typedef int keypair_fn(uint8_t *, uint8_t *);
typedef int xmss_keypair_fn(uint8_t *, uint8_t *, uint32_t);
typedef int sign_fn(uint8_t *, hbs_length *, const uint8_t *, hbs_length, const uint8_t *);
typedef int xmss_sign_fn(uint8_t *, uint8_t *, hbs_length *, const uint8_t *, hbs_length);

static int keypair(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key) {
    return CALL(self, KEYPAIR, keypair_fn)(public_key, secret_key);
}

static int sign(const hbs_signer *self, uint8_t *signed_message, hbs_length *signed_length,
                const uint8_t *message, hbs_length length, uint8_t *secret_key) {
    return CALL(self, SIGN, sign_fn)(signed_message, signed_length, message, length, secret_key);
}

static int open_signed(const hbs_signer *self, uint8_t *message, hbs_length *length,
                       const uint8_t *signed_message, hbs_length signed_length,
                       const uint8_t *public_key) {
    return CALL(self, OPEN, sign_fn)(message, length, signed_message, signed_length, public_key);
}

static int xmss_keypair(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key) {
    const loaded *library = self->state;
    return CALL(self, KEYPAIR, xmss_keypair_fn)(public_key, secret_key, library->oid);
}

static int xmss_sign(const hbs_signer *self, uint8_t *signed_message, hbs_length *signed_length,
                     const uint8_t *message, hbs_length length, uint8_t *secret_key) {
    return CALL(self, SIGN, xmss_sign_fn)(secret_key, signed_message, signed_length, message,
                                          length);
}

/* ---- libhbs ---- */

#define HBS_CALL(self, symbol, function) CALL(self, symbol, __typeof__(function))

static int libhbs_keypair(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key) {
    const loaded *library = self->state;
    uint8_t seed[HBS_MAX_SEED_BYTES];
    hbs_randombytes(seed, library->seed_bytes);
    return HBS_CALL(self, KEYPAIR, hbs_keygen_from_seed)(
        library->scheme, public_key, self->public_key_bytes, secret_key, self->secret_key_bytes,
        seed, library->seed_bytes);
}

static int libhbs_sign(const hbs_signer *self, uint8_t *signed_message, hbs_length *signed_length,
                       const uint8_t *message, hbs_length length, uint8_t *secret_key) {
    const loaded *library = self->state;
    memcpy(signed_message + self->signature_bytes, message, (size_t)length);
    *signed_length = self->signature_bytes + length;
    return HBS_CALL(self, SIGN, hbs_sign_stateful)(library->scheme, signed_message,
                                                   self->signature_bytes, message, (size_t)length,
                                                   secret_key, self->secret_key_bytes);
}

static int libhbs_open(const hbs_signer *self, uint8_t *message, hbs_length *length,
                       const uint8_t *signed_message, hbs_length signed_length,
                       const uint8_t *public_key) {
    const loaded *library = self->state;
    if (signed_length < self->signature_bytes)
        return HBS_ERR_BAD_SIGNATURE;
    *length = signed_length - self->signature_bytes;
    memcpy(message, signed_message + self->signature_bytes, (size_t)*length);
    return HBS_CALL(self, OPEN, hbs_verify)(library->scheme, signed_message, self->signature_bytes,
                                            message, (size_t)*length, public_key,
                                            self->public_key_bytes);
}

/* ---- Loading ---- */

/* In the order of KEYPAIR, SIGN, OPEN and the rest. */
static const char *const crypto_sign_symbols[] = {"crypto_sign_keypair", "crypto_sign",
                                                  "crypto_sign_open", NULL};
static const char *const xmss_symbols[] = {"_keypair", "_sign", "_sign_open", NULL};
static const char *const libhbs_symbols[] = {"hbs_keygen_from_seed",
                                             "hbs_sign_stateful",
                                             "hbs_verify",
                                             "hbs_scheme_new",
                                             "hbs_seed_bytes",
                                             "hbs_public_key_bytes",
                                             "hbs_secret_key_bytes",
                                             "hbs_signature_bytes",
                                             "hbs_signatures_per_key",
                                             NULL};

static void *open_library(const char *path) {
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        const char *reason = dlerror();
        const size_t skipped = strncmp(reason, path, strlen(path)) ? 0 : strlen(path) + 2;
        hbs_fail(HBS_EXIT_USAGE, "does not load: %s", reason + hbs_min(skipped, strlen(reason)));
    }
    return handle;
}

static bool find_symbols(loaded *library, void *handle, const char *prefix,
                         const char *const *names) {
    for (size_t i = 0; names[i]; i++) {
        char name[256];
        snprintf(name, sizeof name, "%s%s", prefix, names[i]);
        if (!hbs_find_function((void *)&library->symbols[i], handle, name))
            return false;
    }
    return true;
}

static void require_symbols(loaded *library, void *handle, const char *prefix,
                            const char *const *names) {
    if (!find_symbols(library, handle, prefix, names))
        hbs_fail(HBS_EXIT_USAGE, "lacks %s%s or its companions", prefix, names[0]);
}

const char *hbs_library_interface(const char *path, const char *prefix) {
    void *handle = open_library(path);
    loaded library;
    if (find_symbols(&library, handle, prefix, crypto_sign_symbols))
        return "crypto_sign";
    if (find_symbols(&library, handle, "xmss", xmss_symbols) ||
        find_symbols(&library, handle, "xmssmt", xmss_symbols))
        return "xmss-reference";
    if (find_symbols(&library, handle, "", libhbs_symbols))
        return "libhbs";
    return hbs_openssl_slhdsa_version(handle);
}

static hbs_signer load_crypto_sign(loaded *library, void *handle, char *details) {
    hbs_signer signer = {.keypair = keypair, .sign = sign, .open = open_signed, .state = library};
    signer.public_key_bytes = (size_t)hbs_parse_number(strsep(&details, ":"));
    signer.secret_key_bytes = (size_t)hbs_parse_number(strsep(&details, ":"));
    signer.signature_bytes = (size_t)hbs_parse_number(strsep(&details, ":"));
    require_symbols(library, handle, details ? details : "", crypto_sign_symbols);
    return signer;
}

static hbs_signer load_xmss(loaded *library, void *handle, const char *target) {
    const hbs_scheme ours = hbs_parse_target(target);
    library->oid = ours.oid;
    require_symbols(library, handle, ours.layers > 1 ? "xmssmt" : "xmss", xmss_symbols);
    return (hbs_signer){
        .public_key_bytes = ours.public_key_bytes,
        .secret_key_bytes = MOST_XMSS_KEY_BYTES,
        .signature_bytes = ours.signature_bytes,
        .signatures_per_key = ours.signatures_per_key,
        .tree_height = (unsigned)ours.tree_height,
        .keypair = xmss_keypair,
        .sign = xmss_sign,
        .open = open_signed,
        .state = library,
    };
}

static hbs_signer load_libhbs(loaded *library, void *handle, const char *target) {
    require_symbols(library, handle, "", libhbs_symbols);
    hbs_signer signer = {
        .keypair = libhbs_keypair, .sign = libhbs_sign, .open = libhbs_open, .state = library};
    const hbs_spec names = hbs_spec_of(target);
    const hbs_status status = HBS_CALL(&signer, NEW, hbs_scheme_new)(
        &library->scheme, names.scheme, *names.hash ? names.hash : NULL,
        *names.isa ? names.isa : NULL, names.engine);
    if (status != HBS_OK)
        hbs_fail(HBS_EXIT_USAGE, "lacks the target: %s", hbs_status_message(status));

    const hbs_scheme *theirs = library->scheme;
    library->seed_bytes = HBS_CALL(&signer, SEED_BYTES, hbs_seed_bytes)(theirs);
    signer.public_key_bytes = HBS_CALL(&signer, PUBLIC_BYTES, hbs_public_key_bytes)(theirs);
    signer.secret_key_bytes = HBS_CALL(&signer, SECRET_BYTES, hbs_secret_key_bytes)(theirs);
    signer.signature_bytes = HBS_CALL(&signer, SIGNATURE_BYTES, hbs_signature_bytes)(theirs);
    signer.signatures_per_key = HBS_CALL(&signer, LIFE, hbs_signatures_per_key)(theirs);
    hbs_require(library->seed_bytes <= HBS_MAX_SEED_BYTES ? HBS_OK : HBS_ERR_LENGTH);
    hbs_scheme ours;
    if (hbs_find_target(&ours, target, hbs_cpu_features()) == HBS_OK)
        signer.tree_height = (unsigned)ours.tree_height;
    return signer;
}

static hbs_signer load_evp(void *handle, const char *target) {
    const hbs_scheme ours = hbs_parse_target(target);
    return hbs_openssl_slhdsa_load(handle, &ours);
}

hbs_signer hbs_library_load(const char *library) {
    char *copy = memcpy(hbs_allocate(strlen(library), 1), library + 1, strlen(library));
    char *path = copy;
    const char *interface = strsep(&path, ",");
    char *details = strsep(&path, ",");
    if (!path)
        hbs_fail(HBS_EXIT_USAGE, "not a library: %s", library);

    void *handle = open_library(path);
    if (strcmp(interface, "EVP") == 0) {
        const hbs_signer signer = load_evp(handle, details);
        free(copy);
        return signer;
    }
    loaded *state = hbs_allocate(1, sizeof *state);
    const hbs_signer signer = strcmp(interface, "libhbs") == 0 ? load_libhbs(state, handle, details)
                              : strcmp(interface, "crypto_sign") == 0
                                  ? load_crypto_sign(state, handle, details)
                                  : load_xmss(state, handle, details);
    free(copy);
    return signer;
}
