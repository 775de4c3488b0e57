/* The C tests share these helpers. Each test is a program that exits with 0 or names its first
 * failure. */
#ifndef HBS_TEST_CHECK_H
#define HBS_TEST_CHECK_H

#include "lib/handles.h"
#include "measure/base/fail.h"
#include "measure/base/random.h"

#include <stdio.h>
#include <stdlib.h>

/* Names the case that is being tried, for the report of a failure. */
static char current_case[200];
#define CASE(...) snprintf(current_case, sizeof current_case, __VA_ARGS__)

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : hbs_fail(1, "%s:%d: [%s] %s", __FILE__, __LINE__, current_case, #condition))
#define CHECK_OK(call) CHECK((call) == HBS_OK)
#define CHECK_SAME(a, b, length) CHECK(memcmp(a, b, length) == 0)

/* Returns a fixed seed, unless HBS_TEST_SEED gives another. */
static inline uint64_t test_seed(void) {
    const char *given = getenv("HBS_TEST_SEED");
    const unsigned long long seed = given ? strtoull(given, NULL, 10) : 2016;
    fprintf(stderr, "HBS_TEST_SEED=%llu\n", seed);
    return seed;
}

static inline bool tier_runs(size_t i) {
    return hbs_isa_name(i) && hbs_isa_check(hbs_isa_name(i)) == HBS_OK;
}

/* Prints a line for each tier of this architecture that the loops over tier_runs leave out. */
static inline void name_skipped_tiers(void) {
    for (size_t i = 0; i < HBS_ISA_NATIVE_COUNT; i++)
        if (!tier_runs(i))
            printf("skipped: the %s tier, which this CPU lacks\n", hbs_isa_name(i));
}

/* Looks a scheme up, and names the current case after it. */
static inline hbs_scheme scheme_named(const char *name, const char *hash, const char *isa,
                                      const char *engine) {
    CASE("%s %s %s %s", name, hash ? hash : "", isa ? isa : "", engine ? engine : "");
    hbs_scheme scheme;
    CHECK_OK(hbs_scheme_find(&scheme, name, hash, isa, engine, hbs_cpu_features()));
    return scheme;
}

static inline hbs_scheme sphincs256(const char *hash, const char *isa, const char *engine) {
    return scheme_named("sphincs256", hash, isa, engine);
}

#endif
