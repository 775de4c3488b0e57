/* A child process for code that may crash, hang, print or exit. It shares the worker's core, and
 * runs only while the worker waits for it. It guards the figures of others, and is no defence
 * against hostile code. */
#ifndef HBS_SANDBOX_H
#define HBS_SANDBOX_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

typedef void hbs_sandbox_fn(void *context, void *reply);

typedef struct {
    pid_t child;
    int socket;
    volatile uint64_t *beats; /* shared with the child, and followed by the reply */
    size_t reply_bytes;
    FILE *complaints;
    double patience;
    const char *patience_flag; /* with which the user raises it */
    char fault[240];           /* why the child is gone, as a predicate; empty while it lives */
} hbs_sandbox;

/* The child gets a copy of the worker's memory as it is now. It has hung if `patience` seconds pass
 * without a beat. */
void hbs_sandbox_open(hbs_sandbox *sandbox, size_t reply_bytes, double patience);

/* Has the child run the function, and gives the first `bytes` of its reply. False if the child is
 * gone. A function fails by calling hbs_fail. */
bool hbs_sandbox_call(hbs_sandbox *sandbox, hbs_sandbox_fn *function, void *context, void *reply,
                      size_t bytes);

void hbs_sandbox_close(hbs_sandbox *sandbox);

/* For a command that is all such code: returns in a child, which keeps the standard streams and
 * does the rest. The worker waits and exits as the child does, or fails with the preface and the
 * fault. In a sandbox it does nothing. */
void hbs_sandbox_supervise(const char *preface, double patience, const char *patience_flag);

/* A sign of life, which costs one addition. Outside a sandbox it does nothing. */
void hbs_sandbox_beat(void);

#endif
