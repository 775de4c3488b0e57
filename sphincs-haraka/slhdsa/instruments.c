/* Tells the worker how to check, describe, count and profile SLH-DSA. */
#include "sphincs-haraka/slhdsa/answers.h"
#include "sphincs-haraka/slhdsa/hash.h"

/* A research form borrows the inputs of the `f` set of SPHINCS+-Haraka that has the same n. */
static hbs_closeness closeness(const hbs_scheme *scheme, const hbs_scheme *answer, bool same_hash) {
    const slhdsa_set *ours = &slhdsa_params_of(scheme)->set,
                     *theirs = &slhdsa_params_of(answer)->set;
    if (ours->n != theirs->n)
        return HBS_UNRELATED;
    if (same_hash && ours->form == theirs->form && ours->layers == theirs->layers)
        return HBS_EXACT;
    return theirs->form == SLHDSA_SPONGE && theirs->tree_height <= 5 ? HBS_OTHER_HASH
                                                                     : HBS_UNRELATED;
}

static void copy_hashing(hbs_scheme *other, const hbs_scheme *scheme) {
    slhdsa_params *to = slhdsa_params_of(other);
    const slhdsa_params *from = slhdsa_params_of(scheme);
    to->set.form = from->set.form;
    to->form = from->form;
    to->digest = from->digest;
    to->long_digest = from->long_digest;
}

static hbs_kernel_use *list_kernels(const hbs_scheme *scheme, hbs_kernel_use *uses) {
    const slhdsa_params *params = slhdsa_params_of(scheme);
    const hbs_digest_kernels *digest = &params->long_digest;
    const hbs_kernel_set *set = hbs_digest_types[digest->id].kernels;
    uses = scheme->standard ? hbs_list_digest_kernels(&params->digest, uses)
                            : hbs_list_hash_kernels(scheme, uses);
    if (params->set.form == SLHDSA_GENERIC)
        *uses++ = (hbs_kernel_use){"digest", set, digest->narrow->name};
    if (digest->id == HBS_SHA512) {
        *uses++ = (hbs_kernel_use){"sha512_wide", set, digest->wide->name};
        *uses++ = (hbs_kernel_use){"sha512_narrow", set, digest->narrow->name};
    }
    return uses;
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

/* ---- Counting the calls in chains and trees. A permutation of the sponge counts as an H. ---- */

static hbs_calls *tally;

/* Counts a hash of `count` values in each of `lanes`. */
static void count_tweaked(size_t count, size_t lanes, bool with_prefix) {
    const slhdsa_set *set = &real.set;
    const hbs_digest_kernels *digest = count == 1 ? &real.digest : &real.long_digest;
    const size_t length = count * set->n, node = sizeof(hbs_node);
    if (set->form == SLHDSA_SHA2)
        tally->blocks += lanes * (with_prefix +
                                  hbs_digest_blocks(digest, HBS_COMPRESSED_ADDRESS_BYTES + length));
    else if (set->form == SLHDSA_SHAKE)
        tally->blocks += lanes * hbs_digest_blocks(digest, set->n + node + length);
    else if (set->form == SLHDSA_SPONGE)
        tally->h += lanes * (count == 1 ? 1 : (node + length) / node + 1);
    else
        tally->h += lanes * (with_prefix + 1 + (length + node - 1) / node);
}

static void count_lanes(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                        size_t lanes) {
    count_tweaked(count, lanes, false);
    (count == 1 ? real_f : real_t)(out, tweak, in, count, lanes);
}

static void count_one(const slhdsa_hasher *hasher, uint8_t *out, const hbs_node *address,
                      const uint8_t *values, size_t count) {
    count_tweaked(count, 1, !hasher->params->engine->keeps_prefix);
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
 * therefore those of the order in FIPS 205, with the prefix hashed once. */
static void count_fewest(hbs_scheme *copy, hbs_calls *calls) {
    static slhdsa_engine engine;
    engine = hbs_slhdsa_paper;
    engine.keeps_prefix = true;
    slhdsa_params_of(copy)->engine = &engine;
    count_calls(copy, calls);
}

/* ---- Phases ---- */

/* An engine that hashes in lanes puts the type of a PRF call into the tweak's change. */
static int phase_of(const hbs_node *address, size_t values) {
    enum { TYPE_BYTE = 19, COMPRESSED_TYPE_BYTE = 9 };
    if (values > 1)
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
    .answers = answers,
    .closeness = closeness,
    .copy_hashing = copy_hashing,
    .list_kernels = list_kernels,
    .count = count_calls,
    .count_fewest = count_fewest,
    .mark = mark,
};
