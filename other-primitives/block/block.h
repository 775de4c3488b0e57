/* primitives/simd/aes.h for a single block, with what key schedules and modes need besides.
 * HBS_UNIT picks it: aesni, portable, or traced, which only counts AES rounds.
 *
 *   vec_read(bytes, i), vec_write(bytes, i, x)   block i of a string
 *   vec_words(low, high)                         from two little-endian 64-bit words
 *   vec_and(a, b), vec_left64(x, bits), vec_right64(x, bits)
 *   vec_sign64(x)                                all ones in each word whose top bit is set
 *   vec_even32(a, b), vec_odd32(a, b)            columns a0 a2 b0 b2, and a1 a3 b1 b3
 *   vec_window(low, high, bytes)                 16 bytes of low || high, from a constant place
 *   vec_shuffle(x, places)                       byte i is x[places[i]]
 *   vec_select(a, b, mask)                       b in the bytes where mask is 0xff, else a
 *   vec_blend16(a, b)                            a's even and b's odd 16-bit words
 *   vec_clmul(a, b)                              the carry-less product of the low words
 *   vec_unaes(x, key), vec_unaes_last(x, key), vec_unmix(x)   AESDEC, AESDECLAST and AESIMC
 *   vec_is_zero(x) */
#ifndef HBS_OTHER_BLOCK_H
#define HBS_OTHER_BLOCK_H

#include "other-primitives/primitive.h"
#include "primitives/simd/aes_constant.h"
#include "primitives/simd/backends.h"

#define HBS_UNIT_portable 101
#define HBS_UNIT_traced 102

#if HBS_UNIT_IS(aesni)
#    include "other-primitives/block/aesni.h"
#else
typedef struct {
    uint8_t bytes[16];
} vec;

#    define HBS_EACH_ROUND HBS_EACH
#    define vec_zero() ((vec){{0}})
#    define vec_constant(constant) vec_read((constant)->bytes, 0)

static inline vec vec_read(const uint8_t *bytes, size_t i) {
    vec x;
    memcpy(&x, bytes + 16 * i, 16);
    return x;
}

static inline void vec_write(uint8_t *bytes, size_t i, vec x) {
    memcpy(bytes + 16 * i, &x, 16);
}

static inline vec vec_words(uint64_t low, uint64_t high) {
    vec x;
    hbs_store_le64(x.bytes, low);
    hbs_store_le64(x.bytes + 8, high);
    return x;
}

#    if HBS_UNIT_IS(traced)
#        include "other-primitives/block/traced.h"
#    else
#        include "other-primitives/block/portable.h"
#    endif
#endif

#define vec_bytes(...) vec_read(((const uint8_t[16]){__VA_ARGS__}), 0)
#define vec_ones() vec_words(UINT64_MAX, UINT64_MAX)
#define vec_xor3(a, b, c) vec_xor(vec_xor(a, b), c)

HBS_INLINE void read_blocks(vec *x, const uint8_t *in, size_t count) {
    HBS_EACH (i, count)
        x[i] = vec_read(in, i);
}

HBS_INLINE void write_blocks(uint8_t *out, const vec *x, size_t count) {
    HBS_EACH (i, count)
        vec_write(out, i, x[i]);
}

/* KERNEL names the file. Its timed functions are the symbols hbs_KERNEL_NAME_UNIT. */
#define CALL(name)                                                                                 \
    HBS_PASTE(HBS_PASTE(hbs_, KERNEL), HBS_PASTE(HBS_PASTE(_, name), HBS_PASTE(_, HBS_UNIT)))

/* The statement may use `out`, `in` and `context`, and may return false. */
#define DEFINE_CALL(name, ...)                                                                     \
    hbs_call_fn CALL(name);                                                                        \
    __attribute__((noinline, aligned(64))) bool CALL(name)(uint8_t *out, const uint8_t *in,        \
                                                           const hbs_context *context) {           \
        (void)context;                                                                             \
        __VA_ARGS__;                                                                               \
        return true;                                                                               \
    }

/* Defines NAME_x1, NAME_x4 and NAME_x8, which call function(out, in, inputs, ...). */
#define DEFINE_CALLS(name, function, ...)                                                          \
    DEFINE_CALL(name##_x1, function(out, in, 1, __VA_ARGS__))                                      \
    DEFINE_CALL(name##_x4, function(out, in, 4, __VA_ARGS__))                                      \
    DEFINE_CALL(name##_x8, function(out, in, 8, __VA_ARGS__))
/* clang-format off */
#define CALLS(name) {[1] = CALL(name##_x1), [4] = CALL(name##_x4), [8] = CALL(name##_x8)}
#define ONE_CALL(name) {[1] = CALL(name)}
/* clang-format on */

#define DEFINE_SET(primitives, set_up)                                                             \
    const hbs_primitive_set CALL(set) = {primitives, HBS_COUNT(primitives), set_up, NULL}

#endif
