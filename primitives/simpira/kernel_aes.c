#include "primitives/vec/aes.h"

#include "primitives/simpira/permute.h"

#define KERNEL_HASH simpira
#define F_IN_FLIGHT (VEC_REGISTERS == 32 ? 8 : 7) /* each has only one round under way */
#define H_IN_FLIGHT (VEC_REGISTERS == 32 ? 4 : 3)

#include "primitives/vec/davies_meyer.h"
#include "primitives/vec/kernel_body.h"
