/* The parts of the `tuned` engine share these helpers for n-byte values in the lanes of rows. F and
 * T may have different layouts, as SHA-256 and SHA-512 do. */
#ifndef HBS_SLHDSA_TUNED_H
#define HBS_SLHDSA_TUNED_H

#include "sphincs-haraka/slhdsa/hash.h"

/* Works like hbs_copy_lane, but copies only the first n bytes. */
HBS_INLINE void slhdsa_copy_value(hbs_layout layout, uint8_t *out, size_t out_step,
                                  const uint8_t *in, size_t in_step, size_t n) {
    if (layout.word_bytes == 4)
        slhdsa_copy_words(out, out_step, in, in_step, 4, n);
    else if (layout.word_bytes == 8)
        slhdsa_copy_words(out, out_step, in, in_step, 8, n);
    else if (layout.word_bytes == 16)
        slhdsa_copy_words(out, out_step, in, in_step, 16, n);
    else
        slhdsa_copy(out, in, n);
}

HBS_INLINE void slhdsa_put(hbs_layout layout, hbs_row *row, size_t lane, const uint8_t *value,
                           size_t n) {
    slhdsa_copy_value(layout, (uint8_t *)row + hbs_lane_offset(layout, lane), layout.lanes, value,
                      1, n);
}

HBS_INLINE void slhdsa_get(hbs_layout layout, uint8_t *value, const hbs_row *row, size_t lane,
                           size_t n) {
    slhdsa_copy_value(layout, value, 1, (const uint8_t *)row + hbs_lane_offset(layout, lane),
                      layout.lanes, n);
}

HBS_INLINE void slhdsa_put_address(hbs_layout layout, hbs_row *row, size_t lane, hbs_node address) {
    slhdsa_put(layout, row, lane, address.bytes, sizeof address);
}

/* Hashes `count` rows. The addresses are XORed with the one that has this type, row and column. */
HBS_INLINE void slhdsa_hash_rows(const slhdsa_hasher *hasher, hbs_row *out, const hbs_row *in,
                                 size_t count, size_t lanes, const hbs_row *addresses,
                                 slhdsa_address_type type, size_t row, size_t column) {
    const slhdsa_lanes *function = count == 1 ? &hasher->f : &hasher->t;
    const hbs_tweak tweak = {function->key, hasher->set->n, addresses,
                             slhdsa_address(hasher->set, (hbs_place){0}, type, row, column)};
    function->kernel.hash(out, &tweak, in, count, lanes);
}

/* Puts SK.seed into every lane, for PRF. */
void hbs_slhdsa_spread_secret(const slhdsa_hasher *hasher, hbs_row *row);

/* Moves `lanes` results of F, from lane `first` on, to the first lanes of an input of T. */
void hbs_slhdsa_hand_over(const slhdsa_hasher *hasher, hbs_row *out, const hbs_row *in,
                          size_t first, size_t lanes);

/* A forest is several trees of one height, or their tops, whose nodes lie in one array. */
typedef struct {
    slhdsa_address_type type;
    size_t count;
    size_t from, to; /* the heights of the given nodes, and of the roots */
    struct {
        hbs_place place;
        size_t leaf;   /* whose path is wanted, numbered as in addresses */
        uint8_t *path; /* from height 0, or NULL */
    } trees[HBS_ROW_LANES];
} slhdsa_forest;

/* Joins the nodes in place, with all trees in the same rows, until the first are the roots. */
void hbs_slhdsa_reduce(const slhdsa_hasher *hasher, const slhdsa_forest *forest, uint8_t *nodes);

/* tuned_fors.c defines these. */
size_t hbs_slhdsa_fors_workspace_bytes(const slhdsa_set *set);
void hbs_slhdsa_sign_fors(const slhdsa_hasher *hasher, void *workspace, uint8_t *signature,
                          uint8_t *roots, const slhdsa_selection *selection);
void hbs_slhdsa_fors_roots(const slhdsa_hasher *hasher, uint8_t *roots, const uint8_t *signature,
                           const slhdsa_selection *selection);

/* tuned_chains.c defines this. */
void hbs_slhdsa_chain_ends(const slhdsa_hasher *hasher, uint8_t *ends, const uint8_t *signature,
                           const uint8_t *digits, hbs_place place);

#endif
