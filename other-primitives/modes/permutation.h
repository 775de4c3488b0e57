/* A pair of permutations by themselves, in the Davies-Meyer mode, and in Areion's Merkle-Damgard
 * mode. Include it after what primitives/simd/davies_meyer.h asks for, and:
 *
 *   invert256(x, n), invert512(x, n)   the inverses
 *   FAMILY, VARIANT                    strings, of which the names are made */
#include "primitives/simd/davies_meyer.h"

typedef enum { FORWARD, INVERSE, DAVIES_MEYER } use;

/* Defines a function for n states, which takes them `in_flight` at a time. */
#define DEFINE_APPLY(bits, blocks, in_flight, constants, hash)                                     \
    HBS_INLINE void apply##bits(uint8_t *out, const uint8_t *in, size_t n, use how) {              \
        HBS_EACH (group, (n + (in_flight) - 1) / (in_flight)) {                                    \
            const size_t first = group * (in_flight), now = hbs_min(n - first, in_flight);         \
            vec x[in_flight][blocks];                                                              \
            HBS_EACH (p, now)                                                                      \
                read_blocks(x[p], in + (first + p) * sizeof x[0], blocks);                         \
            if (how == FORWARD)                                                                    \
                permute##bits(x, now, hbs_opaque(constants));                                      \
            else if (how == INVERSE)                                                               \
                invert##bits(x, now);                                                              \
            else                                                                                   \
                hash(x, now);                                                                      \
            HBS_EACH (p, now)                                                                      \
                write_blocks(out + (first + p) * sizeof x[0], x[p],                                \
                             how == DAVIES_MEYER ? 2 : (blocks));                                  \
        }                                                                                          \
    }

DEFINE_APPLY(256, 2, F_IN_FLIGHT, F_CONSTANTS, hash_f)
DEFINE_APPLY(512, 4, H_IN_FLIGHT, H_CONSTANTS, hash_h)

HBS_INLINE void md_compress(vec h[2], const uint8_t *block) {
    vec x[1][4] = {{vec_read(block, 0), vec_read(block, 1), h[0], h[1]}};
    hash_h(x, 1);
    h[0] = x[0][0];
    h[1] = x[0][1];
}

/* The length field has 32 bits, as in the code of Areion's designers. */
#define MD_MOST_BYTES (((size_t)1 << 29) - 1)

HBS_INLINE void md_hash(vec h[2], const uint8_t *message, size_t bytes) {
    const size_t whole = bytes / 32 * 32, rest = bytes - whole, padded = rest < 28 ? 32 : 64;
    uint8_t tail[64] = {0};
    if (rest)
        memcpy(tail, message + whole, rest);
    tail[rest] = 0x80;
    hbs_store_be(tail + padded - 4, 4, 8 * (uint64_t)bytes);

    h[0] = vec_words(0x85ae67bb67e6096a, 0x3af54fa572f36e3c); /* SHA-256's IV, big-endian */
    h[1] = vec_words(0x8c68059b7f520e51, 0x19cde05babd9831f);
    for (size_t at = 0; at < whole + padded; at += 32)
        md_compress(h, at < whole ? message + at : tail + (at - whole));
}

DEFINE_CALLS(forward256, apply256, FORWARD)
DEFINE_CALLS(inverse256, apply256, INVERSE)
DEFINE_CALLS(dm256, apply256, DAVIES_MEYER)
DEFINE_CALLS(forward512, apply512, FORWARD)
DEFINE_CALLS(inverse512, apply512, INVERSE)
DEFINE_CALLS(dm512, apply512, DAVIES_MEYER)
DEFINE_CALL(md512, vec h[2]; md_hash(h, in, context->bytes); write_blocks(out, h, 2))

/* clang-format off */
#define NAMED(bits, mode) .name = FAMILY #bits VARIANT mode, .family = FAMILY
#define PERMUTATION_PRIMITIVES(bits)                                                               \
    {NAMED(bits, ""), .lengths = HBS_EXACTLY((bits) / 8), .output_bytes = (bits) / 8,              \
     .call = CALLS(forward##bits)},                                                                \
    {NAMED(bits, "-inverse"), .lengths = HBS_EXACTLY((bits) / 8), .output_bytes = (bits) / 8,      \
     .undoes = FAMILY #bits VARIANT, .call = CALLS(inverse##bits)},                                \
    {NAMED(bits, "-dm"), .lengths = HBS_EXACTLY((bits) / 8), .output_bytes = 32,                   \
     .call = CALLS(dm##bits)}
#define HASH_PRIMITIVES                                                                            \
    PERMUTATION_PRIMITIVES(256), PERMUTATION_PRIMITIVES(512),                                      \
    {NAMED(512, "-md"), .lengths = {0, MD_MOST_BYTES, 1}, .output_bytes = 32,                      \
     .call = ONE_CALL(md512)}
/* clang-format on */
