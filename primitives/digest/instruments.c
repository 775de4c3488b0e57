#include "primitives/digest/instruments.h"

static uint64_t *tally;
static const hbs_digest_kernel *scalar;

/* Returns the number of bytes that are in the digest's state already. */
static size_t compressed(const hbs_digest *digest) {
    return (size_t)digest->length - digest->held_bytes;
}

static void finish_lanes(hbs_row *out, size_t bytes, const hbs_digest *prefix,
                         const hbs_lane_piece *pieces, size_t count, size_t lanes, bool xor_into) {
    size_t length = (size_t)prefix->length;
    for (size_t i = 0; i < count; i++)
        length += pieces[i].bytes;
    *tally += lanes * hbs_digest_calls(prefix->kernels, compressed(prefix), length, bytes);
    scalar->finish_lanes(out, bytes, prefix, pieces, count, lanes, xor_into);
}

static void absorb_block(hbs_digest_state *state, const uint8_t *block, size_t block_bytes) {
    ++*tally;
    scalar->absorb(state, block, block_bytes);
}

/* ---- A plug-in compresses its blocks itself ---- */

static void count_since(const hbs_digest *digest, size_t before) {
    if (compressed(digest) > before)
        *tally += (compressed(digest) - before) / digest->kernels->block_bytes;
}

static void absorb(hbs_digest *digest, const uint8_t *bytes, size_t length) {
    const size_t before = compressed(digest);
    scalar->own->absorb(digest, bytes, length);
    count_since(digest, before);
}

static void prepare(hbs_digest *digest) {
    const size_t before = compressed(digest);
    scalar->own->prepare(digest);
    count_since(digest, before);
}

static void finish(hbs_digest *digest, uint8_t *out, size_t length) {
    *tally += scalar->own->calls(compressed(digest), (size_t)digest->length, length);
    scalar->own->finish(digest, out, length);
}

void hbs_count_digest(hbs_digest_kernels *kernels, uint64_t *calls) {
    static hbs_digest_kernel kernel;
    static hbs_own_digest own;
    tally = calls;
    scalar = hbs_choose(kernels->type->kernels, HBS_ISA_PORTABLE, 0).narrow;
    kernel = *scalar;
    kernel.finish_lanes = finish_lanes;
    kernel.absorb = absorb_block;
    kernel.absorb_many = NULL;
    if (scalar->own) {
        own = (hbs_own_digest){scalar->own->start, absorb, prepare, finish, scalar->own->calls};
        kernel.own = &own;
    }
    kernels->wide = kernels->narrow = &kernel;
}
