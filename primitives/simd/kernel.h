/* A kernel is one hash compiled for one vector unit. It works on batches (layout.h). */
#ifndef HBS_KERNEL_H
#define HBS_KERNEL_H

#include "primitives/cpu/cpu.h"
#include "primitives/simd/tweak.h"

/* A left input of H that many calls share, and what the hash has made of it beforehand. */
typedef struct {
    hbs_node node;
    hbs_node prepared[2];
} hbs_left;

typedef struct hbs_kernel {
    const char *name;
    hbs_layout layout;

    /* In every lane: x = F(x ^ masks[s]) for s = 0 to steps - 1. `out` may be `in`. */
    void (*chains)(hbs_node *out, const hbs_node *in, size_t batches, const hbs_node *masks,
                   size_t steps);

    /* In every lane: H((left ^ mask[0]) || (right ^ mask[1])). The batches of `left`, and those of
     * `right`, lie `stride` batches apart. `out` may be `left` or `right`. */
    void (*join)(hbs_node *out, const hbs_node *left, const hbs_node *right, size_t stride,
                 size_t batches, const hbs_node mask[2]);

    /* In every lane: H(left || (right ^ mask)), stored in `out`, or with `xor_into` added to it.
     * The work that depends on `left` alone is shared. NULL in the hashes that XMSS never folds. */
    void (*extend)(hbs_node *out, const hbs_left *left, const hbs_node *right, size_t batches,
                   const hbs_node *mask, bool xor_into);

    /* Changes of layout, for whole batches; `out` may be `in`. pack_pairs makes two batches of each
     * `lanes` pairs: the left nodes, then the right ones. */
    void (*pack)(hbs_node *out, const hbs_node *in, size_t batches);
    void (*pack_pairs)(hbs_node *out, const hbs_node *in, size_t batches);
    void (*unpack)(hbs_node *out, const hbs_node *in, size_t batches);

    const hbs_sponge *sponge; /* NULL unless H is made of AES rounds with constants */

    /* Where our H takes fewer instructions than its authors', the kernel with theirs. It has no
     * `extend` or `sponge`. */
    const struct hbs_kernel *as_published;
} hbs_kernel;

#endif
