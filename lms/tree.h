/* One LMS tree (RFC 8554, sections 4 and 5): its one-time signatures, leaves and nodes. */
#ifndef HBS_LMS_TREE_H
#define HBS_LMS_TREE_H

#include "lms/hash.h"

void hbs_lms_write_public_key(const lms_set *set, uint8_t *public_key, const lms_tree *tree,
                              const uint8_t *root);

/* Writes all of an LMS signature but its path. Unless `node` is NULL, it also finishes the chains,
 * and writes the leaf there. */
void hbs_lms_sign_with_leaf(const lms_hasher *hasher, const lms_tree *tree, uint8_t *signature,
                            uint8_t *node, uint32_t leaf, const uint8_t *message, size_t length);

/* Computes the root that a signature leads to. Its q must be within the tree. */
void hbs_lms_root_from_signature(const lms_hasher *hasher, const lms_tree *tree, uint8_t *root,
                                 const uint8_t *signature, const uint8_t *message, size_t length);

/* Computes node `parent` of level height + 1. `out` may be a child. */
void hbs_lms_join(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out, const uint8_t *left,
                  const uint8_t *right, size_t height, size_t parent);

/* Returns the room that `count` leaves need while they are computed. */
static inline size_t lms_scratch_bytes(const lms_set *set, size_t count) {
    return count * set->chains * LMS_MAX_N;
}

/* Both compute leaves from the seed, and put them one after another at the start of `scratch`. The
 * second makes up to HBS_ROW_LANES neighbours, and needs `scratch` to be aligned as a row is. */
void hbs_lms_leaves(const lms_hasher *hasher, const lms_tree *tree, uint8_t *scratch,
                    const uint32_t *leaves, size_t count);
void hbs_lms_consecutive_leaves(const lms_hasher *hasher, const lms_tree *tree, uint8_t *scratch,
                                uint32_t first, size_t count);

/* Derives the tree whose public key this leaf signs. */
void hbs_lms_derive_child(const lms_hasher *hasher, const lms_tree *tree, lms_tree *child,
                          uint32_t leaf);

#endif
