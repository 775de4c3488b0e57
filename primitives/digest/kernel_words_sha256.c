#define WORD_BITS 32
#include "primitives/digest/digest.h"
#include "primitives/digest/sha256_constants.h"
#include "primitives/simd/words.h"

#include "primitives/digest/sha2.h"

#if VEC_HAS_ZIP /* a part is a word of every lane */
typedef vec part;
enum { NODE_PARTS = 8, SCHEDULE_PARTS = SHA2_ROUNDS };
enum { PART_LANES = VEC_LANES, PARTS_IN_FLIGHT = SHA2_IN_FLIGHT };
#    define load_part(row, lane, i) vec_swap_bytes(vec_load((row)->nodes + (lane), i))
#    define store_part(row, lane, i, x) vec_store((row)->nodes + (lane), i, vec_swap_bytes(x))
#    define broadcast_part(node, i) vec_swap_bytes(vec_broadcast((node)->bytes + 4 * (i)))
#    define part_of(words) vec_of(*(words))
#    define add_parts(a, b) ((a) + (b))
#    define state_of(s, words)                                                                     \
        HBS_EACH (i, 8)                                                                            \
        (s)[i] = vec_of((words)[i])
#    define digest_part(s, i) (s)[i]
#    define first_rounds(s, w, from, to, n) sha2_rounds(s, w, sha256_k, from, to, n)

HBS_INLINE void later_in_flight(vec state[][8], sha2_schedule w[], size_t n) {
    vec s[SHA2_IN_FLIGHT][8];
    sha2_copy(s, state, n);
    sha2_later_rounds(s, w, sha256_k, n);
    sha2_copy(state, s, n);
}

/* The four blocks of a step share this one copy of the code. Four copies would overflow the cache
 * of decoded instructions. */
__attribute__((noinline)) static void later_rounds(vec s[][8], sha2_schedule w[], size_t n) {
    if (SHA2_IN_FLIGHT > 1 && n == SHA2_IN_FLIGHT)
        later_in_flight(s, w, SHA2_IN_FLIGHT);
    else
        later_in_flight(s, w, 1);
}

#    include "primitives/digest/xmss_body.h"
#endif

#define KERNEL_DIGEST digest_sha256
#define SHA2_CONSTANTS sha256_k
#include "primitives/digest/sha2_body.h"
