/* Plug-ins of version 1 may include the vector type under this name. */
#include "primitives/simd/words.h"
