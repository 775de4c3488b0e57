/* Tests SLH-DSA's kernels in lanes against single calls, its counts, and bad input. */
#include "tests/c/check.h"

#include "measure/checks/calls.h"
#include "measure/checks/instruments.h"
#include "measure/checks/known_answer.h"
#include "measure/checks/signed.h"
#include "sphincs-haraka/slhdsa/tuned.h"

static uint64_t random_state;

/* The addresses are random, so that a lost byte would show. The tweak's change stays in their
 * second half. */
static void check_lanes(const slhdsa_hasher *hasher, size_t count, size_t lanes) {
    static hbs_row in[SLHDSA_MAX_CHAINS], addresses, out;
    const slhdsa_set *set = hasher->set;
    const slhdsa_lanes *function = count == 1 ? &hasher->f : &hasher->t;
    hbs_place places[HBS_ROW_LANES];
    hbs_random_fill(&random_state, in, count * sizeof *in);
    hbs_random_fill(&random_state, places, sizeof places);
    for (size_t lane = 0; lane < lanes; lane++) {
        places[lane].layer %= 256;
        places[lane].leaf %= UINT32_MAX;
        slhdsa_put_address(function->kernel.layout, &addresses, lane,
                           slhdsa_address(set, places[lane], 0, lane << 20, 0));
    }
    slhdsa_hash_rows(hasher, &out, in, count, lanes, &addresses, SLHDSA_FORS_PRF, 0x102, 0x3040506);

    for (size_t lane = 0; lane < lanes; lane++) {
        uint8_t values[SLHDSA_MAX_CHAINS * SLHDSA_MAX_N], found[SLHDSA_MAX_N];
        for (size_t i = 0; i < count; i++)
            slhdsa_get(function->kernel.layout, values + i * set->n, &in[i], lane, set->n);
        slhdsa_hash(
            hasher, values,
            slhdsa_address(set, places[lane], SLHDSA_FORS_PRF, lane << 20 | 0x102, 0x3040506),
            values, count);
        slhdsa_get(function->kernel.layout, found, &out, lane, set->n);
        CHECK_SAME(found, values, set->n);
    }
}

/* Counts up to 18 put the padding at every place in a block. */
static void check_kernels(hbs_scheme scheme) {
    uint8_t seed[SLHDSA_MAX_N];
    hbs_random_fill(&random_state, seed, sizeof seed);
    const slhdsa_params *params = slhdsa_params_of(&scheme);
    slhdsa_hasher hasher = {
        .params = params, .set = &params->set, .kernels = &scheme.kernels, .public_seed = seed};
    params->form->start(&hasher);
    for (size_t count = 1; count <= 18; count++)
        check_lanes(&hasher, count, 1 + count % 3);
    for (size_t lanes = 7; lanes <= HBS_ROW_LANES; lanes += 5)
        for (size_t count = 1; count <= 2; count++)
            check_lanes(&hasher, count, lanes);
}

static hbs_calls signing_calls(const hbs_scheme *scheme,
                               hbs_scheme (*counter)(const hbs_scheme *, hbs_calls *)) {
    hbs_signed item = hbs_signed_new(scheme, 59);
    hbs_signed_draw(scheme, &item, &(uint64_t){random_state}); /* the same for every counter */
    hbs_signed_keygen(scheme, &item);
    hbs_calls calls = {0};
    const hbs_scheme counting = counter(scheme, &calls);
    hbs_signed_sign(&counting, &item);
    CHECK(hbs_signed_verify(scheme, &item));
    hbs_signed_free(&item);
    return calls;
}

/* Signing computes every node once: 176 leaves of 35 chains, 33 FORS trees of 64 leaves, and the T
 * of their roots. */
static void check_counts(void) {
    enum { F = 176 * 35 * 16 + 33 * 64 * 2, H = 22 * 7 + 33 * 63 };
    const hbs_scheme tuned = scheme_named("slhdsa-128f", "haraka", NULL, "tuned");
    CHECK(signing_calls(&tuned, hbs_counting).h == F + 3 * H + 176 * 19 + 18);

    const hbs_scheme paper = scheme_named("SLH-DSA-SHA2-128f", NULL, NULL, "paper");
    /* The fewest calls leave out the top layer's climb from its leaf, that leaf's T, and the last
     * steps of its chains. */
    const uint64_t most = F + H + 176 * 10 + 9 - 3 - 10;
    const uint64_t fewest = signing_calls(&paper, hbs_counting_fewest).blocks;
    CHECK(fewest < most && fewest > most - (uint64_t)35 * 15);
    CHECK(signing_calls(&paper, hbs_counting).blocks == fewest);
}

enum { SIGNATURE_BYTES = 17088, PUBLIC_BYTES = 32, SECRET_BYTES = 64 };
static uint8_t public_key[PUBLIC_BYTES], secret_key[SECRET_BYTES], context[256];
static uint8_t signature[SIGNATURE_BYTES + 1];

static hbs_status sign(const hbs_scheme *scheme, size_t context_bytes, hbs_sign_mode mode) {
    return hbs_sign_with_context(scheme, signature, SIGNATURE_BYTES, NULL, 0, context,
                                 context_bytes, secret_key, SECRET_BYTES, mode);
}

static hbs_status verify(const hbs_scheme *scheme, size_t signature_bytes, size_t context_bytes) {
    return hbs_verify_with_context(scheme, signature, signature_bytes, NULL, 0, context,
                                   context_bytes, public_key, PUBLIC_BYTES);
}

static void check_modes_and_damage(hbs_scheme scheme) {
    CHECK_OK(hbs_keygen(&scheme, public_key, PUBLIC_BYTES, secret_key, SECRET_BYTES));
    const size_t most = hbs_most_context_bytes(&scheme);
    const hbs_status too_long = most ? HBS_ERR_CONTEXT_LENGTH : HBS_ERR_NO_CONTEXT;
    hbs_node first;
    for (hbs_sign_mode mode = HBS_DETERMINISTIC; mode <= HBS_HEDGED; mode++) {
        CHECK_OK(sign(&scheme, most, mode));
        memcpy(&first, signature, sizeof first);
        CHECK_OK(sign(&scheme, most, mode));
        CHECK((memcmp(&first, signature, sizeof first) == 0) == (mode == HBS_DETERMINISTIC));
        CHECK(sign(&scheme, most + 1, mode) == too_long);
        CHECK_OK(verify(&scheme, SIGNATURE_BYTES, most));
    }
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the fault */
    CHECK(sign(&scheme, 0, HBS_HEDGED + 1) == HBS_ERR_ARGUMENT);
    CHECK(verify(&scheme, SIGNATURE_BYTES, most + 1) == too_long);
    CHECK(!most || verify(&scheme, SIGNATURE_BYTES, most - 1) == HBS_ERR_BAD_SIGNATURE);
    CHECK(verify(&scheme, SIGNATURE_BYTES - 1, most) == HBS_ERR_BAD_SIGNATURE);
    CHECK(verify(&scheme, SIGNATURE_BYTES + 1, most) == HBS_ERR_BAD_SIGNATURE);
    CHECK(hbs_verify(&scheme, signature, SIGNATURE_BYTES, NULL, 0, public_key, PUBLIC_BYTES - 1) ==
          HBS_ERR_LENGTH);
    CHECK(hbs_sign(&scheme, signature, SIGNATURE_BYTES, NULL, 0, secret_key, SECRET_BYTES - 1) ==
          HBS_ERR_LENGTH);
    CHECK(hbs_sign_with_context(&scheme, signature, SIGNATURE_BYTES, NULL, 0, NULL, 1, secret_key,
                                SECRET_BYTES, HBS_HEDGED) == HBS_ERR_ARGUMENT);
    for (size_t at = 0; at < SIGNATURE_BYTES; at += (SIGNATURE_BYTES - 1) / 7) {
        signature[at] ^= 1;
        CHECK(verify(&scheme, SIGNATURE_BYTES, most) == HBS_ERR_BAD_SIGNATURE);
        signature[at] ^= 1;
    }
}

static void check_other_schemes(void) {
    hbs_scheme scheme = sphincs256("haraka", NULL, NULL);
    CHECK(sign(&scheme, 1, HBS_DETERMINISTIC) == HBS_ERR_NO_CONTEXT);
    CHECK(sign(&scheme, 0, HBS_HEDGED) == HBS_ERR_NO_HEDGING);
    CHECK(sign(NULL, 0, HBS_HEDGED) == HBS_ERR_ARGUMENT);
    scheme = scheme_named("xmss-10", "haraka", NULL, NULL);
    CHECK(sign(&scheme, 0, HBS_DETERMINISTIC) == HBS_ERR_STATEFUL);
    CHECK(verify(&scheme, SIGNATURE_BYTES, 1) == HBS_ERR_NO_CONTEXT);
    CHECK(hbs_scheme_find(&scheme, "SLH-DSA-SHA2-129f", NULL, NULL, NULL, 0) ==
          HBS_ERR_UNKNOWN_SCHEME);
    CHECK(hbs_scheme_find(&scheme, "SLH-DSA-SHA2-128f", "sha256", NULL, NULL, 0) ==
          HBS_ERR_HASH_MISMATCH);
}

static bool is_near(double formula, uint64_t counted, double tolerance) {
    return formula - (double)counted <= tolerance && (double)counted - formula <= tolerance;
}

/* The work of one signature varies with its digits, so the formula is held against a mean. Each
 * message has its own key, because the few leaves of a small set always sign the same digits. */
static void check_formula(const char *name, const char *hash) {
    enum { MESSAGES = 200 };
    const hbs_scheme scheme = scheme_named(name, hash, NULL, NULL);
    const hbs_work formula = hbs_facts_of(&scheme).blocks;
    hbs_signed item = hbs_signed_new(&scheme, 8);
    hbs_calls keygen = {0}, signing = {0}, verifying = {0};
    hbs_signed_draw(&scheme, &item, &random_state);
    hbs_scheme counting = hbs_counting_fewest(&scheme, &keygen);
    hbs_signed_keygen(&counting, &item);
    for (size_t i = 0; i < MESSAGES; i++) {
        hbs_signed_draw(&scheme, &item, &random_state);
        hbs_signed_keygen(&scheme, &item);
        counting = hbs_counting_fewest(&scheme, &signing);
        hbs_signed_sign(&counting, &item);
        counting = hbs_counting_fewest(&scheme, &verifying);
        CHECK(hbs_signed_verify(&counting, &item));
    }
    const double tolerance = 0.03 * formula.verify;
    CHECK(is_near(formula.keygen, hbs_calls_total(&keygen), 0));
    CHECK(is_near(formula.sign, hbs_calls_total(&signing) / MESSAGES, tolerance));
    CHECK(is_near(formula.verify, hbs_calls_total(&verifying) / MESSAGES, tolerance));
    hbs_signed_free(&item);
}

/* Each signature is fresh, and the search changes only the end of the message. */
static void check_single_leaf(const char *name, const char *hash, size_t length) {
    const hbs_scheme scheme = scheme_named(name, hash, NULL, NULL);
    hbs_signed item = hbs_signed_new(&scheme, length), first = hbs_signed_new(&scheme, length);
    hbs_signed_draw(&scheme, &item, &random_state);
    memcpy(first.message, item.message, length);
    hbs_single_leaf request = {item.seed, item.public_key, item.signature, item.message,
                               length,    hbs_random_fill, &random_state,  false};
    for (size_t i = 0; i < 3; i++, request.again = true) {
        CHECK(hbs_instruments_of(scheme.family)->sign_with_single_leaf(&scheme, &request));
        CHECK(hbs_signed_verify(&scheme, &item));
        CHECK(memcmp(first.signature, item.signature, scheme.signature_bytes) != 0);
        memcpy(first.signature, item.signature, scheme.signature_bytes);
    }
    CHECK_SAME(first.message, item.message, length - hbs_min(length, 4));
    hbs_signed_free(&item);
    hbs_signed_free(&first);
}

int main(void) {
    random_state = test_seed();
    name_skipped_tiers();
    static const char *const names[] = {"slhdsa-128f",         "slhdsa-192f",
                                        "slhdsa-256f",         "slhdsa-128f-generic",
                                        "slhdsa-192f-generic", "slhdsa-256f-generic"};
    for (size_t isa = 0; tier_runs(isa); isa++)
        for (size_t hash = 0; hbs_hash_name(hash); hash++)
            for (size_t i = 0; i < HBS_COUNT(names); i++)
                check_kernels(scheme_named(names[i], hbs_hash_name(hash), hbs_isa_name(isa), NULL));
    /* This check borrows an answer of SPHINCS-256, whose PRG must then be of the same tier. */
    const hbs_scheme research =
        scheme_named("slhdsa-128f", "chacha12", tier_runs(1) ? hbs_isa_name(1) : NULL, NULL);
    CHECK(strcmp(hbs_check_scheme(&research), "self-checked") == 0);
    check_counts();
    check_formula("slhdsa-n24-h2-d2-a3-k5-lgw3", "sha256");
    check_formula("slhdsa-n32-h1-d1-a2-k1-lgw1", "shake256");
    check_formula("slhdsa-n16-h2-d1-a4-k3-lgw5", "haraka");
    check_formula("slhdsa-n24-h2-d2-a3-k1-lgw2-generic", "haraka");
    check_single_leaf("SLH-DSA-SHAKE-192-24", NULL, 59);
    check_single_leaf("SLH-DSA-SHA2-256-24", NULL, 1 << 20);
    check_single_leaf("slhdsa-n16-h50-d2-a26-k64-lgw2", "haraka", 1000);
    check_single_leaf("slhdsa-128-24-generic", "haraka", 1);
    check_single_leaf("slhdsa-128s", "sha256", 0);
    check_modes_and_damage(scheme_named("SLH-DSA-SHA2-128f", NULL, NULL, NULL));
    check_modes_and_damage(scheme_named("slhdsa-128f", "haraka", NULL, NULL));
    check_modes_and_damage(scheme_named("slhdsa-128f-generic", "haraka", NULL, NULL));
    check_other_schemes();
    return 0;
}
