/* Room for one hash after the built-in ones: a plug-in, in the worker or in an export. */
#ifndef HBS_EXTRA_HASH_H
#define HBS_EXTRA_HASH_H

#include "primitives/batch/hash.h"

/* The library never sets it. Only the look-up of a name reads it. */
extern const hbs_hash_type *hbs_extra_hash;

#endif
