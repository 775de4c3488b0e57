#ifndef HBS_PLUGIN_HEAP_H
#define HBS_PLUGIN_HEAP_H

#include <stdlib.h>

/* A digest cannot fail, so this stops the process if there is no memory. The worker runs a plug-in
 * in a process of its own, and reports that. */
static inline void *hbs_plugin_allocate(void *earlier, size_t bytes) {
    void *memory = realloc(earlier, bytes);
    if (!memory)
        abort();
    return memory;
}

#endif
