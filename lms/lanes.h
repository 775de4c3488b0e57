/* Runs LMS's hash in the lanes of a row, for the `tuned` engine. All lanes belong to one tree.
 *
 * Each lane has a tag of its own, and a change that is the
 * same in all lanes goes in as a mask. */
#ifndef HBS_LMS_LANES_H
#define HBS_LMS_LANES_H

#include "lms/hash.h"

typedef struct {
    const lms_hasher *hasher;
    const lms_tree *tree;
    const lms_steps_kernel *kernel; /* if it takes the steps */
    hbs_layout layout;
    size_t n;
    size_t busy_lanes; /* the fewest at which the kernel has its full speed */

    /* A digest takes pieces of 8 bytes, so a lane's piece has `lead` bytes of I before its tag, and
     * the rest of I is a prefix. A fold takes the whole header as a node. */
    size_t piece_at, lead; /* in a node of `tags` */
    hbs_node id_mask;
    hbs_digest prefix;
    hbs_row tags;
    hbs_row kept; /* the bytes of each node that a fold keeps, if that is not all of them */
} lms_lanes;

/* Prepares for chains or for other hashes, as `header_bytes` says. All tags are zero. */
void hbs_lms_lanes_start(lms_lanes *lanes, const lms_hasher *hasher, const lms_tree *tree,
                         size_t header_bytes);

/* Takes the first `used` values through `count` steps from step `first`, with `chain` added to the
 * number of each chain. Unless there is a `kernel`, what is added to must be zero in the tags. */
void hbs_lms_lanes_walk(lms_lanes *lanes, hbs_row *values, size_t used, uint16_t chain,
                        uint8_t first, uint32_t count);

/* Hashes `count` rows after the tags, into the first of them. */
void hbs_lms_lanes_hash(lms_lanes *lanes, hbs_row *values, size_t count);

/* Finds a byte of a lane's piece. */
HBS_INLINE uint8_t *lms_piece_byte(lms_lanes *lanes, size_t lane, size_t byte) {
    return hbs_lane_byte(lanes->layout, &lanes->tags, lane, lanes->piece_at + byte);
}

HBS_INLINE void lms_set_tag(lms_lanes *lanes, size_t lane, uint64_t tag) {
    uint8_t piece[8];
    hbs_store_le64(piece, tag << 8 * lanes->lead);
    HBS_EACH (half, 2)
        memcpy(lms_piece_byte(lanes, lane, 4 * half), piece + 4 * half, 4);
}

HBS_INLINE uint8_t *lms_step_byte(lms_lanes *lanes, size_t lane) {
    return lms_piece_byte(lanes, lane, lanes->lead + LMS_HEADER_BYTES - LMS_ID_BYTES);
}

HBS_INLINE void lms_put_value(const lms_lanes *lanes, hbs_row *values, size_t lane,
                              const uint8_t *value) {
    hbs_node padded = {{0}};
    hbs_set_lane(lanes->layout, values->nodes, lane,
                 lanes->n == sizeof padded ? (const hbs_node *)value : memcpy(&padded, value, 24));
}

HBS_INLINE void lms_get_value(const lms_lanes *lanes, uint8_t *value, const hbs_row *values,
                              size_t lane) {
    hbs_node node;
    if (lanes->n == sizeof node) {
        hbs_get_lane(lanes->layout, (hbs_node *)value, values->nodes, lane);
    } else {
        hbs_get_lane(lanes->layout, &node, values->nodes, lane);
        memcpy(value, &node, 24);
    }
}

#endif
