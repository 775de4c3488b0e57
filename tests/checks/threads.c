/* Many threads sign and verify at once, for ThreadSanitizer. They share each handle, public key
 * and stateless secret key. With an argument they share the stateful keys too, which is a race. */
#include "tests/c/check.h"

#include <pthread.h>

enum { THREADS = 8, SIGNERS_OF_SLOW_SETS = 2, MOST_BYTES = 1 << 16 };

static struct set {
    const char *name, *hash, *engine;
    size_t signers;
    hbs_scheme *scheme;
    uint8_t public_key[MOST_BYTES], secret_key[MOST_BYTES];
} sets[] = {
    {.name = "xmssmt-20/4-masked", .hash = "areion", .signers = THREADS},
    {.name = "xmssmt-20/4", .hash = "haraka", .engine = "paper", .signers = THREADS},
    {.name = "slhdsa-128f", .hash = "haraka", .signers = THREADS},
    {.name = "SLH-DSA-SHA2-128f", .signers = SIGNERS_OF_SLOW_SETS},
    {.name = "sphincs256", .hash = "haraka", .signers = SIGNERS_OF_SLOW_SETS},
};

static const uint8_t message[] = "a message";
static uint8_t signatures[THREADS][MOST_BYTES];
static pthread_barrier_t barrier;
static bool shares_stateful_keys;

static void sign(struct set *set, uint8_t *signature) {
    uint8_t own_key[MOST_BYTES], *key = set->secret_key;
    const size_t key_bytes = hbs_secret_key_bytes(set->scheme);
    if (hbs_signatures_per_key(set->scheme) && !shares_stateful_keys)
        key = memcpy(own_key, key, key_bytes);
    const hbs_status status = hbs_sign_stateful(set->scheme, signature, MOST_BYTES, message,
                                                sizeof message, key, key_bytes);
    /* A key that the race has damaged is refused. Exiting for that would cut off the report of the
     * race. */
    CHECK(status == HBS_OK || shares_stateful_keys);
}

static void *work(void *context) {
    const size_t thread = *(const size_t *)context;
    for (struct set *set = sets; set < sets + HBS_COUNT(sets); set++) {
        hbs_scheme *own; /* the first of these also detects the CPU, in all threads at once */
        CHECK_OK(hbs_scheme_new(&own, set->name, set->hash, NULL, NULL));
        if (thread == 0) {
            CHECK_OK(hbs_scheme_new(&set->scheme, set->name, set->hash, NULL, set->engine));
            CHECK_OK(hbs_keygen(own, set->public_key, MOST_BYTES, set->secret_key, MOST_BYTES));
        }
        pthread_barrier_wait(&barrier);
        if (thread < set->signers)
            sign(set, signatures[thread]);
        pthread_barrier_wait(&barrier);

        const uint8_t *signature = signatures[thread + 1 < set->signers ? thread + 1 : 0];
        CHECK_SAME(signature, signatures[0], hbs_signature_bytes(own));
        CHECK_OK(hbs_verify(set->scheme, signature, hbs_signature_bytes(own), message,
                            sizeof message, set->public_key, hbs_public_key_bytes(own)));
        hbs_scheme_free(own);
    }
    return NULL;
}

int main(int argc, char **argv) {
    (void)argv;
    shares_stateful_keys = argc > 1;
    pthread_t threads[THREADS];
    size_t numbers[THREADS];
    CHECK(pthread_barrier_init(&barrier, NULL, THREADS) == 0);
    for (size_t i = 0; i < THREADS; i++) {
        numbers[i] = i;
        CHECK(pthread_create(&threads[i], NULL, work, &numbers[i]) == 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    return 0;
}
