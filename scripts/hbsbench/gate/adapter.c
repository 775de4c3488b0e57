/* An adapter for hbsbench. Fill it in, and build it with your library:
 *
 *     cc -O2 -shared -fPIC @NAME@.c YOUR_SOURCES -o @NAME@.so
 *     hbsbench run --library @NAME@=@NAME@.so
 *
 * Keep this comment's first sentence: by it, the gate lends the file to a base that lacks it. */
#include <stddef.h>
#include <stdint.h>

/* hbsbench defines this. Take all randomness from it, so that two builds get the same inputs. */
int randombytes(uint8_t *out, size_t length);

size_t crypto_sign_publickeybytes(void) { return 0; }
size_t crypto_sign_secretkeybytes(void) { return 0; }
size_t crypto_sign_bytes(void) { return 0; } /* of the longest signature */

/* If signing changes the key, return how many signatures a key gives. */
size_t crypto_sign_signatures_per_key(void) { return 0; }

/* These three return 0 on success, and the last only for a valid signature. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    return -1;
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, uint8_t *sk) {
    return -1; /* also set *siglen */
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    return -1;
}
