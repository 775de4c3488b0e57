/* libhbs: hash-based signatures over interchangeable short-input hashes.
 *
 * This is a benchmark. Do not protect anything with it.
 *
 * What holds for every function:
 *  - It is reentrant. Handles never change once made, so threads may share them.
 *  - Buffers may have any alignment, and outputs may overlap inputs, but not each other.
 *  - A buffer may be NULL only if its length is 0. A `capacity` is the room in an output.
 *  - On failure, outputs are left as they were.
 *  - Key generation and signing wipe their copies of secrets from the heap and the stack, though
 *    not from registers. They need up to 64 KiB of stack. The bare hash functions wipe nothing.
 *  - Names ignore letter case.
 */
#ifndef HBS_H
#define HBS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#    define HBS_API __attribute__((visibility("default")))
#    define HBS_CHECKED HBS_API __attribute__((warn_unused_result))
#else
#    define HBS_API
#    define HBS_CHECKED
#endif

#define HBS_VERSION "0.1.0"

#define HBS_NODE_BYTES 32 /* the input of F, half the input of H, and the output of both */

#define HBS_SPHINCS256_SEED_BYTES 1088
#define HBS_SPHINCS256_SECRET_KEY_BYTES 1088
#define HBS_SPHINCS256_PUBLIC_KEY_BYTES 1056
#define HBS_SPHINCS256_SIGNATURE_BYTES 41000

typedef enum {
    HBS_OK = 0,
    HBS_ERR_BAD_SIGNATURE = -1, /* it does not verify, or has the wrong length */
    HBS_ERR_ARGUMENT = -2,      /* a NULL pointer, or a count too large for any buffer */
    HBS_ERR_LENGTH = -3,        /* a key, seed, digest or randomness of the wrong length */
    HBS_ERR_CAPACITY = -4,      /* an output does not fit */
    HBS_ERR_UNKNOWN_SCHEME = -5,
    HBS_ERR_UNKNOWN_HASH = -6,
    HBS_ERR_UNKNOWN_ISA = -7,
    HBS_ERR_UNKNOWN_ENGINE = -8,
    HBS_ERR_CPU = -9, /* this CPU lacks the tier that was asked for */
    HBS_ERR_MEMORY = -10,
    HBS_ERR_RANDOM = -11,        /* the operating system gave no random bytes */
    HBS_ERR_HASH_MISMATCH = -12, /* a hash with a standard name, or a masked standard hash */
    HBS_ERR_UNKNOWN_OID = -13,
    HBS_ERR_STATEFUL = -14, /* the scheme needs hbs_sign_stateful */
    HBS_ERR_INDEX = -15,    /* past the key's last */
    HBS_ERR_KEY_USED_UP = -16,
    HBS_ERR_KEY_MISMATCH = -17, /* a key of another parameter set */
    HBS_ERR_KEY_DAMAGED = -18,
    HBS_ERR_KEY_VERSION = -19,    /* a key in a format that this library does not know */
    HBS_ERR_CONTEXT_LENGTH = -20, /* over 255 bytes */
    HBS_ERR_NO_CONTEXT = -21,     /* the scheme takes only the empty context */
    HBS_ERR_NO_HEDGING = -22,     /* the scheme signs only deterministically */
    HBS_ERR_NO_INTERFACE = -23,   /* the scheme has no pre-hash or internal interface */
    HBS_ERR_UNKNOWN_PREHASH = -24,
} hbs_status;

/* Returns a short English description, and never NULL. */
HBS_API const char *hbs_status_message(hbs_status status);

/* Returns the version of the library that is linked. */
HBS_API const char *hbs_version(void);

/* ---- Names ---- */

/* Each returns name number `i`, or NULL past the last. Tiers are listed from the narrowest to the
 * widest, and those of other architectures follow them. */
HBS_API const char *hbs_scheme_name(size_t i);
HBS_API const char *hbs_hash_name(size_t i);
HBS_API const char *hbs_isa_name(size_t i);
HBS_API const char *hbs_engine_name(size_t i);

/* Beside those in the list, a scheme's name may give its parameters, as
 * "slhdsa-n16-h22-d1-a24-k6-lgw2" does. If such a name is HBS_ERR_UNKNOWN_SCHEME, this returns the
 * rule that it breaks, in English. For any other name it returns NULL. */
HBS_API const char *hbs_scheme_refusal(const char *name);

/* Returns HBS_OK if this CPU runs the tier. Otherwise it returns HBS_ERR_CPU or
 * HBS_ERR_UNKNOWN_ISA. */
HBS_CHECKED hbs_status hbs_isa_check(const char *isa);

/* ---- Signatures ---- */

/* A scheme with its hash, tier and engine. Tiers and engines all give the same bytes. */
typedef struct hbs_scheme hbs_scheme;

/* `hash` must be NULL for a standard name, such as "XMSS-SHA2_10_256", and only then.
 * With a NULL `isa` the hash takes its fastest kernel that this CPU runs, judged by time and not by
 * cycles; a tier that is named is never replaced by another. A NULL `engine` is "tuned". */
HBS_CHECKED hbs_status hbs_scheme_new(hbs_scheme **scheme, const char *name, const char *hash,
                                      const char *isa, const char *engine);

/* Makes the XMSS set with this OID. XMSS and XMSS^MT number their sets separately, so `multi_tree`
 * says which list is meant. */
HBS_CHECKED hbs_status hbs_scheme_new_xmss(hbs_scheme **scheme, uint32_t oid, int multi_tree,
                                           const char *isa, const char *engine);
HBS_API void hbs_scheme_free(hbs_scheme *scheme); /* accepts NULL */

/* These return the tier in use and the exact sizes. For a NULL scheme they return NULL or 0. */
HBS_API const char *hbs_scheme_isa(const hbs_scheme *scheme);
HBS_API size_t hbs_seed_bytes(const hbs_scheme *scheme);
HBS_API size_t hbs_public_key_bytes(const hbs_scheme *scheme);
HBS_API size_t hbs_secret_key_bytes(const hbs_scheme *scheme);
HBS_API size_t hbs_signature_bytes(const hbs_scheme *scheme);

/* These return the name of the set in its standard, and its XMSS OID. They return NULL and 0 if it
 * has none. */
HBS_API const char *hbs_scheme_standard(const hbs_scheme *scheme);
HBS_API uint32_t hbs_scheme_oid(const hbs_scheme *scheme);

/* Returns 1 if that standard is only a draft, so that the set may yet change, and otherwise 0. */
HBS_API int hbs_scheme_is_draft(const hbs_scheme *scheme);

/* Returns how many signatures a key of a stateful scheme gives, or 0 for a stateless scheme. */
HBS_API uint64_t hbs_signatures_per_key(const hbs_scheme *scheme);

/* Makes a key pair from the operating system's random source. */
HBS_CHECKED hbs_status hbs_keygen(const hbs_scheme *scheme, uint8_t *public_key,
                                  size_t public_key_capacity, uint8_t *secret_key,
                                  size_t secret_key_capacity);

/* Makes the key pair of a seed. SPHINCS-256's seed is its whole secret key, XMSS's is
 * SK_SEED || SK_PRF || PUB_SEED, LMS's is I || SEED, and SLH-DSA's is SK.seed || SK.prf || PK.seed.
 */
HBS_CHECKED hbs_status hbs_keygen_from_seed(const hbs_scheme *scheme, uint8_t *public_key,
                                            size_t public_key_capacity, uint8_t *secret_key,
                                            size_t secret_key_capacity, const uint8_t *seed,
                                            size_t seed_length);

typedef void hbs_progress_fn(void *context, uint64_t done, uint64_t total);

/* Makes the same key, but ready to sign at `index`. That costs up to twice as much at any index. It
 * is for tests and benchmarks, because signing twice at one index lets others forge. A stateless
 * scheme takes only 0. Unless `progress` is NULL, it hears from a stateful scheme, and from
 * SLH-DSA after every million hash calls or so. */
HBS_CHECKED hbs_status hbs_keygen_at_index(const hbs_scheme *scheme, uint8_t *public_key,
                                           size_t public_key_capacity, uint8_t *secret_key,
                                           size_t secret_key_capacity, const uint8_t *seed,
                                           size_t seed_length, uint64_t index,
                                           hbs_progress_fn *progress, void *context);

/* Signs deterministically and with an empty context, with a stateless scheme. The signature comes
 * without the message. The call makes one allocation. */
HBS_CHECKED hbs_status hbs_sign(const hbs_scheme *scheme, uint8_t *signature,
                                size_t signature_capacity, const uint8_t *message,
                                size_t message_length, const uint8_t *secret_key,
                                size_t secret_key_length);

/* Signs with any scheme. A stateful key is an output too: it advances before the signature is
 * written. Store it before you pass the signature on, never sign with an older copy, and let one
 * thread at a time use it. */
HBS_CHECKED hbs_status hbs_sign_stateful(const hbs_scheme *scheme, uint8_t *signature,
                                         size_t signature_capacity, const uint8_t *message,
                                         size_t message_length, uint8_t *secret_key,
                                         size_t secret_key_length);

/* Finds how many more signatures a key gives. For a stateless key that is UINT64_MAX. */
HBS_CHECKED hbs_status hbs_signatures_left(const hbs_scheme *scheme, uint64_t *left,
                                           const uint8_t *secret_key, size_t secret_key_length);

/* Returns HBS_OK only for a valid signature. The lower levels of an HSS signature may have other
 * sets than the scheme's, and so another length. */
HBS_CHECKED hbs_status hbs_verify(const hbs_scheme *scheme, const uint8_t *signature,
                                  size_t signature_length, const uint8_t *message,
                                  size_t message_length, const uint8_t *public_key,
                                  size_t public_key_length);

/* ---- Context strings and hedged signing (FIPS 205, section 10) ---- */

/* Returns the length of the longest context. That is 255 bytes in SLH-DSA and its generic form, and
 * 0 in all other schemes, including SPHINCS+-Haraka. */
HBS_API size_t hbs_most_context_bytes(const hbs_scheme *scheme);

/* A hedged signature takes fresh bytes from the operating system's random source, and fails
 * without them. SLH-DSA has that mode, with every hash. */
typedef enum { HBS_DETERMINISTIC, HBS_HEDGED } hbs_sign_mode;

/* These are hbs_sign and hbs_verify with a context. A signature is valid only with the context that
 * it was made with. */
HBS_CHECKED hbs_status hbs_sign_with_context(const hbs_scheme *scheme, uint8_t *signature,
                                             size_t signature_capacity, const uint8_t *message,
                                             size_t message_length, const uint8_t *context,
                                             size_t context_length, const uint8_t *secret_key,
                                             size_t secret_key_length, hbs_sign_mode mode);
HBS_CHECKED hbs_status hbs_verify_with_context(const hbs_scheme *scheme, const uint8_t *signature,
                                               size_t signature_length, const uint8_t *message,
                                               size_t message_length, const uint8_t *context,
                                               size_t context_length, const uint8_t *public_key,
                                               size_t public_key_length);

/* ---- Every interface of FIPS 205 (sections 9 and 10) ---- */

/* Returns the name of digest number `i` of HashSLH-DSA, such as "SHA2-256", "SHA2-512/224",
 * "SHA3-384" or "SHAKE-128", or NULL past the last. */
HBS_API const char *hbs_prehash_name(size_t i);

/* Returns the length of that digest, or 0 for an unknown name. */
HBS_API size_t hbs_prehash_bytes(const char *name);

/* Returns the length of a hedged signature's randomness, or 0 if the scheme has no hedged mode. */
HBS_API size_t hbs_randomness_bytes(const hbs_scheme *scheme);

/* All zeros ask for a pure, deterministic signature with an empty context. The schemes that take a
 * context have the other two interfaces too. */
typedef struct {
    const uint8_t *context;
    size_t context_length;
    /* A digest's name selects HashSLH-DSA. The message is then the finished digest. */
    const char *prehash;
    /* Other than 0 selects slh_sign_internal and slh_verify_internal, which take the message with
     * no prefix. With a context or a pre-hash that is HBS_ERR_ARGUMENT. */
    int internal;

    /* Verification ignores the rest. Given randomness hedges the signature, whatever the mode. */
    hbs_sign_mode mode;
    const uint8_t *randomness;
    size_t randomness_length;
    hbs_progress_fn *progress; /* hears of every million hash calls or so, unless it is NULL */
    void *progress_context;
} hbs_options;

/* These are hbs_sign and hbs_verify with options, which must not be NULL. */
HBS_CHECKED hbs_status hbs_sign_with_options(const hbs_scheme *scheme, uint8_t *signature,
                                             size_t signature_capacity, const uint8_t *message,
                                             size_t message_length, const uint8_t *secret_key,
                                             size_t secret_key_length, const hbs_options *options);
HBS_CHECKED hbs_status hbs_verify_with_options(const hbs_scheme *scheme, const uint8_t *signature,
                                               size_t signature_length, const uint8_t *message,
                                               size_t message_length, const uint8_t *public_key,
                                               size_t public_key_length,
                                               const hbs_options *options);

/* ---- Short-input hashes ---- */

/* A hash's F (32 bytes to 32) and H (64 bytes to 32) on one tier. */
typedef struct hbs_hash hbs_hash;

/* `isa` is as for hbs_scheme_new. */
HBS_CHECKED hbs_status hbs_hash_new(hbs_hash **hash, const char *name, const char *isa);
HBS_API void hbs_hash_free(hbs_hash *hash); /* accepts NULL */
HBS_API const char *hbs_hash_isa(const hbs_hash *hash);

/* These compute F or H of `count` consecutive inputs, with 32 bytes of output each. They and the
 * next two functions allocate only if `out` overlaps an input without being equal to `in`. */
HBS_CHECKED hbs_status hbs_f(const hbs_hash *hash, uint8_t *out, const uint8_t *in, size_t count);
HBS_CHECKED hbs_status hbs_h(const hbs_hash *hash, uint8_t *out, const uint8_t *in, size_t count);

/* Takes each of `count` nodes through `steps` steps x = F(x ^ mask), with one 32-byte mask for
 * each step. */
HBS_CHECKED hbs_status hbs_chains(const hbs_hash *hash, uint8_t *out, const uint8_t *in,
                                  size_t count, const uint8_t *masks, size_t steps);

/* Computes H(pair ^ mask) for each of `count` pairs of nodes, with one 64-byte mask for all. */
HBS_CHECKED hbs_status hbs_tree_level(const hbs_hash *hash, uint8_t *out, const uint8_t *in,
                                      size_t count, const uint8_t *mask);

/* ---- The other primitives of SPHINCS-256 ---- */

/* These compute BLAKE, the SHA-3 finalist, with a zero salt. The digests have 32 and 64 bytes. */
HBS_CHECKED hbs_status hbs_blake256(uint8_t *digest, const uint8_t *message, size_t length);
HBS_CHECKED hbs_status hbs_blake512(uint8_t *digest, const uint8_t *message, size_t length);

/* Writes the ChaCha12 key stream of a 32-byte key and a zero nonce. A NULL `isa` means the widest
 * tier. */
HBS_CHECKED hbs_status hbs_chacha12_stream(const char *isa, uint8_t *out, size_t length,
                                           const uint8_t *key);

#ifdef __cplusplus
}
#endif

#endif
