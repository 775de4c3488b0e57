/* OPP and OTR over the 256-bit permutation, and KWF over the 512-bit one, as the Areion paper
 * uses them. Include it after permutation.h. A ciphertext is followed by its 32-byte tag. */

enum { AEAD_IN_FLIGHT = 4 };

typedef struct {
    vec half[2];
} block256;

HBS_INLINE block256 read256(const uint8_t *in) {
    return (block256){{vec_read(in, 0), vec_read(in, 1)}};
}

HBS_INLINE void write256(uint8_t *out, block256 x) {
    write_blocks(out, x.half, 2);
}

HBS_INLINE block256 add(block256 a, block256 b) {
    return (block256){{vec_xor(a.half[0], b.half[0]), vec_xor(a.half[1], b.half[1])}};
}

HBS_INLINE block256 zero256(void) {
    return (block256){{vec_zero(), vec_zero()}};
}

/* Reads up to 32 bytes. If there is room, the byte 01 and then zeros follow them. */
HBS_INLINE block256 padded(const uint8_t *in, size_t bytes) {
    uint8_t block[33] = {0};
    memcpy(block, in, bytes);
    block[bytes] = 1;
    return read256(block);
}

/* (x0, x1, x2, x3) becomes (x1, x2, x3, (x0 <<< 3) ^ (x3 >> 5)). */
HBS_INLINE block256 phi(block256 x) {
    const vec x0 = vec_low64(x.half[0], x.half[0]);
    const vec fresh = vec_xor3(vec_left64(x0, 3), vec_right64(x0, 61), vec_right64(x.half[1], 5));
    return (block256){{vec_window(x.half[0], x.half[1], 8), vec_high64(x.half[1], fresh)}};
}

HBS_INLINE block256 beta(block256 x) {
    return add(phi(x), x);
}

/* Takes the next n masks. */
HBS_INLINE void take_masks(block256 *masks, block256 *mask, size_t n) {
    HBS_EACH (p, n) {
        masks[p] = *mask;
        *mask = phi(*mask);
    }
}

/* Computes x = P(x + mask) + mask, for n blocks. */
HBS_INLINE void masked(block256 *x, const block256 *masks, size_t n, use how) {
    vec y[AEAD_IN_FLIGHT][2];
    HBS_EACH (p, n)
        HBS_EACH (i, 2)
            y[p][i] = vec_xor(x[p].half[i], masks[p].half[i]);
    if (how == INVERSE)
        invert256(y, n);
    else
        permute256(y, n, hbs_opaque(F_CONSTANTS));
    HBS_EACH (p, n)
        x[p] = add((block256){{y[p][0], y[p][1]}}, masks[p]);
}

HBS_INLINE block256 masked_one(block256 x, block256 mask) {
    masked(&x, &mask, 1, FORWARD);
    return x;
}

/* Runs `step(n)` on groups of n units from `at` on, while whole ones are left. */
#define WHOLE_UNITS(at, bytes, unit, step)                                                         \
    do {                                                                                           \
        for (; (bytes) - (at) >= AEAD_IN_FLIGHT * (size_t)(unit);                                  \
             (at) += AEAD_IN_FLIGHT * (size_t)(unit))                                              \
            step(AEAD_IN_FLIGHT);                                                                  \
        for (; (bytes) - (at) >= (unit); (at) += (unit))                                           \
            step(1);                                                                               \
    } while (0)

/* Holds the next mask, and the sum of the blocks so far. */
typedef struct {
    block256 mask, sum;
} pass;

HBS_INLINE void absorb(pass *ad, const uint8_t *in, size_t n) {
    block256 x[AEAD_IN_FLIGHT], masks[AEAD_IN_FLIGHT];
    take_masks(masks, &ad->mask, n);
    HBS_EACH (p, n)
        x[p] = read256(in + 32 * p);
    masked(x, masks, n, FORWARD);
    HBS_EACH (p, n)
        ad->sum = add(ad->sum, x[p]);
}

/* Gives the first mask of the message, and the associated data's share of the tag. */
HBS_INLINE block256 start(pass *message, const hbs_context *context) {
    const vec nonce = vec_read(context->nonce, 0), key = vec_read(context->key, 0);
    block256 first = {{nonce, key}};
    if (context->key_bytes == 32)
        first = (block256){{vec_xor(nonce, key), vec_read(context->key, 1)}};
    pass ad = {masked_one(first, zero256()), zero256()};
    *message = (pass){add(phi(beta(ad.mask)), ad.mask), zero256()};

    size_t at = 0;
#define ABSORB(n) absorb(&ad, context->ad + at, n)
    WHOLE_UNITS(at, context->ad_bytes, 32, ABSORB);
    if (at == context->ad_bytes)
        return ad.sum;
    return add(ad.sum, masked_one(padded(context->ad + at, context->ad_bytes - at), beta(ad.mask)));
}

/* Nothing of a rejected message is left in `out`. */
HBS_INLINE bool accepted(uint8_t *out, size_t bytes, bool right) {
    if (!right)
        memset(out, 0, bytes);
    return right;
}

HBS_INLINE bool is_zero(block256 x) {
    const bool low = vec_is_zero(x.half[0]), high = vec_is_zero(x.half[1]);
    return low & high;
}

HBS_INLINE bool finish(uint8_t *out, const uint8_t *in, size_t bytes, block256 tag, use how) {
    if (how == INVERSE)
        return accepted(out, bytes, is_zero(add(tag, read256(in + bytes))));
    write256(out + bytes, tag);
    return true;
}

HBS_INLINE void opp_blocks(pass *message, uint8_t *out, const uint8_t *in, size_t n, use how) {
    block256 x[AEAD_IN_FLIGHT], masks[AEAD_IN_FLIGHT];
    take_masks(masks, &message->mask, n);
    HBS_EACH (p, n)
        x[p] = read256(in + 32 * p);
    masked(x, masks, n, how);
    HBS_EACH (p, n) {
        message->sum = add(message->sum, how == INVERSE ? x[p] : read256(in + 32 * p));
        write256(out + 32 * p, x[p]);
    }
}

HBS_INLINE bool opp(uint8_t *out, const uint8_t *in, const hbs_context *context, use how) {
    const size_t bytes = context->bytes;
    pass message;
    const block256 of_ad = start(&message, context);
    size_t at = 0;
#define OPP_BLOCKS(n) opp_blocks(&message, out + at, in + at, n, how)
    WHOLE_UNITS(at, bytes, 32, OPP_BLOCKS);
    if (at < bytes) {
        uint8_t last[32];
        message.mask = beta(message.mask);
        write256(last, add(masked_one(zero256(), message.mask), padded(in + at, bytes - at)));
        memcpy(out + at, last, bytes - at);
        message.sum = add(message.sum, padded((how == INVERSE ? out : in) + at, bytes - at));
    }
    const block256 tag = add(of_ad, masked_one(message.sum, beta(beta(message.mask))));
    return finish(out, in, bytes, tag, how);
}

/* Runs two Feistel rounds on each of n pairs. Decryption is the same with the two masks
 * exchanged. */
HBS_INLINE void otr_pairs(pass *message, uint8_t *out, const uint8_t *in, size_t n, use how) {
    block256 x[AEAD_IN_FLIGHT], masks[2][AEAD_IN_FLIGHT];
    take_masks(masks[0], &message->mask, n);
    HBS_EACH (p, n) {
        masks[1][p] = add(masks[0][p], p + 1 < n ? masks[0][p + 1] : message->mask);
        x[p] = read256(in + 64 * p);
    }
    HBS_EACH (round, 2) {
        masked(x, masks[round ^ (how == INVERSE)], n, FORWARD);
        HBS_EACH (p, n) {
            x[p] = add(x[p], read256(in + 64 * p + 32 * (1 - round)));
            write256(out + 64 * p + 32 * round, x[p]);
        }
    }
    HBS_EACH (p, n)
        message->sum = add(message->sum, how == INVERSE ? x[p] : read256(in + 64 * p + 32));
}

HBS_INLINE bool otr(uint8_t *out, const uint8_t *in, const hbs_context *context, use how) {
    const size_t bytes = context->bytes;
    pass message;
    const block256 of_ad = start(&message, context);
    size_t at = 0;
#define OTR_PAIRS(n) otr_pairs(&message, out + at, in + at, n, how)
    WHOLE_UNITS(at, bytes, 64, OTR_PAIRS);
    const block256 tag = add(of_ad, masked_one(message.sum, beta(beta(beta(message.mask)))));
    return finish(out, in, bytes, tag, how);
}

HBS_INLINE void kwf_wrap(uint8_t *out, const uint8_t *in, const hbs_context *context) {
    const vec key = vec_read(context->key, 0);
    vec h[2];
    md_hash(h, context->ad, context->ad_bytes);
    vec x[1][4] = {{key, h[0], h[1], padded(in, context->bytes).half[0]}};
    permute512(x, 1, hbs_opaque(H_CONSTANTS));
    x[0][0] = vec_xor(x[0][0], key);
    write_blocks(out, x[0], 4);
}

HBS_INLINE bool kwf_unwrap(uint8_t *out, const uint8_t *in, const hbs_context *context) {
    const vec key = vec_read(context->key, 0);
    vec x[1][4], h[2];
    read_blocks(x[0], in, 4);
    x[0][0] = vec_xor(x[0][0], key);
    invert512(x, 1);
    uint8_t message[16];
    vec_write(message, 0, x[0][3]);
    memcpy(out, message, context->bytes);
    const vec repadded = padded(message, context->bytes).half[0];

    md_hash(h, context->ad, context->ad_bytes);
    const bool ends = is_zero((block256){{vec_xor(x[0][0], key), vec_xor(x[0][3], repadded)}});
    const bool middle = is_zero((block256){{vec_xor(x[0][1], h[0]), vec_xor(x[0][2], h[1])}});
    return accepted(out, context->bytes, ends & middle);
}

DEFINE_CALL(opp_encrypt, opp(out, in, context, FORWARD))
DEFINE_CALL(opp_decrypt, if (!opp(out, in, context, INVERSE)) return false)
DEFINE_CALL(otr_encrypt, otr(out, in, context, FORWARD))
DEFINE_CALL(otr_decrypt, if (!otr(out, in, context, INVERSE)) return false)
DEFINE_CALL(kwf_encrypt, kwf_wrap(out, in, context))
DEFINE_CALL(kwf_decrypt, if (!kwf_unwrap(out, in, context)) return false)

/* clang-format off */
#define BOTH_WAYS(bits, mode, ...)                                                                 \
    {NAMED(bits, "-" #mode), .aead = true, .call = ONE_CALL(mode##_encrypt), __VA_ARGS__},         \
    {NAMED(bits, "-" #mode "-decrypt"), .aead = true, .call = ONE_CALL(mode##_decrypt),            \
     .undoes = FAMILY #bits VARIANT "-" #mode, __VA_ARGS__}
#define TAGGED .output_bytes = 32, .output_grows = true, .key_bytes = {16, 32}
#define AEAD_PRIMITIVES                                                                            \
    BOTH_WAYS(256, opp, .lengths = HBS_ANY_LENGTH, TAGGED),                                        \
    BOTH_WAYS(256, otr, .lengths = HBS_MULTIPLES(64), TAGGED),                                     \
    BOTH_WAYS(512, kwf, .lengths = {0, 16, 1}, .output_bytes = 64, .key_bytes = {16, 16})
/* clang-format on */
