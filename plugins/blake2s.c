/* BLAKE2s-256 without a key, from RFC 7693. */
#define HBS_PLUGIN_VERSION 2
#define HBS_PLUGIN_NAME "blake2s"
#define HBS_PLUGIN_LABEL "BLAKE2s"
#define HBS_PLUGIN_SECURITY_BITS 256
#define HBS_PLUGIN_ANSWER "508c5e8c327c14e2e1a72ba34eeb452f37458b209ed63a294d999b4c86675982"
#define HBS_SHIPPED_NUMBER 8

#define HBS_PLUGIN_COMPRESSION
#define HBS_PLUGIN_VECTOR_WORDS 32
#define HBS_PLUGIN_STATE_WORDS 8
#define HBS_PLUGIN_RATE 64
/* This is the IV, with the parameters of an unkeyed digest of 32 bytes in its first word. */
#define HBS_PLUGIN_INITIAL_STATE                                                                   \
    0x6a09e667 ^ 0x01010020, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c,           \
        0x1f83d9ab, 0x5be0cd19
#include "hbs_plugin.h"

#include "blake_round.h"

static const uint8_t sigma[10][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
    {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
    {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
    {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
    {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
};

HBS_INLINE void plugin_compress(vec state[8], const vec *block, hbs_plugin_block at) {
    const uint64_t length = at.before + at.bytes;
    const word tweak[8] = {[4] = (word)length, (word)(length >> 32), at.last ? ~(word)0 : 0};
    vec v[16];
    HBS_EACH (i, 8) {
        v[i] = state[i];
        v[8 + i] = vec_of(blake_iv[i] ^ tweak[i]);
    }
    HBS_EACH (round, 10)
        blake_round(v, block, sigma[round]);
    HBS_EACH (i, 8)
        state[i] ^= v[i] ^ v[8 + i];
}
