/* The tweakable hashes of SLH-DSA (FIPS 205, section 4.1), in lanes. Each hashes an address, and
 * `count` values of n bytes. A value takes a node, whose other bytes may hold anything. */
#ifndef HBS_TWEAK_H
#define HBS_TWEAK_H

#include "primitives/simd/layout.h"
#include "primitives/simd/aes_constant.h"

enum { HBS_COMPRESSED_ADDRESS_BYTES = 22 }; /* in the SHA2 sets; zeros follow it in its node */

/* The address of a lane is its node of `addresses` XOR `change`. When the addresses of all lanes
 * change in the same bits, as from one chain step to the next, they need to be packed only once. */
typedef struct {
    const void *key; /* what the hash has made of PK.seed */
    size_t n;
    const hbs_row *addresses;
    hbs_node change;
} hbs_tweak;

/* Hashes in[0] to in[count - 1] in the first `lanes` lanes, and whatever is in the other lanes of
 * their batches. `out` may be among the inputs. */
typedef void hbs_tweak_fn(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                          size_t lanes);

typedef struct {
    hbs_layout layout;
    hbs_tweak_fn *hash;
} hbs_tweak_kernel;

enum { HBS_SPONGE_MOST_CONSTANTS = 64 };

/* These are the hashes of SPHINCS+-Haraka, over the 512-bit permutation of any AES hash. Their key
 * is a set of round constants, and they use the layout of their hbs_kernel. */
typedef struct {
    const hbs_aes_constant *constants; /* the hash's own */
    size_t constant_count;
    hbs_tweak_fn *f, *t; /* for one value, and for several */
    /* Both work in one lane. `absorb` XORs each block into state[0] and permutes the state. */
    void (*h)(hbs_node *out, const hbs_node in[2], const hbs_aes_constant *constants);
    void (*absorb)(hbs_node state[2], const uint8_t *blocks, size_t count,
                   const hbs_aes_constant *constants);
} hbs_sponge;

#endif
