/* Erases secrets in a way that the compiler cannot optimise away. */
#ifndef HBS_WIPE_H
#define HBS_WIPE_H

#include <stddef.h>

void hbs_wipe(void *secret, size_t length);

/* Erases the stack below the caller, where the functions that it has called kept their locals
 * and spilled their registers. */
void hbs_wipe_stack(void);

#endif
