#include "measure/checks/instruments.h"

#include "lib/families.h"

#define DECLARE(name) extern const hbs_instruments hbs_##name##_instruments;
#define LIST(name) &hbs_##name##_instruments,
HBS_FAMILIES(DECLARE)

const hbs_instruments *hbs_instruments_of(const hbs_family *family) {
    static const hbs_instruments *const instruments[] = {HBS_FAMILIES(LIST)};
    size_t i = 0;
    while (i + 1 < HBS_COUNT(instruments) && hbs_families[i] != family)
        i++;
    return instruments[i];
}

hbs_facts hbs_facts_of(const hbs_scheme *scheme) {
    hbs_facts facts = {0};
    if (hbs_instruments_of(scheme->family)->facts)
        hbs_instruments_of(scheme->family)->facts(scheme, &facts);
    return facts;
}
