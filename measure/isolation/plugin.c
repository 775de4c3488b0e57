#include "measure/isolation/plugin.h"

#include "measure/base/fail.h"
#include "scheme/family.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *name, *path;
} listed;

__attribute__((weak)) const hbs_linked_plugin *hbs_linked_plugins(void) {
    return NULL;
}

/* A linked plug-in's name serves as its path. */
static listed *all_linked(const hbs_linked_plugin *linked) {
    size_t count = 0;
    while (linked[count].name)
        count++;
    listed *list = hbs_allocate(count + 1, sizeof *list);
    for (size_t i = 0; i < count; i++)
        list[i] = (listed){linked[i].name, linked[i].name};
    return list;
}

/* Ends with a NULL name. */
static const listed *all(void) {
    static listed *list;
    static char *text;
    if (!list && hbs_linked_plugins())
        list = all_linked(hbs_linked_plugins());
    if (!list) {
        const char *variable = getenv("HBSBENCH_PLUGINS");
        const size_t length = variable ? strlen(variable) : 0;
        text = memcpy(hbs_allocate(length + 1, 1), variable ? variable : "", length);
        list = hbs_allocate(length / 2 + 2, sizeof *list);
        size_t count = 0;
        for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
            const char *name = strsep(&line, "=");
            if (*name && line)
                list[count++] = (listed){name, line};
        }
    }
    return list;
}

const char *hbs_plugin_name(size_t i) {
    const listed *one = all();
    for (; one->name && i > 0; i--)
        one++;
    return one->name;
}

const char *hbs_plugin_path(const char *name) {
    const listed *one = all();
    while (one->name && strcmp(one->name, name) != 0)
        one++;
    return one->path;
}

const hbs_plugin_entry *hbs_plugin_load(const char *path) {
    for (const hbs_linked_plugin *linked = hbs_linked_plugins(); linked && linked->name; linked++)
        if (strcmp(linked->name, path) == 0)
            return linked->entry;
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const hbs_plugin_entry *entry = handle ? dlsym(handle, "hbs_entry_of_user") : NULL;
    if (!entry)
        hbs_fail(HBS_EXIT_USAGE, "does not load: %s", dlerror());
    if (entry->kernel_bytes != sizeof(hbs_kernel) ||
        entry->hash_type_bytes != sizeof(hbs_hash_type))
        hbs_fail(HBS_EXIT_USAGE, "has other headers than the worker; rebuild that with `make`");
    return entry;
}

hbs_timeout hbs_plugin_timeout(void) {
    const char *seconds = getenv("HBSBENCH_PLUGIN_TIMEOUT");
    return (hbs_timeout){seconds ? strtod(seconds, NULL) : HUGE_VAL, "--plugin-timeout"};
}

void hbs_plugin_supervise(const char *name) {
    char preface[2 * HBS_NAME_BYTES];
    snprintf(preface, sizeof preface, "the plug-in %s is refused: ", name);
    hbs_sandbox_supervise(preface, hbs_plugin_timeout());
}
