/* LMS's chains with one of them in each lane. A value stays in words from one step to the next. It
 * starts at byte 23 of its block, so each of its words is split between two. */
#define WORD_BITS 32
#include "lms/steps.h"
#include "primitives/digest/sha256_constants.h"
#include "primitives/simd/words.h"

#include "primitives/digest/sha2.h"

#define KERNEL_STEPS lms_sha256

enum { LEAF_WORD = 4, STEP_WORD = 5, LENGTH_WORD = 15 };

HBS_INLINE void put_value(vec *block, vec before, const vec x[8], size_t words) {
    block[STEP_WORD] = before | x[0] >> 24;
    HBS_EACH (i, words)
        block[STEP_WORD + 1 + i] = x[i] << 8 | (i + 1 < words ? x[i + 1] >> 24 : vec_of(0x80));
}

HBS_INLINE void walk_in_flight(hbs_row *values, const lms_steps *steps, size_t lane, size_t n) {
    vec heads[SHA2_IN_FLIGHT][8], x[SHA2_IN_FLIGHT][8], tags[SHA2_IN_FLIGHT];
    sha2_schedule w[SHA2_IN_FLIGHT];
    HBS_EACH (p, n) {
        const hbs_node *tag = steps->tags->nodes + lane + p * VEC_LANES;
        HBS_EACH (i, LENGTH_WORD)
            w[p][i] = vec_of(i < LEAF_WORD ? word_swap_bytes(word_load(steps->id + 4 * i)) : 0);
        w[p][LEAF_WORD] = vec_swap_bytes(vec_load(tag, 0));
        w[p][LENGTH_WORD] = vec_of(8 * (23 + (word)steps->n));
        tags[p] = vec_swap_bytes(vec_load(tag, 1)) + (steps->chain << 16);
        HBS_EACH (i, 8) {
            heads[p][i] = vec_of(sha256_iv[i]);
            x[p][i] = vec_swap_bytes(vec_load(values->nodes + lane + p * VEC_LANES, i));
        }
    }
    sha2_rounds(heads, w, sha256_k, 0, STEP_WORD, n);

    for (word step = steps->first; step < steps->first + steps->count; step++) {
        HBS_EACH (p, n) {
            const vec tag = (tags[p] & 0xffff0000) | ((tags[p] + (step << 8)) & 0xff00);
            if (steps->n == 24)
                put_value(w[p], tag, x[p], 6);
            else
                put_value(w[p], tag, x[p], 8);
        }
        sha2_copy(x, heads, n);
        sha2_rounds(x, w, sha256_k, STEP_WORD, SHA2_PERIOD, n);
        sha2_later_rounds(x, w, sha256_k, n);
        HBS_EACH (p, n)
            HBS_EACH (i, 8)
                x[p][i] += sha256_iv[i];
    }
    HBS_EACH (p, n)
        HBS_EACH (i, 8)
            vec_store(values->nodes + lane + p * VEC_LANES, i, vec_swap_bytes(x[p][i]));
}

static void walk(hbs_row *values, const lms_steps *steps, size_t lanes) {
    size_t lane = 0;
    for (; lane + (SHA2_IN_FLIGHT - 1) * VEC_LANES < lanes; lane += SHA2_IN_FLIGHT * VEC_LANES)
        walk_in_flight(values, hbs_opaque(steps), lane, SHA2_IN_FLIGHT);
    if (SHA2_IN_FLIGHT > 1 && lane < lanes)
        walk_in_flight(values, steps, lane, 1);
}

const lms_steps_kernel HBS_KERNEL_SYMBOL(KERNEL_STEPS) = {
    .name = HBS_STRING(HBS_UNIT),
    .layout = {VEC_LANES, VEC_HAS_ZIP ? sizeof(word) : sizeof(hbs_node)},
    .busy_lanes = SHA2_IN_FLIGHT * VEC_LANES,
    .walk = walk,
};
