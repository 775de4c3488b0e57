/* This part of lanes_digest.h hashes one message of any length, where a vector is a single word. */
#include "primitives/plugin/entry.h"
#include "primitives/plugin/heap.h"

static void hbs_scalar_start(hbs_digest *digest) {
    memcpy(HBS_WORDS_OF(digest), hbs_initial_state, sizeof hbs_initial_state);
    digest->heap = NULL;
}

/* Compresses the block that ends where the digest's length now stands. */
HBS_INLINE void hbs_scalar_compress(hbs_digest *digest, const uint8_t *bytes) {
    word block[HBS_RATE_WORDS];
    HBS_EACH (i, HBS_RATE_WORDS)
        block[i] = word_load(bytes + i * sizeof(word));
    hbs_compress_full(HBS_WORDS_OF(digest), block, digest->length - HBS_RATE, digest->heap, 1);
}

static void hbs_scalar_prepare(hbs_digest *digest) {
    if (digest->held_bytes == HBS_RATE) {
        hbs_scalar_compress(digest, digest->held);
        digest->held_bytes = 0;
    }
}

static void hbs_scalar_absorb(hbs_digest *digest, const uint8_t *bytes, size_t length) {
    if (HBS_TREE_WORDS > 0 && !digest->heap && digest->length + length > HBS_DIGEST_PREFIX_BYTES)
        digest->heap = hbs_plugin_allocate(NULL, HBS_TREE_WORDS * sizeof(word));
    for (size_t taken; length > 0; bytes += taken, length -= taken) {
        hbs_scalar_prepare(digest);
        taken = hbs_min(length, HBS_RATE - digest->held_bytes);
        digest->length += taken;
        if (taken == HBS_RATE && length > taken) {
            hbs_scalar_compress(digest, bytes);
        } else {
            memcpy(digest->held + digest->held_bytes, bytes, taken);
            digest->held_bytes += taken;
        }
    }
    if (HBS_PAD_FIRST != 0) /* the padding is sure to follow */
        hbs_scalar_prepare(digest);
}

HBS_INLINE void hbs_write_words(uint8_t *out, size_t length, const word *words) {
    size_t at = 0;
    for (; at + sizeof(word) <= length; at += sizeof(word))
        vec_store(out + at, 0, words[at / sizeof(word)]);
    for (; at < length; at++)
        out[at] = (uint8_t)(words[at / sizeof(word)] >> 8 * (at % sizeof(word)));
}

#if defined(HBS_PLUGIN_PERMUTATION)
enum { HBS_OUTPUT_BYTES = HBS_RATE };
#elif defined(HBS_PLUGIN_OUTPUT_BYTES)
enum { HBS_OUTPUT_BYTES = HBS_PLUGIN_OUTPUT_BYTES };
#else
#    define HBS_OUTPUT_IS_FIXED
enum { HBS_OUTPUT_BYTES = sizeof(hbs_node) };
#endif

static void hbs_scalar_output(hbs_digest *digest, uint8_t *out, size_t length) {
    word state[HBS_STATE_WORDS], block[HBS_BLOCK_ROOM];
    hbs_messages m = {.n = 1, .state = state, .block = block, .tree = digest->heap};
    hbs_resume(&m, digest);
    hbs_plugin_block at = hbs_pad(&m);
    for (size_t done = 0; done < length; done += HBS_OUTPUT_BYTES, at.output++) {
#if defined(HBS_PLUGIN_PERMUTATION)
        word *result = state;
        if (done > 0)
            hbs_squeeze_more(&m);
        else
#else
        word result[HBS_STATE_WORDS];
        memcpy(result, state, sizeof state);
#endif
            hbs_compress(result, block, &at, 1);
        hbs_write_words(out + done, hbs_min(HBS_OUTPUT_BYTES, length - done), result);
    }
    if (HBS_TREE_WORDS > 0)
        free(digest->heap);
}

#if defined(HBS_OUTPUT_IS_FIXED)
static void hbs_scalar_whole(uint8_t *out, const uint8_t *in, size_t length) {
    hbs_digest digest;
    digest.length = digest.held_bytes = 0;
    hbs_scalar_start(&digest);
    hbs_scalar_absorb(&digest, in, length);
    hbs_scalar_output(&digest, out, sizeof(hbs_node));
}
#endif

static void hbs_scalar_finish(hbs_digest *digest, uint8_t *out, size_t length) {
#if defined(HBS_OUTPUT_IS_FIXED)
    if (length > sizeof(hbs_node)) {
        hbs_node first;
        hbs_scalar_output(digest, first.bytes, sizeof first);
        hbs_extend_digest(hbs_scalar_whole, out, length, &first);
        return;
    }
#endif
    hbs_scalar_output(digest, out, length);
}

static size_t hbs_blocks_in(size_t length) {
    return HBS_PAD_FIRST != 0 || length == 0 ? length / HBS_RATE + 1 : (length - 1) / HBS_RATE + 1;
}

/* The calls that a plug-in makes by itself, such as for the inner nodes of a tree, do not count. */
static size_t hbs_scalar_calls(size_t prefix_bytes, size_t length, size_t out_bytes) {
    const size_t absorbing = hbs_blocks_in(length) - prefix_bytes / HBS_RATE;
#if defined(HBS_OUTPUT_IS_FIXED)
    return absorbing + hbs_extension_calls(out_bytes) * hbs_blocks_in(sizeof(hbs_node) + 4);
#else
    return absorbing + (out_bytes ? (out_bytes - 1) / HBS_OUTPUT_BYTES : 0);
#endif
}

static const hbs_own_digest hbs_scalar_digest = {
    hbs_scalar_start, hbs_scalar_absorb, hbs_scalar_prepare, hbs_scalar_finish, hbs_scalar_calls};
