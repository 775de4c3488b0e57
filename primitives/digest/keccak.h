/* Keccak-f[1600] (FIPS 202, section 3) over simd/words.h. Word x + 5y is lane (x, y). */

static const uint64_t keccak_constants[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

static const uint8_t keccak_rotations[5][5] = {
    {0, 1, 62, 28, 27},  {36, 44, 6, 55, 20}, {3, 10, 43, 25, 39},
    {41, 45, 15, 21, 8}, {18, 2, 61, 56, 14},
};

/* gcc cannot see through the next two functions, so they act only in the `inner` rounds, in which
 * nothing can be folded or dropped. clang needs neither. */
#if defined(HBS_SMALL_CODE) || defined(__clang__)
#    define KECCAK_STEERS(unit) false
#else
#    define KECCAK_STEERS(unit) HBS_UNIT_IS(unit)
#endif

/* AVX2 rotates with two shifts, which only some ports run. So a shift by one is an addition. */
HBS_INLINE vec keccak_rotate(vec x, unsigned bits, bool inner) {
#if KECCAK_STEERS(avx2)
    vec doubled;
    __asm__("vpaddq %1, %1, %0" : "=x"(doubled) : "x"(x));
    if (inner && bits == 1)
        return doubled | x >> 63;
#endif
    (void)inner;
    return vec_rotl(x, bits);
}

/* Finishes each rotation of a row before the next starts. That keeps AVX2's shift ports busy, and
 * halves the spills with AVX-512. */
HBS_INLINE vec keccak_now(vec x, bool inner) {
#if KECCAK_STEERS(avx2) || KECCAK_STEERS(avx512)
    if (inner)
        __asm__ volatile("" : "+v"(x));
#endif
    (void)inner;
    return x;
}

/* Makes one row of the output at a time, which keeps few values live.
 *
 * AVX-512 could add both terms of theta to each word at once, and save 5 of 95 instructions. But
 * that takes five more registers, and Zen 5 runs only two such instructions in a cycle, against
 * four XORs. It takes 14% longer there. */
HBS_INLINE void keccak_round(vec out[25], const vec in[25], word constant, bool inner) {
    vec parity[5], theta[5];
    HBS_EACH (x, 5)
        parity[x] = vec_xor3(vec_xor3(in[x], in[x + 5], in[x + 10]), in[x + 15], in[x + 20]);
    HBS_EACH (x, 5)
        theta[x] = parity[(x + 4) % 5] ^ keccak_rotate(parity[(x + 1) % 5], 1, inner);
    HBS_EACH (y, 5) {
        vec row[5];
        HBS_EACH (x, 5) { /* pi brings lane (x + 3y, x) to (x, y) */
            const size_t from = (x + 3 * y) % 5;
            row[x] =
                keccak_rotate(in[from + 5 * x] ^ theta[from], keccak_rotations[x][from], inner);
            row[x] = keccak_now(row[x], inner);
        }
        HBS_EACH (x, 5)
            out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
    out[0] ^= constant;
}

/* Runs an even number of rounds, which is Keccak-p[1600, rounds]. The first and last stand outside
 * the loop, so that the compiler can fold the caller's constant input words and drop the output
 * words that it never reads. */
HBS_INLINE void keccak_last_rounds(vec state[25], size_t rounds) {
    vec other[25];
    keccak_round(other, state, keccak_constants[24 - rounds], false);
    for (size_t round = 25 - rounds; round < 23; round += 2) {
        keccak_round(state, other, keccak_constants[round], true);
        keccak_round(other, state, keccak_constants[round + 1], true);
    }
    keccak_round(state, other, keccak_constants[23], false);
}

HBS_INLINE void keccak_permute(vec state[25]) {
    keccak_last_rounds(state, 24);
}
