/* The round that BLAKE2s and BLAKE3 share (RFC 7693, sections 3.1 and 3.2). */

static const word blake_iv[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

/* Takes the 16 words of the block in the given order. The four mixes of a step are independent, and
 * go half by half, so that the core always has work that is ready. */
HBS_INLINE void blake_round(vec v[16], const vec *block, const uint8_t order[16]) {
    HBS_EACH (diagonal, 2)
        HBS_EACH (half, 2)
            HBS_EACH (i, 4) {
                vec *a = &v[i], *b = &v[4 + (i + diagonal) % 4];
                vec *c = &v[8 + (i + 2 * diagonal) % 4], *d = &v[12 + (i + 3 * diagonal) % 4];
                *a = *a + block[order[8 * diagonal + 2 * i + half]] + *b;
                *d = vec_rotr(*d ^ *a, half ? 8 : 16);
                *c += *d;
                *b = vec_rotr(*b ^ *c, half ? 7 : 12);
            }
}
