#include "sphincs-haraka/slhdsa/tuned.h"

void hbs_slhdsa_spread_secret(const slhdsa_hasher *hasher, hbs_row *row) {
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
        slhdsa_put(hasher->f.kernel.layout, row, lane, hasher->secret_seed, hasher->set->n);
}

void hbs_slhdsa_hand_over(const slhdsa_hasher *hasher, hbs_row *out, const hbs_row *in,
                          size_t first, size_t lanes) {
    const hbs_layout from = hasher->f.kernel.layout, to = hasher->t.kernel.layout;
    if (from.lanes == to.lanes && from.word_bytes == to.word_bytes &&
        ((first | lanes) & (from.lanes - 1)) == 0) {
        memcpy(out, in->nodes + first, lanes * sizeof(hbs_node));
        return;
    }
    /* The copy takes two passes, so that no load stalls on the smaller stores that make up its
     * word. */
    const size_t n = hasher->set->n;
    hbs_node values[HBS_ROW_LANES];
    for (size_t lane = 0; lane < lanes; lane++)
        slhdsa_get(from, values[lane].bytes, in, first + lane, n);
    for (size_t lane = 0; lane < lanes; lane++)
        slhdsa_put(to, out, lane, values[lane].bytes, n);
}

/* Computes the nodes of `height`. Each tree has 2^`bits` of them. */
static void join_level(const slhdsa_hasher *hasher, const slhdsa_forest *forest, uint8_t *nodes,
                       size_t height, size_t bits) {
    const hbs_layout layout = hasher->t.kernel.layout;
    const size_t n = hasher->set->n, total = forest->count << bits;
    hbs_row addresses, pair[2];
    for (size_t first = 0; first < total; first += HBS_ROW_LANES) {
        const size_t lanes = hbs_min(total - first, HBS_ROW_LANES);
        for (size_t lane = 0, i = first; lane < lanes; lane++, i++) {
            const size_t tree = i >> bits, root = forest->trees[tree].leaf >> forest->to;
            slhdsa_put_address(layout, &addresses, lane,
                               slhdsa_address(hasher->set, forest->trees[tree].place, forest->type,
                                              height, (root << bits) + i - (tree << bits)));
            HBS_EACH (side, 2)
                slhdsa_put(layout, &pair[side], lane, nodes + (2 * i + side) * n, n);
        }
        slhdsa_hash_rows(hasher, pair, pair, 2, lanes, &addresses, 0, 0, 0);
        for (size_t lane = 0; lane < lanes; lane++)
            slhdsa_get(layout, nodes + (first + lane) * n, pair, lane, n);
    }
}

void hbs_slhdsa_reduce(const slhdsa_hasher *hasher, const slhdsa_forest *forest, uint8_t *nodes) {
    const size_t n = hasher->set->n;
    for (size_t height = forest->from; height < forest->to; height++) {
        const size_t bits = forest->to - height, width = (size_t)1 << bits;
        for (size_t tree = 0; tree < forest->count; tree++) {
            const size_t sibling = (forest->trees[tree].leaf >> height ^ 1) & (width - 1);
            if (forest->trees[tree].path)
                memcpy(forest->trees[tree].path + height * n, nodes + (tree * width + sibling) * n,
                       n);
        }
        join_level(hasher, forest, nodes, height + 1, bits - 1);
    }
}
