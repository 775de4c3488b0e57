#ifndef HBS_TOUCH_H
#define HBS_TOUCH_H

#include <stddef.h>
#include <stdint.h>

/* Brings a buffer into the caches. A verifier's inputs would otherwise be colder the longer its
 * signer took, by up to 2,000 cycles. */
static inline void hbs_touch(const volatile uint8_t *bytes, size_t length) {
    enum { LINE_BYTES = 64 };
    for (size_t i = 0; i < length; i += LINE_BYTES)
        (void)bytes[i];
}

#endif
