/* A one-shot timer that interrupts the calling thread with a signal. */
#ifndef HBS_ALARM_H
#define HBS_ALARM_H

#include "measure/timing/clocks.h"

/* Creates the timer of this process, and returns false if the system refuses. */
bool hbs_alarm_open(void);

/* This is `set_alarm` of hbs_clocks. The handler runs on a stack of its own, because other people's
 * assembly may use the stack pointer freely. */
void hbs_alarm_set(double seconds, hbs_alarm_fn *handler, void *context);

#endif
