/* A benchmark case that lives in a sandbox, so that its faults cost no other row. Plug-ins,
 * external libraries and the gate's two builds are all measured through this. */
#ifndef HBS_ISOLATED_H
#define HBS_ISOLATED_H

#include "measure/isolation/sandbox.h"
#include "measure/timing/sampler.h"

/* What a run asks of every case. */
typedef struct {
    bool supercop_method, try_perf;
    unsigned operations; /* has bit i set if task i of a signature scheme is to be timed */
    size_t message_bytes;
    uint64_t seed;
    double case_seconds; /* for one measurement of a case that can fill any time */
    hbs_core *core;      /* in memory that sandboxes share */

    /* The rest is for external libraries only. */
    double timeout;
    bool unsliced;   /* whether operations run whole, though still without their preemptions */
    uint64_t window; /* of stateful signing; 0 asks for the usual one */
} hbs_run_options;

/* Opens the case that the argument names, or stops the process if it fails its checks. */
typedef hbs_case hbs_open_fn(const char *argument, const hbs_run_options *options);

/* Calls `open` in a new sandbox. If the case fails then or later, its samples are zeros, and its
 * description is only a member "fault". */
hbs_case hbs_isolate(hbs_open_fn *open, const char *argument, const hbs_run_options *options,
                     hbs_timeout timeout);

#endif
