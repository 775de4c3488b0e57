#include "measure/cases/library.h"

#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/base/random.h"
#include "measure/base/symbol.h"
#include "measure/cases/openssl_slhdsa.h"
#include "measure/checks/instruments.h"
#include "measure/checks/spec.h"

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
    hbs_scheme ours; /* the same target in this worker, which signs for a verifier */
} loaded;

enum { KEYPAIR, SIGN, OPEN, NEW, SEED_BYTES, PUBLIC_BYTES, SECRET_BYTES, SIGNATURE_BYTES, LIFE };
#define CALL(self, symbol, type) ((type *)((const loaded *)(self)->state)->symbols[symbol])

/* ---- The XMSS reference ---- */

typedef int xmss_keypair_fn(uint8_t *, uint8_t *, uint32_t);
typedef int xmss_sign_fn(uint8_t *, uint8_t *, hbs_length *, const uint8_t *, hbs_length);
typedef int xmss_open_fn(uint8_t *, hbs_length *, const uint8_t *, hbs_length, const uint8_t *);

static int xmss_keypair(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key) {
    const loaded *library = self->state;
    return CALL(self, KEYPAIR, xmss_keypair_fn)(public_key, secret_key, library->oid);
}

static int xmss_sign(const hbs_signer *self, uint8_t *signed_message, hbs_length *signed_length,
                     const uint8_t *message, hbs_length length, uint8_t *secret_key) {
    return CALL(self, SIGN, xmss_sign_fn)(secret_key, signed_message, signed_length, message,
                                          length);
}

static int xmss_open(const hbs_signer *self, uint8_t *message, hbs_length *length,
                     const uint8_t *signed_message, hbs_length signed_length,
                     const uint8_t *public_key) {
    return CALL(self, OPEN, xmss_open_fn)(message, length, signed_message, signed_length,
                                          public_key);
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

static int libhbs_sign(const hbs_signer *self, uint8_t *signature, size_t *signature_length,
                       const uint8_t *message, size_t length, uint8_t *secret_key) {
    const loaded *library = self->state;
    *signature_length = self->signature_bytes;
    return HBS_CALL(self, SIGN, hbs_sign_stateful)(library->scheme, signature, *signature_length,
                                                   message, length, secret_key,
                                                   self->secret_key_bytes);
}

static int libhbs_verify(const hbs_signer *self, const uint8_t *signature, size_t signature_length,
                         const uint8_t *message, size_t length, const uint8_t *public_key) {
    const loaded *library = self->state;
    return HBS_CALL(self, OPEN, hbs_verify)(library->scheme, signature, signature_length, message,
                                            length, public_key, self->public_key_bytes);
}

/* ---- libhbs as a verifier, for a set whose keys take too long ---- */

/* The public key follows from the signature, so its address waits in the secret key's place. */
static int postpone_keypair(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key) {
    (void)self;
    memcpy(secret_key, (const void *)&public_key, sizeof public_key);
    return 0;
}

/* This may change the message, which is in a buffer of the worker's own. */
static int sign_with_single_leaf(const hbs_signer *self, uint8_t *signature,
                                 size_t *signature_length, const uint8_t *message, size_t length,
                                 uint8_t *secret_key) {
    const hbs_scheme *ours = &((const loaded *)self->state)->ours;
    const hbs_instruments *instruments = hbs_instruments_of(ours->family);
    uint8_t seed[HBS_MAX_SEED_BYTES], *public_key;
    uint64_t random;
    hbs_randombytes(seed, ours->seed_bytes);
    hbs_randombytes((uint8_t *)&random, sizeof random);
    memcpy((void *)&public_key, secret_key, sizeof public_key);
    const hbs_single_leaf item = {.seed = seed,
                                  .public_key = public_key,
                                  .signature = signature,
                                  .message = (uint8_t *)message,
                                  .length = length,
                                  .fill = hbs_random_fill,
                                  .random = &random};
    *signature_length = ours->signature_bytes;
    return instruments->sign_with_single_leaf && instruments->sign_with_single_leaf(ours, &item)
               ? 0
               : -1;
}

/* ---- Loading ---- */

/* In the order of KEYPAIR, SIGN, OPEN and the rest. */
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

bool hbs_library_find(void *pointer, void *handle, const char *stem, const char *ending) {
    char name[512];
    snprintf(name, sizeof name, "%s%s", stem, ending);
    return hbs_find_function(pointer, handle, name);
}

static bool find_symbols(loaded *library, void *handle, const char *stem,
                         const char *const *endings) {
    for (size_t i = 0; endings[i]; i++)
        if (!hbs_library_find((void *)&library->symbols[i], handle, stem, endings[i]))
            return false;
    return true;
}

static void require_symbols(loaded *library, void *handle, const char *stem,
                            const char *const *endings) {
    if (!find_symbols(library, handle, stem, endings))
        hbs_fail(HBS_EXIT_USAGE, "lacks %s%s or its companions", stem, endings[0]);
}

static hbs_signer load_xmss(void *handle, const char *target) {
    loaded *library = hbs_allocate(1, sizeof *library);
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
        .open = xmss_open,
        .state = library,
    };
}

static hbs_signer load_libhbs(void *handle, const char *target) {
    loaded *library = hbs_allocate(1, sizeof *library);
    require_symbols(library, handle, "", libhbs_symbols);
    hbs_signer signer = {.keypair = libhbs_keypair,
                         .sign_detached = libhbs_sign,
                         .verify = libhbs_verify,
                         .state = library};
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
    hbs_require(hbs_find_target(&library->ours, target, hbs_cpu_features()));
    signer.tree_height = (unsigned)library->ours.tree_height;
    return signer;
}

static hbs_signer load_verifier(void *handle, const char *target) {
    hbs_signer signer = load_libhbs(handle, target);
    const hbs_scheme *ours = &((const loaded *)signer.state)->ours;
    if (signer.public_key_bytes != ours->public_key_bytes ||
        signer.signature_bytes != ours->signature_bytes)
        hbs_fail(HBS_EXIT_CHECK_FAILED, "has keys or signatures of another size");
    signer.keypair = postpone_keypair;
    signer.sign_detached = sign_with_single_leaf;
    return signer;
}

static hbs_signer load_evp(void *handle, const char *target) {
    const hbs_scheme ours = hbs_parse_target(target);
    return hbs_openssl_slhdsa_load(handle, &ours);
}

static hbs_signer load(const char *interface, void *handle, char *details) {
    if (strcmp(interface, "EVP") == 0)
        return load_evp(handle, details);
    if (strcmp(interface, "libhbs") == 0)
        return load_libhbs(handle, details);
    if (strcmp(interface, "libhbs-verifier") == 0)
        return load_verifier(handle, details);
    if (strcmp(interface, "xmss-reference") == 0)
        return load_xmss(handle, details);
    if (strncmp(interface, "OQS_", strlen("OQS_")) == 0)
        return hbs_oqs_load(handle, interface, details);
    return hbs_crypto_sign_load(handle, interface, details);
}

hbs_signer hbs_library_load(const char *library) {
    char *copy = memcpy(hbs_allocate(strlen(library), 1), library + 1, strlen(library));
    char *path = copy;
    const char *interface = strsep(&path, ",");
    if (path && strcmp(interface, "failed") == 0)
        hbs_fail(HBS_EXIT_CHECK_FAILED, "%s", path);
    char *details = strsep(&path, ",");
    if (!path)
        hbs_fail(HBS_EXIT_USAGE, "not a library: %s", library);
    const hbs_signer signer = load(interface, open_library(path), details);
    free(copy);
    return signer;
}

/* ---- What a library offers ---- */

void hbs_library_print_set(FILE *out, const char *interface, const char *name,
                           const hbs_signer *signer) {
    fputc('{', out);
    hbs_print_text(out, "interface", interface);
    hbs_print_text(out, "name", name);
    fprintf(out, "\"sizes\":[%zu,%zu,%zu]}\n", signer->public_key_bytes, signer->secret_key_bytes,
            signer->signature_bytes);
}

void hbs_library_list(FILE *out, const char *path, char **stems) {
    void *handle = open_library(path);
    loaded library;
    if (find_symbols(&library, handle, "xmss", xmss_symbols) ||
        find_symbols(&library, handle, "xmssmt", xmss_symbols))
        hbs_library_print_set(out, "xmss-reference", "", &(hbs_signer){0});
    hbs_oqs_list(out, handle);
    for (; *stems; stems++)
        hbs_crypto_sign_list(out, handle, *stems);
}

const char *hbs_libcrypto_version(const char *path) {
    return hbs_openssl_slhdsa_version(open_library(path));
}
