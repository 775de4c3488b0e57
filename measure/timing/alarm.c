#include "measure/timing/alarm.h"

#include <signal.h>
#include <stddef.h>
#include <sys/time.h>
#include <time.h>

static hbs_alarm_fn *volatile alarm_handler;
static void *volatile alarm_context;

#if defined(__linux__)
/* A timer and a signal of our own leave SIGALRM and setitimer to the code that is measured. */
#    define ALARM_SIGNAL (SIGRTMIN + 7)
static timer_t timer;

static bool create_timer(void) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = ALARM_SIGNAL};
    return timer_create(CLOCK_MONOTONIC, &event, &timer) == 0;
}

static void start_timer(double seconds) {
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = (long)(seconds * 1e9)}, NULL);
}
#else
#    define ALARM_SIGNAL SIGALRM

static bool create_timer(void) {
    return true;
}

static void start_timer(double seconds) {
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = (int)(seconds * 1e6)}, NULL);
}
#endif

static void on_signal(int number) {
    (void)number;
    if (alarm_handler)
        alarm_handler(alarm_context);
}

bool hbs_alarm_open(void) {
    static char stack[256 * 1024];
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigset_t ours;
    sigemptyset(&action.sa_mask);
    sigemptyset(&ours);
    sigaddset(&ours, ALARM_SIGNAL);
    return sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0 &&
           sigaction(ALARM_SIGNAL, &action, NULL) == 0 &&
           sigprocmask(SIG_UNBLOCK, &ours, NULL) == 0 && create_timer();
}

void hbs_alarm_set(double seconds, hbs_alarm_fn *handler, void *context) {
    alarm_handler = NULL;
    alarm_context = context;
    alarm_handler = handler;
    start_timer(seconds);
}
