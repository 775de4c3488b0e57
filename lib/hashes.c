/* The bare hash functions of hbs.h. */
#include "lib/handles.h"
#include "primitives/batch/batch.h"
#include "primitives/digest/blake.h"
#include "sphincs-haraka/sphincs256/prg.h"

#include <stdlib.h>

static const size_t most_nodes = SIZE_MAX / (2 * sizeof(hbs_node));

static bool overlap(const void *a, size_t a_nodes, const void *b, size_t b_nodes) {
    return (uintptr_t)a < (uintptr_t)b + b_nodes * sizeof(hbs_node) &&
           (uintptr_t)b < (uintptr_t)a + a_nodes * sizeof(hbs_node);
}

/* Walks chains if each input has one node, and hashes a tree level if it has two. */
static hbs_status run_batch(const hbs_hash *hash, uint8_t *out, const uint8_t *in, size_t count,
                            size_t arity, const void *masks, size_t mask_count) {
    if (!hash || count > most_nodes || mask_count > most_nodes || (!masks && mask_count) ||
        (count && (!out || !in)))
        return HBS_ERR_ARGUMENT;
    if (count == 0)
        return HBS_OK;

    const bool detour = (out != in && overlap(out, count, in, arity * count)) ||
                        overlap(out, count, masks, mask_count);
    hbs_node *result = detour ? malloc(count * sizeof *result) : (hbs_node *)out;
    if (!result)
        return HBS_ERR_MEMORY;
    if (arity == 1)
        hbs_batch_chains(&hash->kernels, result, (const hbs_node *)in, count, masks, mask_count);
    else
        hbs_batch_level(&hash->kernels, result, (const hbs_node *)in, count, masks);
    if (detour) {
        memcpy(out, result, count * sizeof *result);
        free(result);
    }
    return HBS_OK;
}

hbs_status hbs_f(const hbs_hash *hash, uint8_t *out, const uint8_t *in, size_t count) {
    return run_batch(hash, out, in, count, 1, hbs_no_mask, 1);
}

hbs_status hbs_h(const hbs_hash *hash, uint8_t *out, const uint8_t *in, size_t count) {
    return run_batch(hash, out, in, count, 2, hbs_no_mask, 2);
}

hbs_status hbs_chains(const hbs_hash *hash, uint8_t *out, const uint8_t *in, size_t count,
                      const uint8_t *masks, size_t steps) {
    return run_batch(hash, out, in, count, 1, masks, steps);
}

hbs_status hbs_tree_level(const hbs_hash *hash, uint8_t *out, const uint8_t *in, size_t count,
                          const uint8_t *mask) {
    return run_batch(hash, out, in, count, 2, mask, 2);
}

hbs_status hbs_blake256(uint8_t *digest, const uint8_t *message, size_t length) {
    if (!digest || (!message && length))
        return HBS_ERR_ARGUMENT;
    hbs_blake256_pieces(digest, &(hbs_piece){message, length}, 1);
    return HBS_OK;
}

hbs_status hbs_blake512(uint8_t *digest, const uint8_t *message, size_t length) {
    if (!digest || (!message && length))
        return HBS_ERR_ARGUMENT;
    hbs_blake512_pieces(digest, &(hbs_piece){message, length}, 1);
    return HBS_OK;
}

hbs_status hbs_chacha12_stream(const char *isa, uint8_t *out, size_t length, const uint8_t *key) {
    if (!key || (!out && length))
        return HBS_ERR_ARGUMENT;
    hbs_isa tier;
    const hbs_status status = hbs_isa_find(&tier, isa, hbs_cpu_features());
    if (status == HBS_OK)
        hbs_prg_select(tier, hbs_cpu_features())->stream(out, length, key);
    return status;
}
