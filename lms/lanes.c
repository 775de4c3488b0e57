#include "lms/lanes.h"

#include "primitives/batch/batch.h"

enum { PIECE_BYTES = 8 };

static void start_fold(lms_lanes *lanes) {
    lanes->layout = lanes->hasher->kernels->wide->layout;
    lanes->busy_lanes = HBS_ROW_LANES;
    lanes->piece_at = LMS_ID_BYTES;
    memcpy(&lanes->id_mask, lanes->tree->id, LMS_ID_BYTES);
    if (lanes->n < sizeof(hbs_node)) {
        uint8_t ones[sizeof(hbs_node)];
        memset(ones, 0xff, sizeof ones);
        for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
            lms_put_value(lanes, &lanes->kept, lane, ones);
    }
}

static void start_digest(lms_lanes *lanes, size_t header_bytes) {
    const hbs_digest_kernels *digest = &lanes->hasher->params->digest;
    const size_t prefix_bytes = header_bytes - PIECE_BYTES;
    lanes->layout = digest->wide->layout;
    lanes->busy_lanes = lanes->layout.lanes;
    lanes->lead = LMS_ID_BYTES - prefix_bytes;
    memcpy(&lanes->id_mask, lanes->tree->id + prefix_bytes, lanes->lead);
    hbs_digest_start(&lanes->prefix, digest);
    hbs_digest_absorb(&lanes->prefix, lanes->tree->id, prefix_bytes);
    hbs_digest_prepare(&lanes->prefix);
}

void hbs_lms_lanes_start(lms_lanes *lanes, const lms_hasher *hasher, const lms_tree *tree,
                         size_t header_bytes) {
    lanes->hasher = hasher;
    lanes->tree = tree;
    lanes->kernel = header_bytes == LMS_STEP_HEADER_BYTES ? hasher->params->steps : NULL;
    lanes->n = hasher->params->set.n;
    lanes->piece_at = lanes->lead = 0;
    lanes->id_mask = hbs_no_mask[0];
    memset(&lanes->tags, 0, sizeof lanes->tags);
    if (lanes->kernel) {
        lanes->layout = lanes->kernel->layout;
        lanes->busy_lanes = lanes->kernel->busy_lanes;
    } else if (hasher->params->folded) {
        start_fold(lanes);
    } else {
        start_digest(lanes, header_bytes);
    }
}

/* Writes the mask that adds I to the lanes' pieces, and XORs `tag` into their tags. */
HBS_INLINE void make_mask(const lms_lanes *lanes, hbs_node *mask, uint64_t tag) {
    uint64_t piece;
    hbs_store_le64((uint8_t *)&piece, tag << 8 * lanes->lead);
    HBS_EACH (i, 2)
        ((hbs_block *)mask)[i] = ((const hbs_block *)&lanes->id_mask)[i] ^ (hbs_block) {
            i * sizeof(hbs_block) == lanes->piece_at ? piece : 0
        };
}

static void fold(const lms_lanes *lanes, hbs_row *values, size_t count, size_t batches,
                 uint64_t tag) {
    const hbs_kernel *kernel = lanes->hasher->kernels->wide;
    hbs_node masks[2] = {{{0}}};
    make_mask(lanes, &masks[0], tag);
    kernel->join(values->nodes, lanes->tags.nodes, values->nodes, 1, batches, masks);
    for (size_t i = 1; i < count; i++)
        kernel->join(values->nodes, values->nodes, values[i].nodes, 1, batches, hbs_no_mask);
    if (lanes->n < sizeof(hbs_node))
        for (size_t i = 0; i < 2 * batches * lanes->layout.lanes; i++)
            ((hbs_block *)values)[i] &= ((const hbs_block *)&lanes->kept)[i];
}

/* `pieces` has room for the tag and the values. */
HBS_INLINE void hash(const lms_lanes *lanes, hbs_row *values, size_t count, size_t used,
                     uint64_t tag, hbs_lane_piece *pieces) {
    const size_t batches = hbs_batches_for(lanes->layout, used);
    if (lanes->hasher->params->folded) {
        fold(lanes, values, count, batches, tag);
        return;
    }
    hbs_node mask;
    make_mask(lanes, &mask, tag);
    pieces[0] = (hbs_lane_piece){&lanes->tags, &mask, PIECE_BYTES};
    for (size_t i = 0; i < count; i++)
        pieces[1 + i] = (hbs_lane_piece){&values[i], hbs_no_mask, lanes->n};
    lanes->hasher->params->digest.wide->finish_lanes(values, lanes->n, &lanes->prefix, pieces,
                                                     1 + count, batches, false);
}

void hbs_lms_lanes_walk(lms_lanes *lanes, hbs_row *values, size_t used, uint16_t chain,
                        uint8_t first, uint32_t count) {
    if (lanes->kernel) {
        const lms_steps steps = {lanes->tree->id, &lanes->tags, lanes->n, chain, first, count};
        lanes->kernel->walk(values, &steps, used);
        return;
    }
    hbs_lane_piece pieces[2];
    for (uint32_t i = 0; i < count; i++)
        hash(lanes, values, 1, used, lms_tag(0, chain, (uint8_t)(first + i)), pieces);
}

void hbs_lms_lanes_hash(lms_lanes *lanes, hbs_row *values, size_t count) {
    hbs_lane_piece pieces[1 + LMS_MAX_CHAINS];
    hash(lanes, values, count, HBS_ROW_LANES, 0, pieces);
}
