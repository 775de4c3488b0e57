/* A child process for code that may crash, hang, print or exit. It shares the worker's core, and
 * runs only while the worker waits for it. It protects the other rows of a run from mistakes, and
 * is no defence against hostile code. */
#ifndef HBS_SANDBOX_H
#define HBS_SANDBOX_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

typedef void hbs_sandbox_fn(void *context, void *reply);

/* The child has hung if these seconds pass without a heartbeat. */
typedef struct {
    double seconds;
    const char *flag; /* the option with which the user raises the timeout */
} hbs_timeout;

static inline hbs_timeout hbs_library_timeout(double seconds) {
    return (hbs_timeout){seconds, "--library-timeout"};
}

typedef struct {
    pid_t child;
    int socket;
    volatile uint64_t *heartbeats; /* this is shared with the child, and the reply follows it */
    size_t reply_bytes;
    FILE *complaints;
    hbs_timeout timeout;
    /* Unless NULL, this is the child's time spent waiting, which the timeout does not count. */
    const volatile double *waited_seconds;
    char fault[240]; /* why the child is gone, such as "crashed"; empty while it lives */
} hbs_sandbox;

/* The child gets a copy of the worker's memory as it is now. */
void hbs_sandbox_open(hbs_sandbox *sandbox, size_t reply_bytes, hbs_timeout timeout);

/* Has the child run the function, and copies the first `bytes` of its reply. Returns false if the
 * child is gone. A function fails by calling hbs_fail. */
bool hbs_sandbox_call(hbs_sandbox *sandbox, hbs_sandbox_fn *function, void *context, void *reply,
                      size_t bytes);

void hbs_sandbox_close(hbs_sandbox *sandbox);

/* Moves the rest of a command into a sandbox: this returns in a child, which keeps the standard
 * streams. The worker waits and exits as the child does, or fails with the preface and the fault.
 * Inside a sandbox it does nothing. */
void hbs_sandbox_supervise(const char *preface, hbs_timeout timeout);

/* Tells the worker that the child is alive, at the cost of one addition. */
void hbs_heartbeat(void);

/* Returns zeroed memory that sandboxes opened later share with the worker. */
void *hbs_shared_memory(size_t bytes);

#endif
