#ifndef HBS_VEC_AES_CONSTANT_H
#define HBS_VEC_AES_CONSTANT_H

#include "primitives/common.h"

/* A round constant is stored once for each 16-byte block of the widest register. On Zen a plain
 * load is cheaper than a broadcast, which takes a shuffle port from the rounds. */
typedef struct {
    alignas(64) uint8_t bytes[4 * 16];
} hbs_aes_constant;

/* clang-format off */
#define HBS_BLOCK(...) {{__VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__}}
/* clang-format on */

#endif
