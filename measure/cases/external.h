/* An external library as a benchmark case. Load one only in a sandbox. */
#ifndef HBS_EXTERNAL_H
#define HBS_EXTERNAL_H

#include "measure/cases/signer.h"
#include "measure/isolation/isolated.h"

/* Takes a LIBRARY (library.h), or @plugin,TARGET,PATH, which is our scheme with one build of a
 * plug-in, as the gate compares them. */
hbs_signer hbs_external_signer(const char *library);

bool hbs_is_plugin_build(const char *library);

/* A plug-in has a timeout of its own, and any other library gets these seconds. */
hbs_timeout hbs_external_timeout(const char *library, double seconds);

/* Takes the same. The gate puts @slow, before one whose operations it must not waste. That one is
 * not checked again, and keeps one key for the whole process. Its figures serve only for comparison
 * with another build on the same inputs. */
hbs_open_fn hbs_external_open;

#endif
