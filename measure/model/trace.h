/* Runs samples of what the instrumented code executes through simulated cores. */
#ifndef HBS_MEASURE_MODEL_TRACE_H
#define HBS_MEASURE_MODEL_TRACE_H

/* Adds the core of a file that scripts/hbsbench/model/program.py wrote. */
void hbs_trace_add_core(const char *path);

void hbs_trace_start(void);

/* Prints a line of JSON about what ran since the start: how often each basic block did, and the
 * cycles on each core. */
void hbs_trace_print(int repeats);

#endif
