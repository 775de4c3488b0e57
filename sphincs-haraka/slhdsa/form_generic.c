/* The generic form is like the SHAKE sets, but F, H, T and PRF are folds of any hash's H. A fold
 * hashes its input 32 bytes at a time, as state = H(state || piece). */
#include "sphincs-haraka/slhdsa/hash.h"

#include "primitives/batch/batch.h"

/* Computes H(toByte(0, 32) || PK.seed), with which every fold starts. */
static void begin(const slhdsa_hasher *hasher, hbs_node *state) {
    hbs_node seed = {{0}};
    memcpy(&seed, hasher->public_seed, hasher->set->n);
    hbs_single_join(hasher->kernels, state, hbs_no_mask, &seed, hbs_no_mask);
}

static void hash(const slhdsa_hasher *hasher, uint8_t *out, const hbs_node *address,
                 const uint8_t *values, size_t count) {
    hbs_node state = hasher->key.folded.node;
    hbs_single_join(hasher->kernels, &state, &state, address, hbs_no_mask);
    const size_t length = slhdsa_values_bytes(hasher->set, count);
    for (size_t at = 0; at < length; at += sizeof state) {
        hbs_node piece = {{0}};
        memcpy(&piece, values + at, hbs_min(sizeof piece, length - at));
        hbs_single_join(hasher->kernels, &state, &state, &piece, hbs_no_mask);
    }
    memcpy(out, &state, hasher->set->n);
}

/* ---- In lanes ---- */

static const hbs_row zeros;

/* Copies runs of `run` bytes, `stride` apart. */
HBS_INLINE void copy_runs(uint8_t *out, const uint8_t *in, size_t run, size_t stride, size_t end,
                          size_t unit) {
    for (size_t i = 0; i < run; i += unit)
        for (size_t at = i; at < end; at += stride)
            memcpy(out + at, in + at, unit);
}

/* In every lane, copies `length` bytes from byte `from` of a node to byte `to` of another. All
 * three are multiples of 8. */
static void splice(hbs_layout layout, hbs_row *out, size_t to, const hbs_row *in, size_t from,
                   size_t length, size_t batches) {
    const size_t word = layout.word_bytes, end = batches * layout.lanes * sizeof(hbs_node);
    const size_t lanes = word == sizeof(hbs_node) ? 1 : layout.lanes; /* that are interleaved */
    const size_t stride = lanes * sizeof(hbs_node);
    uint8_t *target = (uint8_t *)out;
    const uint8_t *source = (const uint8_t *)in;
    if (lanes == 1 || ((to | from | length) & (word - 1)) == 0) { /* they lie together in a batch */
        if (length * lanes % 16 == 0)
            copy_runs(target + to * lanes, source + from * lanes, length * lanes, stride, end, 16);
        else
            copy_runs(target + to * lanes, source + from * lanes, length * lanes, stride, end, 8);
        return;
    }
    for (; length > 0; length -= 8, to += 8, from += 8) /* halves of 16-byte words */
        for (size_t at = 0; at < lanes * 16; at += 16)
            copy_runs(target + to / 16 * 16 * lanes + to % 16 + at,
                      source + from / 16 * 16 * lanes + from % 16 + at, 8, stride, end, 8);
}

/* Returns bytes `at` to `at` + 31 of the padded values. They are copied to `scratch` unless they
 * already form a row. */
static const hbs_row *piece_of(hbs_layout layout, hbs_row *scratch, const hbs_row *in, size_t n,
                               size_t count, size_t at, size_t batches) {
    if (n == sizeof(hbs_node))
        return &in[at / n];
    size_t value = at / n, from = at % n;
    for (size_t to = 0, length; to < sizeof(hbs_node); to += length, value++, from = 0) {
        length = hbs_min(sizeof(hbs_node) - to, n - from);
        splice(layout, scratch, to, value < count ? &in[value] : &zeros, from, length, batches);
    }
    return scratch;
}

static void fold(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                 size_t lanes) {
    const slhdsa_hasher *hasher = tweak->key;
    const hbs_kernel *kernel = hasher->kernels->wide;
    const hbs_left *prefix = &hasher->key.folded;
    const size_t batches = hbs_batches_for(kernel->layout, lanes), length = count * tweak->n;
    hbs_row state, scratch;
    for (size_t at = 0; at < length; at += sizeof(hbs_node)) {
        /* The piece is made first, so that its stores have finished when the kernel loads it. */
        const hbs_row *piece = piece_of(kernel->layout, &scratch, in, tweak->n, count, at, batches);
        if (at == 0 && kernel->extend)
            kernel->extend(state.nodes, prefix, tweak->addresses->nodes, batches, &tweak->change,
                           false);
        else if (at == 0)
            kernel->join(state.nodes, zeros.nodes, tweak->addresses->nodes, 1, batches,
                         (const hbs_node[]){prefix->node, tweak->change});
        kernel->join(at + sizeof(hbs_node) < length ? state.nodes : out->nodes, state.nodes,
                     piece->nodes, 1, batches, hbs_no_mask);
    }
}

static void start(slhdsa_hasher *hasher) {
    begin(hasher, &hasher->key.folded.node);
    if (hasher->kernels->hash->prepare_left)
        hasher->kernels->hash->prepare_left(&hasher->key.folded);
    hasher->f = hasher->t = (slhdsa_lanes){{hasher->kernels->wide->layout, fold}, hasher};
}

const slhdsa_form hbs_slhdsa_generic = {start, hash, hbs_slhdsa_shake_randomize,
                                        hbs_slhdsa_shake_digest};
