/* What is behind the handles of hbs.h, for the library, the worker and the tests. */
#ifndef HBS_HANDLES_H
#define HBS_HANDLES_H

#include "hbs.h"
#include "primitives/batch/hash.h"
#include "sphincs-haraka/slhdsa/slhdsa.h"
#include "xmss-haraka/hash.h"

typedef enum { HBS_ENGINE_TUNED, HBS_ENGINE_PAPER, HBS_ENGINE_COUNT } hbs_engine;

typedef struct {
    uint64_t index;
    hbs_progress_fn *progress;
    void *context;
} hbs_keygen_options;

/* All zero unless the scheme takes them. */
typedef struct {
    const uint8_t *context;
    size_t context_length;
    const uint8_t *randomness; /* for a hedged signature */
} hbs_message_options;

/* A family of schemes. The last three functions get arguments that are checked, and outputs that
 * overlap no input. */
typedef struct {
    size_t name_count;
    const char *(*name)(size_t i);
    /* Fills in all but the type, the name and the engine, for name number `i`. */
    hbs_status (*configure)(hbs_scheme *scheme, size_t i, const char *hash, const char *isa,
                            hbs_features cpu);
    /* Of a key that may have any length. `left` gets the signatures that it still gives. */
    hbs_status (*check_secret_key)(const hbs_scheme *scheme, uint64_t *left, const uint8_t *key,
                                   size_t length);
    hbs_status (*check_public_key)(const hbs_scheme *scheme, const uint8_t *key, size_t length);

    void (*keygen)(const hbs_scheme *scheme, void *workspace, uint8_t *public_key,
                   uint8_t *secret_key, const uint8_t *seed, hbs_keygen_options options);
    void (*sign)(const hbs_scheme *scheme, void *workspace, uint8_t *signature,
                 const uint8_t *message, size_t length, uint8_t *secret_key,
                 hbs_message_options options);
    bool (*verify)(const hbs_scheme *scheme, const uint8_t *signature, const uint8_t *message,
                   size_t length, const uint8_t *public_key, hbs_message_options options);
} hbs_scheme_type;

extern const hbs_scheme_type hbs_sphincs256_type, hbs_xmss_type, hbs_slhdsa_type;

/* For the keys of a stateless scheme, which may be any bytes of the right length. */
hbs_status hbs_check_plain_secret_key(const hbs_scheme *scheme, uint64_t *left, const uint8_t *key,
                                      size_t length);
hbs_status hbs_check_plain_public_key(const hbs_scheme *scheme, const uint8_t *key, size_t length);

/* The longest seed of any scheme. */
enum { HBS_MAX_SEED_BYTES = HBS_SPHINCS256_SEED_BYTES };

struct hbs_scheme {
    const hbs_scheme_type *type;
    const char *name, *hash;
    hbs_engine engine;
    hbs_kernels kernels;
    size_t seed_bytes, public_key_bytes, secret_key_bytes, signature_bytes;
    size_t keygen_workspace_bytes, sign_workspace_bytes;
    size_t most_context_bytes, hedge_bytes; /* 0 if it has no contexts, or no hedged mode */
    uint64_t signatures_per_key;
    xmss_params xmss; /* each is zero in other schemes */
    slhdsa_params slhdsa;
};

struct hbs_hash {
    hbs_kernels kernels;
};

/* Look names up as hbs_scheme_new does, for a CPU with these features. */
hbs_status hbs_isa_find(hbs_isa *isa, const char *name, hbs_features cpu);
hbs_status hbs_kernels_find(hbs_kernels *kernels, const char *hash, const char *isa,
                            hbs_features cpu);
hbs_status hbs_scheme_find(hbs_scheme *scheme, const char *name, const char *hash, const char *isa,
                           const char *engine, hbs_features cpu);

/* The name, and the hash unless that is a standard name, of an XMSS OID. */
hbs_status hbs_xmss_find_oid(const char **name, const char **hash, uint32_t oid, bool multi_tree);

/* The size of hbs_sign's one allocation. */
size_t hbs_sign_heap_bytes(const hbs_scheme *scheme);

#endif
