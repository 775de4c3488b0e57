/* Tells the worker how to check, describe, count and profile SLH-DSA. */
#include "sphincs-haraka/slhdsa/instruments.h"

#include "sphincs-haraka/slhdsa/answers.h"
#include "sphincs-haraka/slhdsa/hash.h"

/* Without an answer of its own, a set takes that of the `f` set with the same n and hashing. A
 * research form borrows the inputs of SPHINCS+-Haraka's. */
static hbs_closeness closeness(const hbs_scheme *scheme, const hbs_scheme *answer, bool same_hash) {
    const slhdsa_params *ours = slhdsa_params_of(scheme), *theirs = slhdsa_params_of(answer);
    const bool same_hashing = same_hash && ours->set.form == theirs->set.form;
    if (same_hashing && ours->name.size == theirs->name.size)
        return HBS_EXACT;
    if (ours->set.n != theirs->set.n || theirs->set.tree_height > 5)
        return HBS_UNRELATED;
    if (same_hashing)
        return HBS_OTHER_SET;
    return theirs->set.form == SLHDSA_SPONGE ? HBS_OTHER_HASH : HBS_UNRELATED;
}

static void miniature(const hbs_scheme *scheme, char name[HBS_NAME_BYTES]) {
    const slhdsa_params *params = slhdsa_params_of(scheme);
    slhdsa_set set = params->set;
    set.layers = hbs_min(set.layers, 2);
    set.tree_height = hbs_min(set.tree_height, set.digit_bits < 4 ? 5 : 9 - set.digit_bits);
    set.fors_height = hbs_min(set.fors_height, 6);
    hbs_slhdsa_spell_out(name, &set, params->name.kind == SLHDSA_GENERIC_NAME);
}

static void copy_hashing(hbs_scheme *other, const hbs_scheme *scheme) {
    slhdsa_params *to = slhdsa_params_of(other);
    const slhdsa_params *from = slhdsa_params_of(scheme);
    to->set.form = from->set.form;
    to->form = from->form;
    to->digest = from->digest;
    to->long_digest = from->long_digest;
}

static bool uses_digest(const slhdsa_set *set) {
    return set->form == SLHDSA_SHA2 || set->form == SLHDSA_SHAKE;
}

static hbs_kernel_use *list_kernels(const hbs_scheme *scheme, hbs_kernel_use *uses) {
    const slhdsa_params *params = slhdsa_params_of(scheme);
    const hbs_digest_kernels *digest = &params->long_digest;
    const hbs_kernel_set *set = digest->type->kernels;
    uses = uses_digest(&params->set) ? hbs_list_digest_kernels(&params->digest, uses)
                                     : hbs_list_hash_kernels(scheme, uses);
    if (params->set.form == SLHDSA_GENERIC)
        *uses++ = (hbs_kernel_use){"digest", set, digest->narrow->name};
    if (digest->id == HBS_SHA512) {
        *uses++ = (hbs_kernel_use){"sha512_wide", set, digest->wide->name};
        *uses++ = (hbs_kernel_use){"sha512_narrow", set, digest->narrow->name};
    }
    return uses;
}

/* ---- Work by formula. A permutation of the sponge counts as an H. ---- */

/* Returns the blocks, or the calls of H, in a hash of `count` values. */
static size_t blocks_in(const slhdsa_params *params, size_t count) {
    const slhdsa_set *set = &params->set;
    const hbs_digest_kernels *digest = count == 1 ? &params->digest : &params->long_digest;
    const size_t length = slhdsa_values_bytes(set, count), node = sizeof(hbs_node);
    if (set->form == SLHDSA_SHA2)
        return hbs_digest_blocks(digest, HBS_COMPRESSED_ADDRESS_BYTES + length);
    if (set->form == SLHDSA_SHAKE)
        return hbs_digest_calls(digest, set->n, set->n + node + length, set->n);
    if (set->form == SLHDSA_SPONGE)
        return count == 1 ? 1 : (node + length) / node + 1;
    return 1 + (length + node - 1) / node;
}

typedef struct {
    size_t f, h, t_of_chains, t_of_roots;
} call_costs;

static hbs_work work_at(const slhdsa_set *set, call_costs costs) {
    const double f = (double)costs.f, h = (double)costs.h, t = (double)costs.t_of_chains;
    const double layers = (double)set->layers, trees = (double)set->fors_trees;
    const double leaves = (double)(UINT64_C(1) << set->tree_height);
    const double fors_leaves = (double)(UINT64_C(1) << set->fors_height);

    const double leaf = (double)(set->chains * slhdsa_chain_values(set)) * f + t;
    const double tree = leaves * leaf + (leaves - 1) * h;
    const double fors = trees * (2 * fors_leaves * f + (fors_leaves - 1) * h);
    const double climb =
        hbs_mean_verifying_steps(set->n, set->digit_bits) * f + t + (double)set->tree_height * h;
    return (hbs_work){
        .keygen = tree,
        .sign = fors + (double)costs.t_of_roots + layers * tree - climb, /* the top root is known */
        .verify =
            trees * (f + (double)set->fors_height * h) + (double)costs.t_of_roots + layers * climb,
    };
}

static void facts(const hbs_scheme *scheme, hbs_facts *out) {
    const slhdsa_params *params = slhdsa_params_of(scheme);
    const slhdsa_set *set = &params->set;
    const size_t height = set->layers * set->tree_height, size = params->name.size;
    *out = (hbs_facts){
        .parameters = {{"n", set->n},
                       {"h", height},
                       {"d", set->layers},
                       {"a", set->fors_height},
                       {"k", set->fors_trees},
                       {"lgw", set->digit_bits}},
        /* The sponge has a capacity of 256 bits. */
        .security_bits = set->form == SLHDSA_SPONGE ? 128 : 8 * set->n,
        .log2_signatures = size >= SLHDSA_FINAL_SIZES && size != SLHDSA_CUSTOM ? 24 : 64,
        .few_time = {height, set->fors_height, set->fors_trees, 1},
        .calls = work_at(set, (call_costs){1, 1, 1, 1}),
        .blocks = work_at(set, (call_costs){blocks_in(params, 1), blocks_in(params, 2),
                                            blocks_in(params, set->chains),
                                            blocks_in(params, slhdsa_roots_count(set))}),
    };
    if (set->form == SLHDSA_GENERIC && set->n > 16)
        out->caution = "SLH-DSA's generic form has a state of only 32 bytes, so do not rely on a "
                       "level above 128 bits.";
    if (scheme->standard)
        out->source = scheme->draft ? "SP 800-230" : "FIPS 205";
}

/* ---- Wrapping a form ---- */

static slhdsa_params real;
static hbs_tweak_fn *real_f, *real_t;
static hbs_tweak_fn *wrapper_in_lanes;

static void start_wrapped(slhdsa_hasher *hasher) {
    hasher->f = hasher->t = (slhdsa_lanes){0};
    real.form->start(hasher);
    real_f = hasher->f.kernel.hash;
    real_t = hasher->t.kernel.hash;
    hasher->f.kernel.hash = hasher->t.kernel.hash = wrapper_in_lanes;
}

static void wrap(hbs_scheme *copy, const slhdsa_form *form, hbs_tweak_fn *in_lanes) {
    real = *slhdsa_params_of(copy);
    wrapper_in_lanes = in_lanes;
    slhdsa_params_of(copy)->form = form;
}

/* ---- Counting the calls in chains and trees ---- */

static hbs_calls *tally;

/* Counts a hash of `count` values in each of `lanes`. */
static void count_tweaked(size_t count, size_t lanes) {
    *(uses_digest(&real.set) ? &tally->blocks : &tally->h) += lanes * blocks_in(&real, count);
}

static void count_lanes(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                        size_t lanes) {
    count_tweaked(count, lanes);
    (count == 1 ? real_f : real_t)(out, tweak, in, count, lanes);
}

static void count_one(const slhdsa_hasher *hasher, uint8_t *out, const hbs_node *address,
                      const uint8_t *values, size_t count) {
    count_tweaked(count, 1);
    real.form->hash(hasher, out, address, values, count);
}

static void count_calls(hbs_scheme *copy, hbs_calls *calls) {
    static slhdsa_form form;
    form = *slhdsa_params_of(copy)->form;
    form.start = start_wrapped;
    form.hash = count_one;
    tally = calls;
    wrap(copy, &form, count_lanes);
}

/* The tuned engine also finishes the top tree, in lanes that would run anyway. The fewest calls are
 * therefore those of the order in FIPS 205. */
static void count_fewest(hbs_scheme *copy, hbs_calls *calls) {
    slhdsa_params_of(copy)->engine = &hbs_slhdsa_paper;
    count_calls(copy, calls);
}

/* ---- Phases ---- */

/* An engine that hashes in lanes puts the type of a PRF call into the tweak's change. */
static int phase_of(const hbs_node *address, size_t values) {
    enum { TYPE_BYTE = 19, COMPRESSED_TYPE_BYTE = 9 };
    if (values != 1)
        return HBS_TREES;
    const uint8_t type =
        address->bytes[real.set.form == SLHDSA_SHA2 ? COMPRESSED_TYPE_BYTE : TYPE_BYTE];
    return type == SLHDSA_WOTS_PRF || type == SLHDSA_FORS_PRF ? HBS_PRG : HBS_CHAINS;
}

static void mark_lanes(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                       size_t lanes) {
    HBS_DURING(phase_of(&tweak->change, count),
               (count == 1 ? real_f : real_t)(out, tweak, in, count, lanes));
}

static void mark_hash(const slhdsa_hasher *hasher, uint8_t *out, const hbs_node *address,
                      const uint8_t *values, size_t count) {
    HBS_DURING(phase_of(address, count), real.form->hash(hasher, out, address, values, count));
}

static void mark_randomize(const slhdsa_hasher *hasher, uint8_t *r, const uint8_t *secret,
                           const uint8_t *randomness, const slhdsa_message *message) {
    HBS_DURING(HBS_MESSAGE, real.form->randomize(hasher, r, secret, randomness, message));
}

static void mark_digest(const slhdsa_hasher *hasher, uint8_t *out, size_t length, const uint8_t *r,
                        const uint8_t *root, const slhdsa_message *message) {
    HBS_DURING(HBS_MESSAGE, real.form->digest(hasher, out, length, r, root, message));
}

static void mark(hbs_scheme *copy) {
    static const slhdsa_form form = {start_wrapped, mark_hash, mark_randomize, mark_digest};
    wrap(copy, &form, mark_lanes);
}

const hbs_instruments hbs_slhdsa_instruments = {
    .facts = facts,
    .answers = answers,
    .closeness = closeness,
    .copy_hashing = copy_hashing,
    .miniature = miniature,
    .list_kernels = list_kernels,
    .count = count_calls,
    .count_fewest = count_fewest,
    .mark = mark,
    .sign_with_single_leaf = hbs_slhdsa_sign_with_single_leaf,
    .parts = &hbs_slhdsa_parts,
};
