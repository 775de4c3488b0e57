/* block.h for AES-NI. */
#include "primitives/simd/aes.h"

#define vec_read(bytes, i) vec_load((const hbs_node *)(bytes), i)
#define vec_write(bytes, i, x) vec_store((hbs_node *)(bytes), i, x)
#define vec_words(low, high) _mm_set_epi64x((long long)(high), (long long)(low))
#define vec_and _mm_and_si128
#define vec_left64 _mm_slli_epi64
#define vec_right64 _mm_srli_epi64
#define vec_sign64(x) _mm_cmpgt_epi64(vec_zero(), x)
#define vec_even32(a, b) ((vec)_mm_shuffle_ps((__m128)(a), (__m128)(b), 0x88))
#define vec_odd32(a, b) ((vec)_mm_shuffle_ps((__m128)(a), (__m128)(b), 0xdd))
#define vec_window(low, high, bytes) _mm_alignr_epi8(high, low, bytes)
#define vec_shuffle _mm_shuffle_epi8
#define vec_select _mm_blendv_epi8
#define vec_blend16(a, b) _mm_blend_epi16(a, b, 0xaa)
#define vec_unaes _mm_aesdec_si128
#define vec_unaes_last _mm_aesdeclast_si128
#define vec_unmix _mm_aesimc_si128

HBS_INLINE bool vec_is_zero(vec x) {
    return _mm_testz_si128(x, x);
}

/* This is assembly because the back end's flags do not enable PCLMULQDQ. The catalogue checks that
 * the CPU has it. */
HBS_INLINE vec vec_clmul(vec a, vec b) {
    vec product;
    __asm__("vpclmulqdq $0, %2, %1, %0" : "=x"(product) : "x"(a), "x"(b));
    return product;
}
