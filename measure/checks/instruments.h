/* Finds the instruments of a scheme's family. */
#ifndef HBS_MEASURE_INSTRUMENTS_H
#define HBS_MEASURE_INSTRUMENTS_H

#include "scheme/instruments.h"

const hbs_instruments *hbs_instruments_of(const hbs_family *family);

/* Gives zeros if the family states no facts. */
hbs_facts hbs_facts_of(const hbs_scheme *scheme);

#endif
