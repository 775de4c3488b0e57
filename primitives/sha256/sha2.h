/* The compression function of SHA-2 (FIPS 180-4, section 6) over vec/words.h: SHA-256 if WORD_BITS
 * is 32, and SHA-512 if it is 64. */
#ifndef HBS_SHA2_H
#define HBS_SHA2_H

enum { SHA2_ROUNDS = WORD_BITS == 32 ? 64 : 80 };
/* One pack is bound by latency where a vector instruction takes two cycles, as on Zen 5. */
enum { SHA2_IN_FLIGHT = VEC_BITS == 512 ? 2 : 1 };
enum { SUM0, SUM1, SIGMA0, SIGMA1 };

HBS_INLINE vec sha2_mix(vec x, size_t function) {
    static const unsigned amounts[2][4][3] = {
        {{2, 13, 22}, {6, 11, 25}, {7, 18, 3}, {17, 19, 10}},
        {{28, 34, 39}, {14, 18, 41}, {1, 8, 7}, {19, 61, 6}},
    };
    const unsigned *by = amounts[WORD_BITS == 64][function];
    return vec_rotr(x, by[0]) ^ vec_rotr(x, by[1]) ^
           (function < SIGMA0 ? vec_rotr(x, by[2]) : x >> by[2]);
}

/* Round t, given K[t] + W[t]. The eight variables stay in place, and their names move. */
HBS_INLINE void sha2_round(vec s[8], size_t t, vec kw) {
    const vec a = s[(0 - t) % 8], b = s[(1 - t) % 8], c = s[(2 - t) % 8];
    const vec e = s[(4 - t) % 8], f = s[(5 - t) % 8], g = s[(6 - t) % 8];
    vec *d = &s[(3 - t) % 8], *h = &s[(7 - t) % 8];
    const vec early = vec_in_order(vec_in_order(*h + kw) + (g ^ (e & (f ^ g))));
    const vec t1 = vec_in_order(early + sha2_mix(e, SUM1));
    *d = vec_in_order(*d + t1);
    *h = vec_in_order(t1 + vec_in_order(vec_majority(a, b, c) + sha2_mix(a, SUM0)));
}

/* Replaces word t of the last 16 of the schedule by the word 16 later. */
HBS_INLINE vec sha2_schedule(vec w[16], size_t t) {
    return w[t] +=
           sha2_mix(w[(t + 1) % 16], SIGMA0) + w[(t + 9) % 16] + sha2_mix(w[(t + 14) % 16], SIGMA1);
}

/* Rounds `from` to `to` - 1 of the first 16, on the blocks w of n packs. For a constant block, w is
 * NULL and k holds K[t] + W[t]. */
HBS_INLINE void sha2_first_rounds(vec s[][8], vec w[][16], const word *k, size_t from, size_t to,
                                  size_t n) {
    if (VEC_LANES > 1)
        k = hbs_opaque(k);
    HBS_EACH (i, to - from)
        HBS_EACH (p, n)
            sha2_round(s[p], from + i, w ? w[p][from + i] + k[from + i] : vec_of(k[from + i]));
}

/* A loop, because all rounds of two packs overflow the cache of decoded instructions. */
HBS_INLINE void sha2_later_rounds(vec s[][8], vec w[][16], const word *k, size_t n) {
    HBS_ROLLED for (size_t first = 16; first < SHA2_ROUNDS; first += 16) HBS_EACH (t, 16)
        HBS_EACH (p, n)
            sha2_round(s[p], t, (w ? sha2_schedule(w[p], t) : vec_of(0)) + k[first + t]);
}

HBS_INLINE void sha2_compress(vec state[][8], vec w[][16], const word *k, size_t n) {
    vec s[SHA2_IN_FLIGHT][8];
    HBS_EACH (p, n)
        HBS_EACH (i, 8)
            s[p][i] = state[p][i];
    sha2_first_rounds(s, w, k, 0, 16, n);
    sha2_later_rounds(s, w, k, n);
    HBS_EACH (p, n)
        HBS_EACH (i, 8)
            state[p][i] += s[p][i];
}

#endif
