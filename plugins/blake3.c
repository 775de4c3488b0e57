/* BLAKE3's extendable output without a key, from O'Connor, Aumasson, Neves and Wilcox-O'Hearn,
 * "BLAKE3: one function, fast everywhere", section 2. Lanes hold separate messages, so the chunks
 * of one long message are hashed one after another. */
#define HBS_PLUGIN_VERSION 2
#define HBS_PLUGIN_NAME "blake3"
#define HBS_PLUGIN_LABEL "BLAKE3"
#define HBS_PLUGIN_SECURITY_BITS 128
#define HBS_PLUGIN_ANSWER "6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85"
#define HBS_SHIPPED_NUMBER 7

#define HBS_PLUGIN_COMPRESSION
#define HBS_PLUGIN_VECTOR_WORDS 32
#define HBS_PLUGIN_STATE_WORDS 16 /* the chaining value, and the rest of a block of output */
#define HBS_PLUGIN_RATE 64
#define HBS_PLUGIN_OUTPUT_BYTES 64
#define HBS_PLUGIN_TREE_WORDS (54 * 8) /* a stack of subtrees, for up to 2^64 bytes */
#define HBS_PLUGIN_INITIAL_STATE                                                                   \
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19
#include "hbs_plugin.h"

#include "blake_round.h"

enum { BLOCK_BYTES = 64, CHUNK_BYTES = 1024 };
enum { CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8 };

/* Each row is the one before it, permuted by the second. */
static const uint8_t schedule[7][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8},
    {3, 4, 10, 12, 13, 2, 7, 14, 6, 5, 9, 0, 11, 15, 8, 1},
    {10, 7, 12, 9, 14, 3, 13, 15, 4, 0, 11, 2, 5, 8, 1, 6},
    {12, 13, 9, 11, 15, 10, 14, 8, 7, 2, 5, 3, 0, 1, 6, 4},
    {9, 14, 11, 5, 8, 12, 15, 1, 13, 3, 0, 10, 2, 6, 4, 7},
    {11, 15, 5, 0, 1, 9, 8, 6, 14, 10, 2, 12, 3, 4, 7, 13},
};

HBS_INLINE void compress_node(vec state[16], const vec *block, uint64_t counter, size_t bytes,
                              word flags) {
    const word tweak[4] = {(word)counter, (word)(counter >> 32), (word)bytes, flags};
    vec v[16];
    HBS_EACH (i, 16)
        v[i] = i < 8 ? state[i] : vec_of(i < 12 ? blake_iv[i - 8] : tweak[i - 12]);
    HBS_EACH (round, 7)
        blake_round(v, block, schedule[round]);
    HBS_EACH (i, 8) {
        state[8 + i] = v[8 + i] ^ state[i];
        state[i] = v[i] ^ v[8 + i];
    }
}

/* The stack has a subtree for each bit of the chunk's number. This joins the chunk that has just
 * ended with the subtrees that it completes, which after the last chunk are all of them. */
__attribute__((noinline)) static void join_chunk(vec state[16], hbs_plugin_block at) {
    const uint64_t chunk = at.before / CHUNK_BYTES;
    size_t depth = (size_t)__builtin_popcountll(chunk);
    for (size_t joins = at.last ? depth : (size_t)__builtin_ctzll(~chunk); joins > 0; joins--) {
        vec children[16];
        depth--;
        HBS_EACH (i, 8) {
            children[i] = at.tree[8 * depth + i];
            children[8 + i] = state[i];
            state[i] = vec_of(blake_iv[i]);
        }
        const bool root = at.last && depth == 0;
        compress_node(state, children, root ? at.output : 0, BLOCK_BYTES,
                      root ? PARENT | ROOT : PARENT);
    }
    if (at.last)
        return;
    HBS_EACH (i, 8) {
        at.tree[8 * depth + i] = state[i];
        state[i] = vec_of(blake_iv[i]);
    }
}

HBS_INLINE void plugin_compress(vec state[16], const vec *block, hbs_plugin_block at) {
    const uint64_t chunk = at.before / CHUNK_BYTES, within = at.before % CHUNK_BYTES;
    const bool ends = at.last || within == CHUNK_BYTES - BLOCK_BYTES, root = at.last && chunk == 0;
    const word flags =
        (within == 0 ? CHUNK_START : 0U) | (ends ? CHUNK_END : 0U) | (root ? ROOT : 0U);
    compress_node(state, block, root ? at.output : chunk, at.bytes, flags);
    if (ends && !root) {
        vec node[16]; /* a copy, so that the state can stay in registers */
        HBS_EACH (i, 16)
            node[i] = state[i];
        join_chunk(node, at);
        HBS_EACH (i, 16)
            state[i] = node[i];
    }
}
