/* The two permutations of Haraka v2, on n batches. Include it after the vector type. */
#include "primitives/hashes/haraka/haraka.h"
#include "primitives/simd/stages.h"

#define F_CONSTANTS hbs_haraka_constants
#define H_CONSTANTS hbs_haraka_constants
#define H_KEEPS_FIRST_HALF false

enum { ROUNDS = 5, AES_LAYERS = 2 };

/* The pieces of a round are macros, because with functions gcc spills more of the state. */

/* Reorders the columns as 0 4 1 5, 2 6 3 7. */
#define MIX256(x)                                                                                  \
    do {                                                                                           \
        const vec low = vec_low32((x)[0], (x)[1]);                                                 \
        (x)[1] = vec_high32((x)[0], (x)[1]);                                                       \
        (x)[0] = low;                                                                              \
    } while (0)

/* Reorders the columns as 3 11 7 15, 8 0 12 4, 9 1 13 5, 2 10 6 14, in two layers of shuffles. */
#define START_MIX512(x)                                                                            \
    do {                                                                                           \
        MIX256(x);                                                                                 \
        MIX256((x) + 2);                                                                           \
    } while (0)

#define END_MIX512(x)                                                                              \
    do {                                                                                           \
        const vec a = (x)[0], b = (x)[1], c = (x)[2], d = (x)[3];                                  \
        (x)[0] = vec_high32(b, d);                                                                 \
        (x)[1] = vec_low32(c, a);                                                                  \
        (x)[2] = vec_high32(c, a);                                                                 \
        (x)[3] = vec_low32(b, d);                                                                  \
    } while (0)

#define MIX512(x)                                                                                  \
    do {                                                                                           \
        START_MIX512(x);                                                                           \
        END_MIX512(x);                                                                             \
    } while (0)

/* MIX512 takes as many shuffles as a round has AES instructions, and both need the same ports. But
 * an AES round commutes with rotating ("turning") a block's columns, if its key is rotated too.
 * When each block is rotated by a different amount, nearly every column is already in its next
 * place. The mix then takes two shuffles and six blends, which run on any port. The rotations start
 * as 0 2 1 3, and each mix adds 3. */
#if defined(vec_blend32)
#    define CAN_TURN true
#    define TURN(round, block) ((3 * (size_t)(round) + (size_t)(block) % 2 * 2 + (block) / 2) % 4)

HBS_INLINE void turn512(vec x[4], size_t round, bool back) {
    HBS_EACH (i, 4)
        x[i] = vec_turn(x[i], back ? (4 - TURN(round, i)) % 4 : TURN(round, i));
}

HBS_INLINE void mix_turned(vec x[4], size_t round) {
    const vec ring[4] = {x[1], x[2], x[0], x[3]};
    const size_t first = TURN(round, 0);
    HBS_EACH (odd, 2) { /* the even columns make blocks 1 and 3, and the odd ones 2 and 0 */
        const size_t i = first + odd;
        const vec p = vec_blend32(ring[i % 4], ring[(i + 1) % 4], 0xa);
        const vec q = vec_blend32(ring[(i + 2) % 4], ring[(i + 3) % 4], 0xa);
        x[odd ? 0 : 3] = vec_blend32(p, q, 0x6);
        x[1 + odd] = round % 2 ? vec_pick32(q, p, 0, 3, 2, 1) : vec_pick32(p, q, 2, 1, 0, 3);
    }
}
#else
#    define CAN_TURN false
#    define TURN(round, block) 0
#    define vec_turned_constant(constant, by) vec_constant(constant)
#    define turn512(x, round, back) ((void)0)
#    define mix_turned(x, round) ((void)0)
#endif

HBS_INLINE void permute256(vec x[][2], size_t n, const hbs_aes_constant *constants) {
    vec keys[2] = {vec_zero(), vec_zero()};
    HBS_EACH_STAGE (round, ROUNDS, layer, AES_LAYERS + 1, p, n) {
        if (layer == AES_LAYERS)
            MIX256(x[p]);
        else
            HBS_EACH (i, 2) {
                if (VEC_STAGGERS || p == 0) /* bitslicing a key takes time */
                    keys[i] = vec_constant(&constants[(round * AES_LAYERS + layer) * 2 + i]);
                x[p][i] = vec_aes(x[p][i], keys[i]);
            }
        vec_end_stage(x[p], 2);
    }
}

/* The steps of a round are its AES layers, and then the two halves of its mix. */
enum { LAYERS512 = AES_LAYERS + 2 };

HBS_INLINE void layer512(vec x[4], const hbs_aes_constant *constants, size_t round, size_t layer,
                         bool turned) {
    if (layer < AES_LAYERS)
        HBS_EACH_ROUND (i, 4) {
            const hbs_aes_constant *key = &constants[(round * AES_LAYERS + layer) * 4 + i];
            x[i] = vec_aes(x[i], vec_turned_constant(key, turned ? TURN(round, i) : 0));
        }
    else if (turned && layer == AES_LAYERS)
        mix_turned(x, round);
    else if (!turned && layer == AES_LAYERS)
        START_MIX512(x);
    else if (!turned)
        END_MIX512(x);
}

/* Unless batches are staggered, each takes a whole round in turn, so that its shuffles run beside
 * the next one's AES. */
HBS_INLINE void rounds512(vec x[][4], size_t n, const hbs_aes_constant *constants, size_t mixes,
                          bool turned) {
    enum { STAGES = VEC_STAGGERS ? LAYERS512 : 1 };
    if (turned)
        HBS_EACH (p, n)
            turn512(x[p], 0, false);
    HBS_EACH_STAGE (round, ROUNDS, stage, STAGES, p, n) {
#if defined(__clang__) /* clang would keep the keys in registers and spill the state */
        if (round > 0 && turned)
            constants = hbs_opaque(constants);
#endif
        HBS_EACH_ROUND (i, LAYERS512 / STAGES)
            if (round < mixes || stage + i < AES_LAYERS)
                layer512(x[p], constants, round, stage + i, turned);
        if (round < ROUNDS - 1) /* a caller may need only a part of the last */
            vec_end_stage(x[p], 4);
    }
}

HBS_INLINE void permute512(vec x[][4], size_t n, const hbs_aes_constant *constants) {
    rounds512(x, n, constants, ROUNDS, CAN_TURN);
    HBS_EACH (p, n)
        turn512(x[p], ROUNDS, true);
}

#if defined(vec_pick32)
/* Of the last mix, H keeps only columns 7 15 12 4 and 9 1 2 10. */
#    define PLACE(column) (((column) + TURN(ROUNDS - 1, (column) / 4)) % 4)
#    define OUTER_FIRST(x, i, j, k, l)                                                             \
        vec_pick32((x)[(i) / 4], (x)[(j) / 4], PLACE(i), PLACE(l), PLACE(j), PLACE(k))
#    define KEPT(x, i, j, k, l) vec_order32(OUTER_FIRST(x, i, j, k, l), 0, 2, 3, 1)

HBS_INLINE void permute512_kept(vec x[][4], size_t n, const hbs_aes_constant *constants) {
    rounds512(x, n, constants, ROUNDS - 1, CAN_TURN);
    HBS_EACH (p, n) {
        const vec first = KEPT(x[p], 7, 15, 12, 4);
        x[p][1] = KEPT(x[p], 9, 1, 2, 10);
        x[p][0] = first;
    }
}
#    define PERMUTE512_KEPT permute512_kept
#    define PERMUTE512_AS_PUBLISHED(x, n, constants) rounds512(x, n, constants, ROUNDS, false)
#endif
