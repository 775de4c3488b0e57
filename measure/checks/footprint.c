#include "measure/checks/footprint.h"

#include "measure/base/fail.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAINT = 0xa5 };

size_t hbs_run_on_stack(void *(*function)(void *), void *context, size_t bytes, uint8_t *copy) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *guard =
        mmap(NULL, page + bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED || mprotect(guard, page, PROT_NONE) != 0)
        hbs_fail(HBS_EXIT_USAGE, "cannot map a stack of %zu bytes", bytes);
    uint8_t *stack = memset(guard + page, PAINT, bytes);

    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, bytes) ||
        pthread_create(&thread, &attributes, function, context) || pthread_join(thread, NULL))
        hbs_fail(HBS_EXIT_USAGE, "cannot start a thread with a stack of %zu bytes", bytes);
    pthread_attr_destroy(&attributes);

    size_t untouched = 0;
    while (untouched < bytes && stack[untouched] == PAINT)
        untouched++;
    if (copy)
        memcpy(copy, stack, bytes);
    munmap(guard, page + bytes);
    return bytes - untouched;
}
