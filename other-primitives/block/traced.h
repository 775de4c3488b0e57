/* This is block.h for computing the AES bounds. A value holds only the length of the chain of AES
 * rounds that led to it (primitive.h). Every other instruction counts as free. */

static inline vec after(vec a, vec b, unsigned rounds) {
    const vec both[2] = {a, b};
    const uint64_t word =
        HBS_TRACE_MARK + hbs_traced_depth((const uint8_t *)both, sizeof both) + rounds;
    hbs_traced_rounds += rounds;
    return vec_words(word, word);
}

#define vec_aes(x, key) after(x, key, 1)
#define vec_aes_last vec_aes
#define vec_unaes vec_aes
#define vec_unaes_last vec_aes
#define vec_unmix(x) vec_aes(x, vec_zero())

#define vec_xor(a, b) after(a, b, 0)
#define vec_and vec_xor
#define vec_low32 vec_xor
#define vec_high32 vec_xor
#define vec_low64 vec_xor
#define vec_high64 vec_xor
#define vec_even32 vec_xor
#define vec_odd32 vec_xor
#define vec_shuffle vec_xor
#define vec_blend16 vec_xor
#define vec_clmul vec_xor
#define vec_select(a, b, mask) vec_xor(vec_xor(a, b), mask)
#define vec_window(low, high, bytes) vec_xor(low, high)
#define vec_left64(x, bits) (x)
#define vec_right64(x, bits) (x)
#define vec_sign64(x) (x)
#define vec_is_zero(x) ((void)(x), true)
