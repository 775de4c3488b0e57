/* F and H as P(x) ^ x, for a hash over simd/aes.h. Include it after:
 *
 *   permute256(x, n, constants), permute512(x, n, constants)   the permutations, on n batches
 *   F_CONSTANTS, H_CONSTANTS   their round constants
 *   H_KEEPS_FIRST_HALF         if false, H keeps bytes 8-15, 24-39 and 48-55
 *   PERMUTE512_KEPT      optionally, a permute512 that makes only those bytes, in blocks 0 and 1
 *   PERMUTE512_AS_PUBLISHED    optionally with it, one that has its authors' instructions */

#if !defined(vec_park)
#    define vec_park(x, live) ((void)0)
#endif

/* Converts x to the form that is cheapest to carry from one step of a chain to the next. */
#if !defined(vec_settle)
#    define vec_settle(x) (x)
#endif

HBS_INLINE void truncate512(vec x[4]) {
    if (!H_KEEPS_FIRST_HALF) {
        x[0] = vec_high64(x[0], x[1]);
        x[1] = vec_low64(x[2], x[3]);
    }
}

HBS_INLINE void permute_and_truncate(vec x[][4], size_t n, const hbs_aes_constant *constants,
                                     bool as_published) {
#if defined(PERMUTE512_KEPT)
    if (!as_published) {
        PERMUTE512_KEPT(x, n, constants);
        return;
    }
#endif
#if defined(PERMUTE512_KEPT) && defined(PERMUTE512_AS_PUBLISHED)
    PERMUTE512_AS_PUBLISHED(x, n, constants);
#else
    (void)as_published;
    permute512(x, n, constants);
#endif
    HBS_EACH (p, n)
        truncate512(x[p]);
}

HBS_INLINE void hash_f(vec x[][2], size_t n) {
    vec y[F_IN_FLIGHT][2];
    HBS_EACH (p, n)
        HBS_EACH (i, 2) {
            y[p][i] = x[p][i];
            vec_park(y[p][i], 4 * n); /* or gcc keeps this and spills the state */
        }
    permute256(x, n, hbs_opaque(F_CONSTANTS));
    HBS_EACH (p, n)
        HBS_EACH (i, 2)
            x[p][i] = vec_settle(vec_xor(x[p][i], y[p][i]));
}

/* Truncating the input first halves the data that must be kept for the feed-forward. */
HBS_INLINE void hash_h_with(vec x[][4], size_t n, const hbs_aes_constant *constants,
                            bool as_published) {
    vec y[H_IN_FLIGHT][4];
    HBS_EACH (p, n) {
        HBS_EACH (i, 4)
            y[p][i] = x[p][i];
        truncate512(x[p]);
    }
    permute_and_truncate(y, n, hbs_opaque(constants), as_published);
    HBS_EACH (p, n)
        HBS_EACH (i, 2)
            x[p][i] = vec_xor(x[p][i], y[p][i]);
}

HBS_INLINE void hash_h(vec x[][4], size_t n) {
    hash_h_with(x, n, H_CONSTANTS, false);
}

#if defined(PERMUTE512_KEPT) && defined(PERMUTE512_AS_PUBLISHED)
#    define HASH_H_AS_PUBLISHED(x, n) hash_h_with(x, n, H_CONSTANTS, true)
#endif

#define H_HAS_SPONGE
