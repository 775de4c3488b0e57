#include "primitives/digest/digest.h"

#include "primitives/digest/sha512_constants.h"
#include "primitives/digest/sha256_constants.h"

HBS_DEFINE_KERNEL_SET(hbs_digest_kernel, digest_sha256, SHA256_DIGEST);
HBS_DEFINE_KERNEL_SET(hbs_digest_kernel, digest_sha512, WORDS);
HBS_DEFINE_KERNEL_SET(hbs_digest_kernel, digest_shake, WORDS);

const hbs_digest_type hbs_digest_types[HBS_DIGEST_COUNT] = {
    [HBS_SHA256] = {"sha256", "SHA-256", 64, &hbs_digest_sha256_set},
    [HBS_SHA512] = {"sha512", "SHA-512", 128, &hbs_digest_sha512_set},
    [HBS_SHAKE128] = {"shake128", "SHAKE128", 168, &hbs_digest_shake_set},
    [HBS_SHAKE256] = {"shake256", "SHAKE256", 136, &hbs_digest_shake_set},
};

static hbs_digest_kernels choose(hbs_digest_id id, const hbs_digest_type *type, hbs_isa isa,
                                 hbs_features cpu) {
    const hbs_choice choice = hbs_choose(type->kernels, isa, cpu);
    return (hbs_digest_kernels){
        id, type->block_bytes, choice.wide, choice.narrow, choice.narrow_up_to, type};
}

hbs_digest_kernels hbs_digest_select(hbs_digest_id id, hbs_isa isa, hbs_features cpu) {
    return choose(id, &hbs_digest_types[id], isa, cpu);
}

hbs_digest_kernels hbs_digest_in_place_of_shake(const hbs_kernels *kernels, hbs_features cpu) {
    const hbs_digest_type *own = kernels->hash->digest;
    return own ? choose(HBS_OWN_DIGEST, own, kernels->isa, cpu)
               : hbs_digest_select(HBS_SHAKE256, kernels->isa, cpu);
}

static bool is_sha2(const hbs_digest_kernels *kernels) {
    return kernels->id == HBS_SHA256 || kernels->id == HBS_SHA512;
}

void hbs_digest_start(hbs_digest *digest, const hbs_digest_kernels *kernels) {
    digest->kernels = kernels;
    digest->length = digest->held_bytes = 0;
    if (kernels->id == HBS_SHA256)
        memcpy(&digest->state, sha256_iv, sizeof sha256_iv);
    else if (kernels->id == HBS_SHA512)
        memcpy(&digest->state, sha512_iv, sizeof sha512_iv);
    else if (kernels->id == HBS_OWN_DIGEST)
        kernels->narrow->own->start(digest);
    else
        memset(&digest->state, 0, sizeof digest->state);
}

void hbs_digest_absorb(hbs_digest *digest, const void *bytes, size_t length) {
    const hbs_digest_kernel *kernel = digest->kernels->narrow;
    const size_t block_bytes = digest->kernels->block_bytes;
    const uint8_t *next = bytes;
    if (kernel->own) {
        kernel->own->absorb(digest, next, length);
        return;
    }
    digest->length += length;
    for (size_t taken; length > 0; next += taken, length -= taken) {
        const size_t held = digest->held_bytes;
        if (held == 0 && length >= 4 * block_bytes && kernel->absorb_many) {
            taken = block_bytes * kernel->absorb_many(&digest->state, next, length / block_bytes);
            if (taken > 0)
                continue;
        }
        taken = hbs_min(length, block_bytes - held);
        if (taken < block_bytes)
            memcpy(digest->held + held, next, taken);
        digest->held_bytes = held + taken < block_bytes ? held + taken : 0;
        if (held + taken == block_bytes)
            kernel->absorb(&digest->state, held ? digest->held : next, block_bytes);
    }
}

void hbs_digest_prepare(hbs_digest *digest) {
    if (digest->kernels->id == HBS_OWN_DIGEST)
        digest->kernels->narrow->own->prepare(digest);
}

size_t hbs_digest_calls(const hbs_digest_kernels *kernels, size_t prefix_bytes, size_t length,
                        size_t out_bytes) {
    if (kernels->id == HBS_OWN_DIGEST)
        return kernels->narrow->own->calls(prefix_bytes, length, out_bytes);
    const size_t later_output = out_bytes ? (out_bytes - 1) / kernels->block_bytes : 0;
    return hbs_digest_blocks(kernels, length) - prefix_bytes / kernels->block_bytes + later_output;
}

static size_t length_field_bytes(const hbs_digest_kernels *kernels) {
    return is_sha2(kernels) ? kernels->block_bytes / 8 : 0;
}

size_t hbs_digest_blocks(const hbs_digest_kernels *kernels, size_t length) {
    return (length + length_field_bytes(kernels)) / kernels->block_bytes + 1;
}

size_t hbs_digest_tail(uint8_t *tail, const hbs_digest *prefix, const hbs_lane_piece *pieces,
                       size_t count) {
    const hbs_digest_kernels *kernels = prefix->kernels;
    const size_t held = prefix->held_bytes;
    memcpy(tail, prefix->held, held);
    size_t end = held;
    for (size_t i = 0; i < count; end += pieces[i++].bytes)
        memcpy(tail + end, pieces[i].mask, pieces[i].bytes);

    size_t padded = kernels->block_bytes; /* a division takes up to 90 cycles on Skylake */
    while (padded <= end + length_field_bytes(kernels))
        padded += kernels->block_bytes;
    memset(tail + end, 0, padded - end);
    tail[end] = is_sha2(kernels) ? 0x80 : 0x1f;
    if (is_sha2(kernels))
        hbs_store_le64(tail + padded - 8, __builtin_bswap64(8 * (prefix->length + end - held)));
    else
        tail[padded - 1] |= 0x80;
    return padded;
}

/* Writes at most a block of output. */
static void write_state(uint8_t *out, size_t length, const hbs_digest *digest) {
    const hbs_digest_state *state = &digest->state;
    uint8_t bytes[HBS_DIGEST_BLOCK_BYTES];
    for (size_t i = 0; 8 * i < length; i++) {
        const uint64_t word =
            digest->kernels->id == HBS_SHA256
                ? (uint64_t)state->words32[2 * i] << 32 | state->words32[2 * i + 1]
                : state->words64[i];
        hbs_store_le64(bytes + 8 * i, is_sha2(digest->kernels) ? __builtin_bswap64(word) : word);
    }
    memcpy(out, bytes, length);
}

void hbs_digest_finish(hbs_digest *digest, uint8_t *out, size_t length) {
    const hbs_digest_kernel *kernel = digest->kernels->narrow;
    const size_t block_bytes = digest->kernels->block_bytes;
    if (kernel->own) {
        kernel->own->finish(digest, out, length);
        return;
    }
    if (kernel->short_message && digest->length < block_bytes) {
        kernel->short_message(out, length, digest->held, (size_t)digest->length);
        return;
    }
    uint8_t tail[2 * HBS_DIGEST_BLOCK_BYTES];
    const size_t padded = hbs_digest_tail(tail, digest, NULL, 0);
    for (size_t at = 0; at < padded; at += block_bytes)
        kernel->absorb(&digest->state, tail + at, block_bytes);

    /* To absorb a block of zeros is to permute the state, as squeezing needs. */
    for (; length > block_bytes; out += block_bytes, length -= block_bytes) {
        write_state(out, block_bytes, digest);
        kernel->absorb(&digest->state, memset(tail, 0, block_bytes), block_bytes);
    }
    write_state(out, length, digest);
}
