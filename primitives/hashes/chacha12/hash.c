#define WORD_BITS 32
#include "primitives/batch/hash.h"
#include "primitives/hashes/chacha12/published.h"
#include "primitives/simd/words.h"

#include "primitives/hashes/chacha12/permute.h"

/* H's first permutation depends on its left input alone. */
static void prepare_left(hbs_left *left) {
    word node[8], state[1][16];
    HBS_EACH (i, 8)
        node[i] = vec_load(&left->node, i);
    chacha12_start(state[0], node);
    chacha12_permute(state, 1);
    HBS_EACH (i, 16)
        vec_store(left->prepared, i, state[0][i]);
}

HBS_DEFINE_KERNEL_SET(hbs_kernel, chacha12, WORDS);

const hbs_hash_type hbs_hash_chacha12 = {
    .name = "chacha12",
    .label = "ChaCha12",
    .number = 1,
    .paper_long_calls = true,
    .paper_single_calls = &hbs_chacha12_published,
    .prepare_left = prepare_left,
    .security_bits = 256,
    .kernels = &hbs_chacha12_set,
};
