#include "measure/checks/calls.h"

#include "measure/base/random.h"
#include "primitives/batch/batch.h"
#include "primitives/batch/one_lane.h"
#include "sphincs-haraka/slhdsa/hash.h"
#include "sphincs-haraka/sphincs256/sphincs256.h"

static hbs_kernels real;
static hbs_calls *tally;

static void chains(hbs_node *out, const hbs_node *in, size_t count, const hbs_node *masks,
                   size_t steps) {
    tally->f += count * steps;
    tally->f_by_eights += count == 8 ? count * steps : 0;
    hbs_batch_chains(&real, out, in, count, masks, steps);
}

static void join(hbs_node *out, const hbs_node *left, const hbs_node *right, size_t stride,
                 size_t count, const hbs_node mask[2]) {
    tally->h += count;
    tally->h_by_eights += count == 8 ? count : 0;
    for (size_t i = 0; i < count; i++)
        hbs_single_join(&real, &out[i], &left[i * stride], &right[i * stride], mask);
}

static void extend(hbs_node *out, const hbs_left *left, const hbs_node *right, size_t count,
                   const hbs_node *mask, bool xor_into) {
    for (size_t i = 0; i < count; i++) {
        hbs_node result;
        join(&result, &left->node, &right[i], 1, 1, (const hbs_node[]){hbs_no_mask[0], *mask});
        if (xor_into)
            hbs_xor_bytes(result.bytes, out[i].bytes, sizeof result);
        out[i] = result;
    }
}

static const hbs_kernel counting_kernel = {
    .name = "counting", .chains = chains, .join = join, .extend = extend, HBS_ONE_LANE};

/* ---- SLH-DSA: a form that counts its calls ---- */

static slhdsa_params real_params;
static hbs_tweak_fn *real_f, *real_t;

/* A hash of `count` values in each of `lanes`. */
static void count_tweaked(size_t count, size_t lanes, bool with_prefix) {
    const slhdsa_set *set = &real_params.set;
    const hbs_digest_kernels *digest = count == 1 ? &real_params.digest : &real_params.long_digest;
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

static void hash_lanes(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                       size_t lanes) {
    count_tweaked(count, lanes, false);
    (count == 1 ? real_f : real_t)(out, tweak, in, count, lanes);
}

static void hash_one(const slhdsa_hasher *hasher, uint8_t *out, const hbs_node *address,
                     const uint8_t *values, size_t count) {
    count_tweaked(count, 1, !hasher->params->engine->keeps_prefix);
    real_params.form->hash(hasher, out, address, values, count);
}

static void start_form(slhdsa_hasher *hasher) {
    hasher->f = hasher->t = (slhdsa_lanes){0};
    real_params.form->start(hasher);
    real_f = hasher->f.kernel.hash;
    real_t = hasher->t.kernel.hash;
    hasher->f.kernel.hash = hasher->t.kernel.hash = hash_lanes;
}

static const slhdsa_form *counting_form(const slhdsa_params *params) {
    static slhdsa_form form;
    real_params = *params;
    form = (slhdsa_form){start_form, hash_one, params->form->randomize, params->form->digest};
    return &form;
}

hbs_scheme hbs_counting(const hbs_scheme *scheme, hbs_calls *calls) {
    real = scheme->kernels;
    tally = calls;
    hbs_scheme copy = *scheme;
    if (scheme->slhdsa.form)
        copy.slhdsa.form = counting_form(&scheme->slhdsa);
    else
        copy.kernels.wide = copy.kernels.narrow = &counting_kernel;
    return copy;
}

/* ---- XMSS: an engine that counts its jobs ---- */

static bool dry;

/* One call of a keyed function, of whose input the first `constant` bytes never change. */
static void count_hash(const xmss_params *params, size_t constant, size_t varying, uint64_t times) {
    const size_t prefix = params->set.prefix_bytes + constant;
    if (params->set.standard)
        tally->blocks += times * (hbs_digest_blocks(&params->digest, prefix + varying) -
                                  prefix / params->digest.block_bytes);
    else
        tally->h += times * varying / sizeof(hbs_node);
}

/* `steps` chain steps if `values` is 1, or nodes if it is 2, with `secrets` derived first. */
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

static void start(xmss_hasher *hasher) {
    if (!dry)
        hbs_xmss_tuned.start(hasher);
}

static void walk(xmss_hasher *hasher, const xmss_chain *jobs, size_t count, bool from_secret) {
    for (size_t i = 0; i < count; i++)
        count_job(hasher->params, &jobs[i].address, from_secret,
                  (uint64_t)jobs[i].to - jobs[i].from, 1);
    if (!dry)
        hbs_xmss_tuned.walk(hasher, jobs, count, from_secret);
}

static void join_pairs(xmss_hasher *hasher, const xmss_pair *jobs, size_t count) {
    for (size_t i = 0; i < count; i++)
        count_job(hasher->params, &jobs[i].address, 0, 1, 2);
    if (dry) /* a root is the last of its batch, and needs digits like any other's */
        hbs_random_fill(&(uint64_t){hbs_calls_total(tally)}, jobs[count - 1].out,
                        hasher->params->set.n);
    else
        hbs_xmss_tuned.join(hasher, jobs, count);
}

/* The tuned engines compute nothing twice, so their calls are the fewest. But SLH-DSA's also
 * finishes the top tree, in lanes that run anyway, so there the order of FIPS 205 is counted. */
hbs_scheme hbs_counting_fewest(const hbs_scheme *scheme, hbs_calls *calls) {
    static const xmss_engine counting_engine = {.start = start, .walk = walk, .join = join_pairs};
    hbs_scheme copy = scheme->xmss.engine ? *scheme : hbs_counting(scheme, calls);
    copy.engine = HBS_ENGINE_TUNED;
    if (scheme->xmss.engine) {
        copy.xmss.engine = &counting_engine;
    } else if (scheme->slhdsa.engine) {
        static slhdsa_engine sparing;
        sparing = hbs_slhdsa_paper;
        sparing.keeps_prefix = true;
        copy.slhdsa.engine = &sparing;
    } else {
        copy.sign_workspace_bytes = hbs_sphincs256_tuned.sign_workspace_bytes;
    }
    tally = calls;
    dry = false;
    return copy;
}

hbs_scheme hbs_counting_dry(const hbs_scheme *scheme, hbs_calls *calls) {
    const hbs_scheme copy = hbs_counting_fewest(scheme, calls);
    dry = true;
    return copy;
}
