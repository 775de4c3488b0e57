/* Computes SUPERCOP's checksums of a crypto_sign primitive, which docs/supercop.md defines. This is
 * not reentrant. */
#ifndef HBS_CHECKSUM_H
#define HBS_CHECKSUM_H

#include "supercop-glue/adapters.h"

#include <stdbool.h>

typedef enum { HBS_CHECKSUM_SMALL, HBS_CHECKSUM_BIG } hbs_checksum_size;

/* Returns false if the scheme fails, or does not open its own signed message. It calls `each_round`
 * before each key, as a heartbeat. */
bool hbs_checksum(uint8_t out[32], const hbs_scheme *scheme, hbs_checksum_size size,
                  void (*each_round)(void));

#endif
