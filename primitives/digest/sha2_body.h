/* Makes the digest kernel of SHA-2. The including file defines KERNEL_DIGEST and SHA2_CONSTANTS. */
#include "primitives/digest/digest.h"
#include "primitives/digest/sha2.h"

enum { STATE_WORDS = 8, OUTPUT_BIG_ENDIAN = true, IN_FLIGHT = SHA2_IN_FLIGHT };

HBS_INLINE void compress_batches(vec state[][8], const vec *blocks, size_t words, size_t n) {
    (void)words;
    sha2_schedule w[IN_FLIGHT];
    HBS_EACH (p, n)
        HBS_EACH (i, 16)
            w[p][i] = vec_swap_bytes(blocks[p * HBS_DIGEST_TAIL_WORDS + i]);
    if (HBS_UNIT_IS(generic))
        sha2_compress_in_one_loop(state[0], w[0], SHA2_CONSTANTS);
    else
        sha2_compress(state, w, SHA2_CONSTANTS, n);
}

__attribute__((noinline)) static void compress(vec state[restrict][8], const vec *restrict blocks,
                                               size_t words, size_t n) {
    if (IN_FLIGHT > 1 && n == IN_FLIGHT)
        compress_batches(state, blocks, words, IN_FLIGHT);
    else
        compress_batches(state, blocks, words, 1);
}

#if !VEC_HAS_ZIP
#    include "primitives/digest/sha2_long.h"
#endif
#include "primitives/digest/kernel_body.h"
