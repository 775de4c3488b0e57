/* The hashes openssl-sha256 and openssl-shake256 show what a stock library costs. They belong to
 * the worker, so that libhbs depends on nothing. They are not reentrant. */
#ifndef HBS_OPENSSL_H
#define HBS_OPENSSL_H

#include "lib/handles.h"

/* Says whether the worker was built with libcrypto. */
bool hbs_openssl_present(void);

/* Returns name number `i`, or NULL past the last. The names exist even without libcrypto. */
const char *hbs_openssl_name(size_t i);

/* Returns the built-in hash that gives the same bytes as an OpenSSL hash. Any other name is
 * returned as it is. */
const char *hbs_openssl_twin(const char *hash);

/* Makes a scheme that uses sha256 or shake256 hash with libcrypto instead. Stops the worker if it
 * cannot. */
void hbs_openssl_take_over(hbs_scheme *scheme);

#endif
