#include "primitives/simd/aes.h"

#include "primitives/hashes/areion/permute.h"

#define KERNEL_HASH areion
#define F_IN_FLIGHT (VEC_REGISTERS == 32 ? 8 : 6)
#define H_IN_FLIGHT (VEC_REGISTERS == 32 ? 4 : 3)

#include "primitives/simd/davies_meyer.h"
#include "primitives/simd/kernel_body.h"
