/* The `tuned` engine runs one job in each lane of a row, and hashes every constant prefix once.
 *
 * The addresses of a batch are put into lanes once. The step and keyAndMask are the same in every
 * lane, so they go in as a mask. A value of 64 bytes takes two rows, and one of 24 part of one. */
#include "xmss-haraka/hash.h"

#include "primitives/batch/batch.h"
#include "merkle/refill.h"
#include "merkle/wots.h"

typedef struct {
    xmss_hasher *hasher;
    const hbs_kernel *kernel;        /* for F and H */
    const hbs_digest_kernel *digest; /* NULL in a form that folds H */
    hbs_layout layout;
    size_t n, rows;
    size_t lanes, batches;  /* that are at work */
    const hbs_node *change; /* a lane's address is its node of rows.address ^ this */
} lane_work;

HBS_INLINE lane_work work_on(xmss_hasher *hasher, size_t count) {
    const xmss_params *params = hasher->params;
    const hbs_kernels *kernels = hasher->kernels;
    lane_work work = {
        .hasher = hasher, .kernel = kernels->wide, .n = params->set.n, .change = hbs_no_mask};
    if (!xmss_folds(&params->set))
        work.digest =
            count <= params->digest.narrow_up_to ? params->digest.narrow : params->digest.wide;
    else if (count <= kernels->narrow_up_to)
        work.kernel = kernels->narrow;
    work.layout = work.digest ? work.digest->layout : work.kernel->layout;
    work.rows = xmss_rows(&params->set);
    work.lanes = count;
    work.batches = hbs_batches_for(work.layout, count);
    return work;
}

HBS_INLINE void put_value(const lane_work *work, hbs_row *rows, size_t lane, const uint8_t *value) {
    if (work->n == sizeof(hbs_node)) {
        hbs_set_lane(work->layout, rows->nodes, lane, (const hbs_node *)value);
        return;
    }
    hbs_node nodes[XMSS_ROWS] = {{{0}}};
    memcpy(nodes, value, work->n);
    for (size_t r = 0; r < work->rows; r++)
        hbs_set_lane(work->layout, rows[r].nodes, lane, &nodes[r]);
}

HBS_INLINE void get_value(const lane_work *work, uint8_t *value, const hbs_row *rows, size_t lane) {
    if (work->n == sizeof(hbs_node)) {
        hbs_get_lane(work->layout, (hbs_node *)value, rows->nodes, lane);
        return;
    }
    hbs_node nodes[XMSS_ROWS];
    for (size_t r = 0; r < work->rows; r++)
        hbs_get_lane(work->layout, &nodes[r], rows[r].nodes, lane);
    memcpy(value, nodes, work->n);
}

/* Applies the function of `domain` to the pieces, after its prefix. `out` may be among them. A fold
 * of several pieces keeps its state in rows.key, which may be the first piece. In a fold, only the
 * first piece may have a mask, and `xor_into` needs a single piece. */
HBS_INLINE void hash_pieces(const lane_work *work, hbs_row *out, xmss_domain domain,
                            const hbs_lane_piece *pieces, size_t count, bool xor_into) {
    const xmss_prefix *prefix = &work->hasher->prefixes[domain];
    if (work->digest) {
        work->digest->finish_lanes(out, work->n, &prefix->digest, pieces, count, work->batches,
                                   xor_into);
        return;
    }
    hbs_node *state = count == 1 ? out->nodes : work->hasher->rows.key->nodes;
    work->kernel->extend(state, &prefix->folded, pieces->row->nodes, work->batches, pieces->mask,
                         xor_into);
    for (size_t i = 1; i < count; i++)
        work->kernel->join(i == count - 1 ? out->nodes : state, state, pieces[i].row->nodes, 1,
                           work->batches, hbs_no_mask);
}

/* These are the bits that each step and keyAndMask change in an address. Building one from single
 * bytes would stall the kernel's load of it until all earlier work had retired. */
/* clang-format off */
#define CHANGE(step, k) {{[XMSS_STEP_BYTE] = (step), [XMSS_KEY_AND_MASK_BYTE] = (k)}}
#define STEP(s) {CHANGE(s, 0), CHANGE(s, 1), CHANGE(s, 2)}
#define STEPS(s) STEP(s), STEP((s) + 1), STEP((s) + 2), STEP((s) + 3), STEP((s) + 4)
static const hbs_node changes[WOTS_STEPS][3] = {STEPS(0), STEPS(5), STEPS(10)};
/* clang-format on */

/* A key or a secret replaces `out`. A bitmask, whose keyAndMask is above 0, is XORed into it. */
HBS_INLINE void hash_addresses(const lane_work *work, hbs_row *out, xmss_domain domain, size_t step,
                               size_t key_and_mask) {
    hbs_node change;
    hbs_xor_nodes(&change, work->change, &changes[step][key_and_mask]);
    const hbs_lane_piece address = {&work->hasher->rows.address, &change, sizeof change};
    hash_pieces(work, out, domain, &address, 1, key_and_mask > 0);
}

/* Computes F of `left` if `right` is NULL, and otherwise H of the two. It masks them in place. */
HBS_INLINE void hash_values(const lane_work *work, hbs_row *out, hbs_row *left, hbs_row *right,
                            size_t step) {
    xmss_hasher *hasher = work->hasher;
    const size_t count = right ? 2 : 1;
    hbs_row *inputs[] = {hasher->rows.key, left, right};
    for (size_t i = 1; i <= count; i++)
        hash_addresses(work, inputs[i], XMSS_PRF, step, i);

    if (!hasher->params->set.masked) {
        hash_addresses(work, hasher->rows.key, XMSS_PRF, step, 0);
        hbs_lane_piece pieces[3 * XMSS_ROWS];
        size_t used = 0;
        for (size_t i = 0; i <= count; i++)
            for (size_t r = 0; r < xmss_rows(&hasher->params->set); r++)
                pieces[used++] = (hbs_lane_piece){inputs[i] + r, hbs_no_mask,
                                                  hbs_min(work->n, sizeof(hbs_node))};
        hash_pieces(work, out, right ? XMSS_H : XMSS_F, pieces, used, false);
    } else if (right) {
        work->kernel->join(out->nodes, left->nodes, right->nodes, 1, work->batches, hbs_no_mask);
    } else {
        work->kernel->chains(out->nodes, left->nodes, work->batches, hbs_no_mask, 1);
    }
}

static void take_steps(const lane_work *work, hbs_row *value, uint32_t from, uint32_t to) {
    const xmss_hasher *hasher = work->hasher;
    if (from < to && work->digest && work->digest->xmss_steps && work->n == sizeof(hbs_node)) {
        const hbs_xmss_steps steps = {&hasher->prefixes[XMSS_PRF].digest, &hasher->rows.address,
                                      work->change, from, to};
        work->digest->xmss_steps(value, &steps, work->lanes);
        return;
    }
    for (size_t step = from; step < to; step++)
        hash_values(work, value, value, NULL, step);
}

/* ---- A job in each lane ---- */

/* The active lanes are always the first ones. Chains join and leave at the end of that range. */
static void walk_in_step(xmss_hasher *hasher, const xmss_chain *chains, size_t count,
                         bool from_secret) {
    lane_work work = work_on(hasher, count);
    hbs_row *value = hasher->rows.value[0];
    for (size_t lane = 0; lane < count; lane++)
        hbs_set_lane(work.layout, hasher->rows.address.nodes, lane, &chains[lane].address);
    if (from_secret)
        hash_addresses(&work, value, XMSS_PRF_KEYGEN, 0, 0);

    size_t entered = from_secret ? count : 0, staying = count;
    for (uint32_t step = chains[0].from, next;; step = next) {
        for (; entered < count && chains[entered].from == step; entered++)
            put_value(&work, value, entered, chains[entered].value);
        for (; staying > 0 && chains[staying - 1].to == step; staying--)
            get_value(&work, chains[staying - 1].value, value, staying - 1);
        if (staying == 0)
            return;
        next = entered < count ? chains[entered].from : chains[staying - 1].to;
        work.lanes = hbs_min(entered, staying);
        work.batches = hbs_batches_for(work.layout, work.lanes);
        take_steps(&work, value, step, next);
    }
}

typedef struct {
    lane_work work;
    const xmss_chain *chains;
    uint8_t *steps[HBS_ROW_LANES]; /* in the addresses */
} refilled;

HBS_INLINE size_t length(const void *context, size_t number) {
    const xmss_chain *chain = &((const refilled *)context)->chains[number];
    return (size_t)(chain->to - chain->from);
}

HBS_INLINE void enter(void *context, size_t lane, size_t number, size_t taken, size_t now) {
    (void)now;
    refilled *r = context;
    xmss_hasher *hasher = r->work.hasher;
    const xmss_chain *chain = &r->chains[number];
    hbs_set_lane(r->work.layout, hasher->rows.address.nodes, lane, &chain->address);
    r->steps[lane] = hbs_lane_byte(r->work.layout, &hasher->rows.address, lane, XMSS_STEP_BYTE);
    *r->steps[lane] = (uint8_t)(chain->from + taken);
    put_value(&r->work, hasher->rows.value[0], lane, chain->value);
}

static void advance(void *context, size_t lanes, size_t now, size_t steps) {
    (void)now;
    refilled *r = context;
    r->work.lanes = lanes;
    r->work.batches = hbs_batches_for(r->work.layout, lanes);
    for (; steps > 0; steps--) {
        take_steps(&r->work, r->work.hasher->rows.value[0], 0, 1);
        for (size_t lane = 0; lane < lanes; lane++)
            ++*r->steps[lane];
    }
}

HBS_INLINE void leave(void *context, size_t lane, size_t number) {
    const refilled *r = context;
    get_value(&r->work, r->chains[number].value, r->work.hasher->rows.value[0], lane);
}

static void walk_refilled(xmss_hasher *hasher, const xmss_chain *chains, size_t count) {
    refilled r = {.work = work_on(hasher, count), .chains = chains};
    hbs_refill_cut((hbs_refill){length, enter, advance, leave}, &r, count, r.work.layout.lanes);
}

static void walk(xmss_hasher *hasher, const xmss_chain *chains, size_t count, bool from_secret) {
    if (!from_secret && hbs_refill_pays(work_on(hasher, count).layout))
        walk_refilled(hasher, chains, count);
    else
        for (size_t done = 0; done < count; done += HBS_ROW_LANES)
            walk_in_step(hasher, chains + done, hbs_min(count - done, HBS_ROW_LANES), from_secret);
}

/* ---- Nodes that wait for each other ---- */

enum { KEY_AND_MASKS = 3, MOST_AHEAD = HBS_ROW_LANES / KEY_AND_MASKS };

/* Computes H from a key and two masks, and overwrites those. */
static void join_keyed(const xmss_hasher *hasher, const xmss_pair *pair, uint8_t *input) {
    const xmss_set *set = &hasher->params->set;
    const size_t n = set->n;
    hbs_xor_bytes(input + n, pair->left, n);
    hbs_xor_bytes(input + 2 * n, pair->right, n);
    if (!xmss_folds(set)) {
        hbs_digest digest = hasher->prefixes[XMSS_H].digest;
        hbs_digest_absorb(&digest, input, KEY_AND_MASKS * n);
        hbs_digest_finish(&digest, pair->out, n);
        return;
    }
    hbs_node *nodes = (hbs_node *)input;
    if (!set->masked) /* the key is hashed already */
        hbs_single_join(hasher->kernels, &nodes[1], &nodes[0], &nodes[1], hbs_no_mask);
    hbs_single_join(hasher->kernels, (hbs_node *)pair->out, &nodes[1], &nodes[2], hbs_no_mask);
}

/* Keys and masks depend only on addresses, so they take a lane each, ahead of all their nodes. */
static void join_in_turn(xmss_hasher *hasher, const xmss_pair *pairs, size_t count) {
    const size_t first = hasher->params->set.masked; /* that form has no key */
    for (size_t now; count > 0; pairs += now, count -= now) {
        now = hbs_min(count, MOST_AHEAD);
        const lane_work work = work_on(hasher, (KEY_AND_MASKS - first) * now);
        for (size_t i = 0; i < now; i++)
            for (size_t k = first; k < KEY_AND_MASKS; k++) {
                hbs_node address;
                hbs_xor_nodes(&address, &pairs[i].address, &changes[0][k]);
                hbs_set_lane(work.layout, hasher->rows.address.nodes, (k - first) * now + i,
                             &address);
            }
        hbs_row *derived = hasher->rows.key;
        hash_addresses(&work, derived, XMSS_PRF, 0, 0);
        hbs_row *keys = derived;
        if (!work.digest && !hasher->params->set.masked) {
            keys = hasher->rows.value[0];
            work.kernel->extend(keys->nodes, &hasher->prefixes[XMSS_H].folded, derived->nodes,
                                hbs_batches_for(work.layout, now), hbs_no_mask, false);
        }
        for (size_t i = 0; i < now; i++) {
            uint8_t input[KEY_AND_MASKS * XMSS_MAX_N];
            for (size_t k = first; k < KEY_AND_MASKS; k++)
                get_value(&work, input + k * work.n, k ? derived : keys, (k - first) * now + i);
            join_keyed(hasher, &pairs[i], input);
        }
    }
}

static void join(xmss_hasher *hasher, const xmss_pair *pairs, size_t count) {
    if (count <= 2 && !xmss_folds(&hasher->params->set)) {
        join_in_turn(hasher, pairs, count);
        return;
    }
    const lane_work work = work_on(hasher, count);
    hbs_row *left = hasher->rows.value[0], *right = hasher->rows.value[1];
    for (size_t lane = 0; lane < count; lane++) {
        hbs_set_lane(work.layout, hasher->rows.address.nodes, lane, &pairs[lane].address);
        put_value(&work, left, lane, pairs[lane].left);
        put_value(&work, right, lane, pairs[lane].right);
    }
    hash_values(&work, left, left, right, 0);
    for (size_t lane = 0; lane < count; lane++)
        get_value(&work, pairs[lane].out, left, lane);
}

/* ---- A job in each row, and a leaf in each lane ---- */

/* A job's first leaf is a multiple of the number of lanes, so an XOR adds a lane's number to it. */
static lane_work work_on_leaves(xmss_hasher *hasher) {
    const lane_work work = work_on(hasher, HBS_ROW_LANES);
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
        hbs_set_lane(work.layout, hasher->rows.address.nodes, lane,
                     &(hbs_node){{[XMSS_LEAF_BYTE] = (uint8_t)lane}});
    return work;
}

static void walk_rows(xmss_hasher *hasher, const xmss_chain *chains, size_t count,
                      bool from_secret) {
    lane_work work = work_on_leaves(hasher);
    for (const xmss_chain *chain = chains; chain < chains + count; chain++) {
        work.change = &chain->address;
        if (from_secret)
            hash_addresses(&work, (hbs_row *)chain->value, XMSS_PRF_KEYGEN, 0, 0);
        take_steps(&work, (hbs_row *)chain->value, chain->from, chain->to);
    }
}

static void join_rows(xmss_hasher *hasher, const xmss_pair *pairs, size_t count) {
    lane_work work = work_on_leaves(hasher);
    for (const xmss_pair *pair = pairs; pair < pairs + count; pair++) {
        work.change = &pair->address;
        hash_values(&work, (hbs_row *)pair->out, (hbs_row *)pair->left, (hbs_row *)pair->right, 0);
    }
}

static void unpack_rows(xmss_hasher *hasher, uint8_t *value) {
    const lane_work work = work_on(hasher, HBS_ROW_LANES);
    memcpy(hasher->rows.key, value, work.rows * sizeof(hbs_row));
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
        get_value(&work, value + lane * work.n, hasher->rows.key, lane);
}

/* ---- Prefixes ---- */

/* Hashes the domain, and then each of two n-byte values that is not NULL. */
static void start_prefix(xmss_hasher *hasher, xmss_domain domain, const uint8_t *first,
                         const uint8_t *second) {
    const xmss_set *set = &hasher->params->set;
    xmss_prefix *prefix = &hasher->prefixes[domain];
    hbs_xmss_begin(hasher, prefix, domain);
    hbs_xmss_absorb(hasher, prefix, first, first ? set->n : 0);
    hbs_xmss_absorb(hasher, prefix, second, second ? set->n : 0);
    if (!xmss_folds(set))
        hbs_digest_prepare(&prefix->digest);
    else if (hasher->kernels->hash->prepare_left)
        hasher->kernels->hash->prepare_left(&prefix->folded);
}

static void start(xmss_hasher *hasher) {
    memset(&hasher->rows, 0, sizeof hasher->rows);
    start_prefix(hasher, XMSS_PRF, hasher->public_seed, NULL);
    if (hasher->secret_seed)
        start_prefix(hasher, XMSS_PRF_KEYGEN, hasher->secret_seed, hasher->public_seed);
    if (!hasher->params->set.masked) {
        start_prefix(hasher, XMSS_F, NULL, NULL);
        start_prefix(hasher, XMSS_H, NULL, NULL);
    }
}

static const xmss_engine in_rows = {.walk = walk_rows, .join = join_rows, .unpack = unpack_rows};
const xmss_engine hbs_xmss_tuned = {
    .start = start, .walk = walk, .join = join, .join_in_turn = join_in_turn, .in_rows = &in_rows};
