#include "xmss-haraka/leaves.h"

#include "merkle/wots.h"

/* Holds the L-trees of several places, side by side. One "node" is that node's value in all of
 * them. */
typedef struct {
    xmss_hasher *hasher;
    const xmss_engine *engine;
    size_t value_bytes;
    const hbs_place *places;
    size_t count;
} forest;

static forest forest_of(xmss_hasher *hasher, const hbs_place *places, size_t count) {
    return (forest){hasher, hasher->params->engine, hasher->params->set.n, places, count};
}

static void ltree_level(void *context, void *level, size_t pairs, size_t height) {
    const forest *trees = context;
    const size_t n = trees->value_bytes, node_bytes = trees->count * n;
    xmss_pair batch[XMSS_BATCH];
    size_t queued = 0;
    for (size_t i = 0; i < pairs; i++) {
        for (size_t t = 0; t < trees->count; t++) {
            uint8_t *first = (uint8_t *)level + t * n;
            xmss_pair *pair = &batch[queued++];
            xmss_set_address(&pair->address, trees->places[t], XMSS_LTREE_ADDRESS, height, i);
            pair->out = first + i * node_bytes;
            pair->left = first + 2 * i * node_bytes;
            pair->right = pair->left + node_bytes;
            if (queued == XMSS_BATCH || (i == pairs - 1 && t == trees->count - 1)) {
                trees->engine->join(trees->hasher, batch, queued);
                queued = 0;
            }
        }
    }
}

static void ltrees(forest trees, uint8_t *ends) {
    hbs_tree_reduce(ltree_level, &trees, ends, trees.count * trees.value_bytes,
                    trees.hasher->params->set.chains, NULL, 0);
}

HBS_INLINE void set_chain(xmss_chain *job, hbs_place place, size_t chain, uint8_t *value,
                          uint8_t from, uint8_t to) {
    xmss_set_address(&job->address, place, XMSS_OTS_ADDRESS, chain, 0);
    job->value = value;
    job->from = from;
    job->to = to;
}

static void make_leaves(forest trees, uint8_t *scratch) {
    const size_t chains = trees.hasher->params->set.chains;
    xmss_chain batch[XMSS_BATCH];
    size_t queued = 0;
    for (size_t chain = 0; chain < chains; chain++) {
        for (size_t t = 0; t < trees.count; t++) {
            set_chain(&batch[queued++], trees.places[t], chain,
                      scratch + (chain * trees.count + t) * trees.value_bytes, 0, WOTS_STEPS);
            if (queued == XMSS_BATCH || (chain == chains - 1 && t == trees.count - 1)) {
                trees.engine->walk(trees.hasher, batch, queued, true);
                queued = 0;
            }
        }
    }
    ltrees(trees, scratch);
}

static uint8_t *leaves_at(void *context, const hbs_place *places, size_t count) {
    xmss_hasher *hasher = context;
    make_leaves(forest_of(hasher, places, count), hasher->scratch);
    return hasher->scratch;
}

static uint8_t *consecutive_leaves(void *context, hbs_place first, size_t count) {
    xmss_hasher *hasher = context;
    const xmss_engine *in_rows = hasher->params->engine->in_rows;
    if (in_rows && count == HBS_ROW_LANES) {
        const size_t value_bytes = xmss_rows(&hasher->params->set) * sizeof(hbs_row);
        make_leaves((forest){hasher, in_rows, value_bytes, &first, 1}, hasher->scratch);
        in_rows->unpack(hasher, hasher->scratch);
        return hasher->scratch;
    }
    hbs_place places[HBS_BDS_LEAVES_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        places[i] = (hbs_place){first.layer, first.tree, first.leaf + i};
    return leaves_at(hasher, places, count);
}

/* Takes each chain from its secret to its digit, or from there to its end, the longest first. */
static void walk_digits(xmss_hasher *hasher, uint8_t *values, const uint8_t *message,
                        hbs_place place, bool from_secret) {
    const xmss_set *set = &hasher->params->set;
    uint8_t digits[XMSS_MAX_CHAINS], order[XMSS_MAX_CHAINS];
    hbs_wots_digits(digits, message, set->n, HBS_HIGH_NIBBLE_FIRST);
    hbs_wots_order(order, digits, set->chains);

    xmss_chain jobs[XMSS_MAX_CHAINS];
    for (size_t i = 0; i < set->chains; i++) {
        const size_t chain = order[from_secret ? set->chains - 1 - i : i];
        set_chain(&jobs[i], place, chain, values + chain * set->n, from_secret ? 0 : digits[chain],
                  from_secret ? digits[chain] : WOTS_STEPS);
    }
    hasher->params->engine->walk(hasher, jobs, set->chains, from_secret);
}

void hbs_xmss_wots_sign(xmss_hasher *hasher, uint8_t *signature, const uint8_t *message,
                        hbs_place place) {
    walk_digits(hasher, signature, message, place, true);
}

void hbs_xmss_leaf_from_signature(xmss_hasher *hasher, uint8_t *leaf, const uint8_t *signature,
                                  const uint8_t *message, hbs_place place) {
    const xmss_set *set = &hasher->params->set;
    uint8_t ends[XMSS_MAX_CHAINS * XMSS_MAX_N];
    memcpy(ends, signature, set->chains * set->n);
    walk_digits(hasher, ends, message, place, false);
    ltrees(forest_of(hasher, &place, 1), ends);
    memcpy(leaf, ends, set->n);
}

static void tree_node(void *context, uint8_t *out, const uint8_t *left, const uint8_t *right,
                      hbs_place place, size_t height, size_t parent) {
    xmss_hasher *hasher = context;
    xmss_pair pair = {.out = out, .left = left, .right = right};
    xmss_set_address(&pair.address, place, XMSS_TREE_ADDRESS, height, parent);
    hasher->params->engine->join(hasher, &pair, 1);
}

const hbs_bds_hashing hbs_xmss_bds_hashing = {leaves_at, consecutive_leaves, tree_node};

typedef struct {
    hbs_place place;
    xmss_pair pairs[XMSS_BATCH];
} path_jobs;

static void queue_node(void *context, void *out, const void *left, const void *right, size_t height,
                       size_t parent) {
    path_jobs *jobs = context;
    jobs->pairs[height] = (xmss_pair){.out = out, .left = left, .right = right};
    xmss_set_address(&jobs->pairs[height].address, jobs->place, XMSS_TREE_ADDRESS, height, parent);
}

void hbs_xmss_climb(xmss_hasher *hasher, uint8_t *node, const uint8_t *path, hbs_place place) {
    const xmss_set *set = &hasher->params->set;
    const xmss_engine *engine = hasher->params->engine;
    path_jobs jobs;
    jobs.place = place;
    hbs_tree_climb(queue_node, &jobs, node, set->n, place.leaf, path, set->tree_height);
    if (engine->join_in_turn)
        engine->join_in_turn(hasher, jobs.pairs, set->tree_height);
    else
        for (size_t i = 0; i < set->tree_height; i++)
            engine->join(hasher, &jobs.pairs[i], 1);
}
