/* Small functions on real numbers, which spare the worker the maths library. */
#ifndef HBS_NUMBERS_H
#define HBS_NUMBERS_H

#include <stdlib.h>

static inline double hbs_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double hbs_greater(double a, double b) {
    return a > b ? a : b;
}

static inline int hbs_ascending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts the values, and returns the middle one. */
static inline double hbs_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, hbs_ascending);
    return values[count / 2];
}

#endif
