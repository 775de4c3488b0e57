/* The names of SLH-DSA's parameter sets: short ones, and those that give every parameter. */
#include "sphincs-haraka/slhdsa/slhdsa.h"

#include "merkle/wots.h"

#include <stdio.h>

enum { N, H, D, A, K, LG_W, FIELDS };

/* clang-format off */
/*      name      n   h   d   a   k  lg w */
#define SIZES(X)                                                                                   \
    X("128s",    16, 63,  7, 12, 14, 4)                                                            \
    X("128f",    16, 66, 22,  6, 33, 4)                                                            \
    X("192s",    24, 63,  7, 14, 17, 4)                                                            \
    X("192f",    24, 66, 22,  8, 33, 4)                                                            \
    X("256s",    32, 64,  8, 14, 22, 4)                                                            \
    X("256f",    32, 68, 17,  9, 35, 4)                                                            \
    X("128-24",  16, 22,  1, 24,  6, 2)                                                            \
    X("192-24",  24, 21,  1, 25,  9, 3)                                                            \
    X("256-24",  32, 21,  1, 25, 12, 2)

#define VALUES(name, ...) {__VA_ARGS__},
static const size_t sizes[SLHDSA_SIZES][FIELDS] = {SIZES(VALUES)};

#define PLAIN_NAME(name, ...) "slhdsa-" name,
#define GENERIC_NAME(name, ...) "slhdsa-" name "-generic",
#define SHA2_NAME(name, ...) "SLH-DSA-SHA2-" name,
#define SHAKE_NAME(name, ...) "SLH-DSA-SHAKE-" name,
static const char *const names[][SLHDSA_SIZES] = {
    [SLHDSA_PLAIN_NAME] = {SIZES(PLAIN_NAME)}, [SLHDSA_GENERIC_NAME] = {SIZES(GENERIC_NAME)},
    [SLHDSA_SHA2_NAME] = {SIZES(SHA2_NAME)},   [SLHDSA_SHAKE_NAME] = {SIZES(SHAKE_NAME)},
};

#define ALL_FIELDS "give each of n, h, d, a, k and lgw once, as in slhdsa-n16-h22-d1-a24-k6-lgw2"
#define FIELD(name) {name, name " is missing; " ALL_FIELDS, name " is repeated; " ALL_FIELDS}
static const struct {
    const char *name, *missing, *repeated;
} fields[FIELDS] = {FIELD("n"), FIELD("h"), FIELD("d"), FIELD("a"), FIELD("k"), FIELD("lgw")};
/* clang-format on */

const char *hbs_slhdsa_short_name(slhdsa_name name) {
    return names[name.kind][name.size];
}

const char *hbs_slhdsa_name(size_t i) {
    return i < SLHDSA_NAMES ? names[i / SLHDSA_SIZES][i % SLHDSA_SIZES] : NULL;
}

void hbs_slhdsa_spell_out(char text[HBS_NAME_BYTES], const slhdsa_set *set, bool generic) {
    snprintf(text, HBS_NAME_BYTES, "slhdsa-n%zu-h%zu-d%zu-a%zu-k%zu-lgw%zu%s", set->n,
             set->layers * set->tree_height, set->layers, set->fors_height, set->fors_trees,
             set->digit_bits, generic ? "-generic" : "");
}

/* ---- Names that give every parameter ---- */

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* If the text starts with a field's name and a number, this moves past both and returns the field.
 * Otherwise it returns FIELDS. */
static size_t take_field(const char **text, size_t *value) {
    for (size_t field = 0; field < FIELDS; field++) {
        const char *number = hbs_after_prefix(*text, fields[field].name);
        if (!number || !is_digit(*number))
            continue;
        for (*value = 0; is_digit(*number); number++) /* a huge number stays above every limit */
            *value = hbs_min(10 * *value + (size_t)(*number - '0'), UINT16_MAX);
        *text = number;
        return field;
    }
    return FIELDS;
}

/* Reads fields in any order, each after a hyphen. Returns what is wrong with them, or NULL. */
static const char *read_fields(size_t values[FIELDS], slhdsa_name_kind *kind, const char *text) {
    bool given[FIELDS] = {false};
    while (*text && !hbs_same_name(text, "-generic")) {
        size_t value = 0;
        const size_t field = *text++ == '-' ? take_field(&text, &value) : FIELDS;
        if (field == FIELDS)
            return "a field is not a known letter with a whole number; " ALL_FIELDS;
        if (given[field])
            return fields[field].repeated;
        given[field] = true;
        values[field] = value;
    }
    *kind = *text ? SLHDSA_GENERIC_NAME : SLHDSA_PLAIN_NAME;
    for (size_t field = 0; field < FIELDS; field++)
        if (!given[field])
            return fields[field].missing;
    return NULL;
}

static const char *broken_limit(const size_t v[FIELDS]) {
    if (v[N] != 16 && v[N] != 24 && v[N] != 32)
        return "n must be 16, 24 or 32";
    if (v[H] < 1 || v[H] > SLHDSA_MAX_HEIGHT)
        return "h must be from 1 to 68";
    if (v[D] < 1 || v[H] % v[D] != 0)
        return "d must divide h";
    if (v[H] / v[D] > SLHDSA_MAX_TREE_HEIGHT)
        return "a tree's height h/d must be at most 25";
    if (v[H] - v[H] / v[D] > 64)
        return "the tree index has h - h/d bits, which must be at most 64";
    if (v[A] < 1 || v[A] > SLHDSA_MAX_FORS_HEIGHT)
        return "a must be from 1 to 26";
    if (v[K] < 1 || v[K] > SLHDSA_MAX_FORS_TREES)
        return "k must be from 1 to 64";
    return v[LG_W] < 1 || v[LG_W] > 8 ? "lgw must be from 1 to 8" : NULL;
}

static bool parse_fields(hbs_scheme *scheme, size_t values[FIELDS], slhdsa_name *name,
                         const char *text) {
    const char *first = hbs_after_prefix(text, "slhdsa-");
    if (!first || take_field(&(const char *){first}, &(size_t){0}) == FIELDS)
        return false;
    scheme->refusal = read_fields(values, &name->kind, first - 1);
    if (!scheme->refusal)
        scheme->refusal = broken_limit(values);
    if (scheme->refusal)
        return false;
    for (name->size = 0; name->size < SLHDSA_CUSTOM; name->size++)
        if (memcmp(sizes[name->size], values, sizeof *sizes) == 0)
            break;
    return true;
}

bool hbs_slhdsa_parse(hbs_scheme *scheme, const char *text) {
    slhdsa_params *params = slhdsa_params_of(scheme);
    slhdsa_name *name = &params->name;
    size_t i, v[FIELDS] = {[D] = 1};
    if (hbs_parse_listed(scheme, &i, text)) {
        *name = (slhdsa_name){(slhdsa_name_kind)(i / SLHDSA_SIZES), i % SLHDSA_SIZES};
        memcpy(v, sizes[name->size], sizeof v);
    } else if (!parse_fields(scheme, v, name, text)) {
        return false;
    }
    params->set = (slhdsa_set){
        .n = v[N],
        .digit_bits = v[LG_W],
        .chains = hbs_wots_chains(v[N], v[LG_W]),
        .layers = v[D],
        .tree_height = v[H] / v[D],
        .fors_trees = v[K],
        .fors_height = v[A],
    };
    if (name->size == SLHDSA_CUSTOM)
        hbs_slhdsa_spell_out(scheme->name, &params->set, name->kind == SLHDSA_GENERIC_NAME);
    else
        hbs_scheme_set_name(scheme, hbs_slhdsa_short_name(*name));
    if (name->kind >= SLHDSA_SHA2_NAME)
        scheme->hash = name->kind == SLHDSA_SHA2_NAME ? "sha256" : "shake256";
    return true;
}
