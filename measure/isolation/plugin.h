/* A user's own hash, compiled to a shared library (hbs_plugin.h).
 *
 * The variable HBSBENCH_PLUGINS has a line NAME=PATH for each, and HBSBENCH_PLUGIN_TIMEOUT the
 * seconds after which one has hung, if there is a limit. Its code runs only in a sandbox or under
 * supervision. */
#ifndef HBS_MEASURE_PLUGIN_H
#define HBS_MEASURE_PLUGIN_H

#include "measure/isolation/sandbox.h"
#include "primitives/plugin/entry.h"

typedef struct {
    const char *name;
    const hbs_plugin_entry *entry;
} hbs_linked_plugin;

/* A static worker and the model's driver cannot load a plug-in, so hbsbench links plug-ins into
 * them, and replaces this function. Its list ends with a NULL name, and takes the variable's place.
 */
const hbs_linked_plugin *hbs_linked_plugins(void);

/* Returns name number `i`, or NULL past the last. */
const char *hbs_plugin_name(size_t i);

/* Returns NULL unless this is the name of a plug-in. */
const char *hbs_plugin_path(const char *name);

/* Loads it, or stops the process. */
const hbs_plugin_entry *hbs_plugin_load(const char *path);

hbs_timeout hbs_plugin_timeout(void);

/* Calls hbs_sandbox_supervise for the plug-in with this name. */
void hbs_plugin_supervise(const char *name);

/* Tries it in sandboxes, and gives what is wrong with it, or an empty text. */
const char *hbs_plugin_vet(const char *path);

/* Returns two outputs of the plug-in that has just passed, which tell it from other hashes. */
const hbs_node *hbs_vetted_outputs(void);

#endif
