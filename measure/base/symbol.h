/* Functions of a library that is loaded at run time. */
#ifndef HBS_SYMBOL_H
#define HBS_SYMBOL_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* Sets the function pointer at `pointer`, by a copy, since C has no cast from what dlsym gives.
 * False if the library lacks the name. */
static inline bool hbs_find_function(void *pointer, void *handle, const char *name) {
    void *address = dlsym(handle, name);
    memcpy(pointer, (const void *)&address, sizeof address);
    return address != NULL;
}

#endif
