#include "primitives/batch/hash.h"

HBS_DEFINE_KERNEL_SET(hbs_kernel, sha256, SHA256);

const hbs_hash_type hbs_hash_sha256 = {
    .name = "sha256",
    .label = "SHA-256",
    .aliases = {"sha-256", "sha2-256"},
    .security_bits = 256,
    .kernels = &hbs_sha256_set,
};
