/* Generates keys, signs and verifies. The checks, allocation and wiping that hbs.h promises are
 * done here, once for every scheme. */
#include "lib/handles.h"
#include "primitives/wipe.h"

#include <stdlib.h>
#include <sys/random.h> /* macOS declares getentropy here, and musl in the next */
#include <unistd.h>

enum { ALIGNMENT = 64, ENTROPY_CALL_BYTES = 256 };

size_t hbs_seed_bytes(const hbs_scheme *scheme) {
    return scheme ? scheme->seed_bytes : 0;
}

size_t hbs_public_key_bytes(const hbs_scheme *scheme) {
    return scheme ? scheme->public_key_bytes : 0;
}

size_t hbs_secret_key_bytes(const hbs_scheme *scheme) {
    return scheme ? scheme->secret_key_bytes : 0;
}

size_t hbs_signature_bytes(const hbs_scheme *scheme) {
    return scheme ? scheme->signature_bytes : 0;
}

uint64_t hbs_signatures_per_key(const hbs_scheme *scheme) {
    return scheme ? scheme->signatures_per_key : 0;
}

size_t hbs_most_context_bytes(const hbs_scheme *scheme) {
    return scheme ? scheme->most_context_bytes : 0;
}

size_t hbs_randomness_bytes(const hbs_scheme *scheme) {
    return scheme ? scheme->hedge_bytes : 0;
}

static hbs_status check_secret_key(const hbs_scheme *scheme, uint64_t *left, const uint8_t *key,
                                   size_t length) {
    if (scheme->family->check_secret_key)
        return scheme->family->check_secret_key(scheme, left, key, length);
    *left = UINT64_MAX;
    return length == scheme->secret_key_bytes ? HBS_OK : HBS_ERR_LENGTH;
}

static hbs_status check_public_key(const hbs_scheme *scheme, const uint8_t *key, size_t length) {
    if (scheme->family->check_public_key)
        return scheme->family->check_public_key(scheme, key, length);
    return length == scheme->public_key_bytes ? HBS_OK : HBS_ERR_LENGTH;
}

static bool is_well_formed(const hbs_scheme *scheme, const uint8_t *signature, size_t length) {
    if (scheme->family->is_well_formed)
        return scheme->family->is_well_formed(scheme, signature, length);
    return length == scheme->signature_bytes;
}

/* Checks the options that signing and verification share, and translates them for the family. */
static hbs_status check_interface(const hbs_scheme *scheme, hbs_message_options *out,
                                  size_t message_length, const hbs_options *in) {
    if (!scheme || !in || (!in->context && in->context_length) ||
        (in->internal && (in->prehash || in->context_length)))
        return HBS_ERR_ARGUMENT;
    if (in->context_length > scheme->most_context_bytes)
        return scheme->most_context_bytes ? HBS_ERR_CONTEXT_LENGTH : HBS_ERR_NO_CONTEXT;
    if ((in->internal || in->prehash) && !scheme->most_context_bytes)
        return HBS_ERR_NO_INTERFACE;
    *out = (hbs_message_options){
        .context = in->context, .context_length = in->context_length, .internal = in->internal};
    if (!in->prehash)
        return HBS_OK;
    out->prehash = hbs_prehash_arc(in->prehash);
    if (!out->prehash)
        return HBS_ERR_UNKNOWN_PREHASH;
    return message_length == hbs_prehash_bytes(in->prehash) ? HBS_OK : HBS_ERR_LENGTH;
}

static hbs_status draw(uint8_t *out, size_t length) {
    for (size_t done = 0; done < length; done += ENTROPY_CALL_BYTES)
        if (getentropy(out + done, hbs_min(length - done, ENTROPY_CALL_BYTES)) != 0)
            return HBS_ERR_RANDOM;
    return HBS_OK;
}

static size_t aligned(size_t bytes) {
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

typedef struct {
    uint8_t *block, *start; /* the block from malloc, and its first aligned byte */
    size_t bytes;           /* of the block */
} heap_area;

/* Aligns by hand, because glibc's aligned_alloc leaves scraps that keep a freed block from being
 * reused: the first seven signatures would each take new pages, and a page fault for every one. */
static heap_area acquire(size_t bytes) {
    uint8_t *block = bytes ? malloc(bytes + ALIGNMENT) : NULL;
    if (!block)
        return (heap_area){0};
    return (heap_area){block, block + -(uintptr_t)block % ALIGNMENT, bytes + ALIGNMENT};
}

/* Ends an operation that held secrets. */
static void release(heap_area heap) {
    if (heap.block)
        hbs_wipe(heap.block, heap.bytes);
    free(heap.block);
    hbs_wipe_stack();
}

hbs_status hbs_keygen_at_index(const hbs_scheme *scheme, uint8_t *public_key,
                               size_t public_key_capacity, uint8_t *secret_key,
                               size_t secret_key_capacity, const uint8_t *seed, size_t seed_length,
                               uint64_t index, hbs_progress_fn *progress, void *context) {
    if (!scheme || !public_key || !secret_key || (!seed && seed_length))
        return HBS_ERR_ARGUMENT;
    if (!seed || seed_length != hbs_seed_bytes(scheme))
        return HBS_ERR_LENGTH;
    if (public_key_capacity < hbs_public_key_bytes(scheme) ||
        secret_key_capacity < hbs_secret_key_bytes(scheme))
        return HBS_ERR_CAPACITY;
    if (index > 0 && index >= scheme->signatures_per_key)
        return HBS_ERR_INDEX;

    const heap_area heap = acquire(scheme->keygen_workspace_bytes);
    if (scheme->keygen_workspace_bytes && !heap.start)
        return HBS_ERR_MEMORY;
    uint8_t copy[HBS_MAX_SEED_BYTES]; /* the keys may overlap the seed */
    memcpy(copy, seed, seed_length);
    scheme->family->keygen(scheme, heap.start, public_key, secret_key, copy,
                           (hbs_keygen_options){index, progress, context});
    hbs_wipe(copy, sizeof copy);
    release(heap);
    return HBS_OK;
}

hbs_status hbs_keygen_from_seed(const hbs_scheme *scheme, uint8_t *public_key,
                                size_t public_key_capacity, uint8_t *secret_key,
                                size_t secret_key_capacity, const uint8_t *seed,
                                size_t seed_length) {
    return hbs_keygen_at_index(scheme, public_key, public_key_capacity, secret_key,
                               secret_key_capacity, seed, seed_length, 0, NULL, NULL);
}

hbs_status hbs_keygen(const hbs_scheme *scheme, uint8_t *public_key, size_t public_key_capacity,
                      uint8_t *secret_key, size_t secret_key_capacity) {
    uint8_t seed[HBS_MAX_SEED_BYTES];
    const size_t length = hbs_seed_bytes(scheme);
    hbs_status status = draw(seed, length);
    if (status == HBS_OK)
        status = hbs_keygen_from_seed(scheme, public_key, public_key_capacity, secret_key,
                                      secret_key_capacity, seed, length);
    hbs_wipe(seed, sizeof seed);
    return status;
}

size_t hbs_sign_heap_bytes(const hbs_scheme *scheme) {
    return aligned(scheme->sign_workspace_bytes) + aligned(hbs_signature_bytes(scheme));
}

hbs_status hbs_signatures_left(const hbs_scheme *scheme, uint64_t *left, const uint8_t *secret_key,
                               size_t secret_key_length) {
    if (!scheme || !left || (!secret_key && secret_key_length))
        return HBS_ERR_ARGUMENT;
    uint64_t found;
    const hbs_status status = check_secret_key(scheme, &found, secret_key, secret_key_length);
    if (status == HBS_OK)
        *left = found;
    return status;
}

static hbs_status sign(const hbs_scheme *scheme, uint8_t *signature, size_t signature_capacity,
                       const uint8_t *message, size_t message_length, uint8_t *secret_key,
                       size_t secret_key_length, hbs_message_options options) {
    if (!signature || (!message && message_length))
        return HBS_ERR_ARGUMENT;
    uint64_t left;
    const hbs_status status = hbs_signatures_left(scheme, &left, secret_key, secret_key_length);
    if (status != HBS_OK)
        return status;
    if (left == 0)
        return HBS_ERR_KEY_USED_UP;
    if (signature_capacity < hbs_signature_bytes(scheme))
        return HBS_ERR_CAPACITY;

    /* The signature is drafted behind the workspace, since it may overlap an input, and since a
     * stateful key must advance before it is released. Nothing can fail once the key changes. */
    const size_t heap_bytes = hbs_sign_heap_bytes(scheme);
    const heap_area heap = acquire(heap_bytes);
    if (!heap.start)
        return HBS_ERR_MEMORY;
    uint8_t *draft = heap.start + heap_bytes - aligned(hbs_signature_bytes(scheme));
    scheme->family->sign(scheme, heap.start, draft, message, message_length, secret_key, options);
    memcpy(signature, draft, hbs_signature_bytes(scheme));
    release(heap);
    return HBS_OK;
}

hbs_status hbs_sign_stateful(const hbs_scheme *scheme, uint8_t *signature,
                             size_t signature_capacity, const uint8_t *message,
                             size_t message_length, uint8_t *secret_key, size_t secret_key_length) {
    return sign(scheme, signature, signature_capacity, message, message_length, secret_key,
                secret_key_length, (hbs_message_options){0});
}

/* Fills in the randomness of a hedged signature. */
static hbs_status hedge(const hbs_scheme *scheme, uint8_t *randomness, const hbs_options *options) {
    if (!scheme->hedge_bytes)
        return HBS_ERR_NO_HEDGING;
    if (!options->randomness)
        return draw(randomness, scheme->hedge_bytes);
    if (options->randomness_length != scheme->hedge_bytes)
        return HBS_ERR_LENGTH;
    memcpy(randomness, options->randomness, scheme->hedge_bytes);
    return HBS_OK;
}

hbs_status hbs_sign_with_options(const hbs_scheme *scheme, uint8_t *signature,
                                 size_t signature_capacity, const uint8_t *message,
                                 size_t message_length, const uint8_t *secret_key,
                                 size_t secret_key_length, const hbs_options *options) {
    if (hbs_signatures_per_key(scheme))
        return HBS_ERR_STATEFUL;
    if (!options || (options->mode != HBS_DETERMINISTIC && options->mode != HBS_HEDGED) ||
        (!options->randomness && options->randomness_length))
        return HBS_ERR_ARGUMENT;
    hbs_message_options checked = {0};
    hbs_status status = check_interface(scheme, &checked, message_length, options);
    uint8_t randomness[HBS_MAX_HEDGE_BYTES];
    if (status == HBS_OK && (options->mode == HBS_HEDGED || options->randomness)) {
        status = hedge(scheme, randomness, options);
        checked.randomness = randomness;
    }
    checked.progress = options->progress;
    checked.progress_context = options->progress_context;
    if (status == HBS_OK) /* a stateless scheme never writes to its key */
        status = sign(scheme, signature, signature_capacity, message, message_length,
                      (uint8_t *)secret_key, secret_key_length, checked);
    hbs_wipe(randomness, sizeof randomness);
    return status;
}

hbs_status hbs_sign_with_context(const hbs_scheme *scheme, uint8_t *signature,
                                 size_t signature_capacity, const uint8_t *message,
                                 size_t message_length, const uint8_t *context,
                                 size_t context_length, const uint8_t *secret_key,
                                 size_t secret_key_length, hbs_sign_mode mode) {
    const hbs_options options = {
        .context = context, .context_length = context_length, .mode = mode};
    return hbs_sign_with_options(scheme, signature, signature_capacity, message, message_length,
                                 secret_key, secret_key_length, &options);
}

hbs_status hbs_sign(const hbs_scheme *scheme, uint8_t *signature, size_t signature_capacity,
                    const uint8_t *message, size_t message_length, const uint8_t *secret_key,
                    size_t secret_key_length) {
    return hbs_sign_with_context(scheme, signature, signature_capacity, message, message_length,
                                 NULL, 0, secret_key, secret_key_length, HBS_DETERMINISTIC);
}

hbs_status hbs_verify_with_options(const hbs_scheme *scheme, const uint8_t *signature,
                                   size_t signature_length, const uint8_t *message,
                                   size_t message_length, const uint8_t *public_key,
                                   size_t public_key_length, const hbs_options *options) {
    if ((!signature && signature_length) || (!message && message_length) ||
        (!public_key && public_key_length))
        return HBS_ERR_ARGUMENT;
    hbs_message_options checked;
    hbs_status status = check_interface(scheme, &checked, message_length, options);
    if (status == HBS_OK)
        status = check_public_key(scheme, public_key, public_key_length);
    if (status != HBS_OK)
        return status;
    const bool valid =
        is_well_formed(scheme, signature, signature_length) &&
        scheme->family->verify(scheme, signature, message, message_length, public_key, checked);
    return valid ? HBS_OK : HBS_ERR_BAD_SIGNATURE;
}

hbs_status hbs_verify_with_context(const hbs_scheme *scheme, const uint8_t *signature,
                                   size_t signature_length, const uint8_t *message,
                                   size_t message_length, const uint8_t *context,
                                   size_t context_length, const uint8_t *public_key,
                                   size_t public_key_length) {
    const hbs_options options = {.context = context, .context_length = context_length};
    return hbs_verify_with_options(scheme, signature, signature_length, message, message_length,
                                   public_key, public_key_length, &options);
}

hbs_status hbs_verify(const hbs_scheme *scheme, const uint8_t *signature, size_t signature_length,
                      const uint8_t *message, size_t message_length, const uint8_t *public_key,
                      size_t public_key_length) {
    return hbs_verify_with_context(scheme, signature, signature_length, message, message_length,
                                   NULL, 0, public_key, public_key_length);
}
