/* The ChaCha12 permutation over simd/words.h, without the final addition of the input. */

HBS_INLINE void chacha_half_quarter(vec *a, vec *b, vec *d, unsigned bits) {
    *a += *b;
    *d = vec_rotl(*d ^ *a, bits);
}

/* Runs quarter rounds `from` to `to` - 1. They advance together, so that neighbouring instructions
 * are independent. Quarter q takes word q + row * slant of each row: slant 0 for columns, 1 for
 * diagonals. */
HBS_INLINE void chacha_quarters(vec x[][16], size_t n, size_t slant, size_t from, size_t to) {
    static const unsigned rotations[4] = {16, 12, 8, 7};
    HBS_EACH (step, 4)
        HBS_EACH (p, n)
            HBS_EACH (i, to - from) {
                const size_t q = from + i;
                vec *a = &x[p][q], *b = &x[p][4 + (q + slant) % 4];
                vec *c = &x[p][8 + (q + 2 * slant) % 4], *d = &x[p][12 + (q + 3 * slant) % 4];
                if (step % 2 == 0)
                    chacha_half_quarter(a, b, d, rotations[step]);
                else
                    chacha_half_quarter(c, d, b, rotations[step]);
            }
}

HBS_INLINE void chacha_round(vec x[][16], size_t n, size_t slant) {
    chacha_quarters(x, n, slant, 0, 4);
}

HBS_INLINE void chacha12_permute(vec x[][16], size_t n) {
    for (int round = 0; round < 12; round += 2) {
        chacha_round(x, n, 0);
        chacha_round(x, n, 1);
    }
}

/* Finishes the permutation on states whose columns 1 to 3 have had their first round. */
HBS_INLINE void chacha12_permute_rest(vec x[][16], size_t n) {
    chacha_quarters(x, n, 0, 0, 1);
    HBS_ROLLED
    for (int round = 1; round < 11; round += 2) {
        chacha_round(x, n, 1);
        chacha_round(x, n, 0);
    }
    chacha_round(x, n, 1);
}

static const uint8_t chacha12_constant[] = "expand 32-byte to 64-byte state!";

/* Sets up the state of F, or of the first half of H. It is a node followed by a constant. */
HBS_INLINE void chacha12_start(vec state[16], const vec x[8]) {
    HBS_EACH (i, 8) {
        state[i] = x[i];
        state[8 + i] = vec_broadcast(chacha12_constant + 4 * i);
    }
}
