/* The loops that probe a core, in this architecture's assembly. */
#ifndef HBS_PROBE_LOOPS_H
#define HBS_PROBE_LOOPS_H

#include "measure/timing/clocks.h"

hbs_probe_loops hbs_real_probe_loops(uint64_t (*read_timer)(void));

/* Raises `passes`, which sets the length of the chain, until even a coarse timer reads the chain's
 * time to a thousandth. */
void hbs_lengthen_chain(uint64_t (*read_timer)(void), void (*chain)(void), uint64_t *passes);

#endif
