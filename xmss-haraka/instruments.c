/* Tells the worker how to check, describe, count and profile XMSS. */
#include "merkle/wots.h"
#include "primitives/digest/instruments.h"
#include "xmss-haraka/answers.h"
#include "xmss-haraka/key.h"
#include "xmss-haraka/leaves.h"
#include "xmss-haraka/signature.h"
#include "xmss-haraka/xmss.h"

/* Among the other sets, those with low trees stand in, because their keys are quick to make. */
static hbs_closeness closeness(const hbs_scheme *scheme, const hbs_scheme *answer, bool same_hash) {
    const xmss_set *ours = &xmss_params_of(scheme)->set, *theirs = &xmss_params_of(answer)->set;
    if (ours->n != theirs->n || ours->masked != theirs->masked ||
        !ours->standard != !theirs->standard)
        return HBS_UNRELATED;
    if (same_hash && ours->height == theirs->height && ours->layers == theirs->layers)
        return HBS_EXACT;
    if (theirs->tree_height > 5)
        return HBS_UNRELATED;
    return same_hash ? HBS_OTHER_SET : HBS_OTHER_HASH;
}

static hbs_digest_kernels *digest_of(hbs_scheme *scheme) {
    return &xmss_params_of(scheme)->digest;
}

static void copy_hashing(hbs_scheme *other, const hbs_scheme *scheme) {
    *digest_of(other) = xmss_params_of(scheme)->digest;
}

static hbs_kernel_use *list_kernels(const hbs_scheme *scheme, hbs_kernel_use *uses) {
    const hbs_digest_kernels *digest = &xmss_params_of(scheme)->digest;
    if (!xmss_folds(&xmss_params_of(scheme)->set))
        return hbs_list_digest_kernels(digest, uses);
    uses = hbs_list_hash_kernels(scheme, uses);
    *uses++ = (hbs_kernel_use){"digest", digest->type->kernels, digest->narrow->name};
    return uses;
}

/* XMSS and XMSS^MT number their sets separately, so an OID may belong to one of each. */
static size_t key_owners(const hbs_scheme *scheme, hbs_set_name owners[2], const uint8_t *key) {
    const uint32_t oid = (uint32_t)hbs_load_be(key, XMSS_OID_BYTES);
    size_t found = 0;
    for (int multi_tree = 0; multi_tree < 2; multi_tree++)
        found += hbs_xmss_find_oid(&owners[found].scheme, &owners[found].hash, oid, multi_tree,
                                   scheme->kernels.hash) == HBS_OK;
    return found;
}

/* ---- Counting the calls that the engine makes ---- */

static hbs_calls *tally;

static void count_calls(hbs_scheme *copy, hbs_calls *calls) {
    hbs_count_kernels(copy, calls);
    if (!xmss_folds(&xmss_params_of(copy)->set))
        hbs_count_digest(digest_of(copy), &calls->blocks);
}

/* ---- Counting the fewest calls in chains and trees, from the jobs that an engine gets ---- */

/* Returns the blocks, or the calls of H, in a keyed function whose input has `constant` bytes that
 * are already hashed. */
static size_t blocks_in(const xmss_params *params, size_t constant, size_t varying) {
    const size_t prefix = params->set.prefix_bytes + constant;
    if (xmss_folds(&params->set))
        return varying / sizeof(hbs_node);
    return hbs_digest_calls(&params->digest, prefix, prefix + varying, params->set.n);
}

static void count_hash(const xmss_params *params, size_t constant, size_t varying, uint64_t times) {
    *(xmss_folds(&params->set) ? &tally->h : &tally->blocks) +=
        times * blocks_in(params, constant, varying);
}

/* Counts the derivation of `secrets`, and then `steps` hashes of `values` values each. */
static void count_job(const xmss_params *params, const hbs_node *address, uint64_t secrets,
                      uint64_t steps, size_t values) {
    const size_t n = params->set.n;
    const uint64_t before = hbs_calls_total(tally);
    count_hash(params, 2 * n, sizeof *address, secrets);
    count_hash(params, n, sizeof *address, steps * (values + !params->set.masked));
    if (params->set.masked)
        *(values == 1 ? &tally->f : &tally->h) += steps;
    else
        count_hash(params, 0, (1 + values) * n, steps);
    if (address->bytes[XMSS_LAYER_BYTE] > 0)
        tally->in_upper_layers += hbs_calls_total(tally) - before;
}

static void count_chains(xmss_hasher *hasher, const xmss_chain *jobs, size_t count,
                         bool from_secret) {
    for (size_t i = 0; i < count; i++)
        count_job(hasher->params, &jobs[i].address, from_secret,
                  (uint64_t)jobs[i].to - jobs[i].from, 1);
}

static void count_pairs(xmss_hasher *hasher, const xmss_pair *jobs, size_t count) {
    for (size_t i = 0; i < count; i++)
        count_job(hasher->params, &jobs[i].address, 0, 1, 2);
}

static void count_and_walk(xmss_hasher *hasher, const xmss_chain *jobs, size_t count,
                           bool from_secret) {
    count_chains(hasher, jobs, count, from_secret);
    hbs_xmss_tuned.walk(hasher, jobs, count, from_secret);
}

static void count_and_join(xmss_hasher *hasher, const xmss_pair *jobs, size_t count) {
    count_pairs(hasher, jobs, count);
    hbs_xmss_tuned.join(hasher, jobs, count);
}

static void count_fewest(hbs_scheme *copy, hbs_calls *calls) {
    static xmss_engine engine = {.walk = count_and_walk, .join = count_and_join};
    engine.start = hbs_xmss_tuned.start;
    tally = calls;
    xmss_params_of(copy)->engine = &engine;
}

static hbs_fill_fn *fill_root;

/* A root is the last job of its batch. It gets a random value, because its digits decide how many
 * chain steps the layer above takes. */
static void count_and_invent(xmss_hasher *hasher, const xmss_pair *jobs, size_t count) {
    count_pairs(hasher, jobs, count);
    fill_root(&(uint64_t){hbs_calls_total(tally)}, jobs[count - 1].out, hasher->params->set.n);
}

static void count_without_hashing(hbs_scheme *copy, hbs_calls *calls, hbs_fill_fn *fill) {
    static const xmss_engine engine = {.walk = count_chains, .join = count_and_invent};
    tally = calls;
    fill_root = fill;
    xmss_params_of(copy)->engine = &engine;
}

/* ---- The same work by formula ---- */

static hbs_work work_at(const hbs_scheme *scheme, size_t secret, size_t prf, size_t f, size_t h) {
    const xmss_set *set = &xmss_params_of(scheme)->set;
    const size_t key = set->masked ? 0 : prf;
    const double step = (double)(key + prf + f), node = (double)(key + 2 * prf + h);
    const double chains = (double)set->chains, ltree = (chains - 1) * node;
    const double all_steps = chains * ((double)secret + (double)WOTS_STEPS * step);
    const double last_steps = hbs_mean_verifying_steps(set->n, 4) * step;
    return hbs_stateful_work(scheme, (hbs_part_costs){.leaf = all_steps + ltree,
                                                      .node = node,
                                                      .one_time_sign = all_steps - last_steps,
                                                      .one_time_verify = last_steps + ltree});
}

static void facts(const hbs_scheme *scheme, hbs_facts *out) {
    const xmss_params *params = xmss_params_of(scheme);
    const xmss_set *set = &params->set;
    const size_t n = set->n, address = sizeof(hbs_node);
    *out = (hbs_facts){
        .parameters = {{"n", n}, {"h", set->height}, {"d", set->layers}},
        .security_bits = set->digest == HBS_SHAKE128 ? 128 : 8 * n,
        .log2_signatures = set->height,
        .calls = work_at(scheme, 1, 1, 1, 1),
        .blocks = work_at(scheme, blocks_in(params, 2 * n, address), blocks_in(params, n, address),
                          set->masked ? 1 : blocks_in(params, 0, 2 * n),
                          set->masked ? 1 : blocks_in(params, 0, 3 * n)),
    };
    if (set->masked)
        out->caution = "XMSS's masked form has no protection against multi-target attacks, which "
                       "its level does not count.";
    /* The RFC's OIDs come first, in each of the two lists. */
    if (set->standard && set->oid > (set->layers == 1 ? 12 : 32))
        out->source = "SP 800-208";
    else if (set->standard)
        out->source = set->digest == HBS_SHA256 ? "RFC 8391 and SP 800-208" : "RFC 8391";
}

/* ---- Phases ---- */

static const xmss_engine *marked;

/* An engine derives secrets within its walk, so a walk of no steps repeats that part. */
static void mark_walk(const xmss_engine *engine, xmss_hasher *hasher, const xmss_chain *jobs,
                      size_t count, bool from_secret) {
    HBS_DURING(HBS_CHAINS, engine->walk(hasher, jobs, count, from_secret));
    if (!from_secret)
        return;
    const sig_atomic_t caller = hbs_current_phase;
    hbs_current_phase = HBS_OUTSIDE;
    xmss_chain secrets[XMSS_MAX_CHAINS];
    hbs_row unused[XMSS_ROWS];
    for (size_t i = 0; i < count; i++)
        secrets[i] = (xmss_chain){jobs[i].address, (uint8_t *)unused, 0, 0};
    HBS_DURING(HBS_REPEATED_PRG_IN_CHAINS, engine->walk(hasher, secrets, count, true));
    hbs_current_phase = caller;
}

#define DEFINE_WRAPPERS(name, engine)                                                              \
    static void name##_walk(xmss_hasher *hasher, const xmss_chain *jobs, size_t count,             \
                            bool from_secret) {                                                    \
        mark_walk(engine, hasher, jobs, count, from_secret);                                       \
    }                                                                                              \
    static void name##_join(xmss_hasher *hasher, const xmss_pair *jobs, size_t count) {            \
        HBS_DURING(HBS_TREES, (engine)->join(hasher, jobs, count));                                \
    }

DEFINE_WRAPPERS(lanes, marked)
DEFINE_WRAPPERS(rows, marked->in_rows)

static void mark_join_in_turn(xmss_hasher *hasher, const xmss_pair *jobs, size_t count) {
    HBS_DURING(HBS_TREES, marked->join_in_turn(hasher, jobs, count));
}

static void mark(hbs_scheme *copy) {
    static xmss_engine lanes, rows;
    marked = xmss_params_of(copy)->engine;
    lanes = (xmss_engine){.start = marked->start, .walk = lanes_walk, .join = lanes_join};
    if (marked->join_in_turn)
        lanes.join_in_turn = mark_join_in_turn;
    if (marked->in_rows) {
        rows =
            (xmss_engine){.walk = rows_walk, .join = rows_join, .unpack = marked->in_rows->unpack};
        lanes.in_rows = &rows;
    }
    xmss_params_of(copy)->engine = &lanes;
}

static const uint8_t zeros[XMSS_MAX_N];

static void hash_message(const hbs_scheme *scheme, const uint8_t *message, size_t length,
                         bool signing) {
    uint8_t unused[XMSS_MAX_N];
    xmss_hasher hasher;
    hbs_xmss_hasher_start(&hasher, xmss_params_of(scheme), &scheme->kernels, zeros, NULL);
    if (signing)
        HBS_DURING(HBS_REPEATED_MESSAGE,
                   hbs_xmss_keyed(&hasher, unused, XMSS_PRF, zeros, zeros, sizeof(hbs_node)));
    HBS_DURING(HBS_REPEATED_MESSAGE,
               hbs_xmss_hash_message(&hasher, unused, zeros, zeros, 0, message, length));
}

/* ---- Signatures without key generation ---- */

/* Signs `node` with the layer's leaf, and takes that up the path that the signature already has. */
static void sign_and_climb(xmss_hasher *hasher, uint8_t *node, uint8_t *signature, uint64_t index,
                           size_t layer) {
    const xmss_set *set = &hasher->params->set;
    const hbs_place place = place_of(set, index, layer);
    uint8_t *part = signature + layer_offset(set, layer);
    hbs_xmss_wots_sign(hasher, part, node, place);
    hbs_xmss_leaf_from_signature(hasher, node, part, node, place);
    hbs_xmss_climb(hasher, node, part + set->chains * set->n, place);
}

/* The index, r and the paths are arbitrary. The root is the same whatever the top leaf signs. */
static bool sign_with_single_leaf(const hbs_scheme *scheme, const hbs_single_leaf *item) {
    const xmss_set *set = &xmss_params_of(scheme)->set;
    uint8_t *signature = item->signature, *root = item->public_key + XMSS_OID_BYTES;
    item->fill(item->random, signature, scheme->signature_bytes);
    const uint64_t index = hbs_load_be(signature, index_bytes(set)) % scheme->signatures_per_key;
    hbs_store_be(signature, index_bytes(set), index);
    hbs_store_be(item->public_key, XMSS_OID_BYTES, set->oid);
    memcpy(root + set->n, item->seed + 2 * set->n, set->n);

    xmss_hasher hasher;
    hbs_xmss_hasher_start(&hasher, xmss_params_of(scheme), &scheme->kernels, root + set->n,
                          item->seed);
    sign_and_climb(&hasher, root, signature, index, set->layers - 1);
    uint8_t node[XMSS_MAX_N];
    hbs_xmss_hash_message(&hasher, node, signature + index_bytes(set), root, index, item->message,
                          item->length);
    for (size_t layer = 0; layer < set->layers; layer++)
        sign_and_climb(&hasher, node, signature, index, layer);
    return true;
}

/* ---- The life of a key ---- */

static void set_index(const hbs_scheme *scheme, uint8_t *secret_key, uint64_t index) {
    hbs_xmss_key_seal(&xmss_params_of(scheme)->set, secret_key, index);
}

static uint64_t period(const hbs_scheme *scheme) {
    return hbs_bds_period(scheme->tree_height);
}

static size_t make_leaves(const hbs_scheme *scheme, void *workspace) {
    xmss_hasher hasher;
    hbs_xmss_hasher_start(&hasher, xmss_params_of(scheme), &scheme->kernels, zeros, zeros);
    hasher.scratch = workspace;
    hbs_xmss_bds_hashing.consecutive_leaves(&hasher, (hbs_place){0}, HBS_BDS_LEAVES_AT_ONCE);
    return HBS_BDS_LEAVES_AT_ONCE;
}

extern const hbs_parts hbs_xmss_parts;

const hbs_instruments hbs_xmss_instruments = {
    .facts = facts,
    .answers = answers,
    .closeness = closeness,
    .copy_hashing = copy_hashing,
    .list_kernels = list_kernels,
    .digest = digest_of,
    .key_owners = key_owners,
    .count = count_calls,
    .count_fewest = count_fewest,
    .mark = mark,
    .parts = &hbs_xmss_parts,
    .hash_message = hash_message,
    .sign_with_single_leaf = sign_with_single_leaf,
    .count_without_hashing = count_without_hashing,
    .set_index = set_index,
    .period = period,
    .make_leaves = make_leaves,
};
