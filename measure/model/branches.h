/* Predicts the next basic block from the path that led to it, as a TAGE predictor does: the longest
 * history that has been seen before decides. Its tables are large enough for any of our loops. */
#ifndef HBS_MEASURE_MODEL_BRANCHES_H
#define HBS_MEASURE_MODEL_BRANCHES_H

#include <stdbool.h>
#include <stdint.h>

/* Takes each block as it runs, and returns whether it came as a surprise. */
bool hbs_mispredicted(uint32_t block);

#endif
