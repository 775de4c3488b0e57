/* Makes a signature that verifies, without the whole key (scheme/instruments.h). The digest picks
 * the leaf of the top tree, and depends on that tree's root. So the root comes first, from a few
 * real leaves and arbitrary siblings, and a search then finds a message that picks one of those
 * leaves. */
#include "sphincs-haraka/slhdsa/instruments.h"

#include "sphincs-haraka/slhdsa/hash.h"

enum { TAIL_BYTES = 4 }; /* of the message, that the search changes */

/* The state of a plug-in's digest may lie on the heap, and cannot be saved. */
static bool can_resume(const slhdsa_hasher *hasher) {
    return !hasher->kernels->hash->digest;
}

static size_t top_leaf(const slhdsa_set *set, hbs_place place) {
    while (place.layer < set->layers - 1)
        place = slhdsa_above(set, place);
    return place.leaf;
}

/* Each further level of real leaves doubles their cost and halves that of the search. This returns
 * the height at which the two are about equal. */
static size_t real_height(const slhdsa_hasher *hasher, size_t message_length) {
    const slhdsa_set *set = hasher->set;
    const uint64_t leaf_calls = set->chains * slhdsa_chain_values(set);
    const uint64_t try_calls = 2 + (can_resume(hasher) ? 0 : message_length / 64);
    size_t height = 0;
    while (height < set->tree_height &&
           2 * leaf_calls << height < try_calls << (set->tree_height - height))
        height++;
    return height;
}

/* Changes the last bytes of the message, and R once those run out, until the digest picks one of
 * the 2^`height` leaves of the top tree around `leaf`. */
static void search(const slhdsa_hasher *hasher, const hbs_single_leaf *item, size_t leaf,
                   size_t height) {
    const size_t n = hasher->set->n, tail_bytes = hbs_min(item->length, TAIL_BYTES);
    const uint8_t *root = item->public_key + n;
    uint8_t *tail = item->message + item->length - tail_bytes;
    slhdsa_message message =
        hbs_slhdsa_message(item->message, item->length, (hbs_message_options){0});
    slhdsa_message start = message;
    hbs_digest saved;
    start.length -= tail_bytes;
    start.save = &saved;
    if (can_resume(hasher))
        message = (slhdsa_message){.bytes = tail, .length = tail_bytes, .resume = &saved};
    for (;;) {
        slhdsa_selection selection;
        item->fill(item->random, item->signature, n);
        if (message.resume)
            hbs_slhdsa_select(hasher, &selection, item->signature, root, &start);
        for (uint64_t count = 0; count >> 8 * tail_bytes == 0; count++) {
            hbs_store_be(tail, tail_bytes, count);
            hbs_slhdsa_select(hasher, &selection, item->signature, root, &message);
            if (top_leaf(hasher->set, selection.place) >> height == leaf >> height)
                return;
        }
    }
}

/* FORS and the lower layers are random bytes, which lead to some root. The top layer signs that. */
bool hbs_slhdsa_sign_with_single_leaf(const hbs_scheme *scheme, const hbs_single_leaf *item) {
    const slhdsa_set *set = &slhdsa_params_of(scheme)->set;
    const size_t n = set->n, top = set->layers - 1, top_offset = slhdsa_layer_offset(set, top);
    uint8_t *top_layer = item->signature + top_offset, *root = item->public_key + n;
    slhdsa_hasher hasher;
    hbs_slhdsa_start(&hasher, scheme, item->seed + 2 * n, item->seed);

    const size_t height = item->again ? 0 : real_height(&hasher, item->length);
    if (!item->again) {
        hbs_place place = {.layer = top};
        item->fill(item->random, &place.leaf, sizeof place.leaf);
        place.leaf %= (size_t)1 << set->tree_height;
        item->fill(item->random, top_layer, slhdsa_layer_bytes(set));
        memcpy(item->public_key, hasher.public_seed, n);
        memset(root, 0, n);
        hbs_slhdsa_sign_layer(&hasher, top_layer, root, place, height);
        hbs_slhdsa_layer_root(&hasher, root, top_layer, place);
        search(&hasher, item, place.leaf, height);
    }
    const slhdsa_message message =
        hbs_slhdsa_message(item->message, item->length, (hbs_message_options){0});
    slhdsa_selection selection;
    hbs_slhdsa_select(&hasher, &selection, item->signature, root, &message);
    item->fill(item->random, item->signature + n, top_offset - n);
    uint8_t below[SLHDSA_MAX_N];
    const hbs_place place = hbs_slhdsa_follow(&hasher, below, item->signature, &selection, top);
    hbs_slhdsa_sign_layer(&hasher, top_layer, below, place, height);
    return true;
}
