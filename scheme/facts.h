/* What a family can say about a parameter set by formula, without hashing anything. `hbsbench info`
 * shows it, and estimates of time rest on it. */
#ifndef HBS_FACTS_H
#define HBS_FACTS_H

#include "scheme/family.h"

/* Where the work of an operation varies, this is its mean over messages and indices. */
typedef struct {
    double keygen, sign, verify;
} hbs_work;

typedef struct {
    const char *name;
    size_t value;
} hbs_parameter;

/* A stateless scheme signs with one of 2^`height` few-time keys. A forger needs a known secret for
 * each of `openings` choices among 2^`leaf_bits`, and each signature reveals `revealed` of the
 * secrets that one choice can hit. That is 1 in FORS, and all the openings in HORST. */
typedef struct {
    size_t height, leaf_bits, openings, revealed;
} hbs_few_time;

/* Members that do not apply stay zero. */
typedef struct {
    const char *source; /* the document that defines the set with this hash, such as "FIPS 205" */
    hbs_parameter parameters[8];

    size_t security_bits;   /* the most that the set gives classically, with an ideal hash */
    const char *caution;    /* a sentence on why that level may not hold */
    size_t log2_signatures; /* of the number of signatures that a key was designed for */
    hbs_few_time few_time;

    /* Both count the work in chains and trees. `calls` counts each call of a function of the
     * specification once, as papers do. `blocks` counts as hbs_calls_total does after count_fewest,
     * so it is what a measured row shows, and is nearly proportional to time. */
    hbs_work calls, blocks;
} hbs_facts;

typedef void hbs_facts_fn(const hbs_scheme *scheme, hbs_facts *facts);

/* Returns the mean number of chain steps in verifying a Winternitz signature of `bytes` random
 * bytes, with digits of `bits` bits. It includes the chains of the checksum. */
double hbs_mean_verifying_steps(size_t bytes, size_t bits);

/* What the parts of a stateful scheme cost, in any one unit. */
typedef struct {
    double leaf, node;
    double one_time_sign, one_time_verify; /* the latter ends at the leaf */
} hbs_part_costs;

/* Returns the work of a stateful scheme whose layers use the traversal of merkle/bds.h. */
hbs_work hbs_stateful_work(const hbs_scheme *scheme, hbs_part_costs costs);

#endif
