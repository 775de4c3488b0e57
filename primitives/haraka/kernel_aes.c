#include "primitives/vec/aes.h"

#include "primitives/haraka/permute.h"

#define KERNEL_HASH haraka
#define F_IN_FLIGHT (VEC_REGISTERS == 32 ? 8 : 6)
#define H_IN_FLIGHT (VEC_REGISTERS == 32 ? 4 : 3)

#include "primitives/vec/davies_meyer.h"
#include "primitives/vec/kernel_body.h"
