/* Standard hashes from OpenSSL and from the BLAKE3 team's library, each by its fastest public
 * interface. They choose their own instructions. */
#include "have_openssl.h"
#include "other-primitives/catalogue.h"

#include <dlfcn.h>
#include <stdio.h>

#if HBS_HAVE_OPENSSL
#    define OPENSSL_SUPPRESS_DEPRECATED /* for a short message, EVP costs as much as the hashing   \
                                         */
#    include <openssl/evp.h>
#    include <openssl/md5.h>
#    include <openssl/sha.h>

#    define DEFINE_DIGEST(name, state_type, prefix)                                                \
        static bool name(uint8_t *out, const uint8_t *in, const hbs_context *context) {            \
            state_type state;                                                                      \
            return prefix##_Init(&state) && prefix##_Update(&state, in, context->bytes) &&         \
                   prefix##_Final(out, &state);                                                    \
        }
DEFINE_DIGEST(md5, MD5_CTX, MD5)
DEFINE_DIGEST(sha1, SHA_CTX, SHA1)
DEFINE_DIGEST(sha256, SHA256_CTX, SHA256)
DEFINE_DIGEST(sha512, SHA512_CTX, SHA512)

static SHA256_CTX sha256_start, hmac_starts[2];
static EVP_MD_CTX *sha3_state;

/* HMAC's key is the bytes 0 to 31, and its two blocks are hashed beforehand. */
static void set_up_openssl(void) {
    SHA256_Init(&sha256_start);
    for (size_t outer = 0; outer < 2; outer++) {
        uint8_t block[SHA256_CBLOCK];
        for (size_t i = 0; i < sizeof block; i++)
            block[i] = (uint8_t)((i < 32 ? i : 0) ^ (outer ? 0x5c : 0x36));
        hmac_starts[outer] = sha256_start;
        SHA256_Update(&hmac_starts[outer], block, sizeof block);
    }
    sha3_state = EVP_MD_CTX_new();
    if (sha3_state)
        EVP_DigestInit_ex(sha3_state, EVP_sha3_256(), NULL);
}

/* Compresses one block, starting from the IV. */
static bool sha256_compress(uint8_t *out, const uint8_t *in, const hbs_context *context) {
    (void)context;
    SHA256_CTX state;
    memcpy(state.h, sha256_start.h, sizeof state.h);
    SHA256_Transform(&state, in);
    memcpy(out, state.h, sizeof state.h);
    return true;
}

static bool hmac_sha256(uint8_t *out, const uint8_t *in, const hbs_context *context) {
    SHA256_CTX inner = hmac_starts[0], outer = hmac_starts[1];
    return SHA256_Update(&inner, in, context->bytes) && SHA256_Final(out, &inner) &&
           SHA256_Update(&outer, out, SHA256_DIGEST_LENGTH) && SHA256_Final(out, &outer);
}

static bool sha3_256(uint8_t *out, const uint8_t *in, const hbs_context *context) {
    return sha3_state && EVP_DigestInit_ex(sha3_state, NULL, NULL) &&
           EVP_DigestUpdate(sha3_state, in, context->bytes) &&
           EVP_DigestFinal_ex(sha3_state, out, NULL);
}

static const char *openssl_version(void) {
    return OpenSSL_version(OPENSSL_VERSION);
}
#    define FROM_OPENSSL(function) function
#else
static const char *openssl_version(void) {
    return NULL;
}
#    define FROM_OPENSSL(function) NULL
#endif

/* clang-format off */
#define DIGEST(name, family, bytes, function)                                                      \
    {name, family, .lengths = HBS_ANY_LENGTH, .output_bytes = (bytes), .call = {NULL, function}}
static const hbs_primitive from_openssl[] = {
    DIGEST("md5", "md5", 16, FROM_OPENSSL(md5)),
    DIGEST("sha1", "sha1", 20, FROM_OPENSSL(sha1)),
    DIGEST("sha256", "sha256", 32, FROM_OPENSSL(sha256)),
    DIGEST("sha512", "sha512", 64, FROM_OPENSSL(sha512)),
    DIGEST("sha3-256", "shake256", 32, FROM_OPENSSL(sha3_256)),
    DIGEST("hmac-sha256", "sha256", 32, FROM_OPENSSL(hmac_sha256)),
    {"sha256-compress", "sha256", .lengths = HBS_EXACTLY(64), .output_bytes = 32,
     .call = {NULL, FROM_OPENSSL(sha256_compress)}},
};
/* clang-format on */

const hbs_primitive_set hbs_openssl_set = {from_openssl, HBS_COUNT(from_openssl),
                                           FROM_OPENSSL(set_up_openssl), openssl_version};

/* Few systems have libblake3, so it is looked for at run time. */
static struct {
    const char *(*version)(void);
    void (*init)(void *hasher);
    void (*update)(void *hasher, const void *in, size_t bytes);
    void (*finalize)(const void *hasher, uint8_t *out, size_t bytes);
} libblake3;

/* C has no cast from what dlsym returns to a function pointer, so its bytes are copied. */
#define FIND(member, name)                                                                         \
    (memcpy((void *)&libblake3.member, (const void *)&(void *){dlsym(library, name)},              \
            sizeof(void *)),                                                                       \
     libblake3.member)

static const char *blake3_version(void) {
    static char text[64];
    void *library = *text ? NULL : dlopen("libblake3.so.0", RTLD_NOW);
    if (library && FIND(version, "blake3_version") && FIND(init, "blake3_hasher_init") &&
        FIND(update, "blake3_hasher_update") && FIND(finalize, "blake3_hasher_finalize"))
        snprintf(text, sizeof text, "libblake3 %s", libblake3.version());
    return *text ? text : NULL;
}

static bool blake3(uint8_t *out, const uint8_t *in, const hbs_context *context) {
    alignas(64) uint8_t hasher[4096]; /* it takes 1,912 bytes in version 1 */
    libblake3.init(hasher);
    libblake3.update(hasher, in, context->bytes);
    libblake3.finalize(hasher, out, 32);
    return true;
}

static const hbs_primitive from_blake3[] = {DIGEST("blake3", "blake3", 32, blake3)};
const hbs_primitive_set hbs_blake3_set = {from_blake3, 1, NULL, blake3_version};
