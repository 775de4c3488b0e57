/* The kernels that walk LMS's chains with SHA-256. A step is one block, whose first rounds are the
 * same in every step. */
#ifndef HBS_LMS_STEPS_H
#define HBS_LMS_STEPS_H

#include "primitives/simd/layout.h"

/* A lane's node of `tags` starts with q, i and j, as the hash takes them after I. In step t, the
 * lane hashes q, i + `chain`, and the low byte of j + `first` + t. */
typedef struct {
    const uint8_t *id;
    const hbs_row *tags;
    size_t n;
    uint32_t chain, first, count;
} lms_steps;

typedef struct {
    const char *name;
    hbs_layout layout;
    size_t busy_lanes; /* the fewest lanes at which it has its full speed */
    /* Takes the first `lanes` values through the steps, and whatever else is in their batches. */
    void (*walk)(hbs_row *values, const lms_steps *steps, size_t lanes);
} lms_steps_kernel;

#endif
