/* SHA-256, SHA-512, SHAKE128 and SHAKE256 of messages of any length, as the standard signature
 * schemes need them. A digest absorbs a prefix once. It can then finish one message, or a row of
 * short ones in lanes. */
#ifndef HBS_DIGEST_H
#define HBS_DIGEST_H

#include "primitives/simd/choice.h"
#include "primitives/simd/tweak.h"

typedef enum { HBS_SHA256, HBS_SHA512, HBS_SHAKE128, HBS_SHAKE256 } hbs_digest_id;
enum { HBS_DIGEST_COUNT = HBS_SHAKE256 + 1 };

typedef struct {
    const char *name, *label;
    size_t block_bytes;
    const hbs_kernel_set *kernels;
} hbs_digest_type;

extern const hbs_digest_type hbs_digest_types[HBS_DIGEST_COUNT];

enum {
    HBS_DIGEST_BLOCK_BYTES = 168, /* the largest */
    HBS_DIGEST_TAIL_WORDS = 48,   /* the most that lanes finish: held bytes, pieces and padding */
};

typedef union {
    uint32_t words32[8];
    uint64_t words64[25];
} hbs_digest_state;

typedef struct hbs_digest_kernel hbs_digest_kernel;

/* The kernels of a digest on one tier. hbs_choice explains the last three members. */
typedef struct {
    hbs_digest_id id;
    size_t block_bytes;
    const hbs_digest_kernel *wide, *narrow;
    size_t narrow_up_to;
} hbs_digest_kernels;

typedef struct {
    const hbs_digest_kernels *kernels;
    uint64_t length;
    hbs_digest_state state;
    uint8_t held[HBS_DIGEST_BLOCK_BYTES]; /* the last length % block_bytes of the message */
} hbs_digest;

/* In each lane, a piece is the first `bytes` bytes of that lane's node XOR `mask`. `bytes` is a
 * multiple of 8. */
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
    /* Computes the digest of the prefix and the pieces in each lane, as `rows` times 32 bytes.
     * `out` may be among the pieces. With `xor_into`, the digest is XORed into `out`. */
    void (*finish_lanes)(hbs_row *out, size_t rows, const hbs_digest *prefix,
                         const hbs_lane_piece *pieces, size_t count, size_t batches, bool xor_into);
    /* Absorbs one block of one message. Every narrow kernel has this function. */
    void (*absorb)(hbs_digest_state *state, const uint8_t *block, size_t block_bytes);
    /* Hashes a whole message that is shorter than a block. It is optional, and serves a library
     * that has no `absorb`. */
    void (*short_message)(uint8_t *out, size_t length, const uint8_t *message, size_t bytes);
    /* Takes the values in the first `lanes` lanes through those steps. It is optional, and only for
     * n = 32. */
    void (*xmss_steps)(hbs_row *values, const hbs_xmss_steps *steps, size_t lanes);
    /* SLH-DSA hashes one value with `f`, which SHA-512 lacks, and several values with `t`. */
    hbs_tweak_kernel f, t;
};

/* Returns the fastest kernels of tier `isa` or below that `cpu` runs. */
hbs_digest_kernels hbs_digest_select(hbs_digest_id id, hbs_isa isa, hbs_features cpu);

void hbs_digest_start(hbs_digest *digest, const hbs_digest_kernels *kernels);
void hbs_digest_absorb(hbs_digest *digest, const void *bytes, size_t length);

/* Writes the first `length` bytes of the output. That is at most 32 for SHA-256, and 64 for the
 * others. */
void hbs_digest_finish(hbs_digest *digest, uint8_t *out, size_t length);

/* Returns the number of blocks in a padded message of this length. */
size_t hbs_digest_blocks(const hbs_digest_kernels *kernels, size_t length);

/* Writes the part of the remaining blocks that all lanes share: the buffered bytes, the masks and
 * the padding. Returns its length. */
size_t hbs_digest_tail(uint8_t *tail, const hbs_digest *prefix, const hbs_lane_piece *pieces,
                       size_t count);

#endif
