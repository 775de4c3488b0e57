#ifndef HBS_CHACHA12_PUBLISHED_H
#define HBS_CHACHA12_PUBLISHED_H

#include "primitives/simd/kernel.h"

extern const hbs_kernel hbs_chacha12_published;

#endif
