/* A kernel is one hash compiled for one SIMD back end. It works on batches of lanes (layout.h). */
#ifndef HBS_KERNEL_H
#define HBS_KERNEL_H

#include "primitives/cpu/cpu.h"
#include "primitives/simd/tweak.h"

/* Holds a left input of H that many calls share, and what the hash has precomputed from it. */
typedef struct {
    hbs_node node;
    hbs_node prepared[2];
} hbs_left;

typedef struct hbs_kernel {
    const char *name;
    hbs_layout layout;

    /* Computes x = F(x ^ masks[s]) for s = 0 to steps - 1, in every lane. `out` may be `in`. */
    void (*chains)(hbs_node *out, const hbs_node *in, size_t batches, const hbs_node *masks,
                   size_t steps);

    /* Computes H((left ^ mask[0]) || (right ^ mask[1])) in every lane. The batches of `left` lie
     * `stride` batches apart, as do those of `right`. `out` may be `left` or `right`. */
    void (*join)(hbs_node *out, const hbs_node *left, const hbs_node *right, size_t stride,
                 size_t batches, const hbs_node mask[2]);

    /* Computes H(left || (right ^ mask)) in every lane, and does the work on `left` only once. The
     * result replaces `out`, or with `xor_into` is XORed into it. This is NULL for SHA-256 and
     * SHAKE256, which XMSS uses as digests instead. */
    void (*extend)(hbs_node *out, const hbs_left *left, const hbs_node *right, size_t batches,
                   const hbs_node *mask, bool xor_into);

    /* These convert between plain nodes and whole batches. `out` may be `in`. pack_pairs makes two
     * batches from every `lanes` pairs: first the left nodes, and then the right ones. */
    void (*pack)(hbs_node *out, const hbs_node *in, size_t batches);
    void (*pack_pairs)(hbs_node *out, const hbs_node *in, size_t batches);
    void (*unpack)(hbs_node *out, const hbs_node *in, size_t batches);

    const hbs_sponge *sponge; /* NULL unless H is made of AES rounds with constants */

    /* If our H takes fewer instructions than its authors' code, this is a kernel with their
     * instructions. It has no `extend` or `sponge`. */
    const struct hbs_kernel *as_published;
} hbs_kernel;

#endif
