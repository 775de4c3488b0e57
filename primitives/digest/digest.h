/* SHA-256, SHA-512, SHAKE128 and SHAKE256 of messages of any length, as the standard signature
 * schemes need them, and the plug-ins that take SHAKE256's place. A digest absorbs a prefix once.
 * It can then finish one message, or a row of them in lanes. */
#ifndef HBS_DIGEST_H
#define HBS_DIGEST_H

#include "primitives/batch/hash.h"
#include "primitives/simd/tweak.h"

/* Every plug-in is HBS_OWN_DIGEST, which has no entry in hbs_digest_types. */
typedef enum { HBS_SHA256, HBS_SHA512, HBS_SHAKE128, HBS_SHAKE256, HBS_OWN_DIGEST } hbs_digest_id;
enum { HBS_DIGEST_COUNT = HBS_OWN_DIGEST };

typedef struct hbs_digest_type {
    const char *name, *label;
    size_t block_bytes; /* 0 for a plain function, whose blocks are not known */
    const hbs_kernel_set *kernels;
} hbs_digest_type;

extern const hbs_digest_type hbs_digest_types[HBS_DIGEST_COUNT];

enum {
    HBS_DIGEST_BLOCK_BYTES = 168,  /* the largest */
    HBS_DIGEST_TAIL_WORDS = 48,    /* the most that lanes hold: held bytes, pieces and padding */
    HBS_DIGEST_PREFIX_BYTES = 128, /* the longest prefix of a plug-in */
};

typedef union {
    uint32_t words32[8];
    uint64_t words64[25];
} hbs_digest_state;

typedef struct hbs_digest_kernel hbs_digest_kernel;

/* The kernels of a digest on one tier. hbs_choice explains `wide` and the next two members. */
typedef struct {
    hbs_digest_id id;
    size_t block_bytes;
    const hbs_digest_kernel *wide, *narrow;
    size_t narrow_up_to;
    const hbs_digest_type *type;
} hbs_digest_kernels;

/* A plug-in's digest may use the heap once it has absorbed more than HBS_DIGEST_PREFIX_BYTES. From
 * then on it must not be copied, and must be finished exactly once. */
typedef struct {
    const hbs_digest_kernels *kernels;
    uint64_t length;
    hbs_digest_state state;
    uint8_t held[HBS_DIGEST_BLOCK_BYTES]; /* the end of the message, which the state lacks */
    size_t held_bytes;
    void *heap;
} hbs_digest;

/* A plug-in has its own code for the functions of these names below. */
typedef struct {
    void (*start)(hbs_digest *digest);
    void (*absorb)(hbs_digest *digest, const uint8_t *bytes, size_t length);
    void (*prepare)(hbs_digest *digest);
    void (*finish)(hbs_digest *digest, uint8_t *out, size_t length);
    size_t (*calls)(size_t prefix_bytes, size_t length, size_t out_bytes);
} hbs_own_digest;

/* In each lane, a piece is the first `bytes` bytes of that lane's node XOR `mask`. `bytes` is a
 * multiple of 8, up to 32. */
typedef struct {
    const hbs_row *row;
    const hbs_node *mask;
    size_t bytes;
} hbs_lane_piece;

/* Describes steps `from` to `to` - 1 of XMSS's chains. A lane's address is its node of `addresses`
 * ^ `change`, with a step and keyAndMask of 0. `prf` has absorbed toByte(3, 32) || SEED. */
typedef struct {
    const hbs_digest *prf;
    const hbs_row *addresses;
    const hbs_node *change;
    uint32_t from, to;
} hbs_xmss_steps;

struct hbs_digest_kernel {
    const char *name;
    hbs_layout layout;
    /* Computes the digest of the prefix and any number of pieces in each lane. Its `bytes` bytes,
     * a multiple of 8 up to 64, take one row or two, whose other bytes may become anything. `out`
     * may be among the pieces. A plug-in gives at most 32 bytes. With `xor_into`, the digest is
     * XORed into `out`. */
    void (*finish_lanes)(hbs_row *out, size_t bytes, const hbs_digest *prefix,
                         const hbs_lane_piece *pieces, size_t count, size_t batches, bool xor_into);
    /* Absorbs one block of one message. Every narrow kernel has this function, or `own`. */
    void (*absorb)(hbs_digest_state *state, const uint8_t *block, size_t block_bytes);
    /* Absorbs up to `count` blocks faster than `absorb` would, and returns their number. It is
     * optional. */
    size_t (*absorb_many)(hbs_digest_state *state, const uint8_t *blocks, size_t count);
    /* Hashes a whole message that is shorter than a block. It is optional, and serves a library
     * that has no `absorb`. */
    void (*short_message)(uint8_t *out, size_t length, const uint8_t *message, size_t bytes);
    /* Takes the values in the first `lanes` lanes through those steps. It is optional, and only for
     * n = 32. */
    void (*xmss_steps)(hbs_row *values, const hbs_xmss_steps *steps, size_t lanes);
    /* SLH-DSA hashes one value with `f`, which SHA-512 lacks, and several values with `t`.
     * Their key is a prepared digest of PK.seed. */
    hbs_tweak_kernel f, t;
    const hbs_own_digest *own;
};

/* Returns the fastest kernels of tier `isa` or below that `cpu` runs. */
hbs_digest_kernels hbs_digest_select(hbs_digest_id id, hbs_isa isa, hbs_features cpu);

/* Returns the digest of a hash that takes SHAKE256's place, and SHAKE256 for any other hash. */
hbs_digest_kernels hbs_digest_in_place_of_shake(const hbs_kernels *kernels, hbs_features cpu);

void hbs_digest_start(hbs_digest *digest, const hbs_digest_kernels *kernels);
void hbs_digest_absorb(hbs_digest *digest, const void *bytes, size_t length);

/* Says that the digest is a prefix, which at least one more byte will follow. A hash that treats
 * its last block differently can then compress a full block that it still holds. */
void hbs_digest_prepare(hbs_digest *digest);

/* Writes the first `length` bytes of the output. That is at most 32 for SHA-256, and 64 for
 * SHA-512. */
void hbs_digest_finish(hbs_digest *digest, uint8_t *out, size_t length);

/* Returns the calls of the permutation, compression function or plain function that hash a message
 * of `length` bytes to `out_bytes`, if its first `prefix_bytes` are in a prepared digest. */
size_t hbs_digest_calls(const hbs_digest_kernels *kernels, size_t prefix_bytes, size_t length,
                        size_t out_bytes);

/* ---- These two do not serve a plug-in ---- */

/* Returns the number of blocks in a padded message of this length. */
size_t hbs_digest_blocks(const hbs_digest_kernels *kernels, size_t length);

/* Writes the part of the remaining blocks that all lanes share: the buffered bytes, the masks and
 * the padding. Returns its length. */
size_t hbs_digest_tail(uint8_t *tail, const hbs_digest *prefix, const hbs_lane_piece *pieces,
                       size_t count);

#endif
