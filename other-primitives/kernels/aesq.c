/* AESQ is the permutation of PAEQ, by Biryukov and Khovratovich. This file also has `copy`, which
 * shows the cost of a bare call. */
#include "other-primitives/block/block.h"

#define KERNEL aesq

enum { IN_FLIGHT = 2 };

/* Constant i has four words that each equal i + 1. */
static vec constants[80];

static void set_up(void) {
    for (size_t i = 0; i < HBS_COUNT(constants); i++)
        constants[i] = vec_words((i + 1) * UINT64_C(0x100000001), (i + 1) * UINT64_C(0x100000001));
}

/* Reorders the columns as 12 4 8 0, 7 15 3 11, 6 14 2 10, 13 5 9 1. */
HBS_INLINE void mix(vec x[4]) {
    const vec a = vec_low32(x[3], x[1]), b = vec_low32(x[2], x[0]);
    const vec c = vec_high32(x[1], x[3]), d = vec_high32(x[0], x[2]);
    x[0] = vec_low64(a, b);
    x[1] = vec_high64(c, d);
    x[2] = vec_low64(c, d);
    x[3] = vec_high64(a, b);
}

HBS_INLINE void permute(uint8_t *out, const uint8_t *in, size_t n, size_t rounds) {
    const size_t now = hbs_min(n, IN_FLIGHT);
    for (size_t first = 0; first < n; first += now) {
        const vec *keys = hbs_opaque(constants);
        vec x[IN_FLIGHT][4];
        HBS_EACH (p, now)
            read_blocks(x[p], in + 64 * (first + p), 4);
        HBS_EACH (pair, rounds / 2)
            HBS_EACH (p, now) {
                HBS_EACH (k, 8)
                    x[p][k % 4] = vec_aes(x[p][k % 4], keys[8 * pair + k]);
                mix(x[p]);
            }
        HBS_EACH (p, now)
            write_blocks(out + 64 * (first + p), x[p], 4);
    }
}

DEFINE_CALLS(permute, permute, 20)
DEFINE_CALL(copy, vec x[2]; read_blocks(x, in, 2); write_blocks(out, x, 2))

static const hbs_primitive primitives[] = {
    {"aesq", "aesq", .lengths = HBS_EXACTLY(64), .output_bytes = 64, .call = CALLS(permute)},
    {"copy", "copy", .lengths = HBS_EXACTLY(32), .output_bytes = 32, .call = ONE_CALL(copy)},
};
DEFINE_SET(primitives, set_up);
