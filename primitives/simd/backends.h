/* The vector units that kernels are compiled for. units.mk gives each its compiler flags,
 * and HBS_UNIT names the one being compiled. */
#ifndef HBS_VEC_UNITS_H
#define HBS_VEC_UNITS_H

#define HBS_UNIT_bitsliced 1 /* AES: 4 blocks in 64-bit integers */
#define HBS_UNIT_aesni 2     /* AES: 1 block */
#define HBS_UNIT_vaes256 3   /* AES: 2 blocks */
#define HBS_UNIT_vaes512 4   /* AES: 4 blocks */
#define HBS_UNIT_scalar 5    /* words: one */
#define HBS_UNIT_bmi2 6      /* words: one, with ANDN and RORX */
#define HBS_UNIT_generic 7   /* words: 128 bits, as the compiler can */
#define HBS_UNIT_avx2 8      /* words: 256 bits */
#define HBS_UNIT_avx512 9    /* words: 512 bits */
#define HBS_UNIT_shani 10    /* SHA-256's own instructions */
#define HBS_UNIT_armv8 11    /* AES on ARM: 1 block */
#define HBS_UNIT_neon 12     /* words on ARM: 128 bits */
#define HBS_UNIT_armsha 13   /* SHA-256's own instructions on ARM */

#ifndef HBS_UNIT
#    define HBS_UNIT scalar
#endif
#define HBS_UNIT_IS(name) (HBS_PASTE(HBS_UNIT_, HBS_UNIT) == HBS_UNIT_##name)

#endif
