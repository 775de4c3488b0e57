/* Ascon-XOF128, from NIST SP 800-232, sections 3 and 5.2. */
#define HBS_PLUGIN_VERSION 2
#define HBS_PLUGIN_NAME "ascon"
#define HBS_PLUGIN_LABEL "Ascon-XOF128"
#define HBS_PLUGIN_SECURITY_BITS 128
#define HBS_PLUGIN_ANSWER "b87198613d724232505baa68187f925708c009fe6ec13d19ce3c7aa6b20b2f0b"
#define HBS_SHIPPED_NUMBER 5

#define HBS_PLUGIN_PERMUTATION
#define HBS_PLUGIN_VECTOR_WORDS 64
#define HBS_PLUGIN_STATE_WORDS 5
#define HBS_PLUGIN_IN_FLIGHT (VEC_LANES > 1 ? 2 : 1)
#define HBS_PLUGIN_RATE 8
#define HBS_PLUGIN_PAD_FIRST 0x01
/* This is the permutation of the IV, 0x0000080000cc0003, and four zero words. */
#define HBS_PLUGIN_INITIAL_STATE                                                                   \
    0xda82ce768d9447eb, 0xcc7ce6c75f1ef969, 0xe7508fd780085631, 0x0ee0ea53416b58cc,                \
        0xe0547524db6f0bde
#include "hbs_plugin.h"

static const word ascon_constants[12] = {0xf0, 0xe1, 0xd2, 0xc3, 0xb4, 0xa5,
                                         0x96, 0x87, 0x78, 0x69, 0x5a, 0x4b};

/* Computes x ^ (x >>> a) ^ (x >>> b). */
HBS_INLINE vec diffuse(vec x, unsigned a, unsigned b) {
    return vec_xor3(x, vec_rotr(x, a), vec_rotr(x, b));
}

/* The S-box is Keccak's chi between two linear layers. */
HBS_INLINE void ascon_round(vec s[5], word constant) {
    const vec x[5] = {s[0] ^ s[4], s[1], s[2] ^ s[1] ^ constant, s[3], s[4] ^ s[3]};
    vec y[5];
    HBS_EACH (i, 5)
        y[i] = x[i] ^ (~x[(i + 1) % 5] & x[(i + 2) % 5]);
    s[0] = diffuse(y[0] ^ y[4], 19, 28);
    s[1] = diffuse(y[1] ^ y[0], 61, 39);
    s[2] = diffuse(~y[2], 1, 6);
    s[3] = diffuse(y[3] ^ y[2], 10, 17);
    s[4] = diffuse(y[4], 7, 41);
}

HBS_INLINE void plugin_permute(vec states[][5], size_t n) {
    HBS_ROLLED
    for (size_t first = 0; first < 12; first += 2)
        HBS_EACH (round, 2)
            HBS_EACH (p, n)
                ascon_round(states[p], ascon_constants[first + round]);
}
