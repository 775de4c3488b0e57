/* Makes HSS keys, and signs with them. */
#include "lms/hss.h"

_Static_assert((size_t)HBS_BDS_LEAVES_AT_ONCE == HBS_ROW_LANES, "leaves are made a row at a time");

/* Above the 63 bits of an index, every layer stays at its first leaf. */
static uint64_t above(const lms_set *set, uint64_t index, size_t layers) {
    return index >> hbs_min(set->height * layers, 63);
}

static uint32_t leaf_within_tree(const lms_set *set, uint64_t leaf) {
    /* NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): no height is above 25 */
    return (uint32_t)(leaf & ((UINT64_C(1) << set->height) - 1));
}

static hbs_place place_of(const lms_set *set, uint64_t index, size_t layer) {
    return (hbs_place){layer, above(set, index, layer + 1),
                       leaf_within_tree(set, above(set, index, layer))};
}

/* ---- The secret key: I, SEED, the signed public keys, and the state of each layer ---- */

static hbs_bds_sizes layer_sizes(const lms_params *params, size_t layer) {
    const lms_set *set = &params->set;
    return (hbs_bds_sizes){set->n, set->height,
                           above(set, lms_signatures_per_key(params) - 1, layer + 1)};
}

enum { ID_AT = HBS_KEY_HEADER_BYTES, SEED_AT = ID_AT + LMS_ID_BYTES };

static size_t signed_keys_at(const lms_params *params) {
    return SEED_AT + params->set.n;
}

static size_t state_at(const lms_params *params, size_t layer) {
    size_t at = signed_keys_at(params) + lms_layer_at(params, 0);
    for (size_t below = 0; below < layer; below++)
        at += hbs_bds_state_bytes(layer_sizes(params, below));
    return at;
}

hbs_key_frame hbs_lms_key_frame(const lms_params *params) {
    const lms_set *set = &params->set;
    return (hbs_key_frame){
        .magic = 0x4842534c, /* "HBSL" */
        .set = (uint64_t)hbs_lms_tree_code(set) << 32 | (hbs_lms_ots_code(set) & 0xffff) << 16 |
               params->levels,
        .bytes = state_at(params, params->levels) + HBS_KEY_CHECKSUM_BYTES,
        .signatures = lms_signatures_per_key(params),
    };
}

/* ---- What one operation holds ---- */

typedef struct {
    lms_hasher hasher;
    const lms_params *params;
    uint8_t *key, *scratch;
    /* A layer works on its present tree and on the next, so it has a place for an even tree and one
     * for an odd tree. `number` is that of the tree plus 1, or 0 until it is derived. */
    struct {
        uint64_t number;
        lms_tree tree;
    } trees[LMS_MAX_LEVELS][2];
} signer;

static void start(signer *s, const hbs_scheme *scheme, uint8_t *key, void *workspace) {
    const lms_params *params = lms_params_of(scheme);
    *s = (signer){{params, &scheme->kernels}, params, key, workspace, {{{0}}}};
    lms_tree *top = &s->trees[params->levels - 1][0].tree;
    memcpy(top->id, key + ID_AT, LMS_ID_BYTES);
    memcpy(top->seed, key + SEED_AT, params->set.n);
    top->layer = params->levels - 1;
    s->trees[top->layer][0].number = 1;
}

static const lms_tree *tree_of(signer *s, hbs_place place) {
    const lms_set *set = &s->params->set;
    const lms_tree *parent = NULL;
    for (size_t layer = s->params->levels; layer-- > place.layer;) {
        const uint64_t number = above(set, place.tree, layer - place.layer);
        lms_tree *tree = &s->trees[layer][number % 2].tree;
        if (parent && s->trees[layer][number % 2].number != number + 1) {
            hbs_lms_derive_child(&s->hasher, parent, tree, leaf_within_tree(set, number));
            s->trees[layer][number % 2].number = number + 1;
        }
        parent = tree;
    }
    return parent;
}

/* ---- The hashing of the traversal ---- */

/* The leaves of one tree share lanes. */
static uint8_t *leaves_at(void *context, const hbs_place *places, size_t count) {
    signer *s = context;
    for (size_t first = 0, run; first < count; first += run) {
        uint32_t leaves[HBS_BDS_MAX_HEIGHT];
        for (run = 0; first + run < count && places[first + run].tree == places[first].tree; run++)
            leaves[run] = (uint32_t)places[first + run].leaf;
        hbs_lms_leaves(&s->hasher, tree_of(s, places[first]), s->scratch + first * s->params->set.n,
                       leaves, run);
    }
    return s->scratch;
}

static uint8_t *consecutive_leaves(void *context, hbs_place first, size_t count) {
    signer *s = context;
    hbs_lms_consecutive_leaves(&s->hasher, tree_of(s, first), s->scratch, (uint32_t)first.leaf,
                               count);
    return s->scratch;
}

static void join(void *context, uint8_t *out, const uint8_t *left, const uint8_t *right,
                 hbs_place place, size_t height, size_t parent) {
    signer *s = context;
    hbs_lms_join(&s->hasher, tree_of(s, place), out, left, right, height, parent);
}

static hbs_bds open_layer(signer *s, size_t layer) {
    static const hbs_bds_hashing hashing = {leaves_at, consecutive_leaves, join};
    return hbs_bds_open(layer_sizes(s->params, layer), s->key + state_at(s->params, layer),
                        &hashing, s);
}

/* ---- Signing ---- */

/* Makes an LMS signature. With `for_next_path`, it also gives the traversal the leaf, if that is a
 * left one. */
static void sign_at(signer *s, hbs_place place, uint8_t *signature, const uint8_t *message,
                    size_t length, bool for_next_path) {
    const hbs_bds bds = open_layer(s, place.layer);
    hbs_bds_path(&bds, place.leaf, signature + lms_path_at(&s->params->set));
    hbs_lms_sign_with_leaf(&s->hasher, tree_of(s, place), signature,
                           for_next_path ? hbs_bds_slot_for_leaf(&bds, place.leaf) : NULL,
                           (uint32_t)place.leaf, message, length);
}

/* Stores the public key of the tree below `layer` in the secret key, with its signature. */
static void sign_child(signer *s, uint64_t index, size_t layer, const uint8_t *child_root,
                       bool for_next_path) {
    const lms_set *set = &s->params->set;
    uint8_t *signature = s->key + signed_keys_at(s->params) + lms_layer_at(s->params, layer);
    uint8_t *child = signature + lms_signature_bytes(set);
    hbs_lms_write_public_key(set, child, tree_of(s, place_of(set, index, layer - 1)), child_root);
    sign_at(s, place_of(set, index, layer), signature, child, lms_public_key_bytes(set),
            for_next_path);
}

void hbs_lms_keygen(const hbs_scheme *scheme, void *workspace, uint8_t *public_key,
                    uint8_t *secret_key, const uint8_t *seed, hbs_keygen_options options) {
    const lms_params *params = lms_params_of(scheme);
    const lms_set *set = &params->set;
    const uint64_t index = options.index;
    memset(secret_key, 0, scheme->secret_key_bytes);
    memcpy(secret_key + ID_AT, seed, LMS_ID_BYTES + set->n);
    signer s;
    start(&s, scheme, secret_key, workspace);

    hbs_bds_progress progress = {options.progress, options.context, 0, 0};
    for (size_t i = 0; i < params->levels; i++)
        progress.total += hbs_bds_build_leaves(layer_sizes(params, i), place_of(set, index, i));
    uint8_t roots[LMS_MAX_LEVELS][LMS_MAX_N];
    for (size_t i = 0; i < params->levels; i++) {
        const hbs_bds bds = open_layer(&s, i);
        hbs_bds_build(&bds, place_of(set, index, i), roots[i], &progress);
        if (i > 0)
            sign_child(&s, index, i, roots[i - 1], false);
    }
    hbs_key_seal(hbs_lms_key_frame(params), secret_key, index);

    const size_t top = params->levels - 1;
    hbs_store_be(public_key, LMS_WORD_BYTES, params->levels);
    hbs_lms_write_public_key(set, public_key + LMS_WORD_BYTES,
                             tree_of(&s, place_of(set, index, top)), roots[top]);
}

/* A layer moves when the one below starts a new tree, and then signs that tree's public key. */
static void advance(signer *s, uint64_t index) {
    const uint8_t *root_below = NULL;
    for (size_t i = 0; i == 0 || root_below; i++) {
        const hbs_bds bds = open_layer(s, i);
        const uint8_t *root = hbs_bds_advance(&bds, place_of(&s->params->set, index, i));
        if (root_below)
            sign_child(s, index + 1, i, root_below, true);
        root_below = root;
    }
}

void hbs_lms_sign(const hbs_scheme *scheme, void *workspace, uint8_t *signature,
                  const uint8_t *message, size_t length, uint8_t *secret_key,
                  hbs_message_options options) {
    (void)options;
    const lms_params *params = lms_params_of(scheme);
    const uint64_t index = hbs_key_index(secret_key);
    const size_t signed_keys = lms_layer_at(params, 0);
    signer s;
    start(&s, scheme, secret_key, workspace);

    hbs_store_be(signature, LMS_WORD_BYTES, params->levels - 1);
    memcpy(signature + LMS_WORD_BYTES, secret_key + signed_keys_at(params), signed_keys);
    sign_at(&s, place_of(&params->set, index, 0), signature + LMS_WORD_BYTES + signed_keys, message,
            length, true);

    if (index + 1 < scheme->signatures_per_key)
        advance(&s, index);
    else /* the key is used up, so its secret is erased */
        memset(secret_key + SEED_AT, 0, params->set.n);
    hbs_key_seal(hbs_lms_key_frame(params), secret_key, index + 1);
}
