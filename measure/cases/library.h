/* Loading a shared library as a signer. Call these only in a sandbox. */
#ifndef HBS_LIBRARY_H
#define HBS_LIBRARY_H

#include "measure/cases/signer.h"

#include <stdio.h>

/* A LIBRARY is one of these, where PATH may hold any character:
 *
 *   @crypto_sign,PUBLIC:SECRET:SIGNATURE:CONTEXT:STEM,PATH
 *                                  its sizes, 1 if it takes a context, and its name for crypto_sign
 *   @crypto_sign_signature,...     the same with detached signatures; both may also end in _ctx
 *   @OQS_SIG,ALGORITHM,PATH        liboqs, as is @OQS_SIG_STFL
 *   @xmss-reference,TARGET,PATH    for the standard set of that target
 *   @libhbs,TARGET,PATH            another build of this library
 *   @libhbs-verifier,TARGET,PATH   the same, but the worker signs for it, from a single leaf
 *   @EVP,TARGET,PATH               libcrypto's SLH-DSA, for that target's set
 *   @failed,REASON                 one that has failed its checks, which a run reports as its fault
 */
static inline bool hbs_is_library(const char *text) {
    return *text == '@';
}

/* Stops the process if the library does not load, or lacks a symbol. */
hbs_signer hbs_library_load(const char *library);

/* Writes a line of JSON for each parameter set that the library offers. It looks for crypto_sign
 * under each of the stems, which end with NULL. */
void hbs_library_list(FILE *out, const char *path, char **stems);

/* Returns OpenSSL's name and version if the library is a libcrypto with SLH-DSA, and else NULL. */
const char *hbs_libcrypto_version(const char *path);

/* ---- For the files that each hold an interface ---- */

/* This is hbs_find_function for a name in two parts. */
bool hbs_library_find(void *pointer, void *handle, const char *stem, const char *ending);

/* Only the signer's sizes are used. They are 0 if the library does not tell them. */
void hbs_library_print_set(FILE *out, const char *interface, const char *name,
                           const hbs_signer *signer);

void hbs_crypto_sign_list(FILE *out, void *handle, const char *stem);
hbs_signer hbs_crypto_sign_load(void *handle, const char *interface, char *details);

void hbs_oqs_list(FILE *out, void *handle);
hbs_signer hbs_oqs_load(void *handle, const char *interface, const char *algorithm);

#endif
