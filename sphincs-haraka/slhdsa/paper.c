/* The `paper` engine: Algorithms 5 to 17 of FIPS 205 as they stand, one call at a time. It is the
 * reference that `tuned` is tested against. */
#include "sphincs-haraka/slhdsa/hash.h"

#include "merkle/wots.h"

/* ---- WOTS+ ---- */

static size_t last_digit(const slhdsa_set *set) {
    return slhdsa_chain_values(set) - 1;
}

static void walk(const slhdsa_hasher *hasher, uint8_t *value, hbs_place place, size_t chain,
                 size_t from, size_t to) {
    for (size_t step = from; step < to; step++)
        slhdsa_hash(hasher, value,
                    slhdsa_address(hasher->set, place, SLHDSA_WOTS_HASH, chain, step), value, 1);
}

/* Takes each chain from its secret to its digit, or to its end if `digits` is NULL. */
static void walk_from_secrets(const slhdsa_hasher *hasher, uint8_t *values, const uint8_t *digits,
                              hbs_place place) {
    const slhdsa_set *set = hasher->set;
    for (size_t chain = 0; chain < set->chains; chain++, values += set->n) {
        slhdsa_hash(hasher, values, slhdsa_address(set, place, SLHDSA_WOTS_PRF, chain, 0),
                    hasher->secret_seed, 1);
        walk(hasher, values, place, chain, 0, digits ? digits[chain] : last_digit(set));
    }
}

static void chain_ends(const slhdsa_hasher *hasher, uint8_t *ends, const uint8_t *signature,
                       const uint8_t *digits, hbs_place place) {
    const slhdsa_set *set = hasher->set;
    memcpy(ends, signature, set->chains * set->n);
    for (size_t chain = 0; chain < set->chains; chain++)
        walk(hasher, ends + chain * set->n, place, chain, digits[chain], last_digit(set));
}

/* ---- Trees of either type ---- */

/* This is not inlined, so that its buffer is not in every frame of the recursion. */
__attribute__((noinline)) static void wots_leaf(const slhdsa_hasher *hasher, uint8_t *out,
                                                hbs_place place) {
    uint8_t ends[SLHDSA_MAX_CHAINS * SLHDSA_MAX_N];
    walk_from_secrets(hasher, ends, NULL, place);
    slhdsa_hash(hasher, out, slhdsa_address(hasher->set, place, SLHDSA_WOTS_PK, 0, 0), ends,
                hasher->set->chains);
    hbs_slhdsa_advance(hasher, SLHDSA_TREE, 1);
}

static void fors_secret(const slhdsa_hasher *hasher, uint8_t *out, hbs_place place, size_t leaf) {
    slhdsa_hash(hasher, out, slhdsa_address(hasher->set, place, SLHDSA_FORS_PRF, 0, leaf),
                hasher->secret_seed, 1);
}

static void tree_node(const slhdsa_hasher *hasher, uint8_t *out, hbs_place place,
                      slhdsa_address_type type, size_t height, size_t index) {
    uint8_t values[2 * SLHDSA_MAX_N];
    if (height == 0 && type == SLHDSA_TREE) {
        wots_leaf(hasher, out, (hbs_place){place.layer, place.tree, index});
        return;
    }
    if (height == 0)
        fors_secret(hasher, values, place, index);
    else
        for (size_t side = 0; side < 2; side++)
            tree_node(hasher, values + side * hasher->set->n, place, type, height - 1,
                      2 * index + side);
    slhdsa_hash(hasher, out, slhdsa_address(hasher->set, place, type, height, index), values,
                height == 0 ? 1 : 2);
    if (height == 8 && type == SLHDSA_FORS_TREE)
        hbs_slhdsa_advance(hasher, type, 1 << 8);
}

static void path_of(const slhdsa_hasher *hasher, uint8_t *path, hbs_place place,
                    slhdsa_address_type type, size_t height, size_t leaf) {
    for (size_t h = 0; h < height; h++)
        tree_node(hasher, path + h * hasher->set->n, place, type, h, leaf >> h ^ 1);
}

/* ---- The hypertree ---- */

static void top_root(const slhdsa_hasher *hasher, void *workspace, uint8_t *root) {
    (void)workspace;
    const slhdsa_set *set = hasher->set;
    tree_node(hasher, root, (hbs_place){.layer = set->layers - 1}, SLHDSA_TREE, set->tree_height,
              0);
}

void hbs_slhdsa_sign_layer(const slhdsa_hasher *hasher, uint8_t *signature, const uint8_t *node,
                           hbs_place place, size_t height) {
    const slhdsa_set *set = hasher->set;
    uint8_t digits[SLHDSA_MAX_CHAINS];
    hbs_wots_digits_of(digits, node, set->n, set->digit_bits);
    walk_from_secrets(hasher, signature, digits, place);
    path_of(hasher, signature + set->chains * set->n, place, SLHDSA_TREE, height, place.leaf);
}

static void sign_layers(const slhdsa_hasher *hasher, void *workspace, uint8_t *signature,
                        const uint8_t *message, hbs_place place) {
    (void)workspace;
    const slhdsa_set *set = hasher->set;
    uint8_t node[SLHDSA_MAX_N];
    memcpy(node, message, set->n);
    for (; place.layer < set->layers; place = slhdsa_above(set, place)) {
        hbs_slhdsa_sign_layer(hasher, signature, node, place, set->tree_height);
        if (place.layer < set->layers - 1)
            hbs_slhdsa_layer_root(hasher, node, signature, place);
        signature += slhdsa_layer_bytes(set);
    }
}

/* ---- FORS ---- */

static void fors_roots(const slhdsa_hasher *hasher, uint8_t *roots, const uint8_t *signature,
                       const slhdsa_selection *selection) {
    const slhdsa_set *set = hasher->set;
    for (size_t tree = 0; tree < set->fors_trees; tree++, roots += set->n) {
        const uint8_t *part = signature + tree * slhdsa_fors_tree_bytes(set);
        const size_t leaf = selection->leaves[tree];
        slhdsa_hash(hasher, roots, slhdsa_address(set, selection->place, SLHDSA_FORS_TREE, 0, leaf),
                    part, 1);
        hbs_slhdsa_climb(hasher, roots, selection->place, SLHDSA_FORS_TREE, leaf, part + set->n);
    }
}

static void sign_fors(const slhdsa_hasher *hasher, void *workspace, uint8_t *signature,
                      uint8_t *roots, const slhdsa_selection *selection) {
    (void)workspace;
    const slhdsa_set *set = hasher->set;
    for (size_t tree = 0; tree < set->fors_trees; tree++) {
        uint8_t *part = signature + tree * slhdsa_fors_tree_bytes(set);
        fors_secret(hasher, part, selection->place, selection->leaves[tree]);
        path_of(hasher, part + set->n, selection->place, SLHDSA_FORS_TREE, set->fors_height,
                selection->leaves[tree]);
    }
    fors_roots(hasher, roots, signature, selection);
}

static size_t workspace_bytes(const slhdsa_set *set, bool signing) {
    (void)set;
    (void)signing;
    return 0;
}

const slhdsa_engine hbs_slhdsa_paper = {
    .workspace_bytes = workspace_bytes,
    .root = top_root,
    .sign_fors = sign_fors,
    .sign_layers = sign_layers,
    .fors_roots = fors_roots,
    .chain_ends = chain_ends,
};
