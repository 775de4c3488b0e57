#include "primitives/hashes/simpira/simpira.h"
#include "primitives/batch/hash.h"

/* Call c, counted from 1, has the little-endian words c ^ b, 0x10 ^ c ^ b, 0x20 ^ c ^ b and
 * 0x30 ^ c ^ b. (The listing in the Areion paper counts from 0, which is not Simpira v2.) */
#define WORD(x) x, 0, 0, 0
#define K(b, c)                                                                                    \
    HBS_BLOCK(WORD((c) ^ (b)), WORD(0x10 ^ (c) ^ (b)), WORD(0x20 ^ (c) ^ (b)),                     \
              WORD(0x30 ^ (c) ^ (b)))
#define K5(b, c) K(b, c), K(b, (c) + 1), K(b, (c) + 2), K(b, (c) + 3), K(b, (c) + 4)
#define K15(b, c) K5(b, c), K5(b, (c) + 5), K5(b, (c) + 10)

const hbs_aes_constant hbs_simpira256_constants[15] = {K15(2, 1)};
const hbs_aes_constant hbs_simpira512_constants[30] = {K15(4, 1), K15(4, 16)};

HBS_DEFINE_KERNEL_SET(hbs_kernel, simpira, AES);

const hbs_hash_type hbs_hash_simpira = {
    .name = "simpira",
    .label = "Simpira",
    .number = 4,
    .security_bits = 256,
    .f_aes_rounds = 30,
    .h_aes_rounds = 60,
    .kernels = &hbs_simpira_set,
};
