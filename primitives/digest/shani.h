/* SHA-256 with the SHA extensions of x86 or ARMv8. Each architecture's header defines:
 *
 *   sha_words, load_words, add_words, swap_bytes   a register of four words
 *   STATE_ORDER                      the variables in a state's two registers, with a as 0
 *   state_from_words(state, words)
 *   words_from_state(state, half)    words a to d if `half` is 0, and e to h if it is 1
 *   schedule(w, q)                   W[4q] to W[4q + 3], from the 16 words before them
 *   four_rounds(state, kw)
 *   AFTER_ADDRESS(first, second)     a block of zeros with these 32 bytes from byte 22 on */
#include "primitives/cpu/cpu.h"
#include "primitives/digest/sha256_constants.h"

#if HBS_ARM
#    include "primitives/digest/shani_arm.h"
#else
#    include "primitives/digest/shani_x86.h"
#endif

enum { MOST_IN_FLIGHT = 2 };

/* Runs rounds 4 * `from` to 4 * `to` - 1 on the blocks w, or on H's block of padding if w is
 * NULL. */
HBS_INLINE void shani_rounds(sha_words s[][2], sha_words w[][4], size_t from, size_t to, size_t n) {
    const uint32_t *k = hbs_opaque(w ? sha256_k : sha256_h_padding_kw);
    HBS_EACH (i, to - from)
        HBS_EACH (p, n) {
            const size_t q = from + i;
            const sha_words constants = load_words(k + 4 * q);
            const sha_words kw = w ? add_words(schedule(w[p], q), constants) : constants;
            four_rounds(s[p], kw);
        }
}

HBS_INLINE void shani_compress(sha_words state[][2], sha_words w[][4], size_t n) {
    sha_words s[MOST_IN_FLIGHT][2];
    HBS_EACH (p, n)
        HBS_EACH (i, 2)
            s[p][i] = state[p][i];
    shani_rounds(s, w, 0, 16, n);
    HBS_EACH (p, n)
        HBS_EACH (i, 2)
            state[p][i] = add_words(state[p][i], s[p][i]);
}
