#include "sphincs-haraka/slhdsa/slhdsa.h"

#include "merkle/wots.h"

/* clang-format off */
/*      name    n   d  h'   k   a */
#define SIZES(X)                                                                                   \
    X("128s", 16,  7, 9, 14, 12)                                                                   \
    X("128f", 16, 22, 3, 33,  6)                                                                   \
    X("192s", 24,  7, 9, 17, 14)                                                                   \
    X("192f", 24, 22, 3, 33,  8)                                                                   \
    X("256s", 32,  8, 8, 22, 14)                                                                   \
    X("256f", 32, 17, 4, 35,  9)

#define SET(name, bytes, d, h, k, a)                                                               \
    {.n = (bytes), .chains = 2 * (bytes) + WOTS_CHECKSUM_DIGITS, .layers = (d),                    \
     .tree_height = (h), .fors_trees = (k), .fors_height = (a)},
static const slhdsa_set sizes[SLHDSA_SIZES] = {SIZES(SET)};

#define PLAIN_NAME(name, ...) "slhdsa-" name,
#define GENERIC_NAME(name, ...) "slhdsa-" name "-generic",
#define SHA2_NAME(name, ...) "SLH-DSA-SHA2-" name,
#define SHAKE_NAME(name, ...) "SLH-DSA-SHAKE-" name,
enum { PLAIN, GENERIC, SHA2, SHAKE };
static const char *const names[][SLHDSA_SIZES] = {
    [PLAIN] = {SIZES(PLAIN_NAME)}, [GENERIC] = {SIZES(GENERIC_NAME)},
    [SHA2] = {SIZES(SHA2_NAME)},   [SHAKE] = {SIZES(SHAKE_NAME)},
};
/* clang-format on */

const char *hbs_slhdsa_name(size_t i) {
    return i < SLHDSA_NAMES ? names[i / SLHDSA_SIZES][i % SLHDSA_SIZES] : NULL;
}

static slhdsa_form_id form_of(size_t row, const hbs_kernels *kernels) {
    if (row == SHA2 || (row == PLAIN && strcmp(kernels->hash->name, "sha256") == 0))
        return SLHDSA_SHA2;
    if (row == SHAKE || (row == PLAIN && strcmp(kernels->hash->name, "shake256") == 0))
        return SLHDSA_SHAKE;
    return row == PLAIN && kernels->wide->sponge ? SLHDSA_SPONGE : SLHDSA_GENERIC;
}

slhdsa_set hbs_slhdsa_set(size_t i, const hbs_kernels *kernels) {
    slhdsa_set set = sizes[i % SLHDSA_SIZES];
    set.form = form_of(i / SLHDSA_SIZES, kernels);
    if (set.form == SLHDSA_SHA2 || set.form == SLHDSA_SHAKE)
        set.standard = names[set.form == SLHDSA_SHA2 ? SHA2 : SHAKE][i % SLHDSA_SIZES];
    return set;
}
