/* Puts any scheme behind SUPERCOP's crypto_sign interface. A signed message is signature ||
 * message. Each function returns 0, or a negative number if it fails. An output may start where an
 * input does.
 *
 * That interface cannot return a new key, so a stateful scheme signs with a copy of its key and
 * throws the copy away. Every signature then uses the same one-time key, which lets anyone forge:
 * IT IS FOR BENCHMARKING ONLY. */
#ifndef HBS_ADAPTERS_H
#define HBS_ADAPTERS_H

#include "hbs.h"

typedef unsigned long long hbs_length;
typedef void hbs_randombytes_fn(uint8_t *out, hbs_length length);

/* Draws the whole seed in one request. */
int hbs_adapter_keypair(const hbs_scheme *scheme, uint8_t *public_key, uint8_t *secret_key,
                        hbs_randombytes_fn *draw);

int hbs_adapter_sign(const hbs_scheme *scheme, uint8_t *signed_message, hbs_length *signed_length,
                     const uint8_t *message, hbs_length length, const uint8_t *secret_key);

int hbs_adapter_open(const hbs_scheme *scheme, uint8_t *message, hbs_length *length,
                     const uint8_t *signed_message, hbs_length signed_length,
                     const uint8_t *public_key);

#endif
