/* This part of sha2_body.h gives a scalar kernel its `absorb_many`.
 *
 * A message schedule does not depend on the state. So while the scalar ports run the rounds of one
 * group of blocks, the vector ports compute the schedules of the next, with a block in each lane.
 */

typedef word group_words __attribute__((vector_size(HBS_UNIT_IS(bmi2) ? 32 : 16)));
enum { GROUP = sizeof(group_words) / sizeof(word), SHA2_BLOCK_BYTES = 16 * sizeof(word) };

/* These lie together so that one pointer reaches them, since the rounds leave few registers. */
typedef struct {
    group_words k, w, kw;
} round_words;

HBS_INLINE void load_group(round_words rounds[16], const uint8_t *blocks) {
    for (size_t lane = 0; lane < GROUP; lane++)
        HBS_EACH (t, 16)
            rounds[t].w[lane] = word_swap_bytes(vec_load(blocks + lane * SHA2_BLOCK_BYTES, t));
}

HBS_INLINE void add_sigma(group_words *sum, const group_words *x, size_t function) {
    const unsigned *by = sha2_amounts[WORD_BITS == 64][function];
    *sum += *x >> by[0] ^ *x << (WORD_BITS - by[0]) ^ *x >> by[1] ^ *x << (WORD_BITS - by[1]) ^
            *x >> by[2];
}

/* Computes K[t] + W[t] of `count` rounds, and first W[t] unless they are among the first 16. */
HBS_INLINE void schedule_group(round_words *rounds, size_t count, bool extend) {
    if (extend)
        HBS_EACH (i, count) {
            round_words *now = &rounds[i];
            group_words sum = now[-16].w + now[-7].w;
            add_sigma(&sum, &now[-15].w, SIGMA0);
            add_sigma(&sum, &now[-2].w, SIGMA1);
            now->w = sum;
        }
    HBS_EACH (i, count)
        rounds[i].kw = rounds[i].k + rounds[i].w;
}

static size_t absorb_many(hbs_digest_state *digest, const uint8_t *blocks, size_t count) {
    const size_t groups = count / GROUP;
    if (groups < 2)
        return 0;
    word state[1][8], s[1][8];
    round_words rounds[2][SHA2_ROUNDS];
    memcpy(state, digest, sizeof state);
    load_group(rounds[0], blocks);
    for (size_t t = 0; t < SHA2_ROUNDS; t++) {
        rounds[0][t].k = rounds[1][t].k = (group_words){0} + SHA2_CONSTANTS[t];
        schedule_group(&rounds[0][t], 1, t >= 16);
    }

    for (size_t group = 0; group < groups; group++) {
        round_words *next = rounds[1 - group % 2], *const extended = next + 16;
        load_group(next, blocks + hbs_min(group + 1, groups - 1) * GROUP * SHA2_BLOCK_BYTES);
        for (size_t lane = 0; lane < GROUP; lane++) {
            enum { STRIDE = sizeof *next / sizeof(word) };
            const word *kw = (const word *)&rounds[group % 2]->kw + lane;
            sha2_copy(s, state, 1);
            HBS_ROLLED
            for (const round_words *end = next + SHA2_ROUNDS / GROUP; next < end;) {
                __asm__("" : "+r"(next), "+r"(kw)); /* or gcc derives further pointers from them */
                schedule_group(next, SHA2_PERIOD / GROUP, next >= extended);
                next += SHA2_PERIOD / GROUP;
                HBS_EACH (t, SHA2_PERIOD)
                    sha2_round(s[0], t, kw[t * STRIDE]);
                kw += (size_t)SHA2_PERIOD * STRIDE;
            }
            sha2_add(state, s, 1);
        }
    }
    memcpy(digest, state, sizeof state);
    return groups * GROUP;
}
#define ABSORB_MANY absorb_many
