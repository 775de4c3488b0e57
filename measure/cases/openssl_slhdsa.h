/* OpenSSL's own SLH-DSA as a signer. It came with version 3.5, which may not be the one that the
 * worker is linked with, so it is taken from a libcrypto that is loaded at run time. Call these
 * only in a sandbox, and for one library. */
#ifndef HBS_OPENSSL_SLHDSA_H
#define HBS_OPENSSL_SLHDSA_H

#include "lib/handles.h"
#include "measure/cases/signer.h"

/* Returns a version such as "OpenSSL 3.5.0" if the library is a libcrypto with SLH-DSA, or else
 * NULL. */
const char *hbs_openssl_slhdsa_version(void *handle);

/* Gives a signer for the standard set of `ours`, or stops the process if the library lacks it. */
hbs_signer hbs_openssl_slhdsa_load(void *handle, const hbs_scheme *ours);

#endif
