/* The body of SLH-DSA: Algorithms 11, 13 and 18 to 20 of FIPS 205. */
#include "sphincs-haraka/slhdsa/hash.h"

#include "primitives/declassify.h"
#include "merkle/tree.h"
#include "merkle/wots.h"

void hbs_slhdsa_start(slhdsa_hasher *hasher, const hbs_scheme *scheme, const uint8_t *public_seed,
                      const uint8_t *secret_seed) {
    hasher->params = slhdsa_params_of(scheme);
    hasher->set = &hasher->params->set;
    hasher->kernels = &scheme->kernels;
    hasher->public_seed = public_seed;
    hasher->secret_seed = secret_seed;
    hasher->progress = NULL;
    hasher->params->form->start(hasher);
}

/* ---- Progress ---- */

static uint64_t calls_for(const slhdsa_set *set, slhdsa_address_type type, uint64_t leaves) {
    return leaves * (type == SLHDSA_TREE ? set->chains << set->digit_bits : 3);
}

void hbs_slhdsa_advance(const slhdsa_hasher *hasher, slhdsa_address_type type, uint64_t leaves) {
    slhdsa_progress *progress = hasher->progress;
    if (!progress || !progress->report)
        return;
    progress->done += calls_for(hasher->set, type, leaves);
    if (progress->done - progress->reported >= 1 << 20) {
        progress->reported = progress->done;
        progress->report(progress->context, progress->done, progress->total);
    }
}

/* ---- From a message to its leaves ---- */

slhdsa_message hbs_slhdsa_message(const uint8_t *bytes, size_t length,
                                  hbs_message_options options) {
    slhdsa_message message = {
        .head = {options.prehash != 0, (uint8_t)options.context_length},
        .oid = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, options.prehash},
        .context = options.context,
        .context_length = options.context_length,
        .bytes = bytes,
        .length = length,
    };
    message.head_length = options.internal ? 0 : sizeof message.head;
    message.oid_length = options.prehash ? sizeof message.oid : 0;
    return message;
}

static size_t whole_bytes(size_t bits) {
    return (bits + 7) / 8;
}

/* Reads the next big-endian number, and returns its lowest `bits` bits. */
static uint64_t take_index(const uint8_t **next, size_t bits) {
    const uint64_t x = hbs_load_be(*next, whole_bytes(bits));
    *next += whole_bytes(bits);
    return bits < 64 ? x & ((UINT64_C(1) << bits) - 1) : x;
}

/* FIPS 205 reads bytes and indices from their highest bit, and version 3.1 from their lowest. */
static size_t fors_index(const slhdsa_set *set, const uint8_t *digest, size_t tree) {
    const size_t first = tree * set->fors_height, mask = ((size_t)1 << set->fors_height) - 1;
    const uint64_t bytes = hbs_load_le64(digest + first / 8);
    if (set->form == SLHDSA_SPONGE)
        return (size_t)(bytes >> first % 8) & mask;
    return (size_t)(__builtin_bswap64(bytes) >> (64 - first % 8 - set->fors_height)) & mask;
}

void hbs_slhdsa_select(const slhdsa_hasher *hasher, slhdsa_selection *selection, const uint8_t *r,
                       const uint8_t *root, const slhdsa_message *message) {
    const slhdsa_set *set = hasher->set;
    const size_t fors_bytes = whole_bytes(set->fors_trees * set->fors_height);
    const size_t tree_bits = (set->layers - 1) * set->tree_height;
    const size_t length = fors_bytes + whole_bytes(tree_bits) + whole_bytes(set->tree_height);
    /* Each of the two indices has at most 8 bytes, and fors_index reads 8 at a time. */
    uint8_t digest[SLHDSA_MAX_FORS_TREES * SLHDSA_MAX_FORS_HEIGHT / 8 + 3 * 8];
    memset(digest + length, 0, 8);
    hasher->params->form->digest(hasher, digest, length, r, root, message);
    HBS_DECLASSIFY(digest, length);

    for (size_t tree = 0; tree < set->fors_trees; tree++)
        selection->leaves[tree] = tree << set->fors_height | fors_index(set, digest, tree);
    const uint8_t *next = digest + fors_bytes;
    selection->place.layer = 0;
    selection->place.tree = take_index(&next, tree_bits);
    selection->place.leaf = (size_t)take_index(&next, set->tree_height);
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
    slhdsa_copy(pair, left, set->n);
    slhdsa_copy(pair + set->n, right, set->n);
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
    hbs_wots_digits_of(digits, node, set->n, set->digit_bits);
    hasher->params->engine->chain_ends(hasher, ends, signature, digits, place);
    slhdsa_hash(hasher, node, slhdsa_address(set, place, SLHDSA_WOTS_PK, 0, 0), ends, set->chains);
    hbs_slhdsa_climb(hasher, node, place, SLHDSA_TREE, place.leaf,
                     signature + set->chains * set->n);
}

/* Computes the public key of FORS. */
static void join_roots(const slhdsa_hasher *hasher, uint8_t *out, const uint8_t *roots,
                       hbs_place place) {
    slhdsa_hash(hasher, out, slhdsa_address(hasher->set, place, SLHDSA_FORS_ROOTS, 0, 0), roots,
                slhdsa_roots_count(hasher->set));
}

hbs_place hbs_slhdsa_follow(const slhdsa_hasher *hasher, uint8_t *root, const uint8_t *signature,
                            const slhdsa_selection *selection, size_t layers) {
    const slhdsa_set *set = hasher->set;
    uint8_t roots[SLHDSA_MAX_FORS_TREES * SLHDSA_MAX_N];
    hasher->params->engine->fors_roots(hasher, roots, signature + set->n, selection);
    join_roots(hasher, root, roots, selection->place);
    hbs_place at = selection->place;
    for (; at.layer < layers; at = slhdsa_above(set, at))
        hbs_slhdsa_layer_root(hasher, root, signature + slhdsa_layer_offset(set, at.layer), at);
    return at;
}

/* ---- The three operations ---- */

void hbs_slhdsa_keygen(const hbs_scheme *scheme, void *workspace, uint8_t *public_key,
                       uint8_t *secret_key, const uint8_t *seed, hbs_keygen_options options) {
    const slhdsa_params *params = slhdsa_params_of(scheme);
    const slhdsa_set *set = &params->set;
    const size_t n = set->n;
    slhdsa_hasher hasher;
    hbs_slhdsa_start(&hasher, scheme, seed + 2 * n, seed);
    slhdsa_progress progress = {options.progress, options.context,
                                .total =
                                    calls_for(set, SLHDSA_TREE, UINT64_C(1) << set->tree_height)};
    hasher.progress = &progress;
    memcpy(secret_key, seed, 3 * n);
    params->engine->root(&hasher, workspace, secret_key + 3 * n);
    memcpy(public_key, secret_key + 2 * n, 2 * n);
}

void hbs_slhdsa_sign(const hbs_scheme *scheme, void *workspace, uint8_t *signature,
                     const uint8_t *message, size_t length, uint8_t *secret_key,
                     hbs_message_options options) {
    const slhdsa_params *params = slhdsa_params_of(scheme);
    const slhdsa_message whole = hbs_slhdsa_message(message, length, options);
    const slhdsa_set *set = &params->set;
    const size_t n = set->n;
    slhdsa_hasher hasher;
    hbs_slhdsa_start(&hasher, scheme, secret_key + 2 * n, secret_key);
    slhdsa_progress progress = {
        options.progress, options.progress_context,
        .total = calls_for(set, SLHDSA_TREE, (uint64_t)set->layers << set->tree_height) +
                 calls_for(set, SLHDSA_FORS_TREE, (uint64_t)set->fors_trees << set->fors_height)};
    hasher.progress = &progress;
    params->form->randomize(&hasher, signature, secret_key + n,
                            options.randomness ? options.randomness : hasher.public_seed, &whole);
    slhdsa_selection selection;
    hbs_slhdsa_select(&hasher, &selection, signature, secret_key + 3 * n, &whole);

    uint8_t roots[SLHDSA_MAX_FORS_TREES * SLHDSA_MAX_N];
    params->engine->sign_fors(&hasher, workspace, signature + n, roots, &selection);
    join_roots(&hasher, roots, roots, selection.place);
    params->engine->sign_layers(&hasher, workspace, signature + slhdsa_layer_offset(set, 0), roots,
                                selection.place);
}

bool hbs_slhdsa_verify(const hbs_scheme *scheme, const uint8_t *signature, const uint8_t *message,
                       size_t length, const uint8_t *public_key, hbs_message_options options) {
    const slhdsa_message whole = hbs_slhdsa_message(message, length, options);
    const slhdsa_set *set = &slhdsa_params_of(scheme)->set;
    const uint8_t *root = public_key + set->n;
    slhdsa_hasher hasher;
    hbs_slhdsa_start(&hasher, scheme, public_key, NULL);
    slhdsa_selection selection;
    hbs_slhdsa_select(&hasher, &selection, signature, root, &whole);
    uint8_t reached[SLHDSA_MAX_N];
    hbs_slhdsa_follow(&hasher, reached, signature, &selection, set->layers);
    return memcmp(reached, root, set->n) == 0;
}
