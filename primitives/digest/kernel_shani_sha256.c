/* This kernel keeps four lanes of words, and transposes them into the layout of the SHA
 * instructions for each block. The shuffles run on other ports than those instructions. In return,
 * all the rest is shared with the other kernels. */
#define WORD_BITS 32
#include "primitives/digest/digest.h"
#include "primitives/digest/shani.h"
#include "primitives/simd/words.h"

#define KERNEL_DIGEST digest_sha256
enum { STATE_WORDS = 8, OUTPUT_BIG_ENDIAN = true, IN_FLIGHT = 1 };

static const size_t variables[2][4] = STATE_ORDER;

__attribute__((noinline)) static void compress(vec state[restrict][STATE_WORDS],
                                               const vec *restrict block, size_t words, size_t n) {
    (void)n;
    (void)words;
    sha_words s[VEC_LANES][2], w[VEC_LANES][4];
    vec x[4];
    HBS_EACH (r, 2) {
        HBS_EACH (i, 4)
            x[i] = state[0][variables[r][i]];
        vec_interleave(x, 4);
        HBS_EACH (lane, VEC_LANES)
            s[lane][r] = (sha_words)x[lane];
    }
    HBS_EACH (r, 4) {
        HBS_EACH (i, 4)
            x[i] = block[4 * r + i];
        vec_interleave(x, 4);
        HBS_EACH (lane, VEC_LANES)
            w[lane][r] = swap_bytes((sha_words)x[lane]);
    }
    for (size_t lane = 0; lane < VEC_LANES; lane += MOST_IN_FLIGHT)
        shani_compress(s + lane, w + lane, MOST_IN_FLIGHT);
    HBS_EACH (r, 2) {
        HBS_EACH (lane, VEC_LANES)
            x[lane] = (vec)s[lane][r];
        vec_deinterleave(x, 4);
        HBS_EACH (i, 4)
            state[0][variables[r][i]] = x[i];
    }
}

static size_t absorb_many(hbs_digest_state *state, const uint8_t *blocks, size_t count) {
    sha_words s[1][2], w[1][4];
    state_from_words(s[0], state->words32);
    for (size_t i = 0; i < count; i++, blocks += sizeof w) {
        HBS_EACH (r, 4)
            w[0][r] = swap_bytes((sha_words)vec_load(blocks, r));
        shani_compress(s, w, 1);
    }
    HBS_EACH (half, 2)
        vec_store(state->words32, half, (vec)words_from_state(s[0], half));
    return count;
}

static void absorb_one(hbs_digest_state *state, const uint8_t *block, size_t block_bytes) {
    (void)block_bytes;
    absorb_many(state, block, 1);
}

/* SLH-DSA's F is nearly all of its work, so it takes plain nodes and transposes nothing. Its block
 * is 22 bytes of address, the value, and padding. */
static void tweak_f(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                    size_t lanes) {
    (void)count;
    /* For each n, this gives the bytes of a node's second half that belong to the value, and the
     * padding of the block. */
    static const struct {
        uint8_t kept[16], padding[32];
    } sizes[] = {
        {{0}, {[6] = 0x80, [30] = 0x03, 0x30}},
        {{255, 255, 255, 255, 255, 255, 255, 255}, {[14] = 0x80, [30] = 0x03, 0x70}},
        {{255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255},
         {[22] = 0x80, [30] = 0x03, 0xb0}},
    };
    const size_t size = tweak->n / 8 - 2;
    sha_words start[2];
    state_from_words(start, ((const hbs_digest *)tweak->key)->state.words32);

    for (size_t lane = 0; lane < lanes; lane += MOST_IN_FLIGHT) {
        sha_words s[MOST_IN_FLIGHT][2], w[MOST_IN_FLIGHT][4];
        HBS_EACH (p, MOST_IN_FLIGHT) {
            const hbs_node *address = &tweak->addresses->nodes[lane + p];
            const sha_words first = (sha_words)vec_load(&in->nodes[lane + p], 0);
            const sha_words second =
                (sha_words)(vec_load(&in->nodes[lane + p], 1) & vec_load(sizes[size].kept, 0));
            const sha_words value[4] = AFTER_ADDRESS(first, second);
            HBS_EACH (r, 4) {
                const vec around = r < 2 ? vec_load(address, r) ^ vec_load(&tweak->change, r)
                                         : vec_load(sizes[size].padding, r - 2);
                w[p][r] = swap_bytes(value[r] | (sha_words)around);
            }
            HBS_EACH (r, 2)
                s[p][r] = start[r];
        }
        shani_compress(s, w, MOST_IN_FLIGHT);
        HBS_EACH (p, MOST_IN_FLIGHT)
            HBS_EACH (half, 2)
                vec_store(&out->nodes[lane + p], half,
                          (vec)swap_bytes(words_from_state(s[p], half)));
    }
}

/* For XMSS, a part is four words of one lane. */
typedef sha_words part;
enum { NODE_PARTS = 2, SCHEDULE_PARTS = 4, PART_LANES = 1, PARTS_IN_FLIGHT = MOST_IN_FLIGHT };

HBS_INLINE size_t word_offset(size_t lane, size_t i) {
    return hbs_lane_offset((hbs_layout){VEC_LANES, sizeof(word)}, lane) + i * sizeof(vec);
}

HBS_INLINE part load_part(const hbs_row *row, size_t lane, size_t i) {
    vec words = {0};
    HBS_EACH (j, 4)
        words[j] = word_load((const uint8_t *)row + word_offset(lane, 4 * i + j));
    return swap_bytes((part)words);
}

HBS_INLINE void store_part(hbs_row *row, size_t lane, size_t i, part x) {
    const vec words = (vec)swap_bytes(x);
    HBS_EACH (j, 4)
        memcpy((uint8_t *)row + word_offset(lane, 4 * i + j), &(word){words[j]}, sizeof(word));
}

#define broadcast_part(node, i) swap_bytes((part)vec_load(node, i))
#define part_of(words) ((part)(vec){(words)[0], (words)[1], (words)[2], (words)[3]})
#define add_parts add_words
#define state_of state_from_words
#define digest_part words_from_state
#define first_rounds shani_rounds
#define later_rounds(s, w, n) shani_rounds(s, w, 2, 16, n)
#include "primitives/digest/xmss_body.h"

#define TWEAK_F {{MOST_IN_FLIGHT, sizeof(hbs_node)}, tweak_f}
#define ABSORB absorb_one
#define ABSORB_MANY absorb_many
#include "primitives/digest/kernel_body.h"
