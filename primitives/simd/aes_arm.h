/* This is simd/aes.h for ARMv8's AES extension. The kernel for its SHA-2 extension uses it too.
 *
 * AESE adds its key before the round, and x86's AESENC after it. So a vec is a sum whose last XOR
 * is still owed, and the next AESE pays it for nothing. What all lanes share (masks, constants)
 * starts in `owed`, where it is added and shuffled once for all the batches in flight. The compiler
 * drops the halves that are zero. */
#include <arm_neon.h>

typedef struct {
    uint8x16_t value, owed;
} vec;

#define VEC_LANES ((size_t)1)
#define VEC_REGISTERS 16 /* in pairs */
#define VEC_HAS_ZIP 0

#define vec_of_register(x) ((vec){.value = (uint8x16_t)(x)})
#define vec_settle(x) vec_of_register(vec_to_register(x))
#define vec_zero() ((vec){.value = {0}})
#define vec_constant(constant) vec_broadcast((constant)->bytes)

HBS_INLINE uint8x16_t vec_to_register(vec x) {
    return x.value ^ x.owed;
}

HBS_INLINE vec vec_load(const hbs_node *batch, size_t i) {
    return vec_of_register(vld1q_u8((const uint8_t *)batch + 16 * i));
}

HBS_INLINE void vec_store(hbs_node *batch, size_t i, vec x) {
    vst1q_u8((uint8_t *)batch + 16 * i, vec_to_register(x));
}

HBS_INLINE vec vec_broadcast(const uint8_t block[16]) {
    return (vec){.owed = vld1q_u8(block)};
}

HBS_INLINE vec vec_xor(vec a, vec b) {
    return (vec){a.value ^ b.value, a.owed ^ b.owed};
}

HBS_INLINE vec vec_aes_last(vec x, vec key) {
    return (vec){vaeseq_u8(x.value, x.owed), vec_to_register(key)};
}

HBS_INLINE vec vec_aes(vec x, vec key) {
    x = vec_aes_last(x, key);
    return (vec){vaesmcq_u8(x.value), x.owed};
}

/* A shuffle of a sum is the sum of the shuffles. */
#define ZIP_HALVES(zip, type, a, b)                                                                \
    ((vec){(uint8x16_t)zip((type)(a).value, (type)(b).value),                                      \
           (uint8x16_t)zip((type)(a).owed, (type)(b).owed)})

HBS_INLINE vec vec_low32(vec a, vec b) {
    return ZIP_HALVES(vzip1q_u32, uint32x4_t, a, b);
}

HBS_INLINE vec vec_high32(vec a, vec b) {
    return ZIP_HALVES(vzip2q_u32, uint32x4_t, a, b);
}

HBS_INLINE vec vec_low64(vec a, vec b) {
    return ZIP_HALVES(vzip1q_u64, uint64x2_t, a, b);
}

HBS_INLINE vec vec_high64(vec a, vec b) {
    return ZIP_HALVES(vzip2q_u64, uint64x2_t, a, b);
}
