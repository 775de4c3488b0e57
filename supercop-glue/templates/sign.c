/* The entry points of an exported implementation, for the HBS_CHOSEN_ names of its folder. */
#include "crypto_sign.h"
#include "randombytes.h"
#include "supercop-glue/adapters.h"

#include <stdatomic.h>

/* Looks the scheme up once. It is NULL if this CPU lacks the tier, and then every call fails. */
static const hbs_scheme *scheme(void) {
    static _Atomic(hbs_scheme *) kept;
    hbs_scheme *found = atomic_load(&kept), *made;
    if (!found && hbs_scheme_new(&made, HBS_CHOSEN_SCHEME, HBS_CHOSEN_HASH, HBS_CHOSEN_ISA,
                                 HBS_CHOSEN_ENGINE) == HBS_OK) {
        if (atomic_compare_exchange_strong(&kept, &found, made))
            return made;
        hbs_scheme_free(made);
    }
    return found;
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    return hbs_adapter_keypair(scheme(), pk, sk, randombytes);
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                unsigned long long mlen, const unsigned char *sk) {
    return hbs_adapter_sign(scheme(), sm, smlen, m, mlen, sk);
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk) {
    return hbs_adapter_open(scheme(), m, mlen, sm, smlen, pk);
}
