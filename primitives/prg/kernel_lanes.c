#define WORD_BITS 32
#include "primitives/prg/prg.h"
#include "primitives/vec/words.h"

#include "primitives/blake/compress.h"
#include "primitives/chacha12/permute.h"

#define IN_FLIGHT (VEC_BITS == 512 ? 2 : 1) /* states at once, as the registers allow */

/* Native words, unlike those of vec_load. */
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

HBS_INLINE void chacha12_blocks(vec x[][16], vec input[][16], size_t n) {
    HBS_EACH (p, n)
        HBS_EACH (i, 16)
            x[p][i] = input[p][i];
    chacha12_permute(x, n);
    HBS_EACH (p, n)
        HBS_EACH (i, 16)
            x[p][i] += input[p][i];
}

static void stream(uint8_t *out, size_t length, const uint8_t key[32]) {
    vec input[1][16], x[1][16];
    set_constants(input[0]);
    HBS_EACH (i, 8)
        input[0][4 + i] = vec_broadcast(key + 4 * i);

    for (size_t done = 0; done < length; done += sizeof x) {
        const uint64_t block = done / 64;
        input[0][12] = vec_lane_numbers() + (word)block;
        input[0][13] = vec_of((word)(block >> 32));
        chacha12_blocks(x, input, 1);
        vec_interleave(x[0], 16);

        uint8_t tail[sizeof x];
        const bool whole = length - done >= sizeof x;
        HBS_EACH (i, 16)
            vec_store(whole ? out + done : tail, i, x[0][i]);
        if (!whole)
            memcpy(out + done, tail, length - done);
    }
}

/* How many of our words store_packs brings together by shuffles. */
HBS_INLINE size_t span_of(size_t word_bytes) {
    return hbs_min(word_bytes / sizeof(word), 4);
}

/* The lane of a register's packs that store_packs takes its lane i to. */
HBS_INLINE size_t lane_in_packs(size_t i, size_t span) {
    const size_t pack = i % 4 * span / 4;
    return (pack * VEC_LANES + i / 4 * 4 + i * span % 4) / span;
}

static void start(hbs_streams *streams, const hbs_node *seed,
                  const uint64_t addresses[HBS_ROW_LANES], uint32_t spacing, size_t word_bytes) {
    enum { MESSAGE_BITS = 8 * 40 };
    streams->word_bytes = word_bytes;
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane += VEC_LANES) {
        vec m[16] = {[10] = vec_of(0x80000000), [13] = vec_of(1), [15] = vec_of(MESSAGE_BITS)};
        HBS_EACH (i, 8)
            m[i] = vec_of(word_swap_bytes(word_load(seed->bytes + 4 * i)));
        vec low = {0}, high = {0};
        HBS_EACH (i, VEC_LANES) {
            const size_t owner = lane + lane_in_packs(i, span_of(word_bytes));
            low[i] = (word)addresses[owner];
            high[i] = (word)(addresses[owner] >> 32);
            streams->next_block[lane + i] = (word)owner * spacing;
        }
        m[8] = vec_swap_bytes(low);
        m[9] = vec_swap_bytes(high);

        vec h[8];
        blake_start(h);
        blake_compress(h, m, MESSAGE_BITS);
        HBS_EACH (i, 8)
            *lanes_at(streams->key[i], lane) = vec_swap_bytes(h[i]);
    }
}

/* Stores VEC_LANES nodes in packs. `start` has put each stream where shuffles within 128 bits take
 * it to its lane, so only plain nodes need any other. */
HBS_INLINE void store_packs(hbs_node *packs, vec x[NODE_VECS], size_t word_bytes) {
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
    HBS_EACH (pack, span)
        HBS_EACH (i, words)
            vec_store(packs, pack * words + i,
                      word_bytes == sizeof(hbs_node) ? vec_zip_blocks(x[pack], x[span + pack], i)
                                                     : x[i * span + pack]);
}

HBS_INLINE void next_in_packs(hbs_row out[2], hbs_streams *streams, size_t word_bytes) {
    for (size_t first = 0; first < HBS_ROW_LANES; first += IN_FLIGHT * VEC_LANES) {
        vec input[IN_FLIGHT][16], x[IN_FLIGHT][16];
        HBS_EACH (p, IN_FLIGHT) {
            const size_t lane = first + p * VEC_LANES;
            set_constants(input[p]);
            HBS_EACH (i, 8)
                input[p][4 + i] = *lanes_at(streams->key[i], lane);
            input[p][12] = *lanes_at(streams->next_block, lane);
            *lanes_at(streams->next_block, lane) = input[p][12] + 1;
        }
        chacha12_blocks(x, input, IN_FLIGHT);
        HBS_EACH (p, IN_FLIGHT)
            HBS_EACH (node, 2)
                store_packs(out[node].packs + first + p * VEC_LANES, x[p] + node * NODE_VECS,
                            word_bytes);
    }
}

static void next(hbs_row out[2], hbs_streams *streams) {
    if (streams->word_bytes == 4)
        next_in_packs(out, streams, 4);
    else if (streams->word_bytes == 8)
        next_in_packs(out, streams, 8);
    else if (streams->word_bytes == 16)
        next_in_packs(out, streams, 16);
    else
        next_in_packs(out, streams, 32);
}

const hbs_prg HBS_PASTE(hbs_prg_, HBS_UNIT) = {
    .name = HBS_STRING(HBS_UNIT),
    .needs = VEC_NEEDS,
    .register_bytes = sizeof(vec),
    .stream = stream,
    .start = start,
    .next = next,
};
