/* SHAvite-3, by Biham and Dunkelman, in its tweaked version. `vecs` is the length of the state
 * and of the salt: 2 vectors in C256 and 4 in C512. The MAC is the hash with its key as the salt.
 */
#include "other-primitives/block/block.h"

#define KERNEL shavite3

/* Where the counter enters the expansion, in which order of its words, and which of them is
 * complemented. Words 2 and 3 of C256's counter are zero. Its c1 goes into words 57 and 86, as in
 * the designers' code; the paper says 53 and 90. */
static const struct {
    size_t word;
    uint8_t order[4], complemented;
} injections[2][4] = {
    {{16, {0, 1, 2, 2}, 1}, {56, {2, 1, 0, 2}, 2}, {84, {2, 2, 1, 0}, 3}, {124, {0, 2, 2, 1}, 3}},
    {{32, {0, 1, 2, 3}, 3}, {164, {3, 2, 1, 0}, 3}, {316, {2, 3, 0, 1}, 3}, {440, {1, 0, 3, 2}, 3}},
};

HBS_INLINE vec injected(vec x, vec counter, size_t vecs, size_t word) {
    HBS_EACH (k, 4) {
        if (injections[vecs / 4][k].word != word)
            continue;
        uint64_t places[2] = {0}, flips[2] = {0};
        HBS_EACH (i, 4) {
            const uint64_t from = injections[vecs / 4][k].order[i];
            places[i / 2] |= (0x03020100 + 0x04040404 * from) << i % 2 * 32;
            if (i == injections[vecs / 4][k].complemented)
                flips[i / 2] = (uint64_t)UINT32_MAX << i % 2 * 32;
        }
        x = vec_xor3(vec_shuffle(counter, vec_words(places[0], places[1])),
                     vec_words(flips[0], flips[1]), x);
    }
    return x;
}

/* Computes vector j of the expanded block. `w` holds the latest ones, so j must count up from 0. */
HBS_INLINE vec expanded(vec *w, size_t j, size_t vecs, vec counter, const uint8_t *salt) {
    const size_t n = 2 * vecs;
    vec x = w[j % n];
    if (j < n)
        return x;
    const vec last = w[(j - 1) % n];
    if (j / n % 2) {
        x = vec_window(x, x, 4);
        if (salt)
            x = vec_xor(x, vec_read(salt, j % vecs));
        x = vec_xor(injected(vec_aes(x, vec_zero()), counter, vecs, 4 * j), last);
    } else if (vecs == 4) {
        x = vec_xor(x, vec_window(w[(j - 2) % n], last, 4));
    } else { /* the last word takes the first, which is three before it */
        x = vec_xor(x, vec_window(last, vec_zero(), 4));
        x = vec_xor(x, vec_window(vec_zero(), x, 4));
    }
    return w[j % n] = x;
}

/* A NULL salt is zero. */
HBS_INLINE void compress(vec *h, size_t vecs, const uint8_t *block, vec counter,
                         const uint8_t *salt) {
    const size_t rounds = vecs == 2 ? 12 : 14, f_rounds = vecs == 2 ? 3 : 4;
    vec w[8], x[4];
    read_blocks(w, block, 2 * vecs);
    HBS_EACH (i, vecs)
        x[i] = h[i];
    HBS_EACH (round, rounds)
        HBS_EACH (branch, vecs / 2) { /* the roles rotate, and the state stays in place */
            const size_t target = (2 * branch + (vecs - 1) * round) % vecs;
            const size_t j = (round * vecs / 2 + branch) * f_rounds;
            vec f = vec_xor(x[(target + 1) % vecs], expanded(w, j, vecs, counter, salt));
            HBS_EACH (k, f_rounds - 1)
                f = vec_aes(f, expanded(w, j + 1 + k, vecs, counter, salt));
            x[target] = vec_aes(f, x[target]);
        }
    HBS_EACH (i, vecs)
        h[i] = vec_xor(h[i], x[(i + (vecs - 1) * rounds) % vecs]);
}

/* The input is h, the block, the salt and the counter. */
HBS_INLINE void compress_input(uint8_t *out, const uint8_t *in, size_t vecs) {
    uint8_t counter[16] = {0};
    memcpy(counter, in + 64 * vecs, 4 * vecs);
    vec h[4];
    read_blocks(h, in, vecs);
    compress(h, vecs, in + 16 * vecs, vec_read(counter, 0), in + 48 * vecs);
    write_blocks(out, h, vecs);
}

DEFINE_CALL(c256, compress_input(out, in, 2))
DEFINE_CALL(c512, compress_input(out, in, 4))

static const size_t digest_bits[4] = {224, 256, 384, 512};
static uint8_t ivs[4][64];

static void set_up(void) {
    for (size_t size = 0; size < 4; size++) {
        hbs_call_fn *call = size < 2 ? CALL(c256) : CALL(c512);
        const size_t state = size < 2 ? 32 : 64;
        uint8_t in[4 * 64 + 16] = {0};
        call(in, in, NULL);
        hbs_store_le64(in + state, digest_bits[size]);
        call(ivs[size], in, NULL);
    }
}

/* `size` is an index of digest_bits. */
HBS_INLINE void hash(uint8_t *out, const uint8_t *in, size_t bytes, size_t vecs, size_t size,
                     const uint8_t *salt) {
    const size_t block = 32 * vecs, trailer = 4 * vecs + 2;
    const size_t whole = bytes / block * block, rest = bytes - whole;
    const size_t padded = rest + 1 + trailer <= block ? block : 2 * block;
    uint8_t tail[256];
    memset(tail, 0, 2 * block);
    if (rest)
        memcpy(tail, in + whole, rest);
    tail[rest] = 0x80;
    hbs_store_le64(tail + padded - trailer, 8 * (uint64_t)bytes);
    tail[padded - 2] = (uint8_t)digest_bits[size];
    tail[padded - 1] = (uint8_t)(digest_bits[size] >> 8);

    vec h[4];
    read_blocks(h, ivs[size], vecs);
    for (size_t at = 0; at < whole + padded; at += block) {
        const uint64_t counted = at < bytes ? hbs_min(at + block, bytes) : 0;
        compress(h, vecs, at < whole ? in + at : tail + (at - whole), vec_words(8 * counted, 0),
                 salt);
    }
    if (digest_bits[size] == 128 * vecs) {
        write_blocks(out, h, vecs);
    } else {
        write_blocks(tail, h, vecs);
        memcpy(out, tail, digest_bits[size] / 8);
    }
}

/* Two digest lengths share each unrolled compression function. */
#define DEFINE_PAIR(name, vecs, salted)                                                            \
    static __attribute__((noinline, nonnull)) void name(                                           \
        uint8_t *out, const uint8_t *in, size_t bytes, size_t size, const uint8_t *key) {          \
        hash(out, in, bytes, vecs, size, (salted) ? key : NULL);                                   \
    }
DEFINE_PAIR(plain2, 2, false)
DEFINE_PAIR(salted2, 2, true)
DEFINE_PAIR(plain4, 4, false)
DEFINE_PAIR(salted4, 4, true)

#define SIZES(X) X(224, 0, 2) X(256, 1, 2) X(384, 2, 4) X(512, 3, 4)
#define DEFINE_SIZE(bits, size, vecs)                                                              \
    DEFINE_CALL(hash##bits, plain##vecs(out, in, context->bytes, size, context->key))              \
    DEFINE_CALL(mac##bits, salted##vecs(out, in, context->bytes, size, context->key))
SIZES(DEFINE_SIZE)

/* clang-format off */
#define DESCRIBE(bits, size, vecs)                                                                 \
    {"shavite3-" #bits, "shavite3", .lengths = HBS_ANY_LENGTH, .output_bytes = (bits) / 8,         \
     .call = ONE_CALL(hash##bits)},                                                                \
    {"shavite3-" #bits "-mac", "shavite3", .lengths = HBS_ANY_LENGTH, .output_bytes = (bits) / 8,  \
     .key_bytes = {sizeof(vec[vecs]), sizeof(vec[vecs])}, .call = ONE_CALL(mac##bits)},
static const hbs_primitive primitives[] = {
    SIZES(DESCRIBE)
    {"shavite3-c256", "shavite3", .lengths = HBS_EXACTLY(136), .output_bytes = 32,
     .call = ONE_CALL(c256)},
    {"shavite3-c512", "shavite3", .lengths = HBS_EXACTLY(272), .output_bytes = 64,
     .call = ONE_CALL(c512)},
};
/* clang-format on */
DEFINE_SET(primitives, set_up);
