/* Tests SPHINCS-256 on random keys. Tiers and engines must agree, forgeries must fail, and the work
 * must be as stated. */
#include "tests/c/check.h"

#include "measure/checks/calls.h"
#include "measure/checks/signed.h"
#include "sphincs-haraka/sphincs256/sphincs256.h"

enum { SIGNATURE_BYTES = HBS_SPHINCS256_SIGNATURE_BYTES };
static uint64_t random_state;

static hbs_signed signed_at_random(const hbs_scheme *scheme, size_t message_bytes) {
    hbs_signed item = hbs_signed_new(scheme, message_bytes);
    hbs_signed_draw(scheme, &item, &random_state);
    hbs_signed_keygen(scheme, &item);
    hbs_signed_sign(scheme, &item);
    CHECK(hbs_signed_verify(scheme, &item));
    return item;
}

static void check_same_bytes(const hbs_scheme *scheme, const hbs_signed *expected) {
    hbs_signed item = hbs_signed_new(scheme, expected->message_bytes);
    memcpy(item.seed, expected->seed, hbs_seed_bytes(scheme));
    memcpy(item.message, expected->message, item.message_bytes);
    hbs_signed_keygen(scheme, &item);
    hbs_signed_sign(scheme, &item);
    CHECK_SAME(item.public_key, expected->public_key, hbs_public_key_bytes(scheme));
    CHECK_SAME(item.signature, expected->signature, SIGNATURE_BYTES);
    CHECK(hbs_signed_verify(scheme, &item));
    hbs_signed_free(&item);
}

/* The paper engine is the same code on every tier, so it runs on the widest alone. */
static void check_agreement(const char *hash) {
    hbs_scheme scheme = sphincs256(hash, NULL, "paper");
    hbs_signed expected = signed_at_random(&scheme, 59);
    for (size_t isa = 0; tier_runs(isa); isa++) {
        scheme = sphincs256(hash, hbs_isa_name(isa), "tuned");
        check_same_bytes(&scheme, &expected);
    }
    for (size_t other = 0; hbs_hash_name(other); other++) {
        scheme = sphincs256(hbs_hash_name(other), NULL, NULL);
        CHECK(hbs_signed_verify(&scheme, &expected) == (strcmp(hbs_hash_name(other), hash) == 0));
    }
    hbs_signed_free(&expected);
}

/* BLAKE-512 has blocks of 128 bytes and pads from 112. Signing hashes the message behind 32 bytes
 * and behind 1088. */
static void check_message_lengths(void) {
    static const size_t lengths[] = {0, 1, 47, 48, 63, 64, 65, 79, 80, 95, 96, 97, 128, 10000000};
    const hbs_scheme tuned = sphincs256("haraka", NULL, "tuned");
    const hbs_scheme paper = sphincs256("haraka", NULL, "paper");
    for (size_t i = 0; i < HBS_COUNT(lengths); i++) {
        CASE("message of %zu bytes", lengths[i]);
        hbs_signed item = signed_at_random(&tuned, lengths[i]);
        check_same_bytes(&paper, &item);
        if (lengths[i]) {
            item.message[lengths[i] - 1] ^= 1;
            CHECK(!hbs_signed_verify(&tuned, &item));
        }
        hbs_signed_free(&item);
    }
}

static void check_flip(const hbs_scheme *scheme, hbs_signed *item, void *part, size_t bytes) {
    const size_t bit = hbs_random(&random_state) % (8 * bytes);
    uint8_t *byte = (uint8_t *)part + bit / 8;
    *byte ^= (uint8_t)(1 << bit % 8);
    CHECK(!hbs_signed_verify(scheme, item));
    *byte ^= (uint8_t)(1 << bit % 8);
}

static void check_forgeries(const char *hash, const char *engine) {
    const hbs_scheme scheme = sphincs256(hash, NULL, engine);
    hbs_signed item = signed_at_random(&scheme, 59);
    sphincs256_signature *signature = (sphincs256_signature *)item.signature;
    sphincs256_public_key *key = (sphincs256_public_key *)item.public_key;
#define FLIP(part) check_flip(&scheme, &item, &(part), sizeof(part))
    FLIP(signature->r);
    FLIP(signature->cap);
    FLIP(key->masks);
    FLIP(key->root);
    check_flip(&scheme, &item, item.message, item.message_bytes);
    for (size_t i = 0; i < sizeof signature->index; i++)
        FLIP(signature->index[i]);
    for (size_t i = 0; i < HORST_OPENINGS; i++) {
        FLIP(signature->openings[i].secret);
        FLIP(signature->openings[i].path[i % HORST_PATH]);
    }
    for (size_t i = 0; i < LAYERS; i++) {
        FLIP(signature->layers[i].wots);
        FLIP(signature->layers[i].path);
    }
    for (unsigned bit = 0x10; bit <= 0x80; bit *= 2) { /* no tree uses these bits of the index */
        signature->index[7] ^= (uint8_t)bit;
        CHECK(!hbs_signed_verify(&scheme, &item));
        signature->index[7] ^= (uint8_t)bit;
    }

    static const size_t lengths[] = {0, 40, SIGNATURE_BYTES - 1, SIGNATURE_BYTES + 1};
    for (size_t i = 0; i < HBS_COUNT(lengths); i++) {
        uint8_t *resized = hbs_allocate(lengths[i], 1);
        memcpy(resized, signature, hbs_min(lengths[i], SIGNATURE_BYTES));
        CHECK(hbs_verify(&scheme, resized, lengths[i], item.message, item.message_bytes,
                         item.public_key, sizeof *key) == HBS_ERR_BAD_SIGNATURE);
        free(resized);
    }
    CHECK(hbs_signed_verify(&scheme, &item));
    hbs_signed_free(&item);
}

enum { TREE_F = 32160, TREE_H = 2143, SIGN_F = 451456, SIGN_H = 91251, VERIFY_H = 1235 };

static void count(hbs_calls calls[3], const char *hash, const char *engine) {
    const hbs_scheme scheme = sphincs256(hash, NULL, engine);
    hbs_signed item = hbs_signed_new(&scheme, 59);
    hbs_signed_draw(&scheme, &item, &random_state);
    memset(calls, 0, 3 * sizeof *calls);
    hbs_scheme counting = hbs_counting(&scheme, &calls[0]);
    hbs_signed_keygen(&counting, &item);
    counting = hbs_counting(&scheme, &calls[1]);
    hbs_signed_sign(&counting, &item);
    counting = hbs_counting(&scheme, &calls[2]);
    CHECK(hbs_signed_verify(&counting, &item));
    CHECK(calls[0].f == TREE_F && calls[0].h == TREE_H && calls[2].h == VERIFY_H);
    hbs_signed_free(&item);
}

/* `ltree` says how many of an L-tree's 66 calls come in batches of eight when a path is wanted, and
 * `horst` how many of the calls in the HORST tree do. */
static void check_paper_batching(const char *hash, uint64_t ltree, uint64_t horst) {
    hbs_calls calls[3];
    count(calls, hash, "paper");
    const uint64_t tree_f = UINT64_C(32) * 64 * 15, tree_h = 32 * ltree, top_h = UINT64_C(32) * 48;
    CHECK(calls[0].f_by_eights == tree_f && calls[0].h_by_eights == top_h);
    CHECK(calls[1].f_by_eights == 13 * tree_f + 65536);
    CHECK(calls[1].h_by_eights == top_h + 12 * tree_h + horst);
    CHECK(calls[1].f > SIGN_F + TREE_F && calls[1].h == SIGN_H + TREE_H);
    CHECK(calls[2].f_by_eights > UINT64_C(12) * 64 * 11 &&
          calls[2].h_by_eights == UINT64_C(12) * 48);
}

int main(void) {
    random_state = test_seed();
    name_skipped_tiers();
    for (size_t hash = 0; hbs_hash_name(hash); hash++) {
        check_agreement(hbs_hash_name(hash));
        check_forgeries(hbs_hash_name(hash), "tuned");
    }
    check_forgeries("haraka", "paper");
    check_message_lengths();

    hbs_calls calls[3];
    count(calls, "haraka", "tuned");
    CHECK(calls[1].f == SIGN_F && calls[1].h == SIGN_H);
    check_paper_batching("haraka", 48, 65535 - 7);
    check_paper_batching("chacha12", 66, 8);
    return 0;
}
