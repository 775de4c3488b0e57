/* Nodes, byte order and the few compiler hints that the whole library shares. */
#ifndef HBS_COMMON_H
#define HBS_COMMON_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The input and output of F. The input of H is two of them. */
typedef struct {
    uint8_t bytes[32];
} hbs_node;

#define HBS_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define HBS_PASTE_(a, b) a##b
#define HBS_PASTE(a, b) HBS_PASTE_(a, b)
#define HBS_STRING_(a) #a
#define HBS_STRING(a) HBS_STRING_(a)

/* Kernels keep their state in small arrays. These end up in registers only if every helper is
 * inlined and every loop over them is unrolled. HBS_SMALL_CODE turns both off, for builds in which
 * they would only cost compile time. */
#if defined(__OPTIMIZE__) && !defined(HBS_SMALL_CODE)
#    define HBS_INLINE static inline __attribute__((always_inline))
#    if defined(__clang__)
#        define HBS_UNROLL _Pragma("clang loop unroll(full)")
#    else
#        define HBS_UNROLL _Pragma("GCC unroll 80")
#    endif
#else
#    define HBS_INLINE static inline
#    define HBS_UNROLL
#endif

/* Keeps the compiler from unrolling the loop that follows. */
#define HBS_ROLLED _Pragma("GCC unroll 1")

/* Runs i from 0 to n - 1 in an unrolled loop. n must be a constant after inlining. */
#define HBS_EACH(i, n) HBS_UNROLL for (size_t i = 0; (i) < (size_t)(n); (i)++)

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#    define HBS_BIG_ENDIAN 1
#else
#    define HBS_BIG_ENDIAN 0
#endif

/* Makes the compiler read a table of constants where they are used. Otherwise gcc builds each
 * vector from an immediate, or copies the whole table to the stack ahead of a loop. */
static inline const void *hbs_opaque(const void *table) {
    __asm__ volatile("" : "+r"(table));
    return table;
}

static inline size_t hbs_min(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Memory that a kernel loads next is written in whole blocks, because its loads would stall on
 * smaller stores. */
typedef uint64_t hbs_block __attribute__((vector_size(16), aligned(1), may_alias));

static inline void hbs_xor_bytes(uint8_t *out, const uint8_t *in, size_t length) {
    size_t i = 0;
    for (; i + sizeof(hbs_block) <= length; i += sizeof(hbs_block))
        *(hbs_block *)(out + i) ^= *(const hbs_block *)(in + i);
    for (; i < length; i++)
        out[i] ^= in[i];
}

HBS_INLINE void hbs_xor_nodes(hbs_node *out, const hbs_node *a, const hbs_node *b) {
    HBS_EACH (i, 2)
        ((hbs_block *)out)[i] = ((const hbs_block *)a)[i] ^ ((const hbs_block *)b)[i];
}

/* Stores a big-endian number of any length. All bytes before the last eight are zero. */
static inline void hbs_store_be(uint8_t *out, size_t length, uint64_t x) {
    for (; length > 0; x >>= 8)
        out[--length] = (uint8_t)x;
}

static inline uint64_t hbs_load_be(const uint8_t *in, size_t length) {
    uint64_t x = 0;
    for (size_t i = 0; i < length; i++)
        x = x << 8 | in[i];
    return x;
}

static inline uint32_t hbs_load_le32(const uint8_t *in) {
    uint32_t x;
    memcpy(&x, in, sizeof x);
    return HBS_BIG_ENDIAN ? __builtin_bswap32(x) : x;
}

static inline uint64_t hbs_load_le64(const uint8_t *in) {
    uint64_t x;
    memcpy(&x, in, sizeof x);
    return HBS_BIG_ENDIAN ? __builtin_bswap64(x) : x;
}

static inline void hbs_store_le64(uint8_t *out, uint64_t x) {
    x = HBS_BIG_ENDIAN ? __builtin_bswap64(x) : x;
    memcpy(out, &x, sizeof x);
}

#endif
