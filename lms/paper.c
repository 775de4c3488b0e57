/* The `paper` engine: the loops of RFC 8554's Algorithms 1, 3 and 4b as they stand, one call at a
 * time. It is the reference that `tuned` is tested against. */
#include "lms/hash.h"

static void walk(const lms_hasher *hasher, const lms_tree *tree, const lms_chain *chains,
                 size_t count) {
    for (const lms_chain *chain = chains; chain < chains + count; chain++)
        for (size_t i = 0; i < chain->steps; i++)
            hbs_lms_step(hasher, tree, chain->out, chain->leaf, chain->number,
                         (uint8_t)(chain->first + i), i == 0 ? chain->in : chain->out);
}

const lms_engine hbs_lms_paper = {.walk = walk, .hash = hbs_lms_hash};
