/* The instruments of SLH-DSA that have files of their own. */
#ifndef HBS_SLHDSA_INSTRUMENTS_H
#define HBS_SLHDSA_INSTRUMENTS_H

#include "scheme/instruments.h"

extern const hbs_parts hbs_slhdsa_parts;

bool hbs_slhdsa_sign_with_single_leaf(const hbs_scheme *scheme, const hbs_single_leaf *item);

#endif
