#include "primitives/batch/hash.h"

HBS_DEFINE_KERNEL_SET(hbs_kernel, shake256, WORDS);

const hbs_hash_type hbs_hash_shake256 = {
    .name = "shake256",
    .label = "SHAKE256",
    .aliases = {"shake-256"},
    .security_bits = 256,
    .kernels = &hbs_shake256_set,
};
