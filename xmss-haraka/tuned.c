/* The `tuned` engine: a job in each lane of a row, and every constant prefix hashed once.
 *
 * The addresses of a batch are put into lanes once. The step and keyAndMask are the same in every
 * lane, so they go in as a mask. A value of 64 bytes takes two rows, and one of 24 part of one. */
#include "xmss-haraka/hash.h"

#include "primitives/batch/batch.h"
#include "merkle/wots.h"

typedef struct {
    xmss_hasher *hasher;
    const hbs_kernel *kernel;        /* for F and H */
    const hbs_digest_kernel *digest; /* NULL in a research form */
    hbs_layout layout;
    size_t n, rows;
    size_t lanes, packs;    /* that are at work */
    const hbs_node *change; /* a lane's address is its node of rows.address ^ this */
} batch;

HBS_INLINE batch batch_of(xmss_hasher *hasher, size_t count) {
    const xmss_params *params = hasher->params;
    const hbs_kernels *kernels = hasher->kernels;
    batch b = {
        .hasher = hasher, .kernel = kernels->wide, .n = params->set.n, .change = hbs_no_mask};
    if (params->set.standard)
        b.digest =
            count <= params->digest.narrow_up_to ? params->digest.narrow : params->digest.wide;
    else if (count <= kernels->narrow_up_to)
        b.kernel = kernels->narrow;
    b.layout = b.digest ? b.digest->layout : b.kernel->layout;
    b.rows = xmss_rows(&params->set);
    b.lanes = count;
    b.packs = hbs_packs_for(b.layout, count);
    return b;
}

HBS_INLINE void put_value(const batch *b, hbs_row *rows, size_t lane, const uint8_t *value) {
    if (b->n == sizeof(hbs_node)) {
        hbs_set_lane(b->layout, rows->packs, lane, (const hbs_node *)value);
        return;
    }
    hbs_node nodes[XMSS_ROWS] = {{{0}}};
    memcpy(nodes, value, b->n);
    for (size_t r = 0; r < b->rows; r++)
        hbs_set_lane(b->layout, rows[r].packs, lane, &nodes[r]);
}

HBS_INLINE void get_value(const batch *b, uint8_t *value, const hbs_row *rows, size_t lane) {
    if (b->n == sizeof(hbs_node)) {
        hbs_get_lane(b->layout, (hbs_node *)value, rows->packs, lane);
        return;
    }
    hbs_node nodes[XMSS_ROWS];
    for (size_t r = 0; r < b->rows; r++)
        hbs_get_lane(b->layout, &nodes[r], rows[r].packs, lane);
    memcpy(value, nodes, b->n);
}

/* The function of `domain`, whose prefix is done, on the pieces. `out` may be among them. A fold
 * of several pieces keeps its state in rows.key, which may be the first of them; only that first
 * may have a mask, and only a lone one be added to `out`. */
HBS_INLINE void hash_pieces(const batch *b, hbs_row *out, xmss_domain domain,
                            const hbs_lane_piece *pieces, size_t count, bool xor_into) {
    const xmss_prefix *prefix = &b->hasher->prefixes[domain];
    if (b->digest) {
        b->digest->finish_lanes(out, b->rows, &prefix->digest, pieces, count, b->packs, xor_into);
        return;
    }
    hbs_node *state = count == 1 ? out->packs : b->hasher->rows.key->packs;
    b->kernel->extend(state, &prefix->folded, pieces->row->packs, b->packs, pieces->mask, xor_into);
    for (size_t i = 1; i < count; i++)
        b->kernel->join(i == count - 1 ? out->packs : state, state, pieces[i].row->packs, 1,
                        b->packs, hbs_no_mask);
}

/* What each step and keyAndMask change in an address. Building one from single bytes would stall
 * the kernel's load of it until all earlier work had retired. */
/* clang-format off */
#define CHANGE(step, k) {{[XMSS_STEP_BYTE] = (step), [XMSS_KEY_AND_MASK_BYTE] = (k)}}
#define STEP(s) {CHANGE(s, 0), CHANGE(s, 1), CHANGE(s, 2)}
#define STEPS(s) STEP(s), STEP((s) + 1), STEP((s) + 2), STEP((s) + 3), STEP((s) + 4)
static const hbs_node changes[WOTS_STEPS][3] = {STEPS(0), STEPS(5), STEPS(10)};
/* clang-format on */

/* A key or a secret replaces `out`. A bitmask, whose keyAndMask is above 0, is added to it. */
HBS_INLINE void hash_addresses(const batch *b, hbs_row *out, xmss_domain domain, size_t step,
                               size_t key_and_mask) {
    hbs_node change;
    hbs_xor_nodes(&change, b->change, &changes[step][key_and_mask]);
    const hbs_lane_piece address = {&b->hasher->rows.address, &change, sizeof change};
    hash_pieces(b, out, domain, &address, 1, key_and_mask > 0);
}

/* F of `left` if `right` is NULL, or else H of the two. Masks them in place. */
HBS_INLINE void hash_values(const batch *b, hbs_row *out, hbs_row *left, hbs_row *right,
                            size_t step) {
    xmss_hasher *hasher = b->hasher;
    const size_t count = right ? 2 : 1;
    hbs_row *inputs[] = {hasher->rows.key, left, right};
    for (size_t i = 1; i <= count; i++)
        hash_addresses(b, inputs[i], XMSS_PRF, step, i);

    if (!hasher->params->set.masked) {
        hash_addresses(b, hasher->rows.key, XMSS_PRF, step, 0);
        hbs_lane_piece pieces[3 * XMSS_ROWS];
        size_t used = 0;
        for (size_t i = 0; i <= count; i++)
            for (size_t r = 0; r < xmss_rows(&hasher->params->set); r++)
                pieces[used++] =
                    (hbs_lane_piece){inputs[i] + r, hbs_no_mask, hbs_min(b->n, sizeof(hbs_node))};
        hash_pieces(b, out, right ? XMSS_H : XMSS_F, pieces, used, false);
    } else if (right) {
        b->kernel->join(out->packs, left->packs, right->packs, 1, b->packs, hbs_no_mask);
    } else {
        b->kernel->chains(out->packs, left->packs, b->packs, hbs_no_mask, 1);
    }
}

static void take_steps(const batch *b, hbs_row *value, uint32_t from, uint32_t to) {
    const xmss_hasher *hasher = b->hasher;
    if (from < to && b->digest && b->digest->xmss_steps && b->n == sizeof(hbs_node)) {
        const hbs_xmss_steps steps = {&hasher->prefixes[XMSS_PRF].digest, &hasher->rows.address,
                                      b->change, from, to};
        b->digest->xmss_steps(value, &steps, b->lanes);
        return;
    }
    for (size_t step = from; step < to; step++)
        hash_values(b, value, value, NULL, step);
}

/* ---- A job in each lane ---- */

/* Chains enter at the end of the lanes at work, and leave from there. */
static void walk(xmss_hasher *hasher, const xmss_chain *chains, size_t count, bool from_secret) {
    batch b = batch_of(hasher, count);
    hbs_row *value = hasher->rows.value[0];
    for (size_t lane = 0; lane < count; lane++)
        hbs_set_lane(b.layout, hasher->rows.address.packs, lane, &chains[lane].address);
    if (from_secret)
        hash_addresses(&b, value, XMSS_PRF_KEYGEN, 0, 0);

    size_t entered = from_secret ? count : 0, staying = count;
    for (uint32_t step = chains[0].from, next;; step = next) {
        for (; entered < count && chains[entered].from == step; entered++)
            put_value(&b, value, entered, chains[entered].value);
        for (; staying > 0 && chains[staying - 1].to == step; staying--)
            get_value(&b, chains[staying - 1].value, value, staying - 1);
        if (staying == 0)
            return;
        next = entered < count ? chains[entered].from : chains[staying - 1].to;
        b.lanes = hbs_min(entered, staying);
        b.packs = hbs_packs_for(b.layout, b.lanes);
        take_steps(&b, value, step, next);
    }
}

static void join(xmss_hasher *hasher, const xmss_pair *pairs, size_t count) {
    const batch b = batch_of(hasher, count);
    hbs_row *left = hasher->rows.value[0], *right = hasher->rows.value[1];
    for (size_t lane = 0; lane < count; lane++) {
        hbs_set_lane(b.layout, hasher->rows.address.packs, lane, &pairs[lane].address);
        put_value(&b, left, lane, pairs[lane].left);
        put_value(&b, right, lane, pairs[lane].right);
    }
    hash_values(&b, left, left, right, 0);
    for (size_t lane = 0; lane < count; lane++)
        get_value(&b, pairs[lane].out, left, lane);
}

/* ---- A job in each row, and a leaf in each lane ---- */

/* A job's first leaf is a multiple of the lanes, so XOR adds a lane's number to it. */
static batch batch_of_leaves(xmss_hasher *hasher) {
    const batch b = batch_of(hasher, HBS_ROW_LANES);
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
        hbs_set_lane(b.layout, hasher->rows.address.packs, lane,
                     &(hbs_node){{[XMSS_LEAF_BYTE] = (uint8_t)lane}});
    return b;
}

static void walk_rows(xmss_hasher *hasher, const xmss_chain *chains, size_t count,
                      bool from_secret) {
    batch b = batch_of_leaves(hasher);
    for (const xmss_chain *chain = chains; chain < chains + count; chain++) {
        b.change = &chain->address;
        if (from_secret)
            hash_addresses(&b, (hbs_row *)chain->value, XMSS_PRF_KEYGEN, 0, 0);
        take_steps(&b, (hbs_row *)chain->value, chain->from, chain->to);
    }
}

static void join_rows(xmss_hasher *hasher, const xmss_pair *pairs, size_t count) {
    batch b = batch_of_leaves(hasher);
    for (const xmss_pair *pair = pairs; pair < pairs + count; pair++) {
        b.change = &pair->address;
        hash_values(&b, (hbs_row *)pair->out, (hbs_row *)pair->left, (hbs_row *)pair->right, 0);
    }
}

static void unpack_rows(xmss_hasher *hasher, uint8_t *value) {
    const batch b = batch_of(hasher, HBS_ROW_LANES);
    memcpy(hasher->rows.key, value, b.rows * sizeof(hbs_row));
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
        get_value(&b, value + lane * b.n, hasher->rows.key, lane);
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
    if (!set->standard && hasher->kernels->hash->prepare_left)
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
    .start = start, .walk = walk, .join = join, .in_rows = &in_rows};
