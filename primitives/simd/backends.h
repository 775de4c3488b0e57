/* The SIMD back ends. A kernel is compiled once for each back end that suits it, with the flags in
 * backends.mk. The macro HBS_UNIT names the back end that is being compiled. */
#ifndef HBS_BACKENDS_H
#define HBS_BACKENDS_H

#define HBS_UNIT_bitsliced 1 /* AES: 4 blocks in 64-bit integers */
#define HBS_UNIT_aesni 2     /* AES: 1 block */
#define HBS_UNIT_vaes256 3   /* AES: 2 blocks */
#define HBS_UNIT_vaes512 4   /* AES: 4 blocks */
#define HBS_UNIT_scalar 5    /* words: one lane, in ordinary registers */
#define HBS_UNIT_bmi2 6      /* words: the same, with ANDN and RORX */
#define HBS_UNIT_generic 7   /* words: 128 bits, in whatever instructions the compiler has */
#define HBS_UNIT_avx2 8      /* words: 256 bits */
#define HBS_UNIT_avx512 9    /* words: 512 bits */
#define HBS_UNIT_shani 10    /* the SHA-256 instructions of x86 */
#define HBS_UNIT_armv8 11    /* AES on ARM: 1 block */
#define HBS_UNIT_neon 12     /* words on ARM: 128 bits */
#define HBS_UNIT_armsha 13   /* the SHA-256 instructions of ARM */
#define HBS_BACKEND_LIMIT 14

#define HBS_UNIT_IS(name) (HBS_PASTE(HBS_UNIT_, HBS_UNIT) == HBS_UNIT_##name)

/* Gives the symbol hbs_NAME_BACKEND of the kernel that is being compiled. */
#define HBS_KERNEL_SYMBOL(name) HBS_PASTE(HBS_PASTE(hbs_, name), HBS_PASTE(_, HBS_UNIT))

#endif
