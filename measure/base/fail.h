/* How the worker stops: one line on standard error, and the exit status of the CLI. */
#ifndef HBS_FAIL_H
#define HBS_FAIL_H

#include "hbs.h"

#include <stdio.h>

enum { HBS_EXIT_CHECK_FAILED = 1, HBS_EXIT_USAGE = 2 };

_Noreturn void hbs_fail(int exit_status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sends the line to this file instead. */
void hbs_fail_to(FILE *file);

/* Fails unless the status is HBS_OK. */
void hbs_require(hbs_status status);

/* Returns zeroed memory, or stops the worker. */
void *hbs_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

#endif
