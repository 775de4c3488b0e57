#include "primitives/wipe.h"

#include <string.h>

/* No operation uses this much stack. The tests fail if one comes close. */
enum { STACK_BYTES = 48 * 1024 };

void hbs_wipe(void *secret, size_t length) {
    memset(secret, 0, length);
    __asm__ volatile("" : : "r"(secret) : "memory");
}

__attribute__((noinline)) void hbs_wipe_stack(void) {
    unsigned char stack[STACK_BYTES];
    hbs_wipe(stack, sizeof stack);
}
