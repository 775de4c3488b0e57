/* Makes a one-lane digest kernel, and F and H, from a plug-in's plain function. That function takes
 * a message in one piece, so a digest only gathers bytes until it is finished. */
#include "primitives/digest/digest.h"
#include "primitives/plugin/entry.h"
#include "primitives/plugin/heap.h"

HBS_INLINE void hbs_plain_xof(uint8_t *out, size_t out_length, const uint8_t *in, size_t length) {
#if defined(HBS_PLUGIN_XOF)
    plugin_xof(out, out_length, in, length);
#else
    hbs_node first;
    plugin_digest(first.bytes, in, length);
    hbs_extend_digest(plugin_digest, out, out_length, &first);
#endif
}

static void plugin_f(uint8_t *out, const uint8_t *in) {
    hbs_plain_xof(out, sizeof(hbs_node), in, sizeof(hbs_node));
}

static void plugin_h(uint8_t *out, const uint8_t *in) {
    hbs_plain_xof(out, sizeof(hbs_node), in, 2 * sizeof(hbs_node));
}

/* ---- One message. It moves to the heap when it outgrows `held`. ---- */

static void hbs_plain_start(hbs_digest *digest) {
    digest->heap = NULL;
}

static void hbs_plain_absorb(hbs_digest *digest, const uint8_t *bytes, size_t length) {
    const size_t held = digest->held_bytes;
    uint64_t *room = &digest->state.words64[0]; /* on the heap */
    if (held + length > (digest->heap ? *room : sizeof digest->held)) {
        *room = 2 * held + length;
        void *larger = hbs_plugin_allocate(digest->heap, (size_t)*room);
        digest->heap = digest->heap ? larger : memcpy(larger, digest->held, held);
    }
    if (length > 0)
        memcpy((digest->heap ? (uint8_t *)digest->heap : digest->held) + held, bytes, length);
    digest->length = digest->held_bytes += length;
}

static void hbs_plain_prepare(hbs_digest *digest) {
    (void)digest;
}

static void hbs_plain_finish(hbs_digest *digest, uint8_t *out, size_t length) {
    hbs_plain_xof(out, length, digest->heap ? digest->heap : digest->held, digest->held_bytes);
    free(digest->heap);
}

static size_t hbs_plain_calls(size_t prefix_bytes, size_t length, size_t out_bytes) {
    (void)prefix_bytes;
    (void)length;
#if defined(HBS_PLUGIN_XOF)
    (void)out_bytes;
    return 1;
#else
    return 1 + hbs_extension_calls(out_bytes);
#endif
}

/* ---- A message in each lane. They all share one buffer, which gets their prefix once. ---- */

enum { HBS_PLAIN_STACK_BYTES = 2560 }; /* enough for a one-time key with w = 16 */

/* Values are copied as whole nodes, so the buffer has room for one more. */
HBS_INLINE uint8_t *hbs_plain_buffer(uint8_t *on_stack, const hbs_digest *prefix, size_t length) {
    const size_t room = length + sizeof(hbs_node);
    uint8_t *buffer = room <= HBS_PLAIN_STACK_BYTES ? on_stack : hbs_plugin_allocate(NULL, room);
    return memcpy(buffer, prefix->held, prefix->held_bytes);
}

static void hbs_plain_finish_lanes(hbs_row *out, size_t bytes, const hbs_digest *prefix,
                                   const hbs_lane_piece *pieces, size_t count, size_t lanes,
                                   bool xor_into) {
    size_t length = prefix->held_bytes;
    for (size_t i = 0; i < count; i++)
        length += pieces[i].bytes;
    alignas(64) uint8_t on_stack[HBS_PLAIN_STACK_BYTES];
    uint8_t *message = hbs_plain_buffer(on_stack, prefix, length);
    for (size_t lane = 0; lane < lanes; lane++) {
        for (size_t i = 0, at = prefix->held_bytes; i < count; at += pieces[i++].bytes)
            hbs_xor_nodes((hbs_node *)(message + at), &pieces[i].row->nodes[lane], pieces[i].mask);
        hbs_node result = {{0}};
        hbs_plain_xof(result.bytes, bytes, message, length);
        if (xor_into)
            hbs_xor_nodes(&result, &result, &out->nodes[lane]);
        out->nodes[lane] = result;
    }
    if (message != on_stack)
        free(message);
}

static void hbs_plain_tweak(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                            size_t lanes) {
    const size_t n = tweak->n, length = n + sizeof(hbs_node) + count * n;
    alignas(64) uint8_t on_stack[HBS_PLAIN_STACK_BYTES];
    uint8_t *message = hbs_plain_buffer(on_stack, tweak->key, length);
    for (size_t lane = 0; lane < lanes; lane++) {
        hbs_xor_nodes((hbs_node *)(message + n), &tweak->addresses->nodes[lane], &tweak->change);
        for (size_t i = 0; i < count; i++)
            memcpy(message + sizeof(hbs_node) + (1 + i) * n, &in[i].nodes[lane], sizeof(hbs_node));
        hbs_plain_xof(out->nodes[lane].bytes, n, message, length);
    }
    if (message != on_stack)
        free(message);
}

static const hbs_own_digest hbs_plain_digest = {
    hbs_plain_start, hbs_plain_absorb, hbs_plain_prepare, hbs_plain_finish, hbs_plain_calls};

static const hbs_digest_kernel hbs_plain_digest_kernel = {
    .name = "single",
    .layout = {1, sizeof(hbs_node)},
    .finish_lanes = hbs_plain_finish_lanes,
    .f = {{1, sizeof(hbs_node)}, hbs_plain_tweak},
    .t = {{1, sizeof(hbs_node)}, hbs_plain_tweak},
    .own = &hbs_plain_digest,
};
