/* The F and H of the signature schemes, for the papers' comparisons with ChaCha12 and Keccak. */
#include "other-primitives/batched.h"
#include "other-primitives/block/block.h"

#define KERNEL backends

extern const hbs_hash_type hbs_hash_chacha12, hbs_hash_shake256;
static hbs_kernels chacha12, shake256;

static void set_up(void) {
    const hbs_isa isa = HBS_UNIT_IS(aesni) ? HBS_ISA_AESNI : HBS_ISA_PORTABLE;
    chacha12 = hbs_kernels_select(&hbs_hash_chacha12, isa, hbs_tiers[isa].needs);
    shake256 = hbs_kernels_select(&hbs_hash_shake256, isa, hbs_tiers[isa].needs);
}

DEFINE_CALLS(chacha12_f, hbs_batched_f, &chacha12)
DEFINE_CALLS(chacha12_h, hbs_batched_h, &chacha12)
DEFINE_CALLS(shake256_h, hbs_batched_h, &shake256)

/* clang-format off */
#define DESCRIBE(hash, function, bytes)                                                            \
    {#hash "-" #function, #hash, .lengths = HBS_EXACTLY(bytes), .output_bytes = 32,                \
     .call = CALLS(hash##_##function)}
/* clang-format on */
static const hbs_primitive primitives[] = {
    DESCRIBE(chacha12, f, 32),
    DESCRIBE(chacha12, h, 64),
    DESCRIBE(shake256, h, 64),
};
DEFINE_SET(primitives, set_up);
