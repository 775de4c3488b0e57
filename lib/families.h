/* The table of scheme families. */
#ifndef HBS_FAMILIES_H
#define HBS_FAMILIES_H

#include "scheme/family.h"

/* Each family has one line here. Its folder defines hbs_NAME_family and hbs_NAME_instruments. An
 * export defines this macro itself, as the one family that it holds. */
#ifndef HBS_FAMILIES
#    define HBS_FAMILIES(X)                                                                        \
        X(sphincs256)                                                                              \
        X(xmss)                                                                                    \
        X(slhdsa)                                                                                  \
        X(lms)
#endif

/* The list ends with NULL. */
extern const hbs_family *const hbs_families[];

#endif
