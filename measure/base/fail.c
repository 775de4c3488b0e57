#include "measure/base/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *complaints;

void hbs_fail_to(FILE *file) {
    complaints = file;
}

void hbs_fail(int exit_status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    FILE *out = complaints ? complaints : stderr;
    vfprintf(out, format, arguments);
    va_end(arguments);
    fputc('\n', out);
    fflush(out);
    exit(exit_status);
}

void hbs_require(hbs_status status) {
    if (status != HBS_OK)
        hbs_fail(HBS_EXIT_USAGE, "%s", hbs_status_message(status));
}

void *hbs_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        hbs_fail(HBS_EXIT_USAGE, "%s", hbs_status_message(HBS_ERR_MEMORY));
    return memory;
}
