/* The body of SLH-DSA: Algorithms 11, 13 and 18 to 20 of FIPS 205. */
#include "sphincs-haraka/slhdsa/hash.h"

#include "primitives/declassify.h"
#include "merkle/tree.h"
#include "merkle/wots.h"

static void start(slhdsa_hasher *hasher, const slhdsa_params *params, const hbs_kernels *kernels,
                  const uint8_t *public_seed, const uint8_t *secret_seed) {
    hasher->params = params;
    hasher->set = &params->set;
    hasher->kernels = kernels;
    hasher->public_seed = public_seed;
    hasher->secret_seed = secret_seed;
    params->form->start(hasher);
}

/* ---- From a message to its leaves ---- */

static size_t whole_bytes(size_t bits) {
    return (bits + 7) / 8;
}

/* Reads the next big-endian number, and returns its lowest `bits` bits. */
static uint64_t take_index(const uint8_t **next, size_t bits) {
    const uint64_t x = hbs_load_be(*next, whole_bytes(bits));
    *next += whole_bytes(bits);
    return x & UINT64_MAX >> (64 - bits);
}

/* FIPS 205 reads bytes and indices from their highest bit, and version 3.1 from their lowest. */
static size_t fors_index(const slhdsa_set *set, const uint8_t *digest, size_t tree) {
    const size_t first = tree * set->fors_height, mask = ((size_t)1 << set->fors_height) - 1;
    if (set->form == SLHDSA_SPONGE)
        return hbs_load_le32(digest + first / 8) >> first % 8 & mask;
    return (size_t)hbs_load_be(digest + first / 8, 4) >> (32 - first % 8 - set->fors_height) & mask;
}

static slhdsa_selection select_leaves(const slhdsa_hasher *hasher, const uint8_t *r,
                                      const uint8_t *root, const slhdsa_message *message) {
    const slhdsa_set *set = hasher->set;
    const size_t fors_bytes = whole_bytes(set->fors_trees * set->fors_height);
    const size_t tree_bits = (set->layers - 1) * set->tree_height;
    uint8_t digest[64];
    hasher->params->form->digest(
        hasher, digest, fors_bytes + whole_bytes(tree_bits) + whole_bytes(set->tree_height), r,
        root, message);
    HBS_DECLASSIFY(digest, sizeof digest);

    slhdsa_selection selection = {0};
    for (size_t tree = 0; tree < set->fors_trees; tree++)
        selection.leaves[tree] = tree << set->fors_height | fors_index(set, digest, tree);
    const uint8_t *next = digest + fors_bytes;
    selection.place.tree = take_index(&next, tree_bits);
    selection.place.leaf = (size_t)take_index(&next, set->tree_height);
    return selection;
}

/* ---- From a signature to a root ---- */

typedef struct {
    const slhdsa_hasher *hasher;
    hbs_place place;
    slhdsa_address_type type;
} climber;

static void join(void *context, void *out, const void *left, const void *right, size_t height,
                 size_t parent) {
    const climber *c = context;
    const slhdsa_set *set = c->hasher->set;
    uint8_t pair[2 * SLHDSA_MAX_N];
    memcpy(pair, left, set->n);
    memcpy(pair + set->n, right, set->n);
    slhdsa_hash(c->hasher, out, slhdsa_address(set, c->place, c->type, height + 1, parent), pair,
                2);
}

void hbs_slhdsa_climb(const slhdsa_hasher *hasher, uint8_t *node, hbs_place place,
                      slhdsa_address_type type, size_t position, const uint8_t *path) {
    const slhdsa_set *set = hasher->set;
    hbs_tree_climb(join, &(climber){hasher, place, type}, node, set->n, position, path,
                   type == SLHDSA_TREE ? set->tree_height : set->fors_height);
}

void hbs_slhdsa_layer_root(const slhdsa_hasher *hasher, uint8_t *node, const uint8_t *signature,
                           hbs_place place) {
    const slhdsa_set *set = hasher->set;
    uint8_t digits[SLHDSA_MAX_CHAINS], ends[SLHDSA_MAX_CHAINS * SLHDSA_MAX_N];
    hbs_wots_digits(digits, node, set->n, HBS_HIGH_NIBBLE_FIRST);
    hasher->params->engine->chain_ends(hasher, ends, signature, digits, place);
    slhdsa_hash(hasher, node, slhdsa_address(set, place, SLHDSA_WOTS_PK, 0, 0), ends, set->chains);
    hbs_slhdsa_climb(hasher, node, place, SLHDSA_TREE, place.leaf,
                     signature + set->chains * set->n);
}

/* Replaces the first of FORS's roots by its public key. */
static void join_roots(const slhdsa_hasher *hasher, uint8_t *roots, hbs_place place) {
    slhdsa_hash(hasher, roots, slhdsa_address(hasher->set, place, SLHDSA_FORS_ROOTS, 0, 0), roots,
                hasher->set->fors_trees);
}

/* ---- The three operations ---- */

void hbs_slhdsa_keygen(const hbs_scheme *scheme, void *workspace, uint8_t *public_key,
                       uint8_t *secret_key, const uint8_t *seed, hbs_keygen_options options) {
    (void)options;
    const slhdsa_params *params = slhdsa_params_of(scheme);
    const size_t n = params->set.n;
    slhdsa_hasher hasher;
    start(&hasher, params, &scheme->kernels, seed + 2 * n, seed);
    memcpy(secret_key, seed, 3 * n);
    params->engine->root(&hasher, workspace, secret_key + 3 * n);
    memcpy(public_key, secret_key + 2 * n, 2 * n);
}

void hbs_slhdsa_sign(const hbs_scheme *scheme, void *workspace, uint8_t *signature,
                     const uint8_t *message, size_t length, uint8_t *secret_key,
                     hbs_message_options options) {
    const slhdsa_params *params = slhdsa_params_of(scheme);
    const slhdsa_message whole = {message, options.context, length, options.context_length};
    const slhdsa_set *set = &params->set;
    const size_t n = set->n;
    slhdsa_hasher hasher;
    start(&hasher, params, &scheme->kernels, secret_key + 2 * n, secret_key);
    params->form->randomize(&hasher, signature, secret_key + n,
                            options.randomness ? options.randomness : hasher.public_seed, &whole);
    const slhdsa_selection selection =
        select_leaves(&hasher, signature, secret_key + 3 * n, &whole);
    signature += n;

    uint8_t roots[SLHDSA_MAX_FORS_TREES * SLHDSA_MAX_N];
    params->engine->sign_fors(&hasher, workspace, signature, roots, &selection);
    join_roots(&hasher, roots, selection.place);
    signature += set->fors_trees * slhdsa_fors_tree_bytes(set);
    params->engine->sign_layers(&hasher, workspace, signature, roots, selection.place);
}

bool hbs_slhdsa_verify(const hbs_scheme *scheme, const uint8_t *signature, const uint8_t *message,
                       size_t length, const uint8_t *public_key, hbs_message_options options) {
    const slhdsa_params *params = slhdsa_params_of(scheme);
    const slhdsa_message whole = {message, options.context, length, options.context_length};
    const slhdsa_set *set = &params->set;
    const uint8_t *root = public_key + set->n;
    slhdsa_hasher hasher;
    start(&hasher, params, &scheme->kernels, public_key, NULL);
    const slhdsa_selection selection = select_leaves(&hasher, signature, root, &whole);
    signature += set->n;

    uint8_t nodes[SLHDSA_MAX_FORS_TREES * SLHDSA_MAX_N];
    params->engine->fors_roots(&hasher, nodes, signature, &selection);
    join_roots(&hasher, nodes, selection.place);
    signature += set->fors_trees * slhdsa_fors_tree_bytes(set);
    for (hbs_place at = selection.place; at.layer < set->layers; at = slhdsa_above(set, at))
        hbs_slhdsa_layer_root(&hasher, nodes, signature + at.layer * slhdsa_layer_bytes(set), at);
    return memcmp(nodes, root, set->n) == 0;
}
