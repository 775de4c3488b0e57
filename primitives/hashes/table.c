#include "primitives/hashes/table.h"

/* Each hash has one line here, and defines hbs_hash_NAME in NAME/hash.c. An export defines this
 * macro itself, as the one hash that it holds. */
#ifndef HBS_HASHES
#    define HBS_HASHES(X)                                                                          \
        X(chacha12)                                                                                \
        X(haraka)                                                                                  \
        X(areion)                                                                                  \
        X(simpira)                                                                                 \
        X(sha256)                                                                                  \
        X(shake256)
#endif

#define DECLARE(name) extern const hbs_hash_type hbs_hash_##name;
#define LIST(name) &hbs_hash_##name,
HBS_HASHES(DECLARE)
const hbs_hash_type *const hbs_hash_types[] = {HBS_HASHES(LIST) NULL};
