#include "scheme/facts.h"

#include "merkle/bds.h"
#include "merkle/wots.h"

enum { MOST_SUM = 32 * 255 }; /* of the digits of 32 bytes, and of 64 with up to 4 bits a digit */

/* The checksum is the number of steps in the value's chains, and its own digits add more. So this
 * works out the distribution of the checksum, one digit at a time. */
double hbs_mean_verifying_steps(size_t bytes, size_t bits) {
    const size_t w = (size_t)1 << bits, digits = hbs_wots_value_digits(bytes, bits);
    const size_t most = hbs_min(digits * (w - 1), MOST_SUM);
    const size_t filled = (size_t)1 << (digits * bits - 8 * bytes);
    double chance[MOST_SUM + 1] = {0};
    for (size_t last_digit = 0; last_digit < w; last_digit += filled)
        chance[w - 1 - last_digit] = (double)filled / (double)w;
    for (size_t digit = 1; digit < digits; digit++) {
        for (size_t sum = 1; sum <= most; sum++)
            chance[sum] += chance[sum - 1];
        for (size_t sum = most + 1; sum-- > 0;)
            chance[sum] = (chance[sum] - (sum >= w ? chance[sum - w] : 0)) / (double)w;
    }

    const size_t checksum_digits = hbs_wots_chains(bytes, bits) - digits;
    double mean = 0;
    for (size_t sum = 0; sum <= most; sum++) {
        size_t steps = sum;
        for (size_t i = 0; i < checksum_digits; i++)
            steps += w - 1 - (sum >> i * bits & (w - 1));
        mean += chance[sum] * (double)steps;
    }
    return mean;
}

hbs_work hbs_stateful_work(const hbs_scheme *scheme, hbs_part_costs costs) {
    const size_t height = scheme->tree_height;
    const double layers = (double)scheme->layers, leaves = (double)(UINT64_C(1) << height);

    /* A signature with a left leaf finishes that leaf, and every other one makes a left node. A
     * level that is built ahead makes each of its right nodes but the first. */
    double step = costs.one_time_sign + (costs.one_time_verify + costs.node) / 2;
    for (size_t level = 0; level < hbs_bds_built_levels(height); level++) {
        const double width = (double)(UINT64_C(1) << level);
        step += (0.5 / width - 1 / leaves) * (width * costs.leaf + (width - 1) * costs.node);
    }
    const double tree = leaves * costs.leaf + (leaves - 1) * costs.node;
    double sign = step; /* of the top layer; each one below it also builds its next tree */
    for (size_t layer = 1; layer < scheme->layers; layer++)
        sign = step + (tree + sign) / leaves;
    return (hbs_work){
        .keygen = layers * tree + (layers - 1) * costs.one_time_sign,
        .sign = sign,
        .verify = layers * (costs.one_time_verify + (double)height * costs.node),
    };
}
