/* Tests the promises of hbs.h: named errors, untouched outputs, any alignment, overlap, and
 * threads. */
#include "tests/c/check.h"

#include "measure/checks/signed.h"
#include "supercop-glue/adapters.h"

#include <pthread.h>

enum {
    SEED = HBS_SPHINCS256_SEED_BYTES,
    SECRET = HBS_SPHINCS256_SECRET_KEY_BYTES,
    PUBLIC = HBS_SPHINCS256_PUBLIC_KEY_BYTES,
    SIGNATURE = HBS_SPHINCS256_SIGNATURE_BYTES,
    MESSAGE = 59,
};

static hbs_scheme *scheme;
static hbs_signed expected;

static void check_names(void) {
    hbs_scheme *made = NULL;
    hbs_hash *hash = NULL;
    CHECK(hbs_scheme_new(&made, "sphincs", "haraka", NULL, NULL) == HBS_ERR_UNKNOWN_SCHEME);
    CHECK(hbs_scheme_new(&made, "sphincs256", "haraka2", NULL, NULL) == HBS_ERR_UNKNOWN_HASH);
    CHECK(hbs_scheme_new(&made, "sphincs256", "haraka", "", NULL) == HBS_ERR_UNKNOWN_ISA);
    CHECK(hbs_scheme_new(&made, "sphincs256", "haraka", NULL, "x") == HBS_ERR_UNKNOWN_ENGINE);
    CHECK(hbs_scheme_new(&made, NULL, "haraka", NULL, NULL) == HBS_ERR_ARGUMENT);
    CHECK(hbs_scheme_new(&made, "sphincs256", NULL, NULL, NULL) == HBS_ERR_ARGUMENT);
    CHECK(hbs_scheme_new(NULL, "sphincs256", "haraka", NULL, NULL) == HBS_ERR_ARGUMENT);
    CHECK(hbs_hash_new(&hash, "md5", NULL) == HBS_ERR_UNKNOWN_HASH);
    CHECK(hbs_isa_check("sse9") == HBS_ERR_UNKNOWN_ISA);
    CHECK(!made && !hash);

    CHECK_OK(hbs_scheme_new(&made, "SPHINCS256", "Haraka", "PORTABLE", "Paper"));
    CHECK(strcmp(hbs_scheme_isa(made), "portable") == 0 && made->engine == HBS_ENGINE_PAPER);
    hbs_scheme_free(made);
    for (hbs_status status = HBS_OK; status >= HBS_ERR_KEY_VERSION; status--)
        CHECK(strcmp(hbs_status_message(status), "unknown status") != 0);
}

static void check_errors(void) {
    static const uint8_t zeros[SIGNATURE];
    uint8_t out[SIGNATURE] = {0};
    const uint8_t *seed = expected.seed, *message = expected.message, *key = expected.secret_key;
    uint8_t *second = out + PUBLIC;
    CHECK(hbs_keygen_from_seed(scheme, out, PUBLIC, second, SECRET, seed, 32) == HBS_ERR_LENGTH);
    CHECK(hbs_keygen_from_seed(scheme, out, PUBLIC, NULL, SECRET, seed, SEED) == HBS_ERR_ARGUMENT);
    CHECK(hbs_keygen(scheme, out, PUBLIC - 1, second, SECRET) == HBS_ERR_CAPACITY);
    CHECK(hbs_keygen(scheme, out, PUBLIC, second, SECRET - 1) == HBS_ERR_CAPACITY);
    CHECK(hbs_keygen(NULL, out, PUBLIC, second, SECRET) == HBS_ERR_ARGUMENT);
    CHECK(hbs_sign(scheme, out, SIGNATURE - 1, message, MESSAGE, key, SECRET) == HBS_ERR_CAPACITY);
    CHECK(hbs_sign(scheme, out, SIGNATURE, message, MESSAGE, key, SECRET - 1) == HBS_ERR_LENGTH);
    CHECK(hbs_sign(scheme, out, SIGNATURE, NULL, MESSAGE, key, SECRET) == HBS_ERR_ARGUMENT);
    CHECK(hbs_verify(scheme, out, SIGNATURE, message, MESSAGE, key, SECRET) == HBS_ERR_LENGTH);
    CHECK(hbs_verify(scheme, NULL, SIGNATURE, message, MESSAGE, key, PUBLIC) == HBS_ERR_ARGUMENT);
    CHECK(hbs_verify(scheme, NULL, 0, NULL, 0, key, PUBLIC) == HBS_ERR_BAD_SIGNATURE);

    hbs_hash *hash;
    CHECK_OK(hbs_hash_new(&hash, "areion", NULL));
    CHECK(hbs_f(NULL, out, seed, 1) == HBS_ERR_ARGUMENT);
    CHECK(hbs_h(hash, out, seed, SIZE_MAX) == HBS_ERR_ARGUMENT);
    CHECK(hbs_tree_level(hash, out, seed, 1, NULL) == HBS_ERR_ARGUMENT);
    CHECK(hbs_blake256(out, NULL, 1) == HBS_ERR_ARGUMENT);
    CHECK(hbs_chacha12_stream("sse9", out, 1, seed) == HBS_ERR_UNKNOWN_ISA);
    CHECK_SAME(out, zeros, SIGNATURE);

    CHECK_OK(hbs_f(hash, NULL, NULL, 0));
    CHECK_OK(hbs_chains(hash, out, seed, 2, NULL, 0));
    CHECK_SAME(out, seed, (size_t)2 * HBS_NODE_BYTES);
    CHECK_OK(hbs_sign(scheme, out, SIGNATURE, NULL, 0, key, SECRET));
    CHECK_OK(hbs_verify(scheme, out, SIGNATURE, NULL, 0, expected.public_key, PUBLIC));
    hbs_hash_free(hash);
}

/* Every buffer is at an odd address, and every output lies over inputs. */
static void *check_in_place(void *unused) {
    uint8_t *arena = hbs_allocate(1 + PUBLIC + SIGNATURE, 1);
    uint8_t *public = arena + 1, *rest = public + PUBLIC;
    memcpy(rest - 6, expected.seed, SEED);
    CHECK_OK(hbs_keygen_from_seed(scheme, public, PUBLIC, rest, SECRET, rest - 6, SEED));
    CHECK_SAME(public, expected.public_key, PUBLIC);
    CHECK_SAME(rest, expected.secret_key, SECRET);

    memcpy(rest + SECRET, expected.message, MESSAGE);
    CHECK_OK(hbs_sign(scheme, rest, SIGNATURE, rest + SECRET, MESSAGE, rest, SECRET));
    CHECK_SAME(rest, expected.signature, SIGNATURE);
    CHECK_OK(hbs_verify(scheme, rest, SIGNATURE, expected.message, MESSAGE, public, PUBLIC));
    free(arena);
    return unused;
}

static void check_threads(void) {
    pthread_t threads[8];
    for (size_t i = 0; i < HBS_COUNT(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, check_in_place, NULL) == 0);
    for (size_t i = 0; i < HBS_COUNT(threads); i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
}

static void check_fresh_keys(void) {
    uint8_t public[2][PUBLIC], secret[2][SECRET];
    for (size_t i = 0; i < 2; i++)
        CHECK_OK(hbs_keygen(scheme, public[i], PUBLIC, secret[i], SECRET));
    for (size_t at = 0; at < SECRET; at += 32)
        CHECK(memcmp(secret[0] + at, secret[1] + at, 32) != 0);
    CHECK_OK(hbs_keygen_from_seed(scheme, public[1], PUBLIC, secret[1], SECRET, secret[0], SEED));
    CHECK_SAME(public[0], public[1], PUBLIC);
}

/* An export has no scheme on a CPU that lacks its tier. */
static void check_adapter_without_scheme(void) {
    uint8_t bytes[1] = {0};
    hbs_length length = 1;
    CHECK(hbs_adapter_sign(NULL, bytes, &length, bytes, 0, bytes) == HBS_ERR_ARGUMENT);
    CHECK(length == 0);
}

int main(void) {
    uint64_t random_state = test_seed();
    check_names();
    check_adapter_without_scheme();
    for (size_t engine = 0; hbs_engine_name(engine); engine++) {
        CASE("%s", hbs_engine_name(engine));
        CHECK_OK(hbs_scheme_new(&scheme, "sphincs256", "haraka", NULL, hbs_engine_name(engine)));
        expected = hbs_signed_new(scheme, MESSAGE);
        hbs_signed_draw(scheme, &expected, &random_state);
        hbs_signed_keygen(scheme, &expected);
        hbs_signed_sign(scheme, &expected);
        check_errors();
        check_fresh_keys();
        check_threads();
        hbs_signed_free(&expected);
        hbs_scheme_free(scheme);
    }
    return 0;
}
