/* The interface between a family of signature schemes and the rest of the library. Each family
 * defines one hbs_family in its family.c. docs/developing.md says how to add one. */
#ifndef HBS_FAMILY_H
#define HBS_FAMILY_H

#include "hbs.h"
#include "primitives/batch/hash.h"

enum {
    HBS_NAME_BYTES = 64,
    HBS_MAX_SEED_BYTES = HBS_SPHINCS256_SEED_BYTES,
    HBS_MAX_HEDGE_BYTES = 32,
};

typedef enum { HBS_ENGINE_TUNED, HBS_ENGINE_PAPER, HBS_ENGINE_COUNT } hbs_engine;

typedef struct {
    uint64_t index;
    hbs_progress_fn *progress;
    void *context;
} hbs_keygen_options;

/* A member is zero unless the scheme supports it. */
typedef struct {
    const uint8_t *context;
    size_t context_length;
    const uint8_t *randomness; /* for a hedged signature */
    bool internal;             /* the message is signed as it is, with no prefix */
    uint8_t prehash; /* the message is a digest, whose OID is 2.16.840.1.101.3.4.2 and this arc */
    hbs_progress_fn *progress;
    void *progress_context;
} hbs_message_options;

/* The caller has checked the arguments, and no output overlaps an input, except that the message
 * may overlap a stateful key. It wipes the stack and the workspace, which is aligned to 64 bytes.
 */
typedef void hbs_keygen_fn(const hbs_scheme *scheme, void *workspace, uint8_t *public_key,
                           uint8_t *secret_key, const uint8_t *seed, hbs_keygen_options options);
typedef void hbs_sign_fn(const hbs_scheme *scheme, void *workspace, uint8_t *signature,
                         const uint8_t *message, size_t length, uint8_t *secret_key,
                         hbs_message_options options);
typedef bool hbs_verify_fn(const hbs_scheme *scheme, const uint8_t *signature,
                           const uint8_t *message, size_t length, const uint8_t *public_key,
                           hbs_message_options options);

typedef struct {
    const char *name, *label; /* such as "slhdsa" and "SLH-DSA" */
    const char *own_hash;     /* its designers' hash: the default, and the baseline of speed-ups */
    const char *example;      /* a parameter set that takes any hash, for messages to the user */

    /* The parameter sets that `hbsbench list` shows. `parse` may accept others too. */
    size_t set_count;
    const char *(*set_name)(size_t i);
    const char *pattern; /* of those others, such as "lms-nN-hH-wW"; or NULL */

    /* Returns false if the name is not one of this family's. Otherwise it calls
     * hbs_scheme_set_name, and may store what it has parsed in `params`. If the name fixes the
     * hash, it also sets `hash` to the built-in hash whose kernels decide the tier. A name that
     * follows the family's pattern but breaks a rule gets `refusal` set, and false. */
    bool (*parse)(hbs_scheme *scheme, const char *name);
    /* Fills in the rest, once the engine and the kernels are known. It may be called again after
     * either has changed. It may refuse the hash with
     * HBS_ERR_HASH_MISMATCH. */
    hbs_status (*configure)(hbs_scheme *scheme);

    /* Both check a key of any length. `left` gets the number of signatures that it still gives.
     * They are NULL if any bytes of the right length are a key. */
    hbs_status (*check_secret_key)(const hbs_scheme *scheme, uint64_t *left, const uint8_t *key,
                                   size_t length);
    hbs_status (*check_public_key)(const hbs_scheme *scheme, const uint8_t *key, size_t length);
    /* Says whether a signature may have this length, given what it holds. It is NULL if every
     * signature has `signature_bytes`. */
    bool (*is_well_formed)(const hbs_scheme *scheme, const uint8_t *signature, size_t length);

    hbs_keygen_fn *keygen;
    hbs_sign_fn *sign;
    hbs_verify_fn *verify;
} hbs_family;

/* One parameter set with its hash, tier and engine. It holds no pointer into itself, so it may be
 * copied. */
struct __attribute__((may_alias)) hbs_scheme {
    const hbs_family *family;
    char name[HBS_NAME_BYTES];
    const char *refusal; /* the rule that the name breaks, in words for the user */
    const char *hash;    /* the name under which results are reported */
    hbs_engine engine;
    hbs_features cpu; /* for which kernels are chosen */
    hbs_kernels kernels;

    /* `configure` sets these. Those that do not apply stay zero. */
    size_t seed_bytes, public_key_bytes, secret_key_bytes, signature_bytes;
    size_t keygen_workspace_bytes, sign_workspace_bytes;
    size_t most_context_bytes, hedge_bytes; /* with contexts come FIPS 205's other interfaces */
    const char *standard;                   /* the name of this set in a standard */
    bool draft;                             /* that standard is not final */
    bool custom;      /* the set hashes as a standard says, but has other parameters */
    const char *form; /* how a set outside the standards uses its hash */
    uint32_t oid;
    uint64_t signatures_per_key; /* of a stateful scheme, as are the next two */
    size_t layers, tree_height;

    /* Only the family knows what this holds. See HBS_DEFINE_PARAMS. */
    alignas(uint64_t) unsigned char params[256];
};

/* A family declares its parameters as `struct HBS_PARAMS name`. They lie in the bytes of a scheme
 * and are copied with it, so the compiler must not assume that the two types never overlap. */
#define HBS_PARAMS __attribute__((may_alias))

/* Defines `function`, which finds a family's parameters of that type within a scheme. */
#define HBS_DEFINE_PARAMS(type, function)                                                          \
    static inline struct type *function(const hbs_scheme *scheme) {                                \
        return (struct type *)scheme->params;                                                      \
    }                                                                                              \
    _Static_assert(sizeof(struct type) <= sizeof((hbs_scheme *)0)->params,                         \
                   "the parameters must fit")

void hbs_scheme_set_name(hbs_scheme *scheme, const char *name);

/* Says whether this name of the family comes with its own hash, as a standard name does. */
bool hbs_name_fixes_hash(const hbs_family *family, const char *name);

/* Compares names without regard to letter case, in any locale. */
bool hbs_same_name(const char *a, const char *b);

/* Returns the rest of a name that starts with `prefix` in any letter case, and otherwise NULL. */
const char *hbs_after_prefix(const char *name, const char *prefix);

/* For `parse`: looks the name up among the family's listed sets, and names the scheme after set
 * `*i`. */
bool hbs_parse_listed(hbs_scheme *scheme, size_t *i, const char *name);

#endif
