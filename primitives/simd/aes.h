/* The vector type of the AES hashes: one 16-byte block in each of VEC_LANES lanes.
 * HBS_UNIT picks it: bitsliced, aesni, vaes256, vaes512 or armv8.
 *
 *   vec_load(batch, i), vec_store(batch, i, x) block i of the nodes of a batch
 *   vec_broadcast(bytes), vec_zero()           the same block in every lane
 *   vec_constant(constant)                     likewise, of an hbs_aes_constant
 *   vec_xor(a, b)
 *   vec_aes(x, key), vec_aes_last(x, key)      x86's AESENC and AESENCLAST
 *   vec_low32(a, b), vec_high32(a, b)          columns a0 b0 a1 b1, and a2 b2 a3 b3
 *   vec_low64(a, b), vec_high64(a, b)          columns a0 a1 b0 b1, and a2 a3 b2 b3
 *
 * Where they are cheap, these macros exist too. Their column numbers and masks must be literals.
 *
 *   vec_pick32(a, b, i, j, k, l)               columns ai aj bk bl
 *   vec_order32(x, i, j, k, l)                 columns xi xj xk xl; comes with vec_pick32
 *   vec_blend32(a, b, mask)                    column i of b if bit i is set, and else that of a
 *   vec_turn(x, by)                            moves column i to (i + by) % 4, for by < 4
 *   vec_turned_constant(constant, by)          likewise and free, of a constant from HBS_BLOCK;
 *                                              both come with vec_blend32
 *   vec_park(x, live)                          a hint: x waits in memory, if `live` vectors would
 *                                              leave no register to spare
 *
 * VEC_REGISTERS is how many vectors the registers hold, or 0 where they hold none.
 * HBS_EACH_ROUND is HBS_EACH where a round is one instruction, and a plain loop elsewhere.
 * HBS_EACH_STAGE, of stages.h, is for rounds that have shuffles. */
#ifndef HBS_VEC_AES_H
#define HBS_VEC_AES_H

#include "primitives/simd/kernel.h"
#include "primitives/simd/aes_constant.h"
#include "primitives/simd/backends.h"

enum { NODE_VECS = 2 };

#if HBS_UNIT_IS(bitsliced)
#    include "primitives/simd/aes_bitsliced.h"
#    define HBS_EACH_ROUND(i, n) for (size_t i = 0; (i) < (size_t)(n); (i)++)
#elif HBS_ARM
#    include "primitives/simd/aes_arm.h"
#    define HBS_EACH_ROUND HBS_EACH
#else
#    include "primitives/simd/aes_x86.h"
#    define HBS_EACH_ROUND HBS_EACH
#endif

#include "primitives/simd/stages.h"

#endif
