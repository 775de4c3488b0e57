/* The `tuned` engine keeps every lane at work. Key generation has a leaf in each lane. Signing and
 * verification have a chain in each, and give a lane its next chain as soon as the last one ends.
 */
#include "lms/lanes.h"

/* ---- A chain in each lane ---- */

HBS_INLINE void enter(lms_lanes *lanes, hbs_row *values, size_t lane, const lms_chain *chain,
                      uint8_t step) {
    lms_set_tag(lanes, lane, lms_tag(chain->leaf, chain->number, step));
    lms_put_value(lanes, values, lane, chain->in);
}

/* Chains of one length are at the same step in all lanes. */
static void walk_together(lms_lanes *lanes, hbs_row *values, const lms_chain *chains,
                          size_t count) {
    for (size_t used; count > 0; chains += used, count -= used) {
        used = hbs_min(count, HBS_ROW_LANES);
        for (size_t lane = 0; lane < used; lane++)
            enter(lanes, values, lane, &chains[lane], 0);
        hbs_lms_lanes_walk(lanes, values, used, 0, chains->first, chains->steps);
        for (size_t lane = 0; lane < used; lane++)
            lms_get_value(lanes, chains[lane].out, values, lane);
    }
}

typedef struct {
    const lms_chain *chain;
    uint8_t *step;  /* in its tag */
    uint8_t offset; /* at time t, the lane is at step t + offset, in one byte */
} lane_state;

static void advance(lms_lanes *lanes, hbs_row *values, size_t used, const lane_state *states,
                    uint8_t now, uint32_t steps) {
    if (lanes->kernel) { /* it adds the offsets, which are in the tags */
        hbs_lms_lanes_walk(lanes, values, used, 0, now, steps);
        return;
    }
    for (; steps > 0; steps--, now++) {
        for (size_t lane = 0; lane < used; lane++)
            *states[lane].step = (uint8_t)(now + states[lane].offset);
        hbs_lms_lanes_walk(lanes, values, used, 0, 0, 1);
    }
}

/* The longest chains come first, so that all lanes end at nearly the same time. Sets of lanes are
 * masks, and time counts in one byte, since no chain has more than 256 steps. */
static void walk_apart(lms_lanes *lanes, hbs_row *values, const lms_chain *chains, size_t count) {
    const lms_chain *next = chains;
    lane_state states[HBS_ROW_LANES];
    uint8_t now = 0;
    uint32_t ending_at[256] = {0}, busy = 0, idle = UINT32_MAX >> (32 - lanes->busy_lanes);
    for (;;) {
        for (; idle && next < chains + count; idle &= idle - 1, next++) {
            const size_t lane = (size_t)__builtin_ctz(idle);
            const uint8_t offset = (uint8_t)(next->first - now);
            states[lane] = (lane_state){next, lms_step_byte(lanes, lane), offset};
            enter(lanes, values, lane, next, offset);
            busy |= 1U << lane;
            ending_at[(uint8_t)(now + next->steps)] |= 1U << lane;
        }
        if (!busy)
            return;
        uint32_t steps = 1;
        while (!ending_at[(uint8_t)(now + steps)])
            steps++;
        advance(lanes, values, 32 - (size_t)__builtin_clz(busy), states, now, steps);

        now = (uint8_t)(now + steps);
        idle = ending_at[now];
        ending_at[now] = 0;
        busy &= ~idle;
        for (uint32_t ended = idle; ended; ended &= ended - 1) {
            const size_t lane = (size_t)__builtin_ctz(ended);
            lms_get_value(lanes, states[lane].chain->out, values, lane);
        }
    }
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
