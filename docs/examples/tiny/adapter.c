/* An adapter for hbsbench. The build chooses the parameter set, with -DSET=tiny_w16. */
#include "tiny.h"

int randombytes(uint8_t *out, size_t length);

size_t crypto_sign_publickeybytes(void) { return TINY_KEY_BYTES; }
size_t crypto_sign_secretkeybytes(void) { return TINY_KEY_BYTES; }
size_t crypto_sign_bytes(void) { return tiny_signature_bytes(&SET); }

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, TINY_KEY_BYTES);
    tiny_public_key(&SET, pk, sk);
    return 0;
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, uint8_t *sk) {
    *siglen = tiny_sign(&SET, sig, m, mlen, sk);
    return 0;
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    return tiny_verify(&SET, m, mlen, sig, siglen, pk) ? 0 : -1;
}
