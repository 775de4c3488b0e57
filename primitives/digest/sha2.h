/* The compression function of SHA-2 (FIPS 180-4, section 6) over simd/words.h: SHA-256 if WORD_BITS
 * is 32, and SHA-512 if it is 64. */
#ifndef HBS_SHA2_H
#define HBS_SHA2_H

enum { SHA2_ROUNDS = WORD_BITS == 32 ? 64 : 80 };
/* One batch is bound by latency where a vector instruction takes two cycles, as on Zen 5. */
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

/* Runs round t, given K[t] + W[t]. The eight variables stay in place, and their roles rotate. */
HBS_INLINE void sha2_round(vec s[8], size_t t, vec kw) {
    const vec a = s[(0 - t) % 8], b = s[(1 - t) % 8], c = s[(2 - t) % 8];
    const vec e = s[(4 - t) % 8], f = s[(5 - t) % 8], g = s[(6 - t) % 8];
    vec *d = &s[(3 - t) % 8], *h = &s[(7 - t) % 8];
    const vec early = vec_in_order(vec_in_order(*h + kw) + (g ^ (e & (f ^ g))));
    const vec t1 = vec_in_order(early + sha2_mix(e, SUM1));
    *d = vec_in_order(*d + t1);
    *h = vec_in_order(t1 + vec_in_order(vec_majority(a, b, c) + sha2_mix(a, SUM0)));
}

/* The loops run eight rounds at a time, after which every variable has its first role again. Longer
 * loops overflow the part of the decoded-instruction cache that a busy sibling thread leaves. */
enum { SHA2_PERIOD = 8 };

/* A block is the first 16 words of its schedule. */
typedef vec sha2_schedule[SHA2_ROUNDS];

/* Computes *w from the 16 words before it. */
HBS_INLINE void sha2_extend(vec *w) {
    const vec early = vec_in_order(sha2_mix(vec_in_order(w[-15]), SIGMA0) + w[-16]);
    *w = vec_in_order(early + w[-7]) + sha2_mix(vec_in_order(w[-2]), SIGMA1);
}

/* Runs rounds `from` to `to` - 1 on n batches. Their schedule words must already exist. */
HBS_INLINE void sha2_rounds(vec s[][8], sha2_schedule w[], const word *k, size_t from, size_t to,
                            size_t n) {
    if (VEC_LANES > 1)
        k = hbs_opaque(k);
    HBS_EACH (i, to - from)
        HBS_EACH (p, n)
            sha2_round(s[p], from + i, w[p][from + i] + k[from + i]);
}

/* Runs all rounds but the first eight. Each schedule word is computed eight rounds ahead, so that
 * no round waits for it. */
HBS_INLINE void sha2_later_rounds(vec s[][8], sha2_schedule w[], const word *k, size_t n) {
    HBS_ROLLED
    for (size_t first = SHA2_PERIOD; first < SHA2_ROUNDS - SHA2_PERIOD; first += SHA2_PERIOD) {
        vec *words = (vec *)w + first;
        HBS_EACH (t, SHA2_PERIOD) {
            if (n > 1) /* or else the compiler keeps words in registers, and spills them again */
                __asm__ volatile("" : "+r"(words));
            HBS_EACH (p, n) {
                vec *now = words + p * SHA2_ROUNDS + t;
                sha2_round(s[p], t, *now + k[first + t]);
                sha2_extend(now + SHA2_PERIOD);
            }
        }
    }
    sha2_rounds(s, w, k, SHA2_ROUNDS - SHA2_PERIOD, SHA2_ROUNDS, n);
}

HBS_INLINE void sha2_copy(vec out[][8], vec in[][8], size_t n) {
    HBS_EACH (p, n)
        HBS_EACH (i, 8)
            out[p][i] = in[p][i];
}

HBS_INLINE void sha2_add(vec state[][8], vec s[][8], size_t n) {
    HBS_EACH (p, n)
        HBS_EACH (i, 8)
            state[p][i] += s[p][i];
}

HBS_INLINE void sha2_compress(vec state[][8], sha2_schedule w[], const word *k, size_t n) {
    vec s[SHA2_IN_FLIGHT][8];
    sha2_copy(s, state, n);
    sha2_rounds(s, w, k, 0, SHA2_PERIOD, n);
    sha2_later_rounds(s, w, k, n);
    sha2_add(state, s, n);
}

/* Compresses a constant block, given each K[t] + W[t]. */
HBS_INLINE void sha2_compress_constant(vec state[][8], const word *kw, size_t n) {
    vec s[SHA2_IN_FLIGHT][8];
    sha2_copy(s, state, n);
    HBS_ROLLED
    for (size_t first = 0; first < SHA2_ROUNDS; first += SHA2_PERIOD)
        HBS_EACH (t, SHA2_PERIOD)
            HBS_EACH (p, n)
                sha2_round(s[p], t, vec_of(kw[first + t]));
    sha2_add(state, s, n);
}

#endif
