/* Stands in for SUPERCOP's header, whose function does nothing outside TIMECOP. */
#ifndef STAND_IN_CRYPTO_DECLASSIFY_H
#define STAND_IN_CRYPTO_DECLASSIFY_H

static inline void crypto_declassify(const void *bytes, unsigned long long length) {
    (void)bytes, (void)length;
}

#endif
