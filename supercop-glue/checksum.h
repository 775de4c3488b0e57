/* SUPERCOP's checksums of a crypto_sign primitive. docs/supercop.md defines them. Not reentrant. */
#ifndef HBS_CHECKSUM_H
#define HBS_CHECKSUM_H

#include "supercop-glue/adapters.h"

#include <stdbool.h>

typedef enum { HBS_CHECKSUM_SMALL, HBS_CHECKSUM_BIG } hbs_checksum_size;

/* False if the scheme fails, or does not open its own signed message. It calls `each_round`
 * before each key, as a sign of life. */
bool hbs_checksum(uint8_t out[32], const hbs_scheme *scheme, hbs_checksum_size size,
                  void (*each_round)(void));

#endif
