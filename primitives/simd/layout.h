/* Defines how kernels lay nodes out in memory.
 *
 * A batch holds `lanes` nodes, cut into words of `word_bytes`: word 0 of every lane comes first,
 * then word 1 of every lane, and so on. Each run of words is one register, so a kernel loads its
 * state without a shuffle. For four lanes of 16-byte words:
 *
 * a0 b0 c0 d0 | a1 b1 c1 d1
 *
 * With one lane, or with 32-byte words, a batch is just its nodes in order. Batches are passed as
 * arrays of hbs_node, since n lanes take the room of n nodes. They need no alignment. */
#ifndef HBS_LAYOUT_H
#define HBS_LAYOUT_H

#include "primitives/common.h"

typedef struct {
    size_t lanes; /* a power of two, at most HBS_ROW_LANES */
    size_t word_bytes;
} hbs_layout;

/* A row is 32 lanes, stored as batches. That fills the registers of any back end, so a scheme that
 * works in rows never needs to know their width. */
enum { HBS_ROW_LANES = 32 };

typedef struct {
    alignas(64) hbs_node nodes[HBS_ROW_LANES];
} hbs_row;

/* Returns the number of batches that `count` nodes take. */
static inline size_t hbs_batches_for(hbs_layout layout, size_t count) {
    return (count + layout.lanes - 1) >> __builtin_ctz((unsigned)layout.lanes);
}

/* Copies a node between two places, whose words lie the given numbers of words apart. */
HBS_INLINE void hbs_copy_words(uint8_t *out, size_t out_step, const uint8_t *in, size_t in_step,
                               size_t word_bytes) {
    HBS_EACH (i, sizeof(hbs_node) / word_bytes)
        memcpy(out + i * word_bytes * out_step, in + i * word_bytes * in_step, word_bytes);
}

HBS_INLINE void hbs_copy_lane(hbs_layout layout, uint8_t *out, size_t out_step, const uint8_t *in,
                              size_t in_step) {
    if (layout.word_bytes == 4) /* constant sizes, so that each copy is one move */
        hbs_copy_words(out, out_step, in, in_step, 4);
    else if (layout.word_bytes == 8)
        hbs_copy_words(out, out_step, in, in_step, 8);
    else if (layout.word_bytes == 16)
        hbs_copy_words(out, out_step, in, in_step, 16);
    else
        hbs_copy_words(out, out_step, in, in_step, 32);
}

static inline size_t hbs_lane_offset(hbs_layout layout, size_t lane) {
    const size_t in_batch = lane & (layout.lanes - 1);
    return (lane - in_batch) * sizeof(hbs_node) + in_batch * layout.word_bytes;
}

/* Finds a byte of a lane's node. */
static inline uint8_t *hbs_lane_byte(hbs_layout layout, hbs_row *row, size_t lane, size_t byte) {
    const size_t in_word = byte & (layout.word_bytes - 1);
    return (uint8_t *)row + hbs_lane_offset(layout, lane) + (byte - in_word) * layout.lanes +
           in_word;
}

HBS_INLINE void hbs_get_lane(hbs_layout layout, hbs_node *node, const hbs_node *batches,
                             size_t lane) {
    hbs_copy_lane(layout, node->bytes, 1, (const uint8_t *)batches + hbs_lane_offset(layout, lane),
                  layout.lanes);
}

HBS_INLINE void hbs_set_lane(hbs_layout layout, hbs_node *batches, size_t lane,
                             const hbs_node *node) {
    hbs_copy_lane(layout, (uint8_t *)batches + hbs_lane_offset(layout, lane), layout.lanes,
                  node->bytes, 1);
}

#endif
