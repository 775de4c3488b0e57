/* Measures how much stack a function uses. */
#ifndef HBS_FOOTPRINT_H
#define HBS_FOOTPRINT_H

#include <stddef.h>
#include <stdint.h>

/* Runs the function on a new thread with a stack of `bytes`, above a page that faults. Returns
 * the bytes that the thread touched. Unless `copy` is NULL, it gets the stack as it was left. */
size_t hbs_run_on_stack(void *(*function)(void *), void *context, size_t bytes, uint8_t *copy);

#endif
