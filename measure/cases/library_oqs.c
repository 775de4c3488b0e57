/* liboqs's OQS_SIG, and its stateful OQS_SIG_STFL. The leading members of both have lain at the
 * same offsets from version 0.8 to 0.16, and everything else is reached through functions. */
#include "measure/cases/library.h"

#include "measure/base/fail.h"
#include "primitives/common.h"

#include <stdlib.h>

typedef struct {
    size_t public_key, secret_key, signature;
} lengths;

typedef struct {
    const char *method_name, *version;
    uint8_t flags[sizeof(size_t)]; /* later versions have added flags within this padding */
    lengths bytes;
} stateless_head;

typedef struct {
    uint32_t oid;
    stateless_head rest;
} stateful_head;

typedef int store_fn(uint8_t *key, size_t length, void *context);

/* A secret key is bytes in OQS_SIG, and an object in OQS_SIG_STFL. */
typedef struct {
    void *(*new_algorithm)(const char *name);
    int (*keypair)(const void *algorithm, uint8_t *public_key, void *secret_key);
    int (*sign)(const void *algorithm, uint8_t *signature, size_t *signature_length,
                const uint8_t *message, size_t length, void *secret_key);
    int (*verify)(const void *algorithm, const uint8_t *message, size_t length,
                  const uint8_t *signature, size_t signature_length, const uint8_t *public_key);

    void *(*new_key)(const char *name);
    void (*free_key)(void *key);
    void (*set_store)(void *key, store_fn *store, void *context);

    bool stateful;
    void *algorithm;
    char name[128];
} functions;

static const char stateless_name[] = "OQS_SIG", stateful_name[] = "OQS_SIG_STFL";

static bool find(functions *library, void *handle, const char *interface) {
#define FIND(member, ending) hbs_library_find((void *)&library->member, handle, interface, ending)
    library->stateful = strcmp(interface, stateful_name) == 0;
    if (!(FIND(new_algorithm, "_new") && FIND(keypair, "_keypair") && FIND(sign, "_sign") &&
          FIND(verify, "_verify")))
        return false;
    return !library->stateful ||
           (FIND(new_key, "_SECRET_KEY_new") && FIND(free_key, "_SECRET_KEY_free") &&
            FIND(set_store, "_SECRET_KEY_SET_store_cb"));
}

/* liboqs signs only if it can store the advanced key. Storing is the application's cost. */
static int store_nowhere(uint8_t *key, size_t length, void *context) {
    (void)key;
    (void)length;
    (void)context;
    return 0;
}

/* The buffer of a stateful secret key holds the address of its object, and starts as zeros. */
static void *key_in(const functions *library, uint8_t *secret_key) {
    void *key = secret_key;
    if (library->stateful)
        memcpy((void *)&key, secret_key, sizeof key);
    return key;
}

static int keypair(const hbs_signer *self, uint8_t *public_key, uint8_t *secret_key) {
    static char context;
    const functions *library = self->state;
    void *key = key_in(library, secret_key);
    if (library->stateful) {
        if (key)
            library->free_key(key);
        key = library->new_key(library->name);
        memcpy(secret_key, (const void *)&key, sizeof key);
        if (!key)
            return -1;
        library->set_store(key, store_nowhere, &context);
    }
    return library->keypair(library->algorithm, public_key, key);
}

static int sign(const hbs_signer *self, uint8_t *signature, size_t *signature_length,
                const uint8_t *message, size_t length, uint8_t *secret_key) {
    const functions *library = self->state;
    return library->sign(library->algorithm, signature, signature_length, message, length,
                         key_in(library, secret_key));
}

static int verify(const hbs_signer *self, const uint8_t *signature, size_t signature_length,
                  const uint8_t *message, size_t length, const uint8_t *public_key) {
    const functions *library = self->state;
    return library->verify(library->algorithm, message, length, signature, signature_length,
                           public_key);
}

/* Reads the height from a name such as XMSSMT-SHA2_20/4_256 or LMS_SHA256_H10_W4_H5_W8, since
 * liboqs tells a capacity only of a key that it has made. No set is lower than 5. */
static uint64_t signatures_per_key(const char *name) {
    enum { LOWEST = 5, TALLEST = 63 };
    size_t height = 0;
    for (const char *level = name; (level = strstr(level, "_H")); level++)
        height += strtoul(level + 2, NULL, 10);
    const char *first_number = strchr(name, '_');
    if (!height && first_number)
        height = strtoul(first_number + 1, NULL, 10);
    return UINT64_C(1) << (height < LOWEST ? LOWEST : hbs_min(height, TALLEST));
}

/* Returns false if this build of liboqs lacks the algorithm. */
static bool open_algorithm(hbs_signer *signer, functions *library, const char *name) {
    snprintf(library->name, sizeof library->name, "%s", name);
    library->algorithm = library->new_algorithm(name);
    if (!library->algorithm)
        return false;
    const lengths bytes = library->stateful ? ((stateful_head *)library->algorithm)->rest.bytes
                                            : ((stateless_head *)library->algorithm)->bytes;
    *signer = (hbs_signer){.public_key_bytes = bytes.public_key,
                           .secret_key_bytes = bytes.secret_key,
                           .signature_bytes = bytes.signature,
                           .signatures_per_key = library->stateful ? signatures_per_key(name) : 0,
                           .keypair = keypair,
                           .sign_detached = sign,
                           .verify = verify,
                           .state = library};
    return true;
}

static void draw(uint8_t *out, size_t length) {
    hbs_randombytes(out, length);
}

static void start(void *handle) {
    void (*initialise)(void), (*set_randombytes)(void (*)(uint8_t *, size_t));
    if (hbs_library_find((void *)&initialise, handle, "OQS", "_init"))
        initialise();
    if (hbs_library_find((void *)&set_randombytes, handle, "OQS", "_randombytes_custom_algorithm"))
        set_randombytes(draw);
}

/* A build that only verifies stateful signatures has an OQS_SIG in OQS_SIG_STFL's place. Its
 * signature length then reads as a pointer, which no caller takes for a size. */
static void list(FILE *out, void *handle, const char *interface) {
    functions library;
    int (*count)(void);
    const char *(*name_of)(size_t);
    if (!find(&library, handle, interface) ||
        !hbs_library_find((void *)&count, handle, interface, "_alg_count") ||
        !hbs_library_find((void *)&name_of, handle, interface, "_alg_identifier"))
        return;
    start(handle);
    for (int i = 0; i < count(); i++) {
        const char *name = name_of((size_t)i);
        hbs_signer signer;
        if (name && open_algorithm(&signer, &library, name))
            hbs_library_print_set(out, interface, name, &signer);
    }
}

void hbs_oqs_list(FILE *out, void *handle) {
    list(out, handle, stateless_name);
    list(out, handle, stateful_name);
}

hbs_signer hbs_oqs_load(void *handle, const char *interface, const char *algorithm) {
    functions *library = hbs_allocate(1, sizeof *library);
    hbs_signer signer;
    start(handle);
    if (!find(library, handle, interface) || !open_algorithm(&signer, library, algorithm))
        hbs_fail(HBS_EXIT_USAGE, "lacks %s", algorithm);
    if (library->stateful)
        signer.secret_key_bytes = sizeof(void *);
    return signer;
}
