/* Tells the worker how to check, describe, count and profile LMS. */
#include "lms/answers.h"
#include "lms/hss.h"
#include "primitives/digest/instruments.h"
#include "primitives/hashes/table.h"

#include <stdio.h>

static lms_hasher hasher_of(const hbs_scheme *scheme) {
    return (lms_hasher){lms_params_of(scheme), &scheme->kernels};
}

/* Among the other sets, those with low trees stand in, because their keys are quick to make. */
static hbs_closeness closeness(const hbs_scheme *scheme, const hbs_scheme *answer, bool same_hash) {
    const lms_params *ours = lms_params_of(scheme), *theirs = lms_params_of(answer);
    if (same_hash && ours->number == theirs->number)
        return HBS_EXACT;
    if (ours->set.n != theirs->set.n || theirs->set.height > 5)
        return HBS_UNRELATED;
    return same_hash ? HBS_OTHER_SET : HBS_OTHER_HASH;
}

static void miniature(const hbs_scheme *scheme, char name[HBS_NAME_BYTES]) {
    lms_set set = lms_params_of(scheme)->set;
    set.height = 5;
    snprintf(name, HBS_NAME_BYTES, "%s", hbs_lms_name(hbs_lms_number(&set, 1)));
}

static hbs_kernel_use *list_kernels(const hbs_scheme *scheme, hbs_kernel_use *uses) {
    const lms_params *params = lms_params_of(scheme);
    if (params->folded) {
        uses = hbs_list_hash_kernels(scheme, uses);
        *uses++ =
            (hbs_kernel_use){"digest", params->digest.type->kernels, params->digest.narrow->name};
        return uses;
    }
    uses = hbs_list_digest_kernels(&params->digest, uses);
    if (params->steps)
        *uses++ = (hbs_kernel_use){"chains", hbs_lms_steps_kernels, params->steps->name};
    return uses;
}

/* Returns the name of the hash that private type codes stand for, or NULL if it is not at hand. */
static const char *hash_with_codes(const hbs_scheme *scheme, uint32_t codes) {
    if (codes == lms_params_of(scheme)->set.private_codes)
        return scheme->hash;
    for (const hbs_hash_type *const *hash = hbs_hash_types; *hash; hash++)
        if ((*hash)->number && codes == lms_private_codes((*hash)->number))
            return (*hash)->name;
    return NULL;
}

static size_t key_owners(const hbs_scheme *scheme, hbs_set_name owners[2], const uint8_t *key) {
    lms_set set;
    size_t levels;
    if (!hbs_lms_decode_hss(&set, &levels, key))
        return 0;
    owners->scheme = hbs_lms_name(hbs_lms_number(&set, levels));
    owners->hash = set.sha256 ? "sha256" : "shake256";
    if (set.private_codes)
        owners->hash = hash_with_codes(scheme, set.private_codes);
    return owners->hash != NULL;
}

/* ---- Work by formula ---- */

/* Returns the blocks of a digest, or the calls of H in a fold, that hash `count` values. */
static size_t cost_of(const lms_params *params, size_t header_bytes, size_t count) {
    const size_t n = params->set.n;
    return params->folded ? count
                          : hbs_digest_calls(&params->digest, 0, header_bytes + count * n, n);
}

/* The arguments are the costs of a step, a one-time public key, a leaf and an inner node. */
static hbs_work work_of(const hbs_scheme *scheme, size_t step, size_t key, size_t leaf,
                        size_t node) {
    const lms_set *set = &lms_params_of(scheme)->set;
    const double chains = (double)(step * (set->chains << set->digit_bits));
    const double verifying = (double)step * hbs_mean_verifying_steps(set->n, set->digit_bits);
    const hbs_part_costs costs = {.leaf = chains + (double)(key + leaf),
                                  .node = (double)node,
                                  .one_time_sign = chains - verifying,
                                  .one_time_verify = verifying + (double)(key + leaf)};
    return hbs_stateful_work(scheme, costs);
}

static void facts(const hbs_scheme *scheme, hbs_facts *out) {
    const lms_params *params = lms_params_of(scheme);
    const lms_set *set = &params->set;
    *out = (hbs_facts){
        .parameters = {{"n", set->n},
                       {"h", set->height},
                       {"w", set->digit_bits},
                       {"p", set->chains},
                       {"L", params->levels}},
        .security_bits = 8 * set->n,
        .log2_signatures = (size_t)__builtin_ctzll(scheme->signatures_per_key),
        .calls = work_of(scheme, 1, 1, 1, 1),
        .blocks =
            work_of(scheme, cost_of(params, LMS_STEP_HEADER_BYTES, 1),
                    cost_of(params, LMS_HEADER_BYTES, set->chains),
                    cost_of(params, LMS_HEADER_BYTES, 1), cost_of(params, LMS_HEADER_BYTES, 2)),
    };
    if (scheme->standard)
        out->source = set->sha256 && set->n == 32 ? "RFC 8554" : "SP 800-208";
}

/* ---- Counting the calls that the engine makes, with kernels of one lane ---- */

static void count_calls(hbs_scheme *copy, hbs_calls *calls) {
    lms_params *params = lms_params_of(copy);
    hbs_count_kernels(copy, calls);
    if (!params->folded)
        hbs_count_digest(&params->digest, &calls->blocks);
    params->steps = NULL;
}

/* ---- Counting the fewest calls in chains and trees, from the jobs that an engine gets ---- */

static hbs_calls *tally;

static void add_cost(const lms_hasher *hasher, const lms_tree *tree, uint64_t cost) {
    *(hasher->params->folded ? &tally->h : &tally->blocks) += cost;
    if (tree->layer > 0)
        tally->in_upper_layers += cost;
}

static void count_chains(const lms_hasher *hasher, const lms_tree *tree, const lms_chain *chains,
                         size_t count) {
    uint64_t steps = 0;
    for (size_t i = 0; i < count; i++)
        steps += chains[i].steps;
    add_cost(hasher, tree, steps * cost_of(hasher->params, LMS_STEP_HEADER_BYTES, 1));
}

static void count_and_walk(const lms_hasher *hasher, const lms_tree *tree, const lms_chain *chains,
                           size_t count) {
    count_chains(hasher, tree, chains, count);
    hbs_lms_tuned.walk(hasher, tree, chains, count);
}

static void count_and_hash(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out,
                           uint32_t number, uint16_t domain, const uint8_t *values, size_t count) {
    add_cost(hasher, tree, cost_of(hasher->params, LMS_HEADER_BYTES, count));
    hbs_lms_hash(hasher, tree, out, number, domain, values, count);
}

static void count_fewest(hbs_scheme *copy, hbs_calls *calls) {
    static const lms_engine engine = {.walk = count_and_walk, .hash = count_and_hash};
    tally = calls;
    lms_params_of(copy)->engine = &engine;
}

/* Every node is zero. The digits that sign a root still vary, with C and the I beside it. */
static void count_and_clear(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out,
                            uint32_t number, uint16_t domain, const uint8_t *values, size_t count) {
    (void)number, (void)domain, (void)values;
    add_cost(hasher, tree, cost_of(hasher->params, LMS_HEADER_BYTES, count));
    memset(out, 0, hasher->params->set.n);
}

static void count_without_hashing(hbs_scheme *copy, hbs_calls *calls, hbs_fill_fn *fill) {
    static const lms_engine engine = {.walk = count_chains, .hash = count_and_clear};
    (void)fill;
    tally = calls;
    lms_params_of(copy)->engine = &engine;
}

/* ---- Phases. A chain's secret is its first step, so a walk of one step repeats that part. ---- */

static const lms_engine *marked;

static void mark_walk(const lms_hasher *hasher, const lms_tree *tree, const lms_chain *chains,
                      size_t count) {
    if (chains->first == LMS_SECRET_STEP) {
        const sig_atomic_t caller = hbs_current_phase;
        hbs_current_phase = HBS_OUTSIDE;
        static lms_chain secrets[LMS_MAX_CHAINS];
        for (size_t i = 0; i < count; i++) {
            secrets[i] = chains[i];
            secrets[i].steps = 1;
        }
        HBS_DURING(HBS_REPEATED_PRG_IN_CHAINS, marked->walk(hasher, tree, secrets, count));
        hbs_current_phase = caller;
    }
    HBS_DURING(HBS_CHAINS, marked->walk(hasher, tree, chains, count));
}

static void mark_hash(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out, uint32_t number,
                      uint16_t domain, const uint8_t *values, size_t count) {
    HBS_DURING(HBS_TREES, marked->hash(hasher, tree, out, number, domain, values, count));
}

static void mark_walk_rows(const lms_hasher *hasher, const lms_tree *tree, hbs_row *rows,
                           uint32_t first, uint32_t steps) {
    HBS_DURING(HBS_REPEATED_PRG_IN_CHAINS, marked->walk_rows(hasher, tree, rows, first, 1));
    HBS_DURING(HBS_CHAINS, marked->walk_rows(hasher, tree, rows, first, steps));
}

static void mark_hash_rows(const lms_hasher *hasher, const lms_tree *tree, hbs_row *rows,
                           uint32_t first) {
    HBS_DURING(HBS_TREES, marked->hash_rows(hasher, tree, rows, first));
}

static void mark(hbs_scheme *copy) {
    static const lms_engine singly = {.walk = mark_walk, .hash = mark_hash};
    static const lms_engine in_rows = {mark_walk, mark_hash, mark_walk_rows, mark_hash_rows};
    marked = lms_params_of(copy)->engine;
    lms_params_of(copy)->engine = marked->walk_rows ? &in_rows : &singly;
}

static const lms_tree any_tree;

static void hash_message(const hbs_scheme *scheme, const uint8_t *message, size_t length,
                         bool signing) {
    const lms_hasher hasher = hasher_of(scheme);
    uint8_t value[LMS_MAX_N] = {0};
    if (signing)
        HBS_DURING(HBS_REPEATED_MESSAGE, hbs_lms_step(&hasher, &any_tree, value, 0, LMS_RANDOMISER,
                                                      LMS_SECRET_STEP, value));
    HBS_DURING(HBS_REPEATED_MESSAGE,
               hbs_lms_hash_message(&hasher, &any_tree, value, 0, value, message, length));
}

/* ---- Signatures without key generation ---- */

/* In each layer, the leaf's number and its path are arbitrary. */
static bool sign_with_single_leaf(const hbs_scheme *scheme, const hbs_single_leaf *item) {
    const lms_hasher hasher = hasher_of(scheme);
    const lms_params *params = hasher.params;
    const lms_set *set = &params->set;
    const size_t top = params->levels - 1;
    lms_tree trees[LMS_MAX_LEVELS];
    uint32_t leaves[LMS_MAX_LEVELS];
    item->fill(item->random, leaves, sizeof leaves);
    for (size_t layer = 0; layer <= top; layer++)
        leaves[layer] %= 1U << set->height;
    memcpy(trees[top].id, item->seed, LMS_ID_BYTES);
    memcpy(trees[top].seed, item->seed + LMS_ID_BYTES, set->n);
    trees[top].layer = top;
    for (size_t layer = top; layer > 0; layer--)
        hbs_lms_derive_child(&hasher, &trees[layer], &trees[layer - 1], leaves[layer]);

    const uint8_t *message = item->message;
    size_t length = item->length;
    for (size_t layer = 0; layer <= top; layer++) {
        uint8_t root[LMS_MAX_N],
            *part = item->signature + LMS_WORD_BYTES + lms_layer_at(params, layer);
        uint8_t *key =
            layer == top ? item->public_key + LMS_WORD_BYTES : part - lms_public_key_bytes(set);
        item->fill(item->random, part + lms_path_at(set), set->height * set->n);
        hbs_lms_sign_with_leaf(&hasher, &trees[layer], part, NULL, leaves[layer], message, length);
        hbs_lms_root_from_signature(&hasher, &trees[layer], root, part, message, length);
        hbs_lms_write_public_key(set, key, &trees[layer], root);
        message = key;
        length = lms_public_key_bytes(set);
    }
    hbs_store_be(item->public_key, LMS_WORD_BYTES, params->levels);
    hbs_store_be(item->signature, LMS_WORD_BYTES, top);
    return true;
}

/* ---- The life of a key ---- */

static void set_index(const hbs_scheme *scheme, uint8_t *secret_key, uint64_t index) {
    hbs_key_seal(hbs_lms_key_frame(lms_params_of(scheme)), secret_key, index);
}

static uint64_t period(const hbs_scheme *scheme) {
    return hbs_bds_period(scheme->tree_height);
}

static size_t make_leaves(const hbs_scheme *scheme, void *workspace) {
    const lms_hasher hasher = hasher_of(scheme);
    hbs_lms_consecutive_leaves(&hasher, &any_tree, workspace, 0, HBS_BDS_LEAVES_AT_ONCE);
    return HBS_BDS_LEAVES_AT_ONCE;
}

extern const hbs_parts hbs_lms_parts;

const hbs_instruments hbs_lms_instruments = {
    .facts = facts,
    .parts = &hbs_lms_parts,
    .answers = answers,
    .closeness = closeness,
    .miniature = miniature,
    .list_kernels = list_kernels,
    .key_owners = key_owners,
    .count = count_calls,
    .count_fewest = count_fewest,
    .mark = mark,
    .hash_message = hash_message,
    .sign_with_single_leaf = sign_with_single_leaf,
    .count_without_hashing = count_without_hashing,
    .set_index = set_index,
    .period = period,
    .make_leaves = make_leaves,
};
