#define WORD_BITS 64
#include "primitives/digest/sha512_constants.h"
#include "primitives/simd/words.h"

#define KERNEL_DIGEST digest_sha512
#define SHA2_CONSTANTS sha512_k
#define TWEAK_F {{0}, NULL}
#include "primitives/digest/sha2_body.h"
