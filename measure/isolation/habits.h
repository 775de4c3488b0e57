/* What other people's code does to its process, where that rules out timing it in slices. Our
 * timer's signal could cut its sleep short or reach a handler of its own, and our thread's CPU time
 * would miss the work of its other threads. */
#ifndef HBS_HABITS_H
#define HBS_HABITS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t signals; /* a fingerprint of the handlers, the mask and the alternate stack */
    long sleeps;      /* the voluntary context switches so far */
    double other_threads_seconds;
} hbs_habits;

hbs_habits hbs_read_habits(void);

#endif
