#include "xmss-haraka/sets.h"

#include "merkle/wots.h"

/* clang-format off */
/* Both tables are in the order of the OIDs. */
#define TREE_SIZES(SINGLE, MULTI, ...)                                                             \
    SINGLE(10, __VA_ARGS__) SINGLE(16, __VA_ARGS__) SINGLE(20, __VA_ARGS__)                        \
    MULTI(20, 2, __VA_ARGS__) MULTI(20, 4, __VA_ARGS__)                                            \
    MULTI(40, 2, __VA_ARGS__) MULTI(40, 4, __VA_ARGS__) MULTI(40, 8, __VA_ARGS__)                  \
    MULTI(60, 3, __VA_ARGS__) MULTI(60, 6, __VA_ARGS__) MULTI(60, 12, __VA_ARGS__)

#define FUNCTIONS(X)                                                                               \
    X(SHA2, 256, HBS_SHA256) X(SHA2, 512, HBS_SHA512)                                              \
    X(SHAKE, 256, HBS_SHAKE128) X(SHAKE, 512, HBS_SHAKE256)                                        \
    X(SHA2, 192, HBS_SHA256)                                                                       \
    X(SHAKE256, 256, HBS_SHAKE256) X(SHAKE256, 192, HBS_SHAKE256)

#define SINGLE_SIZE(h, unused) {h, 1},
#define MULTI_SIZE(h, d, unused) {h, d},
static const struct {
    unsigned height, layers;
} tree_sizes[] = {TREE_SIZES(SINGLE_SIZE, MULTI_SIZE, )};

#define FUNCTION(name, bits, digest) {(bits) / 8, digest},
static const struct {
    size_t n;
    hbs_digest_id digest;
} functions[] = {FUNCTIONS(FUNCTION)};

#define SINGLE_NAME(h, suffix) "xmss-" #h suffix,
#define MULTI_NAME(h, d, suffix) "xmssmt-" #h "/" #d suffix,
#define SINGLE_STANDARD(h, name, bits) "XMSS-" #name "_" #h "_" #bits,
#define MULTI_STANDARD(h, d, name, bits) "XMSSMT-" #name "_" #h "/" #d "_" #bits,
#define STANDARD_NAMES(name, bits, digest) TREE_SIZES(SINGLE_STANDARD, MULTI_STANDARD, name, bits)

/* The names have one row of tree sizes for each research form, and then one for each standard
 * function. */
enum { KEYED, MASKED, FIRST_FUNCTION };
static const char *const names[] = {
    TREE_SIZES(SINGLE_NAME, MULTI_NAME, "")
    TREE_SIZES(SINGLE_NAME, MULTI_NAME, "-masked")
    FUNCTIONS(STANDARD_NAMES)
};
/* clang-format on */
_Static_assert(HBS_COUNT(names) == XMSS_NAMES, "sets.h counts the names");

enum { SIZE_COUNT = HBS_COUNT(tree_sizes), SINGLE_SIZES = 3, SHA2_256 = 0, SHAKE256_256 = 5 };

const char *hbs_xmss_name(size_t i) {
    return names[i];
}

static xmss_set standard_set(size_t function, size_t size) {
    const size_t n = functions[function].n;
    const size_t in_list = size < SINGLE_SIZES
                               ? function * SINGLE_SIZES + size
                               : function * (SIZE_COUNT - SINGLE_SIZES) + size - SINGLE_SIZES;
    return (xmss_set){
        .standard = names[(FIRST_FUNCTION + function) * SIZE_COUNT + size],
        .oid = (uint32_t)in_list + 1,
        .n = n,
        .prefix_bytes = n == 24 ? 4 : n,
        .chains = 2 * n + WOTS_CHECKSUM_DIGITS,
        .height = tree_sizes[size].height,
        .layers = tree_sizes[size].layers,
        .tree_height = tree_sizes[size].height / tree_sizes[size].layers,
        .digest = functions[function].digest,
    };
}

/* The OID is in the RFC's private range. */
static uint32_t private_oid(const xmss_set *set, const hbs_hash_type *hash) {
    const uint32_t form = (set->masked ? 0x80U : 0) | hash->number;
    return 0xe0000000 | form << 16 | set->height << 8 | set->layers;
}

bool hbs_xmss_set(xmss_set *set, size_t i, const hbs_hash_type *hash) {
    const size_t row = i / SIZE_COUNT, size = i % SIZE_COUNT;
    if (row >= FIRST_FUNCTION) {
        *set = standard_set(row - FIRST_FUNCTION, size);
        return true;
    }
    const bool shake = strcmp(hash->name, "shake256") == 0;
    *set = standard_set(shake ? SHAKE256_256 : SHA2_256, size);
    if (shake || strcmp(hash->name, "sha256") == 0)
        return row == KEYED;
    set->standard = NULL;
    set->masked = row == MASKED;
    set->oid = private_oid(set, hash);
    if (hash->digest) /* the SHAKE256 set has the same sizes */
        set->digest = HBS_OWN_DIGEST;
    return !(set->masked && (hash->digest || hash->lacks_f));
}
