/* Tests the phases with a clock that ticks once for each hash call, so that each count follows from
 * the definition of its scheme. */
#include "measure/cases/phases.h"
#include "primitives/batch/one_lane.h"
#include "sphincs-haraka/slhdsa/hash.h"
#include "sphincs-haraka/sphincs256/sphincs256.h"
#include "tests/c/check.h"
#include "xmss-haraka/hash.h"

static hbs_scheme plain;

static void tick(size_t times) {
    while (times--)
        hbs_phases_tick(0);
}

static void expect(long chains, long trees, long prg, long message) {
    const hbs_phases taken = hbs_phases_take();
    CHECK(taken.samples[HBS_CHAINS] == chains);
    CHECK(taken.samples[HBS_TREES] == trees);
    CHECK(taken.samples[HBS_PRG] == prg);
    CHECK(taken.samples[HBS_MESSAGE] == message);
    CHECK(taken.samples[HBS_REST] == 0);
}

/* ---- SPHINCS-256 ---- */

static void chains(hbs_node *out, const hbs_node *in, size_t count, const hbs_node *masks,
                   size_t steps) {
    (void)masks;
    hbs_move_nodes(out, in, count);
    tick(count * steps);
}

static void join(hbs_node *out, const hbs_node *left, const hbs_node *right, size_t stride,
                 size_t count, const hbs_node mask[2]) {
    (void)out, (void)left, (void)right, (void)stride, (void)mask;
    tick(count);
}

static void stream(uint8_t *out, size_t length, const uint8_t key[32]) {
    sphincs256_params_of(&plain)->prg->stream(out, length, key);
    tick(length / sizeof(hbs_node));
}

static void next(hbs_row out[2], hbs_streams *streams) {
    sphincs256_params_of(&plain)->prg->next(out, streams);
    tick((size_t)2 * HBS_ROW_LANES);
}

/* A key is 32 leaves of 67 chains. The tuned engine makes its secrets in pairs. */
static void test_sphincs256(const char *engine, long secrets) {
    static const hbs_kernel kernel = {.chains = chains, .join = join, HBS_ONE_LANE};
    hbs_scheme scheme = plain = sphincs256("haraka", NULL, engine);
    hbs_prg prg = *sphincs256_params_of(&scheme)->prg;
    prg.stream = stream;
    prg.next = next;
    sphincs256_params_of(&scheme)->prg = &prg;
    scheme.kernels.wide = scheme.kernels.narrow = &kernel;

    const hbs_scheme marking = hbs_marking(&scheme);
    hbs_signed item = hbs_signed_new(&scheme, 0);
    tick(5); /* outside an operation */
    hbs_marked_keygen(&marking, &item);
    expect(32L * 67 * 15, 32 * 66 + 31, 32 * secrets, 0);
    hbs_signed_free(&item);
}

/* ---- XMSS ---- */

static void walk(xmss_hasher *hasher, const xmss_chain *jobs, size_t count, bool from_secret) {
    (void)hasher;
    for (size_t i = 0; i < count; i++)
        tick((size_t)from_secret + jobs[i].to - jobs[i].from);
}

static void join_pairs(xmss_hasher *hasher, const xmss_pair *jobs, size_t count) {
    (void)hasher, (void)jobs;
    tick(count);
}

static void unpack(xmss_hasher *hasher, uint8_t *value) {
    memset(value, 0, hasher->params->set.n);
}

/* A job in rows ticks once for all its leaves. */
static void test_xmss(bool in_rows) {
    static const xmss_engine rows = {.walk = walk, .join = join_pairs, .unpack = unpack};
    const xmss_engine engine = {
        .walk = walk, .join = join_pairs, .in_rows = in_rows ? &rows : NULL};
    const long jobs = in_rows ? 1024 / HBS_ROW_LANES : 1024;
    hbs_scheme scheme = scheme_named("xmss-10", "haraka", NULL, NULL);
    xmss_params_of(&scheme)->engine = &engine;
    const hbs_scheme marking = hbs_marking(&scheme);
    hbs_signed item = hbs_signed_new(&scheme, 0);
    hbs_marked_keygen(&marking, &item);
    expect(jobs * 67 * 15, jobs * 66 + 1023, jobs * 67, 0);
    hbs_signed_free(&item);
}

/* ---- SLH-DSA ---- */

static void hash_lanes(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                       size_t lanes) {
    (void)tweak, (void)count;
    *out = *in;
    tick(lanes);
}

static void start_form(slhdsa_hasher *hasher) {
    slhdsa_params_of(&plain)->form->start(hasher);
    hasher->f.kernel.hash = hasher->t.kernel.hash = hash_lanes;
}

static void hash_one(const slhdsa_hasher *hasher, uint8_t *out, const hbs_node *address,
                     const uint8_t *values, size_t count) {
    (void)address, (void)count;
    memmove(out, values, hasher->set->n);
    tick(1);
}

static void digest(const slhdsa_hasher *hasher, uint8_t *out, size_t length, const uint8_t *r,
                   const uint8_t *root, const slhdsa_message *message) {
    slhdsa_params_of(&plain)->form->digest(hasher, out, length, r, root, message);
    tick(1);
}

/* 128f has 22 layers of 8 leaves of 35 chains, and 33 FORS trees of 64 leaves. */
static void test_slhdsa(const char *hash, const char *engine) {
    hbs_scheme scheme = plain = scheme_named("slhdsa-128f", hash, NULL, engine);
    const slhdsa_form form = {start_form, hash_one, slhdsa_params_of(&plain)->form->randomize,
                              digest};
    slhdsa_params_of(&scheme)->form = &form;
    const hbs_scheme marking = hbs_marking(&scheme);
    hbs_signed item = hbs_signed_new(&scheme, 0);
    hbs_marked_keygen(&marking, &item);
    expect(8L * 35 * 15, 8 + 7, 8L * 35, 0);
    if (scheme.engine == HBS_ENGINE_TUNED) { /* which computes every node once */
        hbs_marked_sign(&marking, &item);
        expect(22 * 8 * 35 * 15 + 33 * 64, 22 * 15 + 33 * 63 + 1, 22 * 8 * 35 + 33 * 64, 1);
    }
    hbs_signed_free(&item);
}

/* ---- The wrappers change no byte ---- */

static void test_same_bytes(const char *name, const char *hash, const char *engine) {
    const hbs_scheme scheme = scheme_named(name, hash, NULL, engine);
    const hbs_scheme marking = hbs_marking(&scheme);
    hbs_signed ours = hbs_signed_new(&scheme, 59), theirs = hbs_signed_new(&scheme, 59);
    hbs_marked_keygen(&marking, &ours);
    hbs_marked_sign(&marking, &ours);
    hbs_signed_keygen(&scheme, &theirs);
    hbs_signed_sign(&scheme, &theirs);
    CHECK_SAME(ours.signature, theirs.signature, scheme.signature_bytes);
    CHECK(hbs_marked_verify(&marking, &theirs));
    hbs_signed_free(&ours);
    hbs_signed_free(&theirs);
}

int main(void) {
    test_sphincs256("paper", 67);
    test_sphincs256("tuned", 68);
    test_xmss(false);
    test_xmss(true);
    static const char *const engines[] = {"paper", "tuned"};
    for (size_t i = 0; i < HBS_COUNT(engines); i++) {
        test_slhdsa("sha256", engines[i]);
        test_slhdsa("shake256", engines[i]);
        test_slhdsa("haraka", engines[i]);
        test_slhdsa("chacha12", engines[i]);
        test_same_bytes("sphincs256", "haraka", engines[i]);
        test_same_bytes("xmssmt-20/4", "haraka", engines[i]);
        test_same_bytes("slhdsa-128f", "haraka", engines[i]);
    }
    return 0;
}
