/* The parts of a family's operations, each of which the worker can time by itself. `hbsbench
 * choose` adds their costs up to predict any parameter set, and docs/choosing.md says how. Like the
 * other instruments, they are linked into the worker but not into libhbs. */
#ifndef HBS_PARTS_H
#define HBS_PARTS_H

#include "scheme/family.h"

/* The part "message" has the sizes 0 and 1, for messages of the last two lengths. */
enum { HBS_FRESH_BYTES = 64, HBS_SHORT_MESSAGE_BYTES = 59, HBS_LONG_MESSAGE_BYTES = 16 * 1024 };

/* Does the part once, at one of its sizes. `fresh` holds new random bytes each time, for work that
 * depends on the digits of a value. */
typedef void hbs_part_fn(void *state, size_t size, const uint8_t *fresh);

typedef struct {
    const char *name;
    hbs_part_fn *run;
    size_t first_size, last_size; /* such as a number of lanes; both are 0 if it has no size */
} hbs_part;

typedef struct {
    size_t state_bytes;
    /* The state holds random bytes, and is aligned as a row is. `workspace` is that of key
     * generation. Both the workspace and the scheme outlive the state. */
    void (*start)(void *state, const hbs_scheme *scheme, void *workspace);
    const hbs_part *list; /* ends with a NULL name */
} hbs_parts;

/* A stateful family lists "leaves", from 1 to this many scattered ones as its traversal makes them,
 * and "node", "one_time_sign" and "one_time_verify" as in hbs_part_costs. Its "path" climbs this
 * many nodes, as verification does. The worker times the rest through hbs_instruments. */
enum { HBS_MOST_TIMED_LEAVES = 4, HBS_TIMED_PATH_NODES = 10 };

#endif
