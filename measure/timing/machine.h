/* The machine and the build, as a result file records them. */
#ifndef HBS_MACHINE_H
#define HBS_MACHINE_H

#include "primitives/cpu/cpu.h"

#include <stdio.h>

/* Returns the CPU's features, less those that HBSBENCH_DISABLE lists. */
hbs_features hbs_machine_features(void);

/* Pins the calling thread to a core, or to its present one if `core` is negative. Returns the
 * core, or -1 where threads cannot be pinned. Stops the worker if a named core is refused, or
 * if it is being emulated, since this comes before every measurement. */
int hbs_machine_pin(int core);

/* Writes the "machine" line of JSON. The governor is that of `core`. */
void hbs_machine_print(FILE *out, int core);

#endif
