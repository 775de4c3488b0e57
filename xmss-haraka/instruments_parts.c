/* The parts from which the cost of any XMSS set with the same hashing follows. */
#include "scheme/parts.h"
#include "xmss-haraka/leaves.h"

typedef struct {
    xmss_params params;
    xmss_hasher hasher;
    uint8_t seed[XMSS_MAX_N], node[XMSS_MAX_N], signature[XMSS_MAX_CHAINS * XMSS_MAX_N];
} bench;

static void start(void *state, const hbs_scheme *scheme, void *workspace) {
    bench *b = state;
    b->params = *xmss_params_of(scheme);
    b->params.set.tree_height = HBS_TIMED_PATH_NODES;
    hbs_xmss_hasher_start(&b->hasher, &b->params, &scheme->kernels, b->seed, b->seed);
    b->hasher.scratch = workspace;
}

static void leaves(void *state, size_t count, const uint8_t *fresh) {
    (void)fresh;
    static const hbs_place places[HBS_MOST_TIMED_LEAVES];
    hbs_xmss_bds_hashing.leaves(&((bench *)state)->hasher, places, count);
}

static void node(void *state, size_t size, const uint8_t *fresh) {
    bench *b = state;
    hbs_xmss_bds_hashing.join(&b->hasher, b->node, b->node, fresh, (hbs_place){0}, size, 0);
}

static void path(void *state, size_t size, const uint8_t *fresh) {
    (void)size;
    bench *b = state;
    hbs_xmss_climb(&b->hasher, b->node, b->signature, (hbs_place){.leaf = *fresh});
}

static void one_time_sign(void *state, size_t size, const uint8_t *fresh) {
    (void)size;
    bench *b = state;
    hbs_xmss_wots_sign(&b->hasher, b->signature, fresh, (hbs_place){0});
}

static void one_time_verify(void *state, size_t size, const uint8_t *fresh) {
    (void)size;
    bench *b = state;
    hbs_xmss_leaf_from_signature(&b->hasher, b->node, b->signature, fresh, (hbs_place){0});
}

static const hbs_part list[] = {
    {"leaves", leaves, 1, HBS_MOST_TIMED_LEAVES},
    {"node", node, 0, 0},
    {"path", path, 0, 0},
    {"one_time_sign", one_time_sign, 0, 0},
    {"one_time_verify", one_time_verify, 0, 0},
    {0},
};

const hbs_parts hbs_xmss_parts = {sizeof(bench), start, list};
