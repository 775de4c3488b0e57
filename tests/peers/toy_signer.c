/* A library for `run --library`, with both interfaces and no security. TOY_FAULT in the
 * environment names what it does wrong, or an unusual habit. Its sizes are those of
 * XMSS-SHA2_10_256. */
#include "crypto_sign.h"
#include "randombytes.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

typedef unsigned long long length;
enum { KEY = 68, SIGNATURE = 2500, LATE = 4 };

int xmss_keypair(unsigned char *pk, unsigned char *sk, uint32_t oid);
int xmss_sign(unsigned char *sk, unsigned char *sm, length *smlen, const unsigned char *m,
              length n);
int xmss_sign_open(unsigned char *m, length *n, const unsigned char *sm, length smlen,
                   const unsigned char *pk);

static int has(const char *fault) {
    const char *chosen = getenv("TOY_FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

__attribute__((constructor)) static void load(void) {
    if (has("crashes-loading"))
        raise(SIGSEGV);
}

/* ---- Habits that are unusual, but no fault ---- */

static void *spin(void *unused) {
    for (volatile int work = 0; work < 2000000;)
        work = work + 1;
    return unused;
}

static void ignore(int number) {
    (void)number;
}

/* Points the stack pointer into live data for a while, and returns whether that data survived. */
static int borrows_the_stack_pointer(void) {
    static unsigned char data[1 << 16];
#if defined(__x86_64__)
    unsigned long passes = 3000000;
    __asm__ volatile("mov %%rsp, %%rdx\nmov %1, %%rsp\n1: dec %0\njnz 1b\nmov %%rdx, %%rsp"
                     : "+&r"(passes)
                     : "r"(data + sizeof data)
                     : "rdx", "cc", "memory");
#endif
    return data[0] == 0 && memcmp(data, data + 1, sizeof data - 1) == 0;
}

/* Returns 0 if the measurement has disturbed the habit. */
static int keeps_its_habit(void) {
    pthread_t thread;
    if (has("sleeps"))
        return nanosleep(&(struct timespec){0, 2000000}, NULL) == 0;
    if (has("starts-threads"))
        return pthread_create(&thread, NULL, spin, NULL) == 0 && pthread_join(thread, NULL) == 0;
    if (has("borrows-the-stack-pointer"))
        return borrows_the_stack_pointer();
    if (has("has-a-timer")) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL);
        spin(NULL);
    }
    if (has("resets-signals")) {
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        spin(NULL);
    }
    return 1;
}

/* ---- The signer ---- */

static void tag(unsigned char *out, const unsigned char *m, length n, const unsigned char *key) {
    uint32_t x = key[4];
    for (length i = 0; i < n + SIGNATURE; i++) {
        x = x * 33 + (i < n ? m[i] : 1);
        out[i < n ? 0 : i - n] = (unsigned char)(x ^ x >> 16);
    }
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    randombytes(sk, KEY);
    memcpy(pk, sk, KEY);
    return has("fails") ? -3 : 0;
}

int crypto_sign(unsigned char *sm, length *smlen, const unsigned char *m, length n,
                const unsigned char *sk) {
    static int calls;
    const int late = ++calls > LATE;
    puts("noise on standard output");
    if (has("crashes") || (late && has("crashes-late")))
        raise(SIGSEGV);
    if (has("crashes-in-the-second-process") && calls == LATE && mkdir("has-run", 0700) != 0)
        raise(SIGSEGV);
    if (!keeps_its_habit())
        return -4;
    if (has("exits"))
        exit(0);
    while (has("hangs") || (late && has("hangs-late")))
        pause();
    tag(sm, m, n, sk);
    sm[7] ^= (unsigned char)(late && has("goes-wrong-late"));
    memcpy(sm + SIGNATURE, m, n);
    *smlen = SIGNATURE + n;
    return 0;
}

int crypto_sign_open(unsigned char *m, length *n, const unsigned char *sm, length smlen,
                     const unsigned char *pk) {
    unsigned char expected[SIGNATURE];
    *n = smlen - SIGNATURE;
    tag(expected, sm + SIGNATURE, *n, pk);
    memcpy(m, sm + SIGNATURE, *n);
    const int valid = has("accepts-all") || memcmp(expected, sm, SIGNATURE) == 0;
    return valid && !has("rejects-all") ? 0 : -1;
}

int xmss_keypair(unsigned char *pk, unsigned char *sk, uint32_t oid) {
    memset(sk + KEY, 0, sizeof(uint32_t));
    for (volatile int work = 0; work < 1000000;) /* a key costs more than a signature */
        work = work + 1;
    return oid == 1 ? crypto_sign_keypair(pk, sk) : -1;
}

/* Refuses the key's last index, as the reference cannot sign there. */
int xmss_sign(unsigned char *sk, unsigned char *sm, length *smlen, const unsigned char *m,
              length n) {
    uint32_t index;
    memcpy(&index, sk + KEY, sizeof index);
    memcpy(sk + KEY, &(uint32_t){index + 1}, sizeof index);
    return index < 1023 ? crypto_sign(sm, smlen, m, n, sk) : -2;
}

int xmss_sign_open(unsigned char *m, length *n, const unsigned char *sm, length smlen,
                   const unsigned char *pk) {
    return crypto_sign_open(m, n, sm, smlen, pk);
}
