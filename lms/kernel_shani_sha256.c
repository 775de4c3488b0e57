/* LMS's chains with the SHA instructions, on plain nodes. The four registers of a block are I; the
 * tag and 9 bytes of the value; 16 more; and the rest with the padding. */
#include "lms/steps.h"
#include "primitives/digest/shani.h"
#include "primitives/simd/backends.h"

#define KERNEL_STEPS lms_sha256

typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint32_t words __attribute__((vector_size(16)));

/* Returns the last 7 bytes of `before`, and then the first 9 of x. */
HBS_INLINE bytes seven_later(bytes before, bytes x) {
#if HBS_ARM
    return (bytes)vextq_u8((uint8x16_t)before, (uint8x16_t)x, 9);
#else
    return (bytes)_mm_alignr_epi8((__m128i)x, (__m128i)before, 9);
#endif
}

HBS_INLINE sha_words as_words(bytes x) {
    return swap_bytes((sha_words)x);
}

/* Loads a tag by halves, as it was stored. */
HBS_INLINE bytes first_tag(const hbs_node *tag, const lms_steps *steps) {
    const bytes added =
        (bytes)(words){0, __builtin_bswap32(steps->chain << 16) | (steps->first & 0xff) << 16};
    return (bytes)(words){hbs_load_le32(tag->bytes), hbs_load_le32(tag->bytes + 4)} + added;
}

/* Takes a pair of values through one step, in place. */
HBS_INLINE void step_in_flight(hbs_node *values, bytes *tags, sha_words id, const sha_words head[2],
                               size_t value_bytes) {
    const bytes none = {0}, one_step = (bytes)(words){0, 1 << 16};
    const bytes kept = (bytes)(words){UINT32_MAX, UINT32_MAX};
    const bytes after_24 = (bytes)(words){0, 0, 0x80};
    /* This is the padding of 55 bytes, which ends with their 0x01b8 bits. */
    const bytes after_32 = (bytes)(words){0x80, 0x01000000, 0xb8};
    const sha_words length_24 = (sha_words)(words){0, 0, 0, 8 * (23 + 24)};

    sha_words s[MOST_IN_FLIGHT][2], w[MOST_IN_FLIGHT][4], iv[2];
    HBS_EACH (p, MOST_IN_FLIGHT) {
        const bytes first = ((const bytes *)&values[p])[0];
        bytes second = ((const bytes *)&values[p])[1];
        if (value_bytes == 24)
            second = (second & kept) | after_24;
        w[p][0] = id;
        w[p][1] = as_words(seven_later(none, first) | tags[p]);
        w[p][2] = as_words(seven_later(first, second));
        w[p][3] = value_bytes == 24 ? length_24 : as_words(seven_later(second, after_32));
        tags[p] += one_step;
        HBS_EACH (half, 2)
            s[p][half] = head[half];
    }
    shani_rounds(s, w, 1, 16, MOST_IN_FLIGHT);
    state_from_words(iv, sha256_iv);
    HBS_EACH (p, MOST_IN_FLIGHT) {
        HBS_EACH (half, 2)
            s[p][half] = add_words(s[p][half], iv[half]);
        HBS_EACH (half, 2)
            ((bytes *)&values[p])[half] = (bytes)swap_bytes(words_from_state(s[p], half));
    }
}

/* All chains take each step in turn, so that the last rounds of one pair overlap the first rounds
 * of the next. */
static void walk(hbs_row *values, const lms_steps *steps, size_t lanes) {
    const sha_words id = as_words(*(const bytes *)steps->id);
    sha_words head[1][2];
    state_from_words(head[0], sha256_iv);
    shani_rounds(head, (sha_words[1][4]){{id}}, 0, 1, 1);
    bytes tags[HBS_ROW_LANES];
    for (size_t lane = 0; lane < lanes; lane += MOST_IN_FLIGHT)
        HBS_EACH (p, MOST_IN_FLIGHT)
            tags[lane + p] = first_tag(&steps->tags->nodes[lane + p], steps);

    const bool is_short = steps->n == 24;
    for (uint32_t left = steps->count; left > 0; left--) {
        for (size_t lane = 0; lane < lanes; lane += MOST_IN_FLIGHT) {
            if (is_short)
                step_in_flight(values->nodes + lane, tags + lane, id, head[0], 24);
            else
                step_in_flight(values->nodes + lane, tags + lane, id, head[0], 32);
        }
    }
}

const lms_steps_kernel HBS_KERNEL_SYMBOL(KERNEL_STEPS) = {
    .name = HBS_STRING(HBS_UNIT),
    .layout = {MOST_IN_FLIGHT, sizeof(hbs_node)},
    .busy_lanes = (size_t)2 * MOST_IN_FLIGHT,
    .walk = walk,
};
