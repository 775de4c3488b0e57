/* One thing to time: a primitive, on some inputs of one length, for latency or throughput. */
#ifndef HBS_OTHER_JOB_H
#define HBS_OTHER_JOB_H

#include "measure/timing/sampler.h"
#include "measure/isolation/sandbox.h"
#include "other-primitives/catalogue.h"

enum { HBS_MOST_INPUTS = 16, HBS_MOST_BYTES = 1 << 20, HBS_JOB_ARGUMENTS = 6 };

typedef struct {
    struct {
        hbs_call_fn *call;
        size_t offset;
    } steps[HBS_MOST_INPUTS];
    size_t step_count, calls;
    hbs_context context;
    uint8_t *memory, *in, *out;
    void (*run)(void *job);
    double turn_seconds;

    /* A plug-in's job is prepared and timed in a sandbox, so that its faults cost no other row. */
    const char *plugin;
    hbs_sandbox sandbox;
} hbs_job;

/* These stop the worker on a name, length or number that cannot be had. */
hbs_path hbs_parse_path(const char *isa);
hbs_found hbs_require_primitive(const char *name, hbs_path path, size_t message_bytes);
size_t hbs_parse_count(const char *text, size_t least, size_t most);

/* From NAME ISA MODE BYTES INPUTS AD_BYTES. Checks what it will time against single calls on the
 * portable path, and prints its "hash" line. */
hbs_subject hbs_job_open(hbs_job *job, char **arguments, uint64_t seed, double turn_seconds,
                         bool try_perf);

/* Prints a "fault" line if it is a plug-in's, and has failed. */
void hbs_job_close(hbs_job *job);

/* The AES round instruction by itself, which the bounds come from. Prints its "hash" line. */
hbs_subject hbs_job_open_aesenc(hbs_job *job, bool latency, double turn_seconds);

#endif
