/* Signing fits a small stack and leaves no secret behind. The linker sends this program's calls
 * of malloc, free and getentropy through the wrappers below. */
#include "tests/c/check.h"

#include "measure/checks/footprint.h"
#include "measure/checks/signed.h"

static struct {
    uint8_t *block;
    size_t bytes, allocations, wiped;
    bool failing;
} heap;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names */
void *__real_malloc(size_t bytes);
void __real_free(void *block);
void *__wrap_malloc(size_t bytes);
void __wrap_free(void *block);
int __wrap_getentropy(void *out, size_t length);

void *__wrap_malloc(size_t bytes) {
    heap.block = heap.failing ? NULL : __real_malloc(bytes);
    heap.bytes = bytes;
    heap.allocations++;
    return heap.block;
}

void __wrap_free(void *block) {
    if (block && block == heap.block) {
        heap.wiped += !heap.block[0] && memcmp(heap.block, heap.block + 1, heap.bytes - 1) == 0;
        heap.block = NULL;
    }
    __real_free(block);
}

int __wrap_getentropy(void *out, size_t length) {
    (void)out;
    (void)length;
    return -1;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* A sanitizer's padding makes frames deeper than the wipe, and it keeps some of them elsewhere. */
#if defined(HBS_SMALL_CODE)
enum { STACK_IS_REAL = false, STACK_BYTES = 1024 * 1024 };
#else
enum { STACK_IS_REAL = true, STACK_BYTES = 128 * 1024 };
#endif

static hbs_scheme scheme;
static hbs_signed item;

static void *keygen(void *unused) {
    hbs_signed_keygen(&scheme, &item);
    return unused;
}

static void *sign(void *unused) {
    hbs_signed_sign(&scheme, &item);
    return unused;
}

static void *sign_without_wiping(void *workspace) {
    scheme.family->sign(&scheme, workspace, item.signature, item.message, item.message_bytes,
                        item.secret_key, (hbs_message_options){0});
    return NULL;
}

/* Returns how many bytes of the stack that `operation` leaves behind depend on the secret key.
 * Counting those finds every copy, in whatever layout, and everything derived from one. */
static size_t traces(void *(*operation)(void *), void *context, uint64_t *random_state) {
    static uint8_t stacks[2][STACK_BYTES];
    for (size_t i = 0; i < 2; i++) {
        hbs_signed_draw(&scheme, &item, random_state);
        if (operation != keygen)
            hbs_signed_keygen(&scheme, &item);
        CHECK(hbs_run_on_stack(operation, context, STACK_BYTES, stacks[i]) < STACK_BYTES);
    }
    size_t differing = 0;
    for (size_t i = 0; i < STACK_BYTES; i++)
        differing += stacks[0][i] != stacks[1][i];
    return differing;
}

/* A few bytes always differ, such as the thread's id. So do heap addresses until the allocator has
 * settled, but a secret would show in every trial. */
static bool leaves_nothing(void *(*operation)(void *), uint64_t *random_state) {
    for (int attempt = 0; attempt < 10; attempt++)
        if (traces(operation, NULL, random_state) < 16 || !STACK_IS_REAL)
            return true;
    return false;
}

/* Frames differ between compilers, so the wipe must reach well below the deepest. */
static bool wipe_has_room(void) {
    enum { SPARE_BYTES = 2048 };
    hbs_signed_keygen(&scheme, &item); /* XMSS goes deepest at the first index */
    void *workspace = aligned_alloc(64, hbs_sign_heap_bytes(&scheme));
    const size_t used = hbs_run_on_stack(sign_without_wiping, workspace, STACK_BYTES, NULL);
    free(workspace);
    return used + SPARE_BYTES <= hbs_run_on_stack(sign, NULL, STACK_BYTES, NULL);
}

static void check_wiping(uint64_t *random_state) {
    item = hbs_signed_new(&scheme, 59);
    heap.allocations = heap.wiped = 0;
    CHECK(leaves_nothing(keygen, random_state));
    CHECK(leaves_nothing(sign, random_state));
    CHECK(!STACK_IS_REAL || wipe_has_room());
    CHECK(heap.allocations >= 2 && heap.wiped == heap.allocations);
    CHECK(heap.bytes == hbs_sign_heap_bytes(&scheme) + 64 /* for alignment */ &&
          heap.bytes + STACK_BYTES < 4 << 20);
    hbs_signed_free(&item);
}

static void check_failures(uint64_t *random_state) {
    scheme = sphincs256("haraka", NULL, NULL);
    item = hbs_signed_new(&scheme, 59);
    CHECK(hbs_keygen(&scheme, item.public_key, hbs_public_key_bytes(&scheme), item.secret_key,
                     hbs_secret_key_bytes(&scheme)) == HBS_ERR_RANDOM);
    heap.failing = true;
    CHECK(hbs_sign(&scheme, item.signature, hbs_signature_bytes(&scheme), NULL, 0, item.secret_key,
                   hbs_secret_key_bytes(&scheme)) == HBS_ERR_MEMORY);
    heap.failing = false;

    /* The search for traces does find them when the wipe is left out. */
    void *workspace = aligned_alloc(64, hbs_sign_heap_bytes(&scheme));
    CHECK(traces(sign_without_wiping, workspace, random_state) > 1000 || !STACK_IS_REAL);
    free(workspace);
    hbs_signed_free(&item);
}

/* A hedged signature never falls back on a deterministic one. */
static void check_hedging_fails(void) {
    scheme = scheme_named("SLH-DSA-SHA2-128f", NULL, NULL, NULL);
    item = hbs_signed_new(&scheme, 0);
    const size_t bytes = hbs_signature_bytes(&scheme);
    memset(item.signature, 0xa5, bytes);
    CHECK(hbs_sign_with_context(&scheme, item.signature, bytes, NULL, 0, NULL, 0, item.secret_key,
                                hbs_secret_key_bytes(&scheme), HBS_HEDGED) == HBS_ERR_RANDOM);
    CHECK(item.signature[0] == 0xa5 && memcmp(item.signature, item.signature + 1, bytes - 1) == 0);
    hbs_signed_free(&item);
}

int main(void) {
    uint64_t random_state = test_seed();
    name_skipped_tiers();
    check_failures(&random_state);
    check_hedging_fails();
    if (!STACK_IS_REAL)
        puts("skipped: the search of the stack for secrets, which the plain build makes");
    for (size_t engine = 0; hbs_engine_name(engine); engine++) {
        scheme = sphincs256("haraka", NULL, hbs_engine_name(engine));
        check_wiping(&random_state);
        for (size_t isa = 0; STACK_IS_REAL && tier_runs(isa); isa++)
            for (size_t hash = 0; hbs_hash_name(hash); hash++) {
                scheme =
                    sphincs256(hbs_hash_name(hash), hbs_isa_name(isa), hbs_engine_name(engine));
                check_wiping(&random_state);
            }
    }
    static const char *const others[][2] = {{"XMSSMT-SHA2_20/4_256"},
                                            {"XMSSMT-SHA2_20/4_512"},
                                            {"XMSSMT-SHAKE256_20/4_192"},
                                            {"xmssmt-20/4-masked", "haraka"},
                                            {"SLH-DSA-SHA2-192f"},
                                            {"SLH-DSA-SHAKE-128f"},
                                            {"slhdsa-128f", "haraka"},
                                            {"slhdsa-128f", "chacha12"},
                                            {"lms-n32-h5-w1-l2", "sha256"},
                                            {"lms-n24-h5-w2", "shake256"},
                                            {"lms-n32-h5-w2", "haraka"},
                                            {"slhdsa-n32-h4-d2-a6-k64-lgw1", "sha256"},
                                            {"slhdsa-n32-h10-d1-a3-k2-lgw2", "haraka"}};
    for (size_t isa = 0; STACK_IS_REAL && tier_runs(isa); isa++)
        for (size_t i = 0; i < HBS_COUNT(others); i++) {
            scheme = scheme_named(others[i][0], others[i][1], hbs_isa_name(isa), NULL);
            check_wiping(&random_state);
        }
    return 0;
}
