/* The loops that probe a core, in this architecture's assembly. */
#ifndef HBS_PROBE_LOOPS_H
#define HBS_PROBE_LOOPS_H

#include "measure/timing/clocks.h"

hbs_probe_loops hbs_real_probe_loops(uint64_t (*read_timer)(void));

#endif
