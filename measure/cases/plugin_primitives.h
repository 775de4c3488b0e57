/* The F and H of each plug-in, as the primitives NAME-f and NAME-h. */
#ifndef HBS_PLUGIN_PRIMITIVES_H
#define HBS_PLUGIN_PRIMITIVES_H

#include "other-primitives/catalogue.h"

/* Lists the primitives of all plug-ins, and loads none. */
const hbs_primitive_set *hbs_plugin_set(hbs_path path);

/* The result is empty unless this names one of them. */
hbs_found hbs_find_plugin_primitive(const char *name, hbs_path path);

/* Makes the plug-in's primitives ready on every path, in place of any other plug-in's. */
void hbs_plugin_set_up(const char *plugin);

#endif
