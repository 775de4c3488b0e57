/* Single calls of F and H as the ChaCha12 signer of Table 6 makes them, for the `paper` engine. It
 * builds a whole state in memory and calls a permutation in plain C, which therefore cannot fold
 * the constant half in, or drop the words that reach no output. */
#define WORD_BITS 32
#include "primitives/hashes/chacha12/published.h"

#include "primitives/batch/one_lane.h"
#include "primitives/simd/words.h"

#include "primitives/hashes/chacha12/permute.h"

__attribute__((noinline)) static void permute(hbs_node halves[2]) {
    word state[1][16];
    for (size_t i = 0; i < 16; i++)
        state[0][i] = vec_load(halves, i);
    chacha12_permute(state, 1);
    for (size_t i = 0; i < 16; i++)
        vec_store(halves, i, state[0][i]);
}

static void start(hbs_node halves[2], const hbs_node *in, const hbs_node *mask) {
    hbs_xor_nodes(&halves[0], in, mask);
    memcpy(&halves[1], chacha12_constant, sizeof halves[1]);
    permute(halves);
}

static void chains(hbs_node *out, const hbs_node *in, size_t count, const hbs_node *masks,
                   size_t steps) {
    for (size_t i = 0; i < count; i++) {
        hbs_node halves[2] = {in[i]};
        for (size_t step = 0; step < steps; step++)
            start(halves, &halves[0], &masks[step]);
        out[i] = halves[0];
    }
}

static void join(hbs_node *out, const hbs_node *left, const hbs_node *right, size_t stride,
                 size_t count, const hbs_node mask[2]) {
    for (size_t i = 0; i < count; i++) {
        hbs_node halves[2], masked;
        hbs_xor_nodes(&masked, &right[i * stride], &mask[1]);
        start(halves, &left[i * stride], &mask[0]);
        hbs_xor_nodes(&halves[0], &halves[0], &masked);
        permute(halves);
        out[i] = halves[0];
    }
}

const hbs_kernel hbs_chacha12_published = {
    .name = "scalar", .chains = chains, .join = join, HBS_ONE_LANE};
