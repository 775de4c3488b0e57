/* Makes an hbs_digest_kernel. Include it last, after simd/words.h and:
 *
 *   KERNEL_DIGEST     the kernel is hbs_<digest>_<back end>
 *   STATE_WORDS, OUTPUT_BIG_ENDIAN
 *   IN_FLIGHT         1 or 2: the most batches at once
 *   compress(states, blocks, words, n)
 *                     compresses n batches, whose blocks lie HBS_DIGEST_TAIL_WORDS apart and have
 *                     their words as loaded from memory
 *   compress_batches  the same, inlined; or else TWEAK_F, the initializer of the kernel's `f`
 *   ABSORB            optionally, a function to take the place of `absorb` below
 *   XMSS_STEPS        optionally, the kernel's `xmss_steps`
 *   ABSORB_MANY       optionally, the kernel's `absorb_many` */
#include "primitives/digest/digest.h"

#if WORD_BITS == 32
#    define WORDS_OF(state) (state)->words32
#else
#    define WORDS_OF(state) (state)->words64
#endif

/* XORs a piece into a message at byte `offset`, which need not be a word boundary. `mask` is NULL
 * if the message has it already. */
HBS_INLINE void add_piece(vec *message, size_t offset, const hbs_node *batch, const hbs_node *mask,
                          size_t bytes) {
    const unsigned shift = 8 * (unsigned)(offset % sizeof(word));
    message += offset / sizeof(word);
    for (size_t i = 0; i < bytes / sizeof(word); i++) {
        vec x = vec_load(batch, i);
        if (mask)
            x ^= vec_broadcast(mask->bytes + i * sizeof(word));
        if (shift) {
            message[i] ^= x << shift;
            message[i + 1] ^= x >> (WORD_BITS - shift);
        } else {
            message[i] ^= x;
        }
    }
}

HBS_INLINE void store_digest(hbs_row *out, size_t bytes, size_t lane, const vec state[STATE_WORDS],
                             bool xor_into) {
    for (size_t row = 0; row * sizeof(hbs_node) < bytes && (row + 1) * NODE_VECS <= STATE_WORDS;
         row++)
        HBS_EACH (i, NODE_VECS) {
            hbs_node *batch = out[row].nodes + lane;
            vec x = state[row * NODE_VECS + i];
            x = OUTPUT_BIG_ENDIAN ? vec_swap_bytes(x) : x;
            vec_store(batch, i, xor_into ? x ^ vec_load(batch, i) : x);
        }
}

/* Finishes messages of `length` bytes in all, and compresses each block as soon as it is full. */
__attribute__((noinline)) static void finish_long(hbs_row *out, size_t bytes,
                                                  const hbs_digest *prefix,
                                                  const hbs_lane_piece *pieces, size_t count,
                                                  size_t batches, bool xor_into, uint64_t length) {
    const size_t block_bytes = prefix->kernels->block_bytes,
                 block_words = block_bytes / sizeof(word);
    const size_t held = prefix->held_bytes;
    uint8_t head[HBS_DIGEST_BLOCK_BYTES] = {0}, padding[2 * HBS_DIGEST_BLOCK_BYTES];
    memcpy(head, prefix->held, held);
    const hbs_digest of_zeros = {
        .kernels = prefix->kernels, .length = length, .held_bytes = length % block_bytes};
    const size_t padded = hbs_digest_tail(padding, &of_zeros, NULL, 0);

    for (size_t lane = 0; lane < batches * VEC_LANES; lane += VEC_LANES) {
        vec state[1][STATE_WORDS], message[HBS_DIGEST_TAIL_WORDS];
        HBS_EACH (i, STATE_WORDS)
            state[0][i] = vec_of(WORDS_OF(&prefix->state)[i]);
        for (size_t i = 0; i < 2 * block_words; i++)
            message[i] = i < block_words ? vec_broadcast(head + i * sizeof(word)) : vec_of(0);
        for (size_t at = 0, offset = held; at < count; at++) {
            const hbs_lane_piece *piece = &pieces[at];
            add_piece(message, offset, piece->row->nodes + lane, piece->mask, piece->bytes);
            offset += piece->bytes;
            if (offset < block_bytes)
                continue;
            compress(state, message, block_words, 1);
            offset -= block_bytes;
            for (size_t i = 0; i < block_words; i++) {
                message[i] = message[block_words + i];
                message[block_words + i] = vec_of(0);
            }
        }
        for (size_t i = 0; i < padded / sizeof(word); i++)
            message[i] ^= vec_broadcast(padding + i * sizeof(word));
        for (size_t at = 0; at < padded / sizeof(word); at += block_words)
            compress(state, message + at, block_words, 1);
        store_digest(out, bytes, lane, state[0], xor_into);
    }
}

static void finish_lanes(hbs_row *out, size_t bytes, const hbs_digest *prefix,
                         const hbs_lane_piece *pieces, size_t count, size_t batches,
                         bool xor_into) {
    const size_t block_words = prefix->kernels->block_bytes / sizeof(word);
    const size_t held = prefix->held_bytes;

    /* The tail has room for three blocks of SHA-2 or two of SHAKE, less the shortest padding. */
    const size_t room = (OUTPUT_BIG_ENDIAN ? 3 * block_words - 2 : 2 * block_words) * sizeof(word);
    size_t added = 0;
    for (size_t i = 0; i < count; i++)
        added += pieces[i].bytes;
    if (held + added >= room) {
        finish_long(out, bytes, prefix, pieces, count, batches, xor_into, prefix->length + added);
        return;
    }

    uint8_t tail[HBS_DIGEST_TAIL_WORDS * sizeof(word)];
    const size_t words = hbs_digest_tail(tail, prefix, pieces, count) / sizeof(word);
    for (size_t first = 0; first < batches; first += IN_FLIGHT) {
        const size_t n = hbs_min(batches - first, IN_FLIGHT);
        vec states[IN_FLIGHT][STATE_WORDS], messages[IN_FLIGHT * HBS_DIGEST_TAIL_WORDS];
        for (size_t p = 0; p < n; p++) {
            vec *message = messages + p * HBS_DIGEST_TAIL_WORDS;
            const size_t lane = (first + p) * VEC_LANES;
            for (size_t i = 0; i < words; i++)
                message[i] = vec_broadcast(tail + i * sizeof(word));
            for (size_t i = 0, offset = held; i < count; offset += pieces[i++].bytes)
                add_piece(message, offset, pieces[i].row->nodes + lane, NULL, pieces[i].bytes);
            HBS_EACH (i, STATE_WORDS)
                states[p][i] = vec_of(WORDS_OF(&prefix->state)[i]);
        }
        for (size_t at = 0; at < words; at += block_words)
            compress(states, messages + at, block_words, n);
        for (size_t p = 0; p < n; p++)
            store_digest(out, bytes, (first + p) * VEC_LANES, states[p], xor_into);
    }
}

#if !VEC_HAS_ZIP
static void absorb(hbs_digest_state *state, const uint8_t *block, size_t block_bytes) {
    word words[HBS_DIGEST_BLOCK_BYTES / sizeof(word)];
    for (size_t i = 0; i < block_bytes / sizeof(word); i++)
        words[i] = vec_load(block, i);
    compress((vec(*)[STATE_WORDS])WORDS_OF(state), words, block_bytes / sizeof(word), 1);
}
#    define ABSORB absorb
#elif !defined(ABSORB)
#    define ABSORB NULL
#endif

#if !defined(XMSS_STEPS)
#    define XMSS_STEPS NULL
#endif

#define KERNEL_LAYOUT {VEC_LANES, VEC_HAS_ZIP ? sizeof(word) : sizeof(hbs_node)}
#include "primitives/digest/tweak_body.h"

const hbs_digest_kernel HBS_KERNEL_SYMBOL(KERNEL_DIGEST) = {
    .name = HBS_STRING(HBS_UNIT),
    .layout = KERNEL_LAYOUT,
    .finish_lanes = finish_lanes,
    .absorb = ABSORB,
    .xmss_steps = XMSS_STEPS,
    .f = TWEAK_F,
    .t = {KERNEL_LAYOUT, tweak_t},
#if defined(ABSORB_MANY)
    .absorb_many = ABSORB_MANY,
#endif
};
