/* XMSS's keyed hash functions (RFC 8391, section 5.1), and the two batch operations through which
 * an engine runs them. Everything else in this folder is the same for both engines. */
#ifndef HBS_XMSS_HASH_H
#define HBS_XMSS_HASH_H

#include "merkle/tree.h"
#include "scheme/family.h"
#include "xmss-haraka/sets.h"

typedef struct xmss_engine xmss_engine;

typedef struct HBS_PARAMS xmss_params {
    size_t name_number;
    xmss_set set;
    hbs_digest_kernels digest;
    const xmss_engine *engine;
} xmss_params;
HBS_DEFINE_PARAMS(xmss_params, xmss_params_of);

/* This number starts the input of each function. */
typedef enum { XMSS_F, XMSS_H, XMSS_H_MSG, XMSS_PRF, XMSS_PRF_KEYGEN, XMSS_DOMAINS } xmss_domain;

/* Holds a hash that is under way. Some research forms use no digest, but fold H over their
 * input, as state = H(state || piece). */
typedef union {
    hbs_digest digest;
    hbs_left folded;
} xmss_prefix;

enum { XMSS_ROWS = XMSS_MAX_N / sizeof(hbs_node) }; /* of one value in every lane */

static inline size_t xmss_rows(const xmss_set *set) {
    return set->n > sizeof(hbs_node) ? 2 : 1;
}

/* Holds what one operation needs for hashing. */
typedef struct {
    const xmss_params *params;
    const hbs_kernels *kernels;
    const uint8_t *public_seed;
    const uint8_t *secret_seed; /* NULL when verifying */
    uint8_t *scratch;           /* for computing leaves; the caller sets it */

    /* Only the tuned engine uses these. */
    xmss_prefix prefixes[XMSS_DOMAINS];
    struct {
        hbs_row address, value[2][XMSS_ROWS], key[XMSS_ROWS];
    } rows;
} xmss_hasher;

void hbs_xmss_hasher_start(xmss_hasher *hasher, const xmss_params *params,
                           const hbs_kernels *kernels, const uint8_t *public_seed,
                           const uint8_t *secret_seed);

/* These compute one hash at a time. A fold absorbs only multiples of 32 bytes. The output
 * has n bytes. */
void hbs_xmss_begin(const xmss_hasher *hasher, xmss_prefix *hash, xmss_domain domain);
void hbs_xmss_absorb(const xmss_hasher *hasher, xmss_prefix *hash, const uint8_t *bytes,
                     size_t length);
void hbs_xmss_finish(const xmss_hasher *hasher, xmss_prefix *hash, uint8_t *out);

/* Computes the function of that domain, with an n-byte key. */
void hbs_xmss_keyed(const xmss_hasher *hasher, uint8_t *out, xmss_domain domain, const uint8_t *key,
                    const uint8_t *message, size_t length);

/* Computes a chain step from one value, or a tree node from two consecutive values. It masks them
 * in place. */
void hbs_xmss_hash_values(const xmss_hasher *hasher, uint8_t *out, uint8_t *values, size_t count,
                          const uint8_t *public_seed, hbs_node address);

void hbs_xmss_hash_message(const xmss_hasher *hasher, uint8_t *out, const uint8_t *r,
                           const uint8_t *root, uint64_t index, const uint8_t *message,
                           size_t length);

/* ---- Addresses (section 2.5) ---- */

typedef enum { XMSS_OTS_ADDRESS, XMSS_LTREE_ADDRESS, XMSS_TREE_ADDRESS } xmss_address_type;

/* Each of these is the last byte of a word of the address. */
enum { XMSS_LAYER_BYTE = 3, XMSS_LEAF_BYTE = 19, XMSS_STEP_BYTE = 27, XMSS_KEY_AND_MASK_BYTE = 31 };

/* `row` is the chain or the height, and `column` the node's index. */
static inline void xmss_set_address(hbs_node *address, hbs_place place, xmss_address_type type,
                                    size_t row, size_t column) {
    const uint64_t leaf = type == XMSS_TREE_ADDRESS ? 0 : place.leaf;
    const uint64_t words[4] = {(uint64_t)place.layer << 32 | place.tree >> 32,
                               place.tree << 32 | type, leaf << 32 | row, (uint64_t)column << 32};
    HBS_EACH (i, 4)
        hbs_store_le64(address->bytes + 8 * i, __builtin_bswap64(words[i]));
}

/* ---- Engines ---- */

/* This job runs steps `from` to `to` - 1 of the chain at `address`, on the n bytes of `value`. */
typedef struct {
    hbs_node address;
    uint8_t *value;
    uint8_t from, to;
} xmss_chain;

typedef struct {
    hbs_node address;
    uint8_t *out;
    const uint8_t *left, *right; /* the `in_rows` engine overwrites both, despite const */
} xmss_pair;

enum { XMSS_BATCH = HBS_ROW_LANES };

/* `walk` takes from 1 to XMSS_MAX_CHAINS jobs, and `join` from 1 to XMSS_BATCH. */
struct xmss_engine {
    void (*start)(xmss_hasher *hasher); /* may be NULL */
    /* `from` never falls and `to` never rises from one chain to the next. With `from_secret`, each
     * starts at step 0 from its secret, and not from `value`. */
    void (*walk)(xmss_hasher *hasher, const xmss_chain *chains, size_t count, bool from_secret);
    /* A pair's output may be its own input, or that of an earlier pair. */
    void (*join)(xmss_hasher *hasher, const xmss_pair *pairs, size_t count);
    /* This is optional, and works like `join`. A pair's input may be an earlier one's output. */
    void (*join_in_turn)(xmss_hasher *hasher, const xmss_pair *pairs, size_t count);

    /* This optional engine does each job for HBS_ROW_LANES consecutive leaves, starting at the leaf
     * of the job's address. Its values are rows. */
    const xmss_engine *in_rows;
    /* Only that engine has this. It replaces a row by the values of its leaves, one after
     * another. */
    void (*unpack)(xmss_hasher *hasher, uint8_t *value);
};

extern const xmss_engine hbs_xmss_paper, hbs_xmss_tuned;

#endif
