/* The parts of a scheme's operations (scheme/parts.h) as one benchmark case, with a task for each
 * part and size. Its argument is "parts:" and a TARGET. */
#ifndef HBS_CALIBRATION_H
#define HBS_CALIBRATION_H

#include "measure/isolation/isolated.h"

bool hbs_is_calibration(const char *argument);

/* A plug-in's parts run in a sandbox. */
hbs_open_fn hbs_calibration_open;

#endif
