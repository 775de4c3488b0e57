/* A library for `hbsbench run --library` whose three operations take known numbers of cycles, which
 * the compiler's flags give. Each is a chain of dependent additions: not the multiplications from
 * which the worker reads the clock. It signs a message by writing it out twice. */
#include <stdint.h>
#include <string.h>

#ifndef KEYGEN_CYCLES
#    define KEYGEN_CYCLES 100
#    define SIGN_CYCLES 100
#    define VERIFY_CYCLES 100
#endif

typedef unsigned long long length;

int crypto_sign_keypair(uint8_t *public_key, uint8_t *secret_key);
int crypto_sign(uint8_t *out, length *out_bytes, const uint8_t *message, length bytes,
                const uint8_t *secret_key);
int crypto_sign_open(uint8_t *out, length *out_bytes, const uint8_t *signed_message, length bytes,
                     const uint8_t *public_key);

static void spend(uint64_t cycles) {
    uint64_t x = 1, passes = cycles / 100;
    __asm__ volatile("1: .rept 100\nadd %2, %0\n.endr\ndec %1\njnz 1b"
                     : "+&r"(x), "+&r"(passes)
                     : "r"(UINT64_C(0x9e3779b97f4a7c15))
                     : "cc");
}

int crypto_sign_keypair(uint8_t *public_key, uint8_t *secret_key) {
    spend(KEYGEN_CYCLES);
    *public_key = *secret_key = 0;
    return 0;
}

int crypto_sign(uint8_t *out, length *out_bytes, const uint8_t *message, length bytes,
                const uint8_t *secret_key) {
    (void)secret_key;
    spend(SIGN_CYCLES);
    memcpy(out, message, bytes);
    memcpy(out + bytes, message, bytes);
    *out_bytes = 2 * bytes;
    return 0;
}

int crypto_sign_open(uint8_t *out, length *out_bytes, const uint8_t *signed_message, length bytes,
                     const uint8_t *public_key) {
    (void)public_key;
    spend(VERIFY_CYCLES);
    *out_bytes = bytes / 2;
    memcpy(out, signed_message, bytes / 2);
    return memcmp(out, signed_message + bytes / 2, bytes / 2) != 0;
}
