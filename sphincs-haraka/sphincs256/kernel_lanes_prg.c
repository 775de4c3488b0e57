#define WORD_BITS 32
#include "sphincs-haraka/sphincs256/prg.h"
#include "primitives/simd/words.h"

#include "primitives/digest/blake_compress.h"
#include "primitives/hashes/chacha12/permute.h"

#define KERNEL_PRG prg
#define IN_FLIGHT (VEC_BITS == 512 ? 2 : 1) /* states at once, as the registers allow */

enum { COUNTER = 12 }; /* the word of a state, which is in column 0 */

/* These words are in native byte order, unlike those of vec_load. */
HBS_INLINE unaligned_vec *lanes_at(uint32_t *words, size_t lane) {
    return (unaligned_vec *)(words + lane);
}

HBS_INLINE void set_constants(vec input[16]) {
    static const uint8_t sigma[] = "expand 32-byte k";
    HBS_EACH (i, 4) {
        input[i] = vec_broadcast(sigma + 4 * i);
        input[12 + i] = vec_of(0);
    }
}

static void stream(uint8_t *out, size_t length, const uint8_t key[32]) {
    vec input[16], x[1][16];
    set_constants(input);
    HBS_EACH (i, 8)
        input[4 + i] = vec_broadcast(key + 4 * i);

    for (size_t done = 0; done < length; done += sizeof x) {
        const uint64_t block = done / 64;
        input[COUNTER] = vec_lane_numbers() + (word)block;
        input[COUNTER + 1] = vec_of((word)(block >> 32));
        HBS_EACH (i, 16)
            x[0][i] = input[i];
        chacha12_permute(x, 1);
        HBS_EACH (i, 16)
            x[0][i] += input[i];
        vec_interleave(x[0], 16);

        uint8_t tail[sizeof x];
        const bool whole = length - done >= sizeof x;
        HBS_EACH (i, 16)
            vec_store(whole ? out + done : tail, i, x[0][i]);
        if (!whole)
            memcpy(out + done, tail, length - done);
    }
}

/* Returns how many 32-bit words store_batches brings together by shuffles. */
HBS_INLINE size_t span_of(size_t word_bytes) {
    return hbs_min(word_bytes / sizeof(word), 4);
}

/* Returns the lane to which store_batches moves lane i of a register. */
HBS_INLINE size_t lane_in_batches(size_t i, size_t span) {
    const size_t batch = i % 4 * span / 4;
    return (batch * VEC_LANES + i / 4 * 4 + i * span % 4) / span;
}

static void start(hbs_streams *streams, const hbs_node *seed,
                  const uint64_t addresses[HBS_ROW_LANES], uint32_t spacing, size_t word_bytes) {
    enum { MESSAGE_BITS = 8 * 40 };
    streams->word_bytes = word_bytes;
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane += VEC_LANES) {
        vec m[16] = {[10] = vec_of(0x80000000), [13] = vec_of(1), [15] = vec_of(MESSAGE_BITS)};
        HBS_EACH (i, 8)
            m[i] = vec_of(word_swap_bytes(word_load(seed->bytes + 4 * i)));
        vec low = {0}, high = {0}, block = {0};
        HBS_EACH (i, VEC_LANES) {
            const size_t owner = lane + lane_in_batches(i, span_of(word_bytes));
            low[i] = (word)addresses[owner];
            high[i] = (word)(addresses[owner] >> 32);
            block[i] = (word)owner * spacing;
        }
        m[8] = vec_swap_bytes(low);
        m[9] = vec_swap_bytes(high);

        vec h[8], x[1][16];
        blake_start(h);
        blake_compress(h, m, MESSAGE_BITS);
        set_constants(x[0]);
        HBS_EACH (i, 8)
            x[0][4 + i] = vec_swap_bytes(h[i]);
        x[0][COUNTER] = block;
        HBS_EACH (i, 16)
            *lanes_at(streams->input[i], lane) = x[0][i];
        chacha_quarters(x, 1, 0, 1, 4);
        HBS_EACH (i, 16)
            *lanes_at(streams->begun[i], lane) = x[0][i];
    }
}

/* Stores VEC_LANES nodes as batches. `start` has arranged the streams so that shuffles within 128
 * bits bring each to its lane. Only plain nodes need shuffles across those blocks. */
HBS_INLINE void store_batches(hbs_node *batches, vec x[NODE_VECS], size_t word_bytes) {
    const size_t span = span_of(word_bytes), words = NODE_VECS / span;
    HBS_EACH (stage, span / 2) {
        vec y[NODE_VECS];
        HBS_EACH (i, NODE_VECS) {
            const size_t first = i - i % span + i % span / 2;
            y[i] = vec_zip_within(x[first], x[first + span / 2], i % 2);
        }
        HBS_EACH (i, NODE_VECS)
            x[i] = y[i];
    }
    HBS_EACH (batch, span)
        HBS_EACH (i, words)
            vec_store(batches, batch * words + i,
                      word_bytes == sizeof(hbs_node) ? vec_zip_blocks(x[batch], x[span + batch], i)
                                                     : x[i * span + batch]);
}

HBS_INLINE void next_in_batches(hbs_row out[2], hbs_streams *streams, size_t word_bytes) {
    for (size_t first = 0; first < HBS_ROW_LANES; first += IN_FLIGHT * VEC_LANES) {
        vec x[IN_FLIGHT][16];
        HBS_EACH (p, IN_FLIGHT)
            HBS_EACH (i, 16)
                x[p][i] = *lanes_at(streams->begun[i], first + p * VEC_LANES);
        chacha12_permute_rest(x, IN_FLIGHT);
        HBS_EACH (p, IN_FLIGHT) {
            const size_t lane = first + p * VEC_LANES;
            HBS_EACH (i, 16)
                x[p][i] += *lanes_at(streams->input[i], lane);
            HBS_EACH (node, 2)
                store_batches(out[node].nodes + lane, x[p] + node * NODE_VECS, word_bytes);
            *lanes_at(streams->input[COUNTER], lane) += 1;
            *lanes_at(streams->begun[COUNTER], lane) += 1;
        }
    }
}

static void next(hbs_row out[2], hbs_streams *streams) {
    if (streams->word_bytes == 4)
        next_in_batches(out, streams, 4);
    else if (streams->word_bytes == 8)
        next_in_batches(out, streams, 8);
    else if (streams->word_bytes == 16)
        next_in_batches(out, streams, 16);
    else
        next_in_batches(out, streams, 32);
}

const hbs_prg HBS_KERNEL_SYMBOL(KERNEL_PRG) = {
    .name = HBS_STRING(HBS_UNIT),
    .register_bytes = sizeof(vec),
    .stream = stream,
    .start = start,
    .next = next,
};
