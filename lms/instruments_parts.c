/* The parts from which the cost of any LMS set with the same hash, n and w follows. */
#include "lms/tree.h"
#include "scheme/parts.h"

typedef struct {
    lms_params params; /* each part sets the height that it needs */
    lms_hasher hasher;
    lms_tree tree;
    uint8_t *scratch;
    uint8_t node[LMS_MAX_N], signature[(LMS_MAX_CHAINS + 2) * LMS_MAX_N];
} bench;

static void start(void *state, const hbs_scheme *scheme, void *workspace) {
    bench *b = state;
    b->params = *lms_params_of(scheme);
    b->hasher = (lms_hasher){&b->params, &scheme->kernels};
    b->scratch = workspace;
    memset(b->signature, 0, LMS_WORD_BYTES);
}

static void leaves(void *state, size_t count, const uint8_t *fresh) {
    (void)fresh;
    static const uint32_t numbers[HBS_MOST_TIMED_LEAVES];
    bench *b = state;
    hbs_lms_leaves(&b->hasher, &b->tree, b->scratch, numbers, count);
}

static void node(void *state, size_t size, const uint8_t *fresh) {
    bench *b = state;
    b->params.set.height = 5;
    hbs_lms_join(&b->hasher, &b->tree, b->node, b->node, fresh, size, 0);
}

static void path(void *state, size_t size, const uint8_t *fresh) {
    for (size_t i = 0; i < HBS_TIMED_PATH_NODES; i++)
        node(state, size, fresh);
}

static void one_time_sign(void *state, size_t size, const uint8_t *fresh) {
    (void)size;
    bench *b = state;
    b->params.set.height = 5;
    hbs_lms_sign_with_leaf(&b->hasher, &b->tree, b->signature, NULL, 0, fresh, sizeof(uint64_t));
}

/* A tree of one leaf has no path to climb. */
static void one_time_verify(void *state, size_t size, const uint8_t *fresh) {
    (void)size;
    bench *b = state;
    b->params.set.height = 0;
    hbs_lms_root_from_signature(&b->hasher, &b->tree, b->node, b->signature, fresh,
                                sizeof(uint64_t));
}

static const hbs_part list[] = {
    {"leaves", leaves, 1, HBS_MOST_TIMED_LEAVES},
    {"node", node, 0, 0},
    {"path", path, 0, 0},
    {"one_time_sign", one_time_sign, 0, 0},
    {"one_time_verify", one_time_verify, 0, 0},
    {0},
};

const hbs_parts hbs_lms_parts = {sizeof(bench), start, list};
