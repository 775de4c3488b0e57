/* Cuts the messages of all lanes into blocks for a plug-in's permutation or compression function,
 * and pads them. A full block waits until more follows, since it may be the last. */
#include "primitives/digest/digest.h"

enum {
    HBS_STATE_WORDS = HBS_PLUGIN_STATE_WORDS,
    HBS_RATE = HBS_PLUGIN_RATE,
    HBS_RATE_WORDS = HBS_RATE / sizeof(word),
    HBS_BLOCK_ROOM = 2 * HBS_RATE_WORDS, /* so that padding can write a fixed number of zeros */
    HBS_IN_FLIGHT = HBS_PLUGIN_F_IN_FLIGHT,
};

#if defined(HBS_PLUGIN_PAD_FIRST)
enum { HBS_PAD_FIRST = HBS_PLUGIN_PAD_FIRST };
#else
enum { HBS_PAD_FIRST = 0 };
#endif

#if defined(HBS_PLUGIN_TREE_WORDS)
enum { HBS_TREE_WORDS = HBS_PLUGIN_TREE_WORDS };
#else
enum { HBS_TREE_WORDS = 0 };
#endif

#if defined(HBS_PLUGIN_INITIAL_STATE)
static const word hbs_initial_state[HBS_STATE_WORDS] = {HBS_PLUGIN_INITIAL_STATE};
#else
static const word hbs_initial_state[HBS_STATE_WORDS] = {0};
#endif

#if WORD_BITS == 32
#    define HBS_WORDS_OF(digest) (digest)->state.words32
#else
#    define HBS_WORDS_OF(digest) (digest)->state.words64
#endif

/* ---- One block of each of n batches. Their states, and their blocks, lie one after another. ----
 */

HBS_INLINE void hbs_compress_inline(vec *state, const vec *block, hbs_plugin_block at, size_t n) {
    vec x[HBS_IN_FLIGHT][HBS_STATE_WORDS];
    HBS_EACH (p, n)
        HBS_EACH (i, HBS_STATE_WORDS)
            x[p][i] = state[p * HBS_STATE_WORDS + i];
#if defined(HBS_PLUGIN_COMPRESSION)
    plugin_compress(x[0], block, at);
#else
    (void)at;
    HBS_EACH (p, n)
        HBS_EACH (i, HBS_RATE_WORDS)
            x[p][i] ^= block[p * HBS_BLOCK_ROOM + i];
#    if defined(HBS_PLUGIN_IN_FLIGHT)
    plugin_permute(x, n);
#    else
    plugin_permute(x[0]);
#    endif
#endif
    HBS_EACH (p, n)
        HBS_EACH (i, HBS_STATE_WORDS)
            state[p * HBS_STATE_WORDS + i] = x[p][i];
}

__attribute__((noinline)) static void hbs_compress(vec *restrict state, const vec *restrict block,
                                                   const hbs_plugin_block *at, size_t n) {
    if (HBS_IN_FLIGHT > 1 && n == HBS_IN_FLIGHT)
        hbs_compress_inline(state, block, *at, HBS_IN_FLIGHT);
    else
        hbs_compress_inline(state, block, *at, 1);
}

/* Compresses a block that is not the last, after `before` bytes. */
HBS_INLINE void hbs_compress_full(vec *state, const vec *block, uint64_t before, vec *tree,
                                  size_t n) {
    hbs_compress(state, block, &(hbs_plugin_block){before, HBS_RATE, false, 0, tree}, n);
}

/* ---- Messages ---- */

/* Holds one word of the messages of each batch. */
typedef struct {
    vec of[HBS_IN_FLIGHT];
} hbs_words;

HBS_INLINE hbs_words hbs_shared_word(vec x) {
    hbs_words words;
    HBS_EACH (p, HBS_IN_FLIGHT)
        words.of[p] = x;
    return words;
}

/* The arrays lie outside, so that the compiler can keep the other members in registers, and fold
 * them where the length is a constant. */
typedef struct {
    size_t n; /* the batches, which must be a constant */
    vec *state, *block, *tree;
    uint64_t before; /* the bytes in the state */
    size_t used;     /* the words in the block */
    unsigned shift;  /* the bits in `rest`, which is the start of the next word */
    hbs_words rest;
} hbs_messages;

/* Compilers unroll before they know a member's value, so this loop has the largest count. */
#define HBS_EACH_BATCH(p, m)                                                                       \
    HBS_EACH (p, HBS_IN_FLIGHT)                                                                    \
        if ((p) == 0 || (p) < (m)->n)

#define HBS_DECLARE_MESSAGES(name, batches)                                                        \
    vec name##_state[HBS_IN_FLIGHT * HBS_STATE_WORDS],                                             \
        name##_block[HBS_IN_FLIGHT * HBS_BLOCK_ROOM];                                              \
    vec name##_tree[HBS_TREE_WORDS + 1];                                                           \
    hbs_messages name = {                                                                          \
        .n = (batches), .state = name##_state, .block = name##_block, .tree = name##_tree}

HBS_INLINE void hbs_begin(hbs_messages *m, const word *state) {
    HBS_EACH_BATCH (p, m)
        HBS_EACH (i, HBS_STATE_WORDS)
            m->state[p * HBS_STATE_WORDS + i] = vec_of(state[i]);
}

HBS_INLINE void hbs_set_word(hbs_messages *m, size_t i, hbs_words x) {
    HBS_EACH_BATCH (p, m)
        m->block[p * HBS_BLOCK_ROOM + i] = x.of[p];
}

/* Continues a digest in every lane. */
HBS_INLINE void hbs_resume(hbs_messages *m, const hbs_digest *digest) {
    hbs_begin(m, HBS_WORDS_OF(digest));
    m->before = digest->length - digest->held_bytes;
    m->used = digest->held_bytes / sizeof(word);
    m->shift = 8 * (unsigned)(digest->held_bytes % sizeof(word));
    for (size_t i = 0; i < m->used; i++)
        hbs_set_word(m, i, hbs_shared_word(vec_broadcast(digest->held + i * sizeof(word))));
    if (m->shift) {
        const vec last = vec_broadcast(digest->held + m->used * sizeof(word));
        m->rest = hbs_shared_word(last & (((word)1 << m->shift) - 1));
    }
}

HBS_INLINE void hbs_put_word(hbs_messages *m, hbs_words x) {
    if (m->used == HBS_RATE_WORDS) {
        hbs_compress_full(m->state, m->block, m->before, m->tree, m->n);
        m->before += HBS_RATE;
        m->used = 0;
    }
    hbs_set_word(m, m->used++, x);
}

HBS_INLINE void hbs_append(hbs_messages *m, hbs_words x) {
    if (m->shift) {
        HBS_EACH_BATCH (p, m) {
            const vec rest = x.of[p] >> (WORD_BITS - m->shift);
            x.of[p] = m->rest.of[p] | x.of[p] << m->shift;
            m->rest.of[p] = rest;
        }
    }
    hbs_put_word(m, x);
}

/* Completes the last block, and returns its place. */
HBS_INLINE hbs_plugin_block hbs_pad(hbs_messages *m) {
    size_t bytes = m->used * sizeof(word);
    if (HBS_PAD_FIRST != 0 || m->shift) {
        HBS_EACH_BATCH (p, m)
            m->rest.of[p] |= (word)HBS_PAD_FIRST << m->shift;
        hbs_put_word(m, m->rest);
        bytes = (m->used - 1) * sizeof(word) + m->shift / 8;
    }
    HBS_EACH (i, HBS_RATE_WORDS) /* a fixed number of stores is faster than a call of memset */
        hbs_set_word(m, m->used + i, hbs_shared_word(vec_of(0)));
    HBS_EACH_BATCH (p, m)
        m->block[p * HBS_BLOCK_ROOM + HBS_RATE_WORDS - 1] ^= (word)(HBS_PLUGIN_PAD_LAST)
                                                             << (WORD_BITS - 8);
    return (hbs_plugin_block){m->before, bytes, true, 0, m->tree};
}

#if defined(HBS_PLUGIN_PERMUTATION)
HBS_INLINE void hbs_squeeze_more(const hbs_messages *m) {
    static const vec zeros[HBS_IN_FLIGHT * HBS_BLOCK_ROOM];
    hbs_compress_full(m->state, zeros, 0, NULL, m->n);
}
#endif

/* Gives the first words of the output, up to a node. If `may_inline`, a message of one block gets
 * its own copy of the plug-in's code. The compiler then folds the constant words, and drops the
 * work on output words that are not used. */
HBS_INLINE void hbs_finish(hbs_messages *m, vec out[][NODE_VECS], size_t words, bool may_inline,
                           size_t n) {
    const hbs_plugin_block at = hbs_pad(m);
    if (may_inline && at.before == 0)
        hbs_compress_inline(m->state, m->block, at, n);
    else
        hbs_compress(m->state, m->block, &at, n);
    HBS_EACH (i, NODE_VECS) {
#if defined(HBS_PLUGIN_PERMUTATION)
        const size_t from = i % HBS_RATE_WORDS;
        if (i > 0 && i < words && from == 0)
            hbs_squeeze_more(m);
#else
        const size_t from = i;
        (void)words;
#endif
        HBS_EACH_BATCH (p, m)
            out[p][i] = m->state[p * HBS_STATE_WORDS + from];
    }
}
