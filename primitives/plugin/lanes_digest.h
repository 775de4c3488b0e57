/* Makes the digest kernel, and F and H, of a plug-in's permutation or compression function. */
#include "primitives/plugin/blocks.h"

#if !VEC_HAS_ZIP
#    include "primitives/plugin/scalar_digest.h"
#endif

/* ---- F and H ---- */

HBS_INLINE void hbs_hash_words(vec *x, size_t words) {
    HBS_DECLARE_MESSAGES(m);
    hbs_begin(&m, hbs_initial_state);
    HBS_EACH (i, words)
        hbs_append(&m, x[i]);
    hbs_finish(&m, x, NODE_VECS, true);
}

HBS_INLINE void hash_f(vec x[][NODE_VECS], size_t n) {
    HBS_EACH (p, n)
        hbs_hash_words(x[p], NODE_VECS);
}

HBS_INLINE void hash_h(vec x[][2 * NODE_VECS], size_t n) {
    HBS_EACH (p, n)
        hbs_hash_words(x[p], 2 * (size_t)NODE_VECS);
}

#define H_IS_NEVER_FOLDED

/* ---- Any pieces after a prefix ---- */

HBS_INLINE vec hbs_masked_word(const hbs_node *batch, const hbs_node *mask, size_t i) {
    return vec_load(batch, i) ^ vec_broadcast(mask->bytes + i * sizeof(word));
}

static void hbs_finish_lanes(hbs_row *out, size_t bytes, const hbs_digest *prefix,
                             const hbs_lane_piece *pieces, size_t count, size_t batches,
                             bool xor_into) {
    for (size_t lane = 0; lane < batches * VEC_LANES; lane += VEC_LANES) {
        HBS_DECLARE_MESSAGES(m);
        hbs_resume(&m, prefix);
        for (const hbs_lane_piece *piece = pieces; piece < pieces + count; piece++)
            for (size_t i = 0; i < piece->bytes / sizeof(word); i++)
                hbs_append(&m, hbs_masked_word(piece->row->nodes + lane, piece->mask, i));
        vec result[NODE_VECS];
        hbs_finish(&m, result, bytes / sizeof(word), false);
        hbs_node *batch = out->nodes + lane;
        HBS_EACH (i, NODE_VECS)
            vec_store(batch, i, xor_into ? result[i] ^ vec_load(batch, i) : result[i]);
    }
}

/* ---- SLH-DSA's tweakable hashes: X(PK.seed || ADRS || values, n) ---- */

HBS_INLINE void hbs_append_address(hbs_messages *m, const hbs_tweak *tweak, size_t lane) {
    HBS_EACH (i, NODE_VECS)
        hbs_append(m, hbs_masked_word(tweak->addresses->nodes + lane, &tweak->change, i));
}

static void hbs_tweak_t(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                        size_t lanes) {
    const size_t words = tweak->n / sizeof(word);
    for (size_t lane = 0; lane < lanes; lane += VEC_LANES) {
        HBS_DECLARE_MESSAGES(m);
        hbs_resume(&m, tweak->key);
        m.shift = 0; /* as it is already, which the compiler cannot know */
        hbs_append_address(&m, tweak, lane);
        for (const hbs_row *row = in; row < in + count; row++)
            for (size_t i = 0; i < words; i++)
                hbs_append(&m, vec_load(row->nodes + lane, i));
        vec result[NODE_VECS];
        hbs_finish(&m, result, words, false);
        HBS_EACH (i, NODE_VECS)
            vec_store(out->nodes + lane, i, result[i]);
    }
}

/* With a constant n, the place of every word is a constant too. */
HBS_INLINE void hbs_f_of_size(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t lanes,
                              size_t n) {
    for (size_t lane = 0; lane < lanes; lane += VEC_LANES) {
        tweak = hbs_opaque(tweak);
        const hbs_digest *prefix = tweak->key;
        HBS_DECLARE_MESSAGES(m);
        hbs_begin(&m, n < HBS_RATE ? hbs_initial_state : HBS_WORDS_OF(prefix));
        m.before = n - n % HBS_RATE;
        HBS_EACH (i, n % HBS_RATE / sizeof(word))
            hbs_append(&m, vec_broadcast(prefix->held + i * sizeof(word)));
        hbs_append_address(&m, tweak, lane);
        HBS_EACH (i, n / sizeof(word))
            hbs_append(&m, vec_load(in->nodes + lane, i));
        vec result[NODE_VECS];
        hbs_finish(&m, result, n / sizeof(word), VEC_BITS >= 256 && n == 16);
        HBS_EACH (i, n / sizeof(word))
            vec_store(out->nodes + lane, i, result[i]);
    }
}

static void hbs_tweak_f(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                        size_t lanes) {
    (void)count;
    if (tweak->n == 16)
        hbs_f_of_size(out, tweak, in, lanes, 16);
    else if (tweak->n == 24)
        hbs_f_of_size(out, tweak, in, lanes, 24);
    else
        hbs_f_of_size(out, tweak, in, lanes, 32);
}

#define HBS_DIGEST_LAYOUT {VEC_LANES, VEC_HAS_ZIP ? sizeof(word) : sizeof(hbs_node)}

const hbs_digest_kernel HBS_KERNEL_SYMBOL(HBS_PASTE(digest_, HBS_PLUGIN_STEM)) = {
    .name = HBS_STRING(HBS_UNIT),
    .layout = HBS_DIGEST_LAYOUT,
    .finish_lanes = hbs_finish_lanes,
    .f = {HBS_DIGEST_LAYOUT, hbs_tweak_f},
    .t = {HBS_DIGEST_LAYOUT, hbs_tweak_t},
#if !VEC_HAS_ZIP
    .own = &hbs_scalar_digest,
#endif
};
