#include "measure/isolation/habits.h"

#include "measure/base/random.h"

#include <signal.h>
#include <sys/resource.h>
#include <time.h>

static void mix(uint64_t *fingerprint, uint64_t value) {
    *fingerprint = hbs_random(&(uint64_t){*fingerprint ^ value});
}

static uint64_t signal_fingerprint(void) {
    uint64_t fingerprint = 0;
    sigset_t blocked;
    stack_t stack = {0};
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigaltstack(NULL, &stack);
    mix(&fingerprint, (uintptr_t)stack.ss_sp);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        mix(&fingerprint, (uintptr_t)action.sa_handler);
        mix(&fingerprint, sigismember(&blocked, number) == 1);
    }
    return fingerprint;
}

static double seconds_of(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

hbs_habits hbs_read_habits(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    const double own = seconds_of(CLOCK_THREAD_CPUTIME_ID);
    const double others = seconds_of(CLOCK_PROCESS_CPUTIME_ID) - own;
    return (hbs_habits){signal_fingerprint(), usage.ru_nvcsw, others};
}
