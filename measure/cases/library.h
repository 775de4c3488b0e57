/* Loading a shared library as a signer. Call these only in a sandbox. */
#ifndef HBS_LIBRARY_H
#define HBS_LIBRARY_H

#include "measure/cases/signer.h"

/* A LIBRARY is one of these, where PATH may hold any character:
 *
 *   @crypto_sign,PUBLIC:SECRET:SIGNATURE:PREFIX,PATH   its sizes, and the prefix of its symbols
 *   @xmss-reference,TARGET,PATH                        for the standard set of that target
 *   @libhbs,TARGET,PATH                                another build of this library
 *   @EVP,TARGET,PATH                                   libcrypto's SLH-DSA, for that target's set
 */
static inline bool hbs_is_library(const char *text) {
    return *text == '@';
}

/* Stops the process if the library does not load, or lacks a symbol. */
hbs_signer hbs_library_load(const char *library);

/* Returns the first interface that the library has in full, or NULL. For EVP it returns OpenSSL's
 * name and version. */
const char *hbs_library_interface(const char *path, const char *prefix);

#endif
