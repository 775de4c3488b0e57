/* openssl-sha256 and openssl-shake256: what a stock library costs. They belong to the worker, so
 * that libhbs depends on nothing. Not reentrant. */
#ifndef HBS_OPENSSL_H
#define HBS_OPENSSL_H

#include "lib/handles.h"

/* Whether the worker was built with libcrypto. */
bool hbs_openssl_present(void);

/* Name number `i`, or NULL past the last, with or without libcrypto. */
const char *hbs_openssl_name(size_t i);

/* The built-in hash that gives the same bytes as this one. For any other name, that name. */
const char *hbs_openssl_twin(const char *hash);

/* Gives the hashing of a scheme with sha256 or shake256 to libcrypto, or stops the worker. */
void hbs_openssl_take_over(hbs_scheme *scheme);

#endif
