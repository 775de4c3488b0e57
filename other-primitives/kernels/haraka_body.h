/* Define LAYERS before including this. It defines Haraka with that many rounds of AES on each
 * block, and a mix after every second one. */
#include "other-primitives/block/block.h"
#include "other-primitives/haraka_constants.h"

#include "primitives/hashes/haraka/permute.h"

#define FAMILY "haraka"
#define F_IN_FLIGHT 6
#define H_IN_FLIGHT 4

#if LAYERS > 10
/* Applies the layers after Haraka's own ten. */
HBS_INLINE void continue_layers(vec *x, size_t blocks) {
    HBS_EACH_ROUND (more, LAYERS - 10) {
        HBS_EACH (i, blocks)
            x[i] = vec_aes(x[i], vec_constant(hbs_haraka_keys((10 + more) * blocks + i)));
        if (more % 2 && blocks == 2)
            MIX256(x);
        else if (more % 2)
            MIX512(x);
    }
}

#    define DEFINE_LONGER(bits)                                                                    \
        HBS_INLINE void longer##bits(vec x[][(bits) / 128], size_t n,                              \
                                     const hbs_aes_constant *constants) {                          \
            permute##bits(x, n, constants);                                                        \
            HBS_EACH (p, n)                                                                        \
                continue_layers(x[p], (bits) / 128);                                               \
        }
DEFINE_LONGER(256)
DEFINE_LONGER(512)
#    define permute256 longer256
#    define permute512 longer512
#    undef PERMUTE512_KEPT
#endif

HBS_INLINE void unmix(vec *x, size_t blocks) {
    if (blocks == 2) {
        const vec even = vec_even32(x[0], x[1]);
        x[1] = vec_odd32(x[0], x[1]);
        x[0] = even;
        return;
    }
    const vec a = vec_odd32(x[1], x[2]), b = vec_even32(x[3], x[0]);
    const vec c = vec_even32(x[1], x[2]), d = vec_odd32(x[3], x[0]);
    x[0] = vec_even32(a, b);
    x[1] = vec_odd32(a, b);
    x[2] = vec_even32(c, d);
    x[3] = vec_odd32(c, d);
}

/* The mix moves whole columns, so InvMixColumns passes through it. With the keys moved likewise,
 * the inverse is one AESIMC and then one AESDEC a layer, as in AES's equivalent inverse cipher. */
static vec inverse_keys[2][LAYERS][4];

static void set_up(void) {
    for (size_t blocks = 2; blocks <= 4; blocks += 2) {
        for (size_t layer = 0; layer < LAYERS; layer++) {
            vec *keys = inverse_keys[blocks / 4][layer];
            for (size_t i = 0; i < blocks; i++)
                keys[i] = vec_unmix(vec_constant(hbs_haraka_keys(layer * blocks + i)));
            if (layer % 2 && blocks == 2)
                MIX256(keys);
            else if (layer % 2)
                MIX512(keys);
        }
    }
}

HBS_INLINE void undo_layer(vec *x, size_t blocks, size_t layer) {
    vec(*keys)[4] = inverse_keys[blocks / 4];
    if (layer == LAYERS - 1)
        HBS_EACH (i, blocks)
            x[i] = vec_xor(vec_unmix(x[i]), keys[layer][i]);
    if (layer % 2)
        unmix(x, blocks);
    HBS_EACH (i, blocks)
        x[i] = layer ? vec_unaes(x[i], keys[layer - 1][i]) : vec_unaes_last(x[i], vec_zero());
}

HBS_INLINE void invert256(vec x[][2], size_t n) {
    HBS_EACH_ROUND (undone, LAYERS)
        HBS_EACH (p, n)
            undo_layer(x[p], 2, LAYERS - 1 - undone);
}

HBS_INLINE void invert512(vec x[][4], size_t n) {
    HBS_EACH_ROUND (undone, LAYERS)
        HBS_EACH (p, n)
            undo_layer(x[p], 4, LAYERS - 1 - undone);
}

#include "other-primitives/modes/permutation.h"

static const hbs_primitive primitives[] = {HASH_PRIMITIVES};
DEFINE_SET(primitives, set_up);
