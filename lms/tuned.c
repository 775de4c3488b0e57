/* The `tuned` engine keeps every lane at work. Key generation has a leaf in each lane. Signing and
 * verification have a chain in each, and give a lane its next chain as soon as the last one ends.
 */
#include "lms/lanes.h"

#include "merkle/refill.h"

/* ---- A chain in each lane ---- */

/* Chains of one length are at the same step in all lanes. */
static void walk_together(lms_lanes *lanes, hbs_row *values, const lms_chain *chains,
                          size_t count) {
    for (size_t used; count > 0; chains += used, count -= used) {
        used = hbs_min(count, HBS_ROW_LANES);
        for (size_t lane = 0; lane < used; lane++) {
            lms_set_tag(lanes, lane, lms_tag(chains[lane].leaf, chains[lane].number, 0));
            lms_put_value(lanes, values, lane, chains[lane].in);
        }
        hbs_lms_lanes_walk(lanes, values, used, 0, chains->first, chains->steps);
        for (size_t lane = 0; lane < used; lane++)
            lms_get_value(lanes, chains[lane].out, values, lane);
    }
}

typedef struct {
    lms_lanes *lanes;
    hbs_row *values;
    const lms_chain *chains;
    uint8_t *steps[HBS_ROW_LANES];  /* in the tags */
    uint8_t offsets[HBS_ROW_LANES]; /* at time t, a lane is at step t + offset, in one byte */
} apart;

HBS_INLINE size_t length(const void *context, size_t chain) {
    return ((const apart *)context)->chains[chain].steps;
}

HBS_INLINE void enter(void *context, size_t lane, size_t number, size_t taken, size_t now) {
    apart *a = context;
    const lms_chain *chain = &a->chains[number];
    a->steps[lane] = lms_step_byte(a->lanes, lane);
    a->offsets[lane] = (uint8_t)(chain->first + taken - now);
    lms_set_tag(a->lanes, lane, lms_tag(chain->leaf, chain->number, a->offsets[lane]));
    lms_put_value(a->lanes, a->values, lane, taken ? chain->out : chain->in);
}

static void advance(void *context, size_t used, size_t now, size_t steps) {
    const apart *a = context;
    if (a->lanes->kernel) { /* it adds the offsets, which are in the tags */
        hbs_lms_lanes_walk(a->lanes, a->values, used, 0, (uint8_t)now, (uint32_t)steps);
        return;
    }
    for (; steps > 0; steps--, now++) {
        for (size_t lane = 0; lane < used; lane++)
            *a->steps[lane] = (uint8_t)(now + a->offsets[lane]);
        hbs_lms_lanes_walk(a->lanes, a->values, used, 0, 0, 1);
    }
}

HBS_INLINE void leave(void *context, size_t lane, size_t chain) {
    const apart *a = context;
    lms_get_value(a->lanes, a->chains[chain].out, a->values, lane);
}

static void walk_apart(lms_lanes *lanes, hbs_row *values, const lms_chain *chains, size_t count) {
    apart a = {.lanes = lanes, .values = values, .chains = chains};
    const hbs_refill refill = {length, enter, advance, leave};
    if (chains->steps > 16) /* only W = 8 has chains long enough to pay for moving some twice */
        hbs_refill_cut(refill, &a, count, hbs_min(lanes->busy_lanes, 16));
    else
        hbs_refill_whole(refill, &a, count, lanes->busy_lanes);
}

static void walk(const lms_hasher *hasher, const lms_tree *tree, const lms_chain *chains,
                 size_t count) {
    lms_lanes lanes;
    hbs_row values = {0};
    hbs_lms_lanes_start(&lanes, hasher, tree, LMS_STEP_HEADER_BYTES);
    if (chains[0].steps == chains[count - 1].steps)
        walk_together(&lanes, &values, chains, count);
    else
        walk_apart(&lanes, &values, chains, count);
}

/* ---- A chain in each row, and a leaf in each lane ---- */

static void number_lanes(lms_lanes *lanes, uint32_t first, uint16_t domain) {
    for (uint32_t lane = 0; lane < HBS_ROW_LANES; lane++)
        lms_set_tag(lanes, lane, lms_tag(first + lane, domain, 0));
}

static void change_layout(hbs_layout to, hbs_row *row, hbs_layout from) {
    const hbs_row old = *row;
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++) {
        hbs_node node;
        hbs_get_lane(from, &node, old.nodes, lane);
        hbs_set_lane(to, row->nodes, lane, &node);
    }
}

static void walk_rows(const lms_hasher *hasher, const lms_tree *tree, hbs_row *rows, uint32_t first,
                      uint32_t steps) {
    lms_lanes lanes;
    hbs_row seeds;
    hbs_lms_lanes_start(&lanes, hasher, tree, LMS_STEP_HEADER_BYTES);
    number_lanes(&lanes, first, 0);
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
        lms_put_value(&lanes, &seeds, lane, tree->seed);
    for (size_t chain = 0; chain < hasher->params->set.chains; chain++) {
        rows[chain] = seeds;
        hbs_lms_lanes_walk(&lanes, &rows[chain], HBS_ROW_LANES, (uint16_t)chain, LMS_SECRET_STEP,
                           steps);
    }
}

static void hash_rows(const lms_hasher *hasher, const lms_tree *tree, hbs_row *rows,
                      uint32_t first) {
    const lms_set *set = &hasher->params->set;
    const lms_steps_kernel *walker = hasher->params->steps;
    lms_lanes lanes;
    hbs_lms_lanes_start(&lanes, hasher, tree, LMS_HEADER_BYTES);
    if (walker && memcmp(&walker->layout, &lanes.layout, sizeof lanes.layout) != 0)
        for (size_t chain = 0; chain < set->chains; chain++)
            change_layout(lanes.layout, &rows[chain], walker->layout);

    number_lanes(&lanes, first, LMS_D_PBLC);
    hbs_lms_lanes_hash(&lanes, rows, set->chains);
    number_lanes(&lanes, (1U << set->height) + first, LMS_D_LEAF);
    hbs_lms_lanes_hash(&lanes, rows, 1);

    rows[1] = rows[0];
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
        lms_get_value(&lanes, (uint8_t *)rows + lane * set->n, &rows[1], lane);
}

const lms_engine hbs_lms_tuned = {walk, hbs_lms_hash, walk_rows, hash_rows};
