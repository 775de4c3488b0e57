/* Tests LMS's state, its errors and its counts. */
#include "tests/c/check.h"

#include "lms/hss.h"
#include "measure/checks/calls.h"
#include "measure/checks/instruments.h"
#include "tests/c/stateful.h"

/* The copy is in a block of exactly its length, so that ASan sees any overrun. */
static uint8_t *copy_of(const uint8_t *bytes, size_t length) {
    return memcpy(hbs_allocate(length, 1), bytes, length);
}

static void check_refusal(const hbs_scheme *scheme, const uint8_t *key, size_t length,
                          size_t capacity, hbs_status expected) {
    uint8_t *copy = copy_of(key, length), *signature = hbs_allocate(capacity, 1);
    CHECK(hbs_sign_stateful(scheme, signature, capacity, NULL, 0, copy, length) == expected);
    CHECK_SAME(copy, key, length);
    CHECK(signature[0] == 0 && memcmp(signature, signature + 1, capacity - 1) == 0);
    free(copy);
    free(signature);
}

/* ---- The life of a key ---- */

/* Reads the index from the leaves that a signature names. */
static uint64_t index_of(const hbs_scheme *scheme, const uint8_t *signature) {
    const lms_params *params = lms_params_of(scheme);
    uint64_t index = 0;
    for (size_t layer = params->levels; layer-- > 0;)
        index = index << params->set.height |
                lms_load_word(signature + LMS_WORD_BYTES + lms_layer_at(params, layer));
    return index;
}

/* A key that walks from `first` signs validly all the way, and arrives where a new one would be. It
 * is saved and loaded at every step. If it is used up then, it refuses. */
static void check_walk(const hbs_scheme *scheme, uint64_t first, uint64_t count) {
    const size_t key_bytes = scheme->secret_key_bytes;
    hbs_signed walker = key_at(scheme, NULL, first);
    uint64_t left = 0;
    for (uint64_t index = first; index < first + count; index++) {
        hbs_signed_sign(scheme, &walker);
        CHECK(index_of(scheme, walker.signature) == index);
        CHECK(hbs_signed_verify(scheme, &walker));
        uint8_t *loaded = copy_of(walker.secret_key, key_bytes);
        free(memset(walker.secret_key, 0, key_bytes));
        walker.secret_key = loaded;
        CHECK_OK(hbs_signatures_left(scheme, &left, loaded, key_bytes));
        CHECK(left == hbs_signatures_per_key(scheme) - index - 1);
    }
    if (left == 0) {
        check_refusal(scheme, walker.secret_key, key_bytes, scheme->signature_bytes,
                      HBS_ERR_KEY_USED_UP);
        CHECK(!memmem(walker.secret_key, key_bytes, walker.seed + LMS_ID_BYTES, 8));
    }
    hbs_signed arrived = key_at(scheme, &walker, first + count - 1);
    hbs_signed_sign(scheme, &arrived);
    CHECK_SAME(arrived.signature, walker.signature, scheme->signature_bytes);
    hbs_signed_free(&walker);
    hbs_signed_free(&arrived);
}

static void check_life(const char *name, const char *hash, uint64_t signatures) {
    const hbs_scheme scheme = scheme_named(name, hash, NULL, NULL);
    CHECK(hbs_signatures_per_key(&scheme) == signatures);
    check_walk(&scheme, 0, signatures);
}

static void check_wide_indices(void) {
    hbs_scheme scheme = scheme_named("lms-n24-h5-w2-l8", "sha256", NULL, NULL);
    for (size_t layers = 1; layers < 8; layers++) /* so many layers end a tree at once */
        check_walk(&scheme, (UINT64_C(3) << 5 * layers) - 2, 4);
    check_walk(&scheme, (UINT64_C(1) << 32) - 2, 4);
    check_walk(&scheme, (UINT64_C(1) << 40) - 34, 34);
#if !defined(HBS_SMALL_CODE)
    scheme = scheme_named("lms-n24-h10-w2-l8", "sha256", NULL, NULL);
    CHECK(hbs_signatures_per_key(&scheme) == UINT64_C(1) << 63);
    check_walk(&scheme, (UINT64_C(1) << 60) - 2, 4);
    check_walk(&scheme, (UINT64_C(1) << 63) - 3, 3);
#endif
}

/* Compares each tier's tuned engine with the paper engine, on a key that crosses into a new
 * tree. */
static void check_agreement(const char *name, const char *hash) {
    hbs_scheme scheme = scheme_named(name, hash, NULL, "paper");
    const uint64_t index = scheme.layers > 1 ? 31 : 8;
    hbs_signed expected = key_at(&scheme, NULL, index);
    hbs_signed_sign(&scheme, &expected);
    hbs_signed_sign(&scheme, &expected);
    for (size_t isa = 0; tier_runs(isa); isa++) {
        scheme = scheme_named(name, hash, hbs_isa_name(isa), "tuned");
        hbs_signed item = key_at(&scheme, &expected, index);
        hbs_signed_sign(&scheme, &item);
        hbs_signed_sign(&scheme, &item);
        CHECK(hbs_signed_verify(&scheme, &item));
        CHECK_SAME(item.signature, expected.signature, scheme.signature_bytes);
        CHECK_SAME(item.secret_key, expected.secret_key, scheme.secret_key_bytes);
        hbs_signed_free(&item);
    }
    hbs_signed_free(&expected);
}

/* ---- Bad input ---- */

static void check_bad_secret_keys(const hbs_scheme *scheme, hbs_signed *item) {
    const size_t length = scheme->secret_key_bytes, room = scheme->signature_bytes;
    uint8_t *key = item->secret_key;
    for (size_t at = 0; at < length; at += at < 200 || at > length - 60 ? 1 : 37) {
        const uint8_t bit = (uint8_t)(1 << hbs_random(&random_state) % 8);
        key[at] ^= bit;
        check_refusal(scheme, key, length, room,
                      at >= 4 && at < 8    ? HBS_ERR_KEY_VERSION
                      : at >= 8 && at < 16 ? HBS_ERR_KEY_MISMATCH
                                           : HBS_ERR_KEY_DAMAGED);
        key[at] ^= bit;
    }
    for (size_t cut = 0; cut < 30; cut++)
        check_refusal(scheme, key, cut, room, HBS_ERR_LENGTH);
    check_refusal(scheme, key, length - 1, room, HBS_ERR_LENGTH);
    check_refusal(scheme, key, length, room - 1, HBS_ERR_CAPACITY);
    CHECK(hbs_sign(scheme, item->signature, room, NULL, 0, key, length) == HBS_ERR_STATEFUL);
    hbs_key_seal(hbs_lms_key_frame(lms_params_of(scheme)), key, scheme->signatures_per_key + 1);
    check_refusal(scheme, key, length, room, HBS_ERR_KEY_DAMAGED);
}

/* Verifies the signature cut or extended to `length`, in a block of exactly that size. */
static hbs_status verify(const hbs_scheme *scheme, const hbs_signed *item, size_t length) {
    uint8_t *copy = hbs_allocate(length, 1);
    memcpy(copy, item->signature, hbs_min(length, scheme->signature_bytes));
    const hbs_status status = hbs_verify(scheme, copy, length, item->message, item->message_bytes,
                                         item->public_key, scheme->public_key_bytes);
    free(copy);
    return status;
}

/* No other small number, and no other with one bit changed, may stand in a word. */
static void check_word(const hbs_scheme *scheme, hbs_signed *item, uint8_t *word) {
    const uint32_t right = lms_load_word(word);
    for (uint32_t i = 0; i < 64; i++) {
        const uint32_t wrong = i < 32 ? i : right ^ 1U << i % 32;
        hbs_store_be(word, LMS_WORD_BYTES, wrong);
        CHECK((verify(scheme, item, scheme->signature_bytes) == HBS_OK) == (wrong == right));
    }
    hbs_store_be(word, LMS_WORD_BYTES, right);
}

static void check_forgeries(const hbs_scheme *scheme, hbs_signed *item) {
    const lms_params *params = lms_params_of(scheme);
    const size_t length = scheme->signature_bytes;
    hbs_signed_sign(scheme, item);
    for (size_t other = 0; other < length + 40; other++)
        CHECK(verify(scheme, item, other) == (other == length ? HBS_OK : HBS_ERR_BAD_SIGNATURE));
    for (size_t at = 0; at < length; at += 23) {
        item->signature[at] ^= 4;
        CHECK(verify(scheme, item, length) == HBS_ERR_BAD_SIGNATURE);
        item->signature[at] ^= 4;
    }
    check_word(scheme, item, item->signature);
    for (size_t layer = 0; layer < params->levels; layer++) {
        uint8_t *part = item->signature + LMS_WORD_BYTES + lms_layer_at(params, layer);
        uint8_t *key = layer + 1 < params->levels ? part - lms_public_key_bytes(&params->set)
                                                  : item->public_key + LMS_WORD_BYTES;
        uint8_t *const words[] = {part, part + LMS_OTS_CODE_AT,
                                  part + lms_tree_code_at(&params->set), key, key + LMS_WORD_BYTES};
        for (size_t i = 0; i < HBS_COUNT(words); i++)
            check_word(scheme, item, words[i]);
    }
    check_word(scheme, item, item->public_key);
    item->public_key[3]++;
    CHECK(verify(scheme, item, length) == HBS_ERR_KEY_MISMATCH);
    item->public_key[3] = LMS_MAX_LEVELS + 1;
    CHECK(verify(scheme, item, length) == HBS_ERR_UNKNOWN_OID);
    item->public_key[3] = (uint8_t)params->levels;
}

static void check_errors(const char *name, const char *hash, const char *other_hash) {
    const hbs_scheme other = scheme_named(name, other_hash, NULL, NULL);
    const hbs_scheme scheme = scheme_named(name, hash, NULL, NULL);
    hbs_signed item = key_at(&scheme, NULL, 5);
    check_forgeries(&scheme, &item);
    CHECK(verify(&other, &item, other.signature_bytes) == HBS_ERR_KEY_MISMATCH);
    check_refusal(&other, item.secret_key, scheme.secret_key_bytes, other.signature_bytes,
                  HBS_ERR_KEY_MISMATCH);
    CHECK(hbs_keygen_at_index(&scheme, item.public_key, scheme.public_key_bytes, item.secret_key,
                              scheme.secret_key_bytes, item.seed, scheme.seed_bytes,
                              scheme.signatures_per_key, NULL, NULL) == HBS_ERR_INDEX);
    check_bad_secret_keys(&scheme, &item);
    hbs_signed_free(&item);
}

static void check_names(void) {
    static const char *const wrong[] = {"lms",           "lms-n16-h5-w4",    "lms-n32-h6-w4",
                                        "lms-n32-h5-w3", "lms-n32-h5-w4-l9", "lms-n32-h5-w4-l2-l1"};
    hbs_scheme *made = NULL;
    for (size_t i = 0; i < HBS_COUNT(wrong); i++)
        CHECK(hbs_scheme_new(&made, wrong[i], "sha256", NULL, NULL) == HBS_ERR_UNKNOWN_SCHEME);
    CHECK(hbs_scheme_new(&made, "LMS_SHA256_M32_H5/LMOTS_SHA256_N32_W4", "haraka", NULL, NULL) ==
          HBS_ERR_HASH_MISMATCH);
    CHECK(!made);
}

/* ---- The worker's instruments ---- */

/* A leaf of this set has 67 chains of 16 calls, 34 blocks or 67 calls for its one-time key, and one
 * more. A node takes two. The kernels, the jobs and the formula must all agree with that. */
static void check_counts(const char *hash, uint64_t key_cost) {
    const hbs_scheme scheme = scheme_named("lms-n32-h5-w4", hash, NULL, NULL);
    const uint64_t expected = 32 * (UINT64_C(67) * 16 + key_cost + 1) + UINT64_C(31) * 2;
    hbs_scheme (*const ways[])(const hbs_scheme *,
                               hbs_calls *) = {hbs_counting, hbs_counting_fewest, hbs_counting_dry};
    for (size_t i = 0; i < HBS_COUNT(ways); i++) {
        hbs_calls calls = {0};
        const hbs_scheme counting = ways[i](&scheme, &calls);
        hbs_signed item = key_at(&counting, NULL, 0);
        CHECK(hbs_calls_total(&calls) == expected);
        hbs_signed_free(&item);
    }
    hbs_facts facts = {0};
    hbs_instruments_of(scheme.family)->facts(&scheme, &facts);
    CHECK((uint64_t)facts.blocks.keygen == expected);
}

static void check_tallest(const char *name, const char *hash) {
    const hbs_scheme scheme = scheme_named(name, hash, NULL, NULL);
    hbs_signed item = hbs_signed_new(&scheme, 59);
    hbs_signed_draw(&scheme, &item, &random_state);
    const hbs_single_leaf leaf = {item.seed,          item.public_key, item.signature, item.message,
                                  item.message_bytes, hbs_random_fill, &random_state,  false};
    CHECK(hbs_instruments_of(scheme.family)->sign_with_single_leaf(&scheme, &leaf));
    CHECK(hbs_signed_verify(&scheme, &item));
    item.message[0] ^= 1;
    CHECK(!hbs_signed_verify(&scheme, &item));
    CHECK(scheme.keygen_workspace_bytes + hbs_sign_heap_bytes(&scheme) + scheme.secret_key_bytes <
          1 << 20);
    hbs_signed_free(&item);
}

int main(void) {
    random_state = test_seed();
    name_skipped_tiers();
    check_names();
    check_errors("lms-n32-h5-w4", "sha256", "shake256");
    check_errors("lms-n24-h5-w2-l2", "haraka", "areion");
    check_life("lms-n32-h5-w8", "sha256", 32);
    check_wide_indices();
    check_agreement("lms-n32-h5-w2-l2", "sha256");
    check_agreement("lms-n24-h5-w4", "sha256");
    check_agreement("lms-n24-h5-w2", "shake256");
    check_agreement("lms-n24-h5-w2", "chacha12");
#if !defined(HBS_SMALL_CODE) /* minutes under the sanitizers */
    check_life("lms-n24-h10-w2", "sha256", 1024);
    check_life("lms-n24-h5-w2-l2", "sha256", 1024);
    check_life("lms-n24-h5-w2-l3", "sha256", 32768);
    check_agreement("lms-n24-h5-w8", "sha256");
    check_agreement("lms-n32-h5-w4", "haraka");
#else
    puts("skipped: the longer lives of keys and two comparisons, which the plain build makes");
#endif
    check_counts("sha256", 34);
    check_counts("haraka", 67);
    check_tallest("lms-n32-h25-w1-l8", "sha256");
    check_tallest("lms-n24-h20-w8", "haraka");
    return 0;
}
