/* Tests XMSS's state, its errors and its counts. */
#include "tests/c/check.h"

#include "measure/checks/calls.h"
#include "tests/c/stateful.h"
#include "xmss-haraka/hash.h"
#include "xmss-haraka/key.h"

/* A key that walks from `first` signs validly all the way, and arrives where a new one would be. */
static void check_walk(const hbs_scheme *scheme, uint64_t first, uint64_t count) {
    hbs_signed walker = key_at(scheme, NULL, first);
    for (uint64_t i = 1; i <= count; i++) {
        hbs_signed_sign(scheme, &walker);
        CHECK(hbs_signed_verify(scheme, &walker));
        uint64_t left;
        CHECK_OK(hbs_signatures_left(scheme, &left, walker.secret_key, scheme->secret_key_bytes));
        CHECK(left == hbs_signatures_per_key(scheme) - first - i);
    }
    hbs_signed arrived = key_at(scheme, &walker, first + count - 1);
    hbs_signed_sign(scheme, &arrived);
    CHECK_SAME(arrived.signature, walker.signature, scheme->signature_bytes);
    hbs_signed_free(&walker);
    hbs_signed_free(&arrived);
}

static void check_traversal(void) {
    hbs_scheme scheme = scheme_named("xmssmt-60/12-masked", "haraka", NULL, NULL);
    for (size_t layers = 1; layers < 12; layers += 2) /* so many layers end a tree at once */
        check_walk(&scheme, (UINT64_C(3) << 5 * layers) - 2, 4);
    check_walk(&scheme, (UINT64_C(1) << 60) - 34, 34);
    scheme = scheme_named("xmssmt-20/4-masked", "haraka", NULL, NULL);
    check_walk(&scheme, hbs_random(&random_state) % 1000000, 70);
    scheme = scheme_named("xmssmt-20/2-masked", "haraka", NULL, NULL);
    check_walk(&scheme, 16 * 1024 - 1 - hbs_random(&random_state) % 20, 60);
}

/* Compares each tier's tuned engine with the paper engine, on a key that crosses into a new
 * tree. */
static void check_agreement(const char *name, const char *hash) {
    hbs_scheme scheme = scheme_named(name, hash, NULL, "paper");
    hbs_signed expected = key_at(&scheme, NULL, 31);
    hbs_signed_sign(&scheme, &expected);
    hbs_signed_sign(&scheme, &expected);
    for (size_t isa = 0; tier_runs(isa); isa++) {
        scheme = scheme_named(name, hash, hbs_isa_name(isa), "tuned");
        hbs_signed item = key_at(&scheme, &expected, 31);
        hbs_signed_sign(&scheme, &item);
        hbs_signed_sign(&scheme, &item);
        CHECK(hbs_signed_verify(&scheme, &item));
        CHECK_SAME(item.signature, expected.signature, scheme.signature_bytes);
        CHECK_SAME(item.secret_key, expected.secret_key, scheme.secret_key_bytes);
        hbs_signed_free(&item);
    }
    hbs_signed_free(&expected);
}

/* The key is in a block of exactly its length, so that ASan sees any overrun. */
static void check_refusal(const hbs_scheme *scheme, const uint8_t *key, size_t length,
                          size_t capacity, hbs_status expected) {
    uint8_t *copy = memcpy(hbs_allocate(length, 1), key, length);
    uint8_t *signature = hbs_allocate(capacity, 1);
    CHECK(hbs_sign_stateful(scheme, signature, capacity, NULL, 0, copy, length) == expected);
    CHECK_SAME(copy, key, length);
    CHECK(signature[0] == 0 && memcmp(signature, signature + 1, capacity - 1) == 0);
    free(copy);
    free(signature);
}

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
    for (size_t at = 31; at < length;
         at += 8) { /* the index and one more bit, which must not cancel */
        key[23] ^= 0x80;
        key[at] ^= 0x80;
        check_refusal(scheme, key, length, room, HBS_ERR_KEY_DAMAGED);
        key[23] ^= 0x80;
        key[at] ^= 0x80;
    }
    for (size_t cut = 0; cut < 30; cut++)
        check_refusal(scheme, key, cut, room, HBS_ERR_LENGTH);
    check_refusal(scheme, key, length - 1, room, HBS_ERR_LENGTH);
    check_refusal(scheme, key, length, room - 1, HBS_ERR_CAPACITY);
    CHECK(hbs_sign(scheme, item->signature, room, NULL, 0, key, length) == HBS_ERR_STATEFUL);

    /* Damage that the checksum misses gives a bad signature, and nothing worse. */
    const xmss_set *set = &xmss_params_of(scheme)->set;
    for (int trial = 0; trial < 20; trial++) {
        hbs_random_fill(&random_state, key, length);
        hbs_xmss_key_seal(set, key,
                          hbs_random(&random_state) % scheme->signatures_per_key |
                              (trial % 2 ? 1023 : 0));
        hbs_signed_sign(scheme, item);
        CHECK(!hbs_signed_verify(scheme, item));
    }
    hbs_xmss_key_seal(set, key, scheme->signatures_per_key);
    check_refusal(scheme, key, length, room, HBS_ERR_KEY_USED_UP);
    hbs_xmss_key_seal(set, key, scheme->signatures_per_key + 1);
    check_refusal(scheme, key, length, room, HBS_ERR_KEY_DAMAGED);
}

static hbs_status verify(const hbs_scheme *scheme, const hbs_signed *item, size_t signature_bytes,
                         size_t key_bytes) {
    return hbs_verify(scheme, item->signature, signature_bytes, item->message, item->message_bytes,
                      item->public_key, key_bytes);
}

static void check_flips(const hbs_scheme *scheme, hbs_signed *item, uint8_t *bytes, size_t length,
                        size_t stride) {
    for (size_t at = 0; at < length; at += stride) {
        const uint8_t bit = (uint8_t)(1 << hbs_random(&random_state) % 8);
        bytes[at] ^= bit;
        CHECK(verify(scheme, item, scheme->signature_bytes, scheme->public_key_bytes) ==
              HBS_ERR_BAD_SIGNATURE);
        bytes[at] ^= bit;
    }
}

static void check_forgeries(const hbs_scheme *scheme, hbs_signed *item) {
    const size_t signature = scheme->signature_bytes, key = scheme->public_key_bytes;
    hbs_signed_sign(scheme, item);
    check_flips(scheme, item, item->signature, 8, 1);
    check_flips(scheme, item, item->signature, signature, 157);
    check_flips(scheme, item, item->message, item->message_bytes, 29);
    check_flips(scheme, item, item->public_key + 4, key - 4, 21);
    item->signature[0] ^= 0x80; /* an index past the last */
    CHECK(verify(scheme, item, signature, key) == HBS_ERR_BAD_SIGNATURE);
    item->signature[0] ^= 0x80;
    CHECK(verify(scheme, item, signature - 1, key) == HBS_ERR_BAD_SIGNATURE);
    CHECK(verify(scheme, item, signature, key - 1) == HBS_ERR_LENGTH);
    CHECK(verify(scheme, item, signature, 3) == HBS_ERR_LENGTH);
    CHECK_OK(verify(scheme, item, signature, key));
    item->public_key[0] ^= 1;
    CHECK(verify(scheme, item, signature, key) == HBS_ERR_UNKNOWN_OID);
    item->public_key[0] ^= 1;
}

static void check_errors(const char *name) {
    const hbs_scheme other = scheme_named(name, "areion", NULL, NULL);
    const hbs_scheme scheme = scheme_named(name, "haraka", NULL, NULL);
    hbs_signed item = key_at(&scheme, NULL, 5);
    check_forgeries(&scheme, &item);
    CHECK(verify(&other, &item, other.signature_bytes, other.public_key_bytes) ==
          HBS_ERR_KEY_MISMATCH);
    check_refusal(&other, item.secret_key, scheme.secret_key_bytes, other.signature_bytes,
                  HBS_ERR_KEY_MISMATCH);
    CHECK(hbs_keygen_at_index(&scheme, item.public_key, scheme.public_key_bytes, item.secret_key,
                              scheme.secret_key_bytes, item.seed, scheme.seed_bytes,
                              scheme.signatures_per_key, NULL, NULL) == HBS_ERR_INDEX);
    check_bad_secret_keys(&scheme, &item);
    hbs_signed_free(&item);
}

static void check_names(void) {
    hbs_scheme *made = NULL;
    CHECK(hbs_scheme_new(&made, "XMSS-SHA2_10_256", "sha256", NULL, NULL) == HBS_ERR_HASH_MISMATCH);
    CHECK(hbs_scheme_new(&made, "xmss-10-masked", "SHA256", NULL, NULL) == HBS_ERR_HASH_MISMATCH);
    CHECK(hbs_scheme_new(&made, "xmss-10-masked", "shake256", NULL, NULL) == HBS_ERR_HASH_MISMATCH);
    CHECK(hbs_scheme_new(&made, "xmss-10", NULL, NULL, NULL) == HBS_ERR_ARGUMENT);
    CHECK(!made);
}

/* Counting jobs must give the calls that the kernels really get, except for the three H of the
 * prefixes. */
static void check_counts(const char *name) {
    const hbs_scheme scheme = scheme_named(name, "simpira", NULL, NULL);
    hbs_calls real = {0}, fewest = {0};
    hbs_scheme counting = hbs_counting(&scheme, &real);
    hbs_signed item = key_at(&counting, NULL, 0);
    counting = hbs_counting_fewest(&scheme, &fewest);
    hbs_signed_keygen(&counting, &item);
    CHECK(real.f == fewest.f && real.h == fewest.h + 3);

    hbs_signed_sign(&scheme, &item);
    real = fewest = (hbs_calls){0};
    counting = hbs_counting(&scheme, &real);
    CHECK(hbs_signed_verify(&counting, &item));
    counting = hbs_counting_fewest(&scheme, &fewest);
    CHECK(hbs_signed_verify(&counting, &item));
    CHECK(real.f == fewest.f && real.h == fewest.h + 1); /* a verifier has only PRF's prefix */
    hbs_signed_free(&item);
}

/* No signature costs more than BDS's (H - K) / 2 + 1 leaves and a few nodes. */
static void check_traversal_bound(const char *name, uint64_t leaves) {
    const hbs_scheme scheme = scheme_named(name, "haraka", NULL, NULL);
    const uint64_t leaf = 67 + 67 * 15 * 4 + 66 * 6;
    hbs_signed item = hbs_signed_new(&scheme, 0);
    for (uint64_t index = 0; index < hbs_min(scheme.signatures_per_key, 1 << 15);
         index += 1 + index / 2048 * 254) {
        hbs_calls calls = {0};
        const hbs_scheme dry = hbs_counting_dry(&scheme, &calls);
        hbs_xmss_key_seal(&xmss_params_of(&scheme)->set, item.secret_key, index);
        hbs_signed_sign(&dry, &item);
        CHECK(calls.h > 0 && calls.h < leaves * leaf + leaf / 10);
    }
    CHECK(scheme.secret_key_bytes < 8192);
    hbs_signed_free(&item);
}

int main(void) {
    random_state = test_seed();
    name_skipped_tiers();
    check_names();
    check_errors("xmss-10-masked");
    check_errors("xmssmt-20/4");
    check_traversal();
    check_agreement("XMSSMT-SHA2_20/4_192", NULL);
    check_agreement("XMSSMT-SHAKE256_20/4_192", NULL);
#if !defined(HBS_SMALL_CODE) /* minutes under the sanitizers */
    check_agreement("XMSSMT-SHA2_20/4_512", NULL);
    check_agreement("xmssmt-20/4-masked", "haraka");
#else
    puts("skipped: two comparisons of the engines, which the plain build makes");
#endif
    check_counts("xmssmt-20/4");
    check_counts("xmssmt-20/4-masked");
    check_traversal_bound("xmss-10", 3);
    check_traversal_bound("xmss-20", 8);
    return 0;
}
