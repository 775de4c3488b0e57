/* Usage, under Valgrind or built with MemorySanitizer:
 *
 *     constant_time TIER (keygen | sign | leak-branch | leak-address) SCHEME HASH ENGINE ...
 *
 * The whole seed is marked as undefined, so the tool reports any branch or address that depends on
 * it. So are the message and the whole secret key in signing, as in SUPERCOP's TIMECOP. HASH is
 * empty for a standard set. The last four arguments may be repeated. */
#define HBS_CHECK_SECRETS 1
#include "primitives/declassify.h"
#include "tests/c/check.h"

#if defined(HBS_MSAN)
#    include <sanitizer/msan_interface.h>
#    define MARK_SECRET __msan_poison
#    define MARK_PUBLIC __msan_unpoison

static bool is_secret(const uint8_t *byte) {
    return __msan_test_shadow(byte, 1) == 0;
}
#else
#    include <valgrind/memcheck.h>
#    define MARK_SECRET (void)VALGRIND_MAKE_MEM_UNDEFINED
#    define MARK_PUBLIC (void)VALGRIND_MAKE_MEM_DEFINED

static bool is_secret(const uint8_t *byte) {
    uint8_t undefined_bits = 0;
    return VALGRIND_GET_VBITS(byte, &undefined_bits, 1) == 1 && undefined_bits;
}
#endif

enum { EXIT_NO_TIER = 77 };

void hbs_declassify(const void *bytes, size_t length) {
    MARK_PUBLIC(bytes, length);
}

/* ---- Kernels with a planted leak, which the tool must find ---- */

static const hbs_kernel *sound_kernel;
static volatile uint8_t table[256];

static void branching_chains(hbs_node *out, const hbs_node *in, size_t batches,
                             const hbs_node *masks, size_t steps) {
    sound_kernel->chains(out, in, batches, masks, steps);
    if (out->bytes[0] & 1)
        table[0]++;
}

static void indexing_chains(hbs_node *out, const hbs_node *in, size_t batches,
                            const hbs_node *masks, size_t steps) {
    sound_kernel->chains(out, in, batches, masks, steps);
    table[0] = table[out->bytes[0]];
}

static void plant_leak(hbs_scheme *scheme, bool branch) {
    static hbs_kernel leaky;
    sound_kernel = scheme->kernels.wide;
    leaky = *sound_kernel;
    leaky.chains = branch ? branching_chains : indexing_chains;
    scheme->kernels.wide = &leaky;
}

/* ---- The operations ---- */

static void run(const hbs_scheme *scheme, bool signs) {
    static uint8_t public_key[1 << 11], secret_key[1 << 17], signature[1 << 17];
    uint8_t seed[HBS_MAX_SEED_BYTES];
    hbs_random_fill(&(uint64_t){1}, seed, sizeof seed);
    MARK_SECRET(seed, sizeof seed);
    CHECK_OK(hbs_keygen_from_seed(scheme, public_key, sizeof public_key, secret_key,
                                  sizeof secret_key, seed, scheme->seed_bytes));
    CHECK(is_secret(&public_key[scheme->public_key_bytes - 1])); /* or no tool is watching */

    /* A stateful key goes on into its second tree, if that is near. */
    const size_t tree_height = scheme->tree_height;
    const size_t count = !signs ? 0 : !tree_height ? 1 : tree_height == 5 ? 33 : 8;
    for (size_t i = 0; i < count; i++) {
        uint8_t message[] = "message";
        MARK_SECRET(message, sizeof message);
        MARK_SECRET(secret_key, scheme->secret_key_bytes);
        CHECK_OK(hbs_sign_stateful(scheme, signature, sizeof signature, message, sizeof message,
                                   secret_key, scheme->secret_key_bytes));
        CHECK(is_secret(&signature[scheme->signature_bytes - 1]));
    }
}

int main(int argc, char **argv) {
    CHECK(argc >= 6 && argc % 4 == 2);
    const char *tier = argv[1];
    if (hbs_isa_check(tier) == HBS_ERR_CPU)
        return EXIT_NO_TIER;
    for (char **job = argv + 2; *job; job += 4) {
        hbs_scheme scheme = scheme_named(job[1], *job[2] ? job[2] : NULL, tier, job[3]);
        if (strncmp(job[0], "leak-", 5) == 0)
            plant_leak(&scheme, strcmp(job[0], "leak-branch") == 0);
        run(&scheme, strcmp(job[0], "sign") == 0);
    }
    return 0;
}
