#include "lms/tree.h"

#include "merkle/tree.h"
#include "merkle/wots.h"

/* ---- One-time signatures ---- */

/* Takes each chain from the seed to its digit. */
static void walk_to_digits(const lms_hasher *hasher, const lms_tree *tree, uint8_t *values,
                           uint32_t leaf, const uint8_t *digits) {
    const lms_set *set = &hasher->params->set;
    uint16_t order[LMS_MAX_CHAINS];
    lms_chain chains[LMS_MAX_CHAINS];
    hbs_wots_sort(order, digits, set->chains, set->digit_bits);
    for (size_t i = 0; i < set->chains; i++) {
        const uint16_t number = order[set->chains - 1 - i], steps = (uint16_t)(1 + digits[number]);
        chains[i] =
            (lms_chain){tree->seed, values + number * set->n, leaf, number, steps, LMS_SECRET_STEP};
    }
    hasher->params->engine->walk(hasher, tree, chains, set->chains);
}

/* Takes each chain from its digit to its end, in place. The checksum ensures that some must move.
 */
static void walk_to_ends(const lms_hasher *hasher, const lms_tree *tree, uint8_t *values,
                         uint32_t leaf, const uint8_t *digits) {
    const lms_set *set = &hasher->params->set;
    const size_t end = lms_chain_steps(set);
    uint16_t order[LMS_MAX_CHAINS];
    lms_chain chains[LMS_MAX_CHAINS];
    hbs_wots_sort(order, digits, set->chains, set->digit_bits);
    size_t count = 0;
    for (; count < set->chains && digits[order[count]] < end; count++) {
        const uint16_t number = order[count], steps = (uint16_t)(end - digits[number]);
        uint8_t *value = values + number * set->n;
        chains[count] = (lms_chain){value, value, leaf, number, steps, digits[number]};
    }
    hasher->params->engine->walk(hasher, tree, chains, count);
}

/* Hashes the ends of a leaf's chains to its one-time public key, and that to the leaf. */
static void leaf_from_ends(const lms_hasher *hasher, const lms_tree *tree, uint8_t *node,
                           uint32_t leaf, const uint8_t *ends) {
    const lms_params *params = hasher->params;
    params->engine->hash(hasher, tree, node, leaf, LMS_D_PBLC, ends, params->set.chains);
    params->engine->hash(hasher, tree, node, (1U << params->set.height) + leaf, LMS_D_LEAF, node,
                         1);
}

static void leaf_from_signature(const lms_hasher *hasher, const lms_tree *tree, uint8_t *node,
                                const uint8_t *signature, const uint8_t *digits) {
    const uint32_t leaf = lms_load_word(signature);
    const lms_set *set = &hasher->params->set;
    uint8_t ends[LMS_MAX_CHAINS * LMS_MAX_N];
    memcpy(ends, signature + LMS_RANDOMISER_AT + set->n, set->chains * set->n);
    walk_to_ends(hasher, tree, ends, leaf, digits);
    leaf_from_ends(hasher, tree, node, leaf, ends);
}

/* Takes q and C from the signature. */
static void message_digits(const lms_hasher *hasher, const lms_tree *tree, uint8_t *digits,
                           const uint8_t *signature, const uint8_t *message, size_t length) {
    uint8_t digest[LMS_MAX_N];
    hbs_lms_hash_message(hasher, tree, digest, lms_load_word(signature),
                         signature + LMS_RANDOMISER_AT, message, length);
    hbs_wots_digits_of(digits, digest, hasher->params->set.n, hasher->params->set.digit_bits);
}

void hbs_lms_sign_with_leaf(const lms_hasher *hasher, const lms_tree *tree, uint8_t *signature,
                            uint8_t *node, uint32_t leaf, const uint8_t *message, size_t length) {
    const lms_set *set = &hasher->params->set;
    uint8_t digits[LMS_MAX_CHAINS], *randomiser = signature + LMS_RANDOMISER_AT;
    hbs_store_be(signature, LMS_WORD_BYTES, leaf);
    hbs_store_be(signature + LMS_OTS_CODE_AT, LMS_WORD_BYTES, hbs_lms_ots_code(set));
    hbs_store_be(signature + lms_tree_code_at(set), LMS_WORD_BYTES, hbs_lms_tree_code(set));
    hbs_lms_step(hasher, tree, randomiser, leaf, LMS_RANDOMISER, LMS_SECRET_STEP, tree->seed);
    message_digits(hasher, tree, digits, signature, message, length);
    walk_to_digits(hasher, tree, randomiser + set->n, leaf, digits);
    if (node)
        leaf_from_signature(hasher, tree, node, signature, digits);
}

/* ---- Nodes ---- */

/* The root is node 1, and the children of node r are 2r and 2r + 1. */
void hbs_lms_join(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out, const uint8_t *left,
                  const uint8_t *right, size_t height, size_t parent) {
    const lms_set *set = &hasher->params->set;
    const uint32_t number = (1U << (set->height - height - 1)) + (uint32_t)parent;
    uint8_t children[2 * LMS_MAX_N];
    memcpy(children, left, set->n);
    memcpy(children + set->n, right, set->n);
    hasher->params->engine->hash(hasher, tree, out, number, LMS_D_INTR, children, 2);
}

typedef struct {
    const lms_hasher *hasher;
    const lms_tree *tree;
} climber;

static void join_on_path(void *context, void *out, const void *left, const void *right,
                         size_t height, size_t parent) {
    const climber *within = context;
    hbs_lms_join(within->hasher, within->tree, out, left, right, height, parent);
}

void hbs_lms_root_from_signature(const lms_hasher *hasher, const lms_tree *tree, uint8_t *root,
                                 const uint8_t *signature, const uint8_t *message, size_t length) {
    const lms_set *set = &hasher->params->set;
    uint8_t digits[LMS_MAX_CHAINS];
    message_digits(hasher, tree, digits, signature, message, length);
    leaf_from_signature(hasher, tree, root, signature, digits);
    hbs_tree_climb(join_on_path, &(climber){hasher, tree}, root, set->n, lms_load_word(signature),
                   signature + lms_path_at(set), set->height);
}

void hbs_lms_write_public_key(const lms_set *set, uint8_t *public_key, const lms_tree *tree,
                              const uint8_t *root) {
    hbs_store_be(public_key, LMS_WORD_BYTES, hbs_lms_tree_code(set));
    hbs_store_be(public_key + LMS_WORD_BYTES, LMS_WORD_BYTES, hbs_lms_ots_code(set));
    memcpy(public_key + LMS_ID_AT, tree->id, LMS_ID_BYTES);
    memcpy(public_key + LMS_ROOT_AT, root, set->n);
}

/* ---- What comes from the seed ---- */

void hbs_lms_leaves(const lms_hasher *hasher, const lms_tree *tree, uint8_t *scratch,
                    const uint32_t *leaves, size_t count) {
    const lms_set *set = &hasher->params->set;
    const uint16_t steps = (uint16_t)(1 + lms_chain_steps(set));
    lms_chain batch[4 * HBS_ROW_LANES];
    size_t queued = 0;
    uint8_t *end = scratch;
    for (size_t i = 0; i < count; i++) {
        for (uint16_t chain = 0; chain < set->chains; chain++, end += set->n) {
            batch[queued++] =
                (lms_chain){tree->seed, end, leaves[i], chain, steps, LMS_SECRET_STEP};
            if (queued == HBS_COUNT(batch) || (i + 1 == count && chain + 1U == set->chains)) {
                hasher->params->engine->walk(hasher, tree, batch, queued);
                queued = 0;
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        leaf_from_ends(hasher, tree, scratch + i * set->n, leaves[i],
                       scratch + i * set->chains * set->n);
}

void hbs_lms_consecutive_leaves(const lms_hasher *hasher, const lms_tree *tree, uint8_t *scratch,
                                uint32_t first, size_t count) {
    const lms_engine *engine = hasher->params->engine;
    if (engine->walk_rows && count == HBS_ROW_LANES) {
        const uint32_t steps = 1 + (uint32_t)lms_chain_steps(&hasher->params->set);
        engine->walk_rows(hasher, tree, (hbs_row *)scratch, first, steps);
        engine->hash_rows(hasher, tree, (hbs_row *)scratch, first);
        return;
    }
    uint32_t leaves[HBS_ROW_LANES];
    for (uint32_t i = 0; i < count; i++)
        leaves[i] = first + i;
    hbs_lms_leaves(hasher, tree, scratch, leaves, count);
}

void hbs_lms_derive_child(const lms_hasher *hasher, const lms_tree *tree, lms_tree *child,
                          uint32_t leaf) {
    uint8_t id[LMS_MAX_N];
    hbs_lms_step(hasher, tree, id, leaf, LMS_CHILD_ID, LMS_SECRET_STEP, tree->seed);
    hbs_lms_step(hasher, tree, child->seed, leaf, LMS_CHILD_SEED, LMS_SECRET_STEP, tree->seed);
    memcpy(child->id, id, LMS_ID_BYTES);
    child->layer = tree->layer - 1;
}
