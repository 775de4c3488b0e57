/* Cuts the messages of all lanes into blocks for a plug-in's permutation or compression function,
 * and pads them. A full block waits until more follows, since it may be the last. */
#include "primitives/digest/digest.h"

enum {
    HBS_STATE_WORDS = HBS_PLUGIN_STATE_WORDS,
    HBS_RATE = HBS_PLUGIN_RATE,
    HBS_RATE_WORDS = HBS_RATE / sizeof(word),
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

/* ---- One block ---- */

HBS_INLINE void hbs_compress_inline(vec *state, const vec *block, hbs_plugin_block at) {
    vec x[HBS_STATE_WORDS];
#if defined(HBS_PLUGIN_PERMUTATION)
    (void)at;
    HBS_EACH (i, HBS_STATE_WORDS)
        x[i] = i < HBS_RATE_WORDS ? state[i] ^ block[i] : state[i];
    plugin_permute(x);
#else
    HBS_EACH (i, HBS_STATE_WORDS)
        x[i] = state[i];
    plugin_compress(x, block, at);
#endif
    HBS_EACH (i, HBS_STATE_WORDS)
        state[i] = x[i];
}

__attribute__((noinline)) static void hbs_compress(vec *restrict state, const vec *restrict block,
                                                   const hbs_plugin_block *at) {
    hbs_compress_inline(state, block, *at);
}

/* Compresses a block that is not the last, after `before` bytes. */
HBS_INLINE void hbs_compress_full(vec *state, const vec *block, uint64_t before, vec *tree) {
    hbs_compress(state, block, &(hbs_plugin_block){before, HBS_RATE, false, 0, tree});
}

/* ---- Messages ---- */

/* The arrays lie outside, so that the compiler can keep the other members in registers, and fold
 * them where the length is a constant. `block` has room for two blocks. */
typedef struct {
    vec *state, *block, *tree;
    uint64_t before; /* the bytes in the state */
    size_t used;     /* the words in the block */
    unsigned shift;  /* the bits in `rest`, which is the start of the next word */
    vec rest;
} hbs_messages;

#define HBS_DECLARE_MESSAGES(name)                                                                 \
    vec name##_state[HBS_STATE_WORDS], name##_block[2 * HBS_RATE_WORDS];                           \
    vec name##_tree[HBS_TREE_WORDS + 1];                                                           \
    hbs_messages name = {.state = name##_state, .block = name##_block, .tree = name##_tree}

HBS_INLINE void hbs_begin(hbs_messages *m, const word *state) {
    HBS_EACH (i, HBS_STATE_WORDS)
        m->state[i] = vec_of(state[i]);
}

/* Continues a digest in every lane. */
HBS_INLINE void hbs_resume(hbs_messages *m, const hbs_digest *digest) {
    hbs_begin(m, HBS_WORDS_OF(digest));
    m->before = digest->length - digest->held_bytes;
    m->used = digest->held_bytes / sizeof(word);
    m->shift = 8 * (unsigned)(digest->held_bytes % sizeof(word));
    for (size_t i = 0; i < m->used; i++)
        m->block[i] = vec_broadcast(digest->held + i * sizeof(word));
    if (m->shift)
        m->rest =
            vec_broadcast(digest->held + m->used * sizeof(word)) & (((word)1 << m->shift) - 1);
}

HBS_INLINE void hbs_put_word(hbs_messages *m, vec x) {
    if (m->used == HBS_RATE_WORDS) {
        hbs_compress_full(m->state, m->block, m->before, m->tree);
        m->before += HBS_RATE;
        m->used = 0;
    }
    m->block[m->used++] = x;
}

HBS_INLINE void hbs_append(hbs_messages *m, vec x) {
    if (m->shift) {
        hbs_put_word(m, m->rest | x << m->shift);
        m->rest = x >> (WORD_BITS - m->shift);
    } else {
        hbs_put_word(m, x);
    }
}

/* Completes the last block, and returns its place. */
HBS_INLINE hbs_plugin_block hbs_pad(hbs_messages *m) {
    size_t bytes = m->used * sizeof(word);
    if (HBS_PAD_FIRST != 0 || m->shift) {
        hbs_put_word(m, m->rest | (word)HBS_PAD_FIRST << m->shift);
        bytes = (m->used - 1) * sizeof(word) + m->shift / 8;
    }
    HBS_EACH (i, HBS_RATE_WORDS) /* a fixed number of stores is faster than a call of memset */
        m->block[m->used + i] = vec_of(0);
    m->block[HBS_RATE_WORDS - 1] ^= (word)(HBS_PLUGIN_PAD_LAST) << (WORD_BITS - 8);
    return (hbs_plugin_block){m->before, bytes, true, 0, m->tree};
}

#if defined(HBS_PLUGIN_PERMUTATION)
HBS_INLINE void hbs_squeeze_more(vec *state) {
    static const vec zeros[HBS_RATE_WORDS];
    hbs_compress_full(state, zeros, 0, NULL);
}
#endif

/* Gives the first words of the output, up to a node. If `may_inline`, a message of one block gets
 * its own copy of the plug-in's code. The compiler then folds the constant words, and drops the
 * work on output words that are not used. */
HBS_INLINE void hbs_finish(hbs_messages *m, vec out[NODE_VECS], size_t words, bool may_inline) {
    const hbs_plugin_block at = hbs_pad(m);
    if (may_inline && at.before == 0)
        hbs_compress_inline(m->state, m->block, at);
    else
        hbs_compress(m->state, m->block, &at);
    HBS_EACH (i, NODE_VECS) {
#if defined(HBS_PLUGIN_PERMUTATION)
        if (i > 0 && i < words && i % HBS_RATE_WORDS == 0)
            hbs_squeeze_more(m->state);
        out[i] = m->state[i % HBS_RATE_WORDS];
#else
        (void)words;
        out[i] = m->state[i];
#endif
    }
}
