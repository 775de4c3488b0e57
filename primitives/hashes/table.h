/* The built-in hashes. */
#ifndef HBS_HASH_TABLE_H
#define HBS_HASH_TABLE_H

#include "primitives/batch/hash.h"

/* The list ends with NULL. */
extern const hbs_hash_type *const hbs_hash_types[];

#endif
