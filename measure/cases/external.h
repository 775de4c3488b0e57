/* An external library as a benchmark case. Load one only in a sandbox. */
#ifndef HBS_EXTERNAL_H
#define HBS_EXTERNAL_H

#include "measure/cases/signer.h"
#include "measure/isolation/isolated.h"

/* Takes a LIBRARY (library.h), or @plugin,TARGET,PATH, which is our scheme with one build of a
 * plug-in, as the gate compares them. */
hbs_signer hbs_external_signer(const char *library);

bool hbs_is_plugin_build(const char *library);

hbs_open_fn hbs_external_open;

#endif
