/* SUPERCOP's crypto_sign, and the variants of it that NIST's candidates and PQClean have. */
#include "measure/cases/library.h"

#include "measure/base/fail.h"
#include "measure/checks/spec.h"

/* These functions end either with a key, or with a context, its length and a key. We always pass
 * three such arguments, since every ABI that we run on lets a function ignore the last two. A wrong
 * guess then gives the library a null key, so it fails every time and never works by chance. */
#define TAIL_TYPES const uint8_t *, size_t, const uint8_t *
#define TAIL(library, key)                                                                         \
    (library)->takes_context ? NULL : (key), 0, (library)->takes_context ? (key) : NULL

typedef int attached_fn(uint8_t *, hbs_length *, const uint8_t *, hbs_length, TAIL_TYPES);

typedef struct {
    int (*keypair)(uint8_t *, uint8_t *);
    attached_fn *sign, *open;
    int (*signature)(uint8_t *, size_t *, const uint8_t *, size_t, TAIL_TYPES);
    int (*verify)(const uint8_t *, size_t, const uint8_t *, size_t, TAIL_TYPES);
    bool takes_context;
} functions;

typedef struct {
    const char *name, *sign_ending, *verify_ending;
    bool detached;
} variant;

/* A library is called through the first of these that it has. */
static const variant variants[] = {
    {"crypto_sign", "", "_open", false},
    {"crypto_sign_signature", "_signature", "_verify", true},
    {"crypto_sign_signature_ctx", "_signature_ctx", "_verify_ctx", true},
    {"crypto_sign_ctx", "_ctx", "_open_ctx", false},
};

static int keypair(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key) {
    const functions *library = self->state;
    return library->keypair(public_key, secret_key);
}

static int sign(const hbs_signer *self, uint8_t *signed_message, hbs_length *signed_length,
                const uint8_t *message, hbs_length length, uint8_t *secret_key) {
    const functions *library = self->state;
    return library->sign(signed_message, signed_length, message, length, TAIL(library, secret_key));
}

static int open_signed(const hbs_signer *self, uint8_t *message, hbs_length *length,
                       const uint8_t *signed_message, hbs_length signed_length,
                       const uint8_t *public_key) {
    const functions *library = self->state;
    return library->open(message, length, signed_message, signed_length, TAIL(library, public_key));
}

static int sign_detached(const hbs_signer *self, uint8_t *signature, size_t *signature_length,
                         const uint8_t *message, size_t length, uint8_t *secret_key) {
    const functions *library = self->state;
    return library->signature(signature, signature_length, message, length,
                              TAIL(library, secret_key));
}

static int verify(const hbs_signer *self, const uint8_t *signature, size_t signature_length,
                  const uint8_t *message, size_t length, const uint8_t *public_key) {
    const functions *library = self->state;
    return library->verify(signature, signature_length, message, length, TAIL(library, public_key));
}

static bool find(functions *library, void *handle, const char *stem, const variant *kind) {
    void *signs = kind->detached ? (void *)&library->signature : (void *)&library->sign;
    void *verifies = kind->detached ? (void *)&library->verify : (void *)&library->open;
    return hbs_library_find((void *)&library->keypair, handle, stem, "_keypair") &&
           hbs_library_find(signs, handle, stem, kind->sign_ending) &&
           hbs_library_find(verifies, handle, stem, kind->verify_ending);
}

/* Calls a function that tells a number, or returns 0 if the library lacks it. */
static size_t told(void *handle, const char *stem, const char *ending) {
    size_t (*function)(void);
    return hbs_library_find((void *)&function, handle, stem, ending) ? function() : 0;
}

void hbs_crypto_sign_list(FILE *out, void *handle, const char *stem) {
    for (size_t i = 0; i < HBS_COUNT(variants); i++) {
        if (find(&(functions){0}, handle, stem, &variants[i])) {
            const hbs_signer sizes = {.public_key_bytes = told(handle, stem, "_publickeybytes"),
                                      .secret_key_bytes = told(handle, stem, "_secretkeybytes"),
                                      .signature_bytes = told(handle, stem, "_bytes")};
            hbs_library_print_set(out, variants[i].name, stem, &sizes);
            return;
        }
    }
}

hbs_signer hbs_crypto_sign_load(void *handle, const char *interface, char *details) {
    functions *library = hbs_allocate(1, sizeof *library);
    hbs_signer signer = {.keypair = keypair, .state = library};
    signer.public_key_bytes = (size_t)hbs_parse_number(strsep(&details, ":"));
    signer.secret_key_bytes = (size_t)hbs_parse_number(strsep(&details, ":"));
    signer.signature_bytes = (size_t)hbs_parse_number(strsep(&details, ":"));
    library->takes_context = hbs_parse_number(strsep(&details, ":")) != 0;
    const char *stem = details ? details : "";

    const variant *kind = variants, *end = variants + HBS_COUNT(variants);
    while (kind < end && strcmp(kind->name, interface) != 0)
        kind++;
    if (kind == end || !find(library, handle, stem, kind))
        hbs_fail(HBS_EXIT_USAGE, "lacks %s_keypair or its companions", stem);
    if (kind->detached) {
        signer.sign_detached = sign_detached;
        signer.verify = verify;
    } else {
        signer.sign = sign;
        signer.open = open_signed;
    }
    signer.signatures_per_key = told(handle, stem, "_signatures_per_key");
    return signer;
}
