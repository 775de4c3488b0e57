/* A scheme with a plug-in as a subject of the sampler. It is an hbs_target like any other, but it
 * lives in a sandbox, so that its faults cost no built-in row. */
#ifndef HBS_PLUGIN_TARGET_H
#define HBS_PLUGIN_TARGET_H

#include "measure/isolation/sandbox.h"
#include "measure/cases/target.h"

typedef struct {
    const char *spec;
    hbs_run_options options;
    hbs_sandbox sandbox;
    hbs_target_facts facts;

    /* The sandbox's own. */
    hbs_target target;
    hbs_subject subject;
    hbs_counter counter;
} hbs_plugin_target;

/* Checks the scheme. If that fails, or any later turn, its samples are zeros. */
hbs_subject hbs_plugin_target_open(hbs_plugin_target *hosted, const char *spec,
                                   hbs_run_options options);

/* Writes the "target" line of JSON. */
void hbs_plugin_target_close(hbs_plugin_target *hosted, FILE *out);

#endif
