/* The compression function of SHA-2 (FIPS 180-4, section 6) over simd/words.h: SHA-256 if WORD_BITS
 * is 32, and SHA-512 if it is 64. */
#ifndef HBS_SHA2_H
#define HBS_SHA2_H

enum { SHA2_ROUNDS = WORD_BITS == 32 ? 64 : 80 };
/* One batch is bound by latency where a vector instruction takes two cycles, as on Zen 5. */
enum { SHA2_IN_FLIGHT = VEC_BITS == 512 ? 2 : 1 };
enum { SUM0, SUM1, SIGMA0, SIGMA1 };

static const unsigned sha2_amounts[2][4][3] = {
    {{2, 13, 22}, {6, 11, 25}, {7, 18, 3}, {17, 19, 10}},
    {{28, 34, 39}, {14, 18, 41}, {1, 8, 7}, {19, 61, 6}},
};

HBS_INLINE vec sha2_mix(vec x, size_t function) {
    const unsigned *by = sha2_amounts[WORD_BITS == 64][function];
    return vec_rotr(x, by[0]) ^ vec_rotr(x, by[1]) ^
           (function < SIGMA0 ? vec_rotr(x, by[2]) : x >> by[2]);
}

#if HBS_UNIT_IS(bmi2) && !defined(HBS_SMALL_CODE)
HBS_INLINE word sha2_now(word x) {
    __asm__ volatile("" : "+r"(x));
    return x;
}

/* A scalar round fills all ALUs, and the core starts the oldest instruction first. This order takes
 * 13% less time on Zen 3 than the compiler's, because it always keeps four chains under way. */
HBS_INLINE void sha2_step(word a, word b, word c, word *d, word e, word f, word g, word *h,
                          word kw) {
    const unsigned *by_a = sha2_amounts[WORD_BITS == 64][SUM0];
    const unsigned *by_e = sha2_amounts[WORD_BITS == 64][SUM1];
    word t = sha2_now(*h + kw), sum1 = sha2_now(vec_rotr(e, by_e[0]));
    const word e1 = sha2_now(vec_rotr(e, by_e[1])), chosen = sha2_now(e & f);
    const word e2 = sha2_now(vec_rotr(e, by_e[2])), other = sha2_now(~e & g);
    sum1 = sha2_now(sum1 ^ e1);
    t = sha2_now(t + chosen);
    word sum0 = sha2_now(vec_rotr(a, by_a[0]));
    sum1 = sha2_now(sum1 ^ e2);
    t = sha2_now(t + other);
    const word a1 = sha2_now(vec_rotr(a, by_a[1])), differing = a ^ b;
    t = sha2_now(t + sum1);
    const word a2 = sha2_now(vec_rotr(a, by_a[2]));
    sum0 = sha2_now(sum0 ^ a1);
    word majority = sha2_now(differing & (b ^ c));
    *d = sha2_now(*d + t);
    majority = sha2_now(majority ^ b);
    sum0 = sha2_now(sum0 ^ a2);
    *h = sha2_now(sha2_now(t + majority) + sum0);
}
#else
HBS_INLINE void sha2_step(vec a, vec b, vec c, vec *d, vec e, vec f, vec g, vec *h, vec kw) {
    const vec early = vec_in_order(vec_in_order(*h + kw) + (g ^ (e & (f ^ g))));
    const vec t1 = vec_in_order(early + sha2_mix(e, SUM1));
    *d = vec_in_order(*d + t1);
    *h = vec_in_order(t1 + vec_in_order(vec_majority(a, b, c) + sha2_mix(a, SUM0)));
}
#endif

/* Runs round t, given K[t] + W[t]. The eight variables stay in place, and their roles rotate. */
HBS_INLINE void sha2_round(vec s[8], size_t t, vec kw) {
    sha2_step(s[(0 - t) % 8], s[(1 - t) % 8], s[(2 - t) % 8], &s[(3 - t) % 8], s[(4 - t) % 8],
              s[(5 - t) % 8], s[(6 - t) % 8], &s[(7 - t) % 8], kw);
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

/* This has half the code. Without rotations or three operands, sha2_compress nearly fills the cache
 * of decoded instructions, and its place in memory then changes its time by up to 18%. */
HBS_INLINE void sha2_compress_in_one_loop(vec state[8], sha2_schedule w, const word *k) {
    vec s[8];
    sha2_copy(&s, (vec(*)[8])state, 1);
    HBS_ROLLED
    for (size_t first = 0; first < SHA2_ROUNDS; first += SHA2_PERIOD) {
        const bool extends = first > 0 && first < SHA2_ROUNDS - SHA2_PERIOD;
        HBS_EACH (t, SHA2_PERIOD) {
            sha2_round(s, t, w[first + t] + k[first + t]);
            if (extends)
                sha2_extend(&w[first + t + SHA2_PERIOD]);
        }
    }
    sha2_add((vec(*)[8])state, &s, 1);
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
