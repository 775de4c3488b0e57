/* Makes the digest kernel, and F and H, of a plug-in's permutation or compression function. */
#include "primitives/plugin/blocks.h"

#if !VEC_HAS_ZIP
#    include "primitives/plugin/scalar_digest.h"
#endif

/* ---- F and H. Each batch of x has `words` words, and gets its result at their start. ---- */

HBS_INLINE void hbs_hash_words(vec *x, size_t words, size_t n) {
    HBS_DECLARE_MESSAGES(m, n);
    hbs_begin(&m, hbs_initial_state);
    HBS_EACH (i, words) {
        hbs_words next = hbs_shared_word(x[i]);
        HBS_EACH (p, n)
            next.of[p] = x[p * words + i];
        hbs_append(&m, next);
    }
    vec results[HBS_IN_FLIGHT][NODE_VECS];
    hbs_finish(&m, results, NODE_VECS, true, n);
    HBS_EACH (p, n)
        HBS_EACH (i, NODE_VECS)
            x[p * words + i] = results[p][i];
}

HBS_INLINE void hash_f(vec x[][NODE_VECS], size_t n) {
    hbs_hash_words((vec *)x, NODE_VECS, n);
}

HBS_INLINE void hash_h(vec x[][2 * NODE_VECS], size_t n) {
    hbs_hash_words((vec *)x, 2 * (size_t)NODE_VECS, n);
}

#define H_IS_NEVER_FOLDED

/* ---- Rows. Each function works on n batches from `lane` on. ---- */

/* Runs `step(lane, n)` over the lanes, with as many batches at once as there may be. */
#define HBS_OVER_LANES(lanes, step)                                                                \
    do {                                                                                           \
        size_t lane = 0;                                                                           \
        for (; lane + (HBS_IN_FLIGHT - 1) * VEC_LANES < (lanes);                                   \
             lane += HBS_IN_FLIGHT * VEC_LANES)                                                    \
            step(lane, HBS_IN_FLIGHT);                                                             \
        if (HBS_IN_FLIGHT > 1 && lane < (lanes))                                                   \
            step(lane, 1);                                                                         \
    } while (0)

/* Appends word i of each lane's node, XOR that of `mask` unless it is NULL. */
HBS_INLINE void hbs_append_from(hbs_messages *m, const hbs_row *row, size_t lane,
                                const hbs_node *mask, size_t i) {
    hbs_words x = hbs_shared_word(mask ? vec_broadcast(mask->bytes + i * sizeof(word)) : vec_of(0));
    HBS_EACH_BATCH (p, m)
        x.of[p] ^= vec_load(row->nodes + lane + p * VEC_LANES, i);
    hbs_append(m, x);
}

HBS_INLINE void hbs_store_results(hbs_row *out, size_t lane, vec results[][NODE_VECS], size_t words,
                                  bool xor_into, size_t n) {
    HBS_EACH (p, n)
        HBS_EACH (i, words) {
            hbs_node *batch = out->nodes + lane + p * VEC_LANES;
            vec_store(batch, i, xor_into ? results[p][i] ^ vec_load(batch, i) : results[p][i]);
        }
}

HBS_INLINE void hbs_pieces_in_flight(hbs_row *out, size_t bytes, const hbs_digest *prefix,
                                     const hbs_lane_piece *pieces, size_t count, bool xor_into,
                                     size_t lane, size_t n) {
    HBS_DECLARE_MESSAGES(m, n);
    hbs_resume(&m, prefix);
    for (const hbs_lane_piece *piece = pieces; piece < pieces + count; piece++)
        for (size_t i = 0; i < piece->bytes / sizeof(word); i++)
            hbs_append_from(&m, piece->row, lane, piece->mask, i);
    vec results[HBS_IN_FLIGHT][NODE_VECS];
    hbs_finish(&m, results, bytes / sizeof(word), false, n);
    hbs_store_results(out, lane, results, NODE_VECS, xor_into, n);
}

static void hbs_finish_lanes(hbs_row *out, size_t bytes, const hbs_digest *prefix,
                             const hbs_lane_piece *pieces, size_t count, size_t batches,
                             bool xor_into) {
#define HBS_PIECES(lane, n)                                                                        \
    hbs_pieces_in_flight(out, bytes, prefix, pieces, count, xor_into, lane, n)
    HBS_OVER_LANES(batches * VEC_LANES, HBS_PIECES);
}

/* ---- SLH-DSA's tweakable hashes: X(PK.seed || ADRS || values, n) ---- */

HBS_INLINE void hbs_t_in_flight(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in,
                                size_t count, size_t lane, size_t n) {
    const size_t words = tweak->n / sizeof(word);
    HBS_DECLARE_MESSAGES(m, n);
    hbs_resume(&m, tweak->key);
    m.shift = 0; /* as it is already, which the compiler cannot know */
    HBS_EACH (i, NODE_VECS)
        hbs_append_from(&m, tweak->addresses, lane, &tweak->change, i);
    for (const hbs_row *row = in; row < in + count; row++)
        for (size_t i = 0; i < words; i++)
            hbs_append_from(&m, row, lane, NULL, i);
    vec results[HBS_IN_FLIGHT][NODE_VECS];
    hbs_finish(&m, results, words, false, n);
    hbs_store_results(out, lane, results, NODE_VECS, false, n);
}

static void hbs_tweak_t(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                        size_t lanes) {
#define HBS_T(lane, n) hbs_t_in_flight(out, tweak, in, count, lane, n)
    HBS_OVER_LANES(lanes, HBS_T);
}

/* With a constant size of a value, the place of every word is a constant too. */
HBS_INLINE void hbs_f_in_flight(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in,
                                size_t bytes, size_t lane, size_t n) {
    const hbs_digest *prefix = tweak->key;
    HBS_DECLARE_MESSAGES(m, n);
    hbs_begin(&m, bytes < HBS_RATE ? hbs_initial_state : HBS_WORDS_OF(prefix));
    m.before = bytes - bytes % HBS_RATE;
    HBS_EACH (i, bytes % HBS_RATE / sizeof(word))
        hbs_append(&m, hbs_shared_word(vec_broadcast(prefix->held + i * sizeof(word))));
    HBS_EACH (i, NODE_VECS)
        hbs_append_from(&m, tweak->addresses, lane, &tweak->change, i);
    HBS_EACH (i, bytes / sizeof(word))
        hbs_append_from(&m, in, lane, NULL, i);
    vec results[HBS_IN_FLIGHT][NODE_VECS];
    hbs_finish(&m, results, bytes / sizeof(word), VEC_BITS >= 256 && bytes == 16, n);
    hbs_store_results(out, lane, results, bytes / sizeof(word), false, n);
}

HBS_INLINE void hbs_f_of_size(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t lanes,
                              size_t bytes) {
#define HBS_F(lane, n) hbs_f_in_flight(out, hbs_opaque(tweak), in, bytes, lane, n)
    HBS_OVER_LANES(lanes, HBS_F);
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
