#include "measure/checks/calls.h"

#include "measure/base/fail.h"
#include "measure/base/random.h"
#include "measure/checks/instruments.h"

hbs_scheme hbs_counting(const hbs_scheme *scheme, hbs_calls *calls) {
    hbs_count_fn *count = hbs_instruments_of(scheme->family)->count;
    hbs_scheme copy = *scheme;
    (count ? count : hbs_count_kernels)(&copy, calls);
    return copy;
}

hbs_scheme hbs_counting_fewest(const hbs_scheme *scheme, hbs_calls *calls) {
    hbs_count_fn *count = hbs_instruments_of(scheme->family)->count_fewest;
    hbs_scheme copy = *scheme;
    copy.engine = HBS_ENGINE_TUNED;
    if (count) {
        count(&copy, calls);
        return copy;
    }
    hbs_require(copy.family->configure(&copy)); /* a tuned engine computes nothing twice */
    return hbs_counting(&copy, calls);
}

hbs_scheme hbs_counting_dry(const hbs_scheme *scheme, hbs_calls *calls) {
    hbs_scheme copy = *scheme;
    hbs_instruments_of(scheme->family)->count_without_hashing(&copy, calls, hbs_random_fill);
    return copy;
}
