/* Haraka-512 with the three mixing layers of the paper's Appendix E, and 1 to 8 rounds. The paper
 * gives neither the mask of `blend` nor the byte order of `shuffle-xor`, so those are ours. */
#include "other-primitives/block/block.h"
#include "other-primitives/haraka_constants.h"

#include "primitives/hashes/haraka/permute.h"

#define KERNEL haraka_mixes

enum { IN_FLIGHT = 2 };
typedef enum { MIX, BLEND, SHUFFLE_XOR } layer;

HBS_INLINE void mix(vec x[4], layer kind) {
    const vec first = x[0];
    const vec order = vec_bytes(5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4);
    if (kind == MIX)
        MIX512(x);
    else if (kind == BLEND)
        HBS_EACH (i, 4)
            x[i] = vec_blend16(x[i], i < 3 ? x[i + 1] : first);
    else /* the last block takes the new first one, which keeps this a permutation */
        HBS_EACH (i, 4)
            x[i] = vec_xor(vec_shuffle(x[i], order), x[(i + 1) % 4]);
}

HBS_INLINE void hash(uint8_t *out, const uint8_t *in, size_t n, layer kind, size_t rounds) {
    const size_t now = hbs_min(n, IN_FLIGHT);
    for (size_t first = 0; first < n; first += now, in += 64 * now, out += 64 * now) {
        vec x[IN_FLIGHT][4];
        HBS_EACH (p, now)
            read_blocks(x[p], in + 64 * p, 4);
        for (size_t round = 0; round < rounds; round++) {
            HBS_EACH (p, now) {
                HBS_EACH_ROUND (k, 8)
                    x[p][k % 4] =
                        vec_aes(x[p][k % 4], vec_constant(hbs_haraka_keys(8 * round + k)));
                mix(x[p], kind);
            }
        }
        HBS_EACH (p, now) {
            HBS_EACH (i, 4)
                x[p][i] = vec_xor(x[p][i], vec_read(in + 64 * p, i));
            vec_write(out + 64 * p, 0, vec_high64(x[p][0], x[p][1]));
            vec_write(out + 64 * p, 1, vec_low64(x[p][2], x[p][3]));
        }
    }
}

DEFINE_CALLS(mix, hash, MIX, context->rounds)
DEFINE_CALLS(blend, hash, BLEND, context->rounds)
DEFINE_CALLS(shuffle_xor, hash, SHUFFLE_XOR, context->rounds)

/* clang-format off */
#define WITH(text, kind, t)                                                                        \
    {.name = "haraka512-" text "-t" #t, .family = "haraka", .lengths = HBS_EXACTLY(64),            \
     .output_bytes = 32, .rounds = (t), .call = CALLS(kind)}
#define ALL_ROUNDS(text, kind)                                                                     \
    WITH(text, kind, 1), WITH(text, kind, 2), WITH(text, kind, 3), WITH(text, kind, 4),            \
    WITH(text, kind, 5), WITH(text, kind, 6), WITH(text, kind, 7), WITH(text, kind, 8)
/* clang-format on */

static const hbs_primitive primitives[] = {
    ALL_ROUNDS("mix", mix),
    ALL_ROUNDS("blend", blend),
    ALL_ROUNDS("shuffle-xor", shuffle_xor),
};
DEFINE_SET(primitives, NULL);
