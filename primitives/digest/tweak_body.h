/* This part of kernel_body.h builds SLH-DSA's tweakable hashes (FIPS 205, section 11) from a
 * digest.
 *
 * The key is a digest that has absorbed PK.seed. SHA-2 has padded that to a block, and compressed
 * it. SHAKE256 still holds it, and has a state of zeros. */

#define IS_SHA2 OUTPUT_BIG_ENDIAN
enum {
    BLOCK_WORDS = IS_SHA2 ? 16 : 17,
    ADDRESS_BYTES = IS_SHA2 ? HBS_COMPRESSED_ADDRESS_BYTES : 32,
    ADDRESS_WORDS = ADDRESS_BYTES / sizeof(word),
    SHIFT = 8 * (ADDRESS_BYTES % sizeof(word)), /* by which the values miss a word boundary */
    PADDING = IS_SHA2 ? 0x80 : 0x1f,
};

HBS_INLINE vec address_word(const hbs_tweak *tweak, size_t lane, size_t i) {
    return vec_load(tweak->addresses->nodes + lane, i) ^
           vec_broadcast(tweak->change.bytes + i * sizeof(word));
}

/* Returns the end of the address, which shares a word with the start of the values. */
HBS_INLINE vec address_rest(const hbs_tweak *tweak, size_t lane) {
    return SHIFT ? address_word(tweak, lane, ADDRESS_WORDS) : vec_of(0);
}

/* Returns the message word in which x starts. `rest` carries the bits that do not fit into the next
 * word. */
HBS_INLINE vec shift_in(vec *rest, vec x) {
    const vec result = *rest | x << SHIFT;
    *rest = SHIFT ? x >> (WORD_BITS - SHIFT) % WORD_BITS : vec_of(0);
    return result;
}

/* Returns what the padding adds to the last word of the last block. */
HBS_INLINE word last_word(size_t value_bytes) {
    if (!IS_SHA2)
        return (word)1 << (WORD_BITS - 1);
    return word_swap_bytes((word)(8 * (BLOCK_WORDS * sizeof(word) + ADDRESS_BYTES + value_bytes)));
}

HBS_INLINE void start_state(vec state[STATE_WORDS], const hbs_digest *prefix) {
    HBS_EACH (i, STATE_WORDS)
        state[i] = vec_of(IS_SHA2 ? WORDS_OF(&prefix->state)[i] : 0);
}

HBS_INLINE void store_value(hbs_row *out, size_t lane, const vec state[STATE_WORDS], size_t bytes) {
    HBS_EACH (i, bytes / sizeof(word))
        vec_store(out->nodes + lane, i, OUTPUT_BIG_ENDIAN ? vec_swap_bytes(state[i]) : state[i]);
}

/* ---- Any number of values ---- */

HBS_INLINE void t_in_flight(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                            size_t lane, size_t n) {
    const hbs_digest *prefix = tweak->key;
    const size_t value_words = tweak->n / sizeof(word), held = IS_SHA2 ? 0 : value_words;
    vec states[IN_FLIGHT][STATE_WORDS], blocks[IN_FLIGHT * HBS_DIGEST_TAIL_WORDS], rest[IN_FLIGHT];
#define BLOCK(p) (blocks + HBS_DIGEST_TAIL_WORDS * (p))
    HBS_EACH (p, n) {
        start_state(states[p], prefix);
        for (size_t i = 0; i < held; i++)
            BLOCK(p)[i] = vec_broadcast(prefix->held + i * sizeof(word));
        HBS_EACH (i, ADDRESS_WORDS)
            BLOCK(p)[held + i] = address_word(tweak, lane + p * VEC_LANES, i);
        rest[p] = address_rest(tweak, lane + p * VEC_LANES);
    }

    size_t used = held + ADDRESS_WORDS;
    for (const hbs_row *row = in; row < in + count; row++) {
        for (size_t i = 0; i < value_words; i++) {
            HBS_EACH (p, n)
                BLOCK(p)[used] = shift_in(&rest[p], vec_load(row->nodes + lane + p * VEC_LANES, i));
            if (++used == BLOCK_WORDS) {
                compress(states, blocks, BLOCK_WORDS, n);
                used = 0;
            }
        }
    }

    /* SHA-2's length field takes two words, which may need one more block. */
    const size_t last = IS_SHA2 && used >= BLOCK_WORDS - 2 ? BLOCK_WORDS : 0;
    HBS_EACH (p, n) {
        BLOCK(p)[used] = shift_in(&rest[p], vec_of(PADDING));
        HBS_EACH (i, BLOCK_WORDS)
            BLOCK(p)[used + 1 + i] = vec_of(0);
        if (last)
            BLOCK(p)[last + BLOCK_WORDS - 1] = vec_of(0);
        BLOCK(p)[last + BLOCK_WORDS - 1] |= last_word(count * tweak->n);
    }
    for (size_t at = 0; at <= last; at += BLOCK_WORDS)
        compress(states, blocks + at, BLOCK_WORDS, n);
    HBS_EACH (p, n)
        store_value(out, lane + p * VEC_LANES, states[p], sizeof(hbs_node));
}

static void tweak_t(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                    size_t lanes) {
    size_t lane = 0;
    for (; lane + (IN_FLIGHT - 1) * VEC_LANES < lanes; lane += IN_FLIGHT * VEC_LANES)
        t_in_flight(out, tweak, in, count, lane, IN_FLIGHT);
    if (IN_FLIGHT > 1 && lane < lanes)
        t_in_flight(out, tweak, in, count, lane, 1);
}

/* ---- One value, which takes one block ---- */

#if !defined(TWEAK_F)
/* The compression function is inlined where that is worth the code size. The compiler then folds
 * the constant words, and drops the work on output words that the value does not use. */
HBS_INLINE void f_in_flight(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t lane,
                            size_t bytes, size_t n) {
    const hbs_digest *prefix = tweak->key;
    const size_t value_words = bytes / sizeof(word), held = IS_SHA2 ? 0 : value_words;
    vec states[IN_FLIGHT][STATE_WORDS], blocks[IN_FLIGHT * HBS_DIGEST_TAIL_WORDS];
    HBS_EACH (p, n) {
        const size_t first = lane + p * VEC_LANES;
        start_state(states[p], prefix);
        HBS_EACH (i, BLOCK_WORDS)
            BLOCK(p)[i] = i < held ? vec_broadcast(prefix->held + i * sizeof(word)) : vec_of(0);
        HBS_EACH (i, ADDRESS_WORDS)
            BLOCK(p)[held + i] = address_word(tweak, first, i);
        vec rest = address_rest(tweak, first), *value = BLOCK(p) + held + ADDRESS_WORDS;
        HBS_EACH (i, value_words)
            value[i] = shift_in(&rest, vec_load(in->nodes + first, i));
        value[value_words] = shift_in(&rest, vec_of(PADDING));
        BLOCK(p)[BLOCK_WORDS - 1] = vec_of(last_word(bytes));
    }
    if (VEC_BITS >= 256 && bytes == 16)
        compress_batches(states, blocks, BLOCK_WORDS, n);
    else
        compress(states, blocks, BLOCK_WORDS, n);
    HBS_EACH (p, n)
        store_value(out, lane + p * VEC_LANES, states[p], bytes);
}

HBS_INLINE void f_of_size(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t lanes,
                          size_t bytes) {
    size_t lane = 0;
    for (; lane + (IN_FLIGHT - 1) * VEC_LANES < lanes; lane += IN_FLIGHT * VEC_LANES)
        f_in_flight(out, hbs_opaque(tweak), in, lane, bytes, IN_FLIGHT);
    if (IN_FLIGHT > 1 && lane < lanes)
        f_in_flight(out, tweak, in, lane, bytes, 1);
}

static void tweak_f(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                    size_t lanes) {
    (void)count;
    if (tweak->n == 16)
        f_of_size(out, tweak, in, lanes, 16);
    else if (tweak->n == 24)
        f_of_size(out, tweak, in, lanes, 24);
    else
        f_of_size(out, tweak, in, lanes, 32);
}
#    define TWEAK_F {KERNEL_LAYOUT, tweak_f}
#endif
