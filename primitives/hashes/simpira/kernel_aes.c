#include "primitives/simd/aes.h"

#include "primitives/hashes/simpira/permute.h"

#define KERNEL_HASH simpira
#define F_IN_FLIGHT (VEC_REGISTERS == 32 ? 8 : 7) /* each has only one round under way */
#define H_IN_FLIGHT (VEC_REGISTERS == 32 ? 4 : 3)

#include "primitives/simd/davies_meyer.h"
#include "primitives/simd/kernel_body.h"
