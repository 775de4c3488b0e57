/* LMS's hash function, and the operations through which an engine runs it. Everything else in this
 * folder is the same for both engines.
 *
 * Every input starts with a header: I, the number of a leaf or node, and a domain, which in a chain
 * is the chain's number and is followed by the step. Values of n bytes come after that. */
#ifndef HBS_LMS_HASH_H
#define HBS_LMS_HASH_H

#include "lms/sets.h"
#include "lms/steps.h"
#include "primitives/digest/digest.h"
#include "scheme/family.h"

typedef struct lms_engine lms_engine;

typedef struct HBS_PARAMS lms_params {
    size_t number, levels;
    lms_set set;
    /* A short-input hash folds H over its input, and uses the digest only for messages. */
    bool folded;
    hbs_digest_kernels digest;
    const lms_steps_kernel *steps; /* NULL unless the hash is SHA-256 */
    const lms_engine *engine;
} lms_params;
HBS_DEFINE_PARAMS(lms_params, lms_params_of);

extern const hbs_kernel_set *const hbs_lms_steps_kernels;

/* Sets `folded`, `digest` and `steps` to suit `set` and the scheme's hash and tier. */
void hbs_lms_choose_hashing(lms_params *params, const hbs_scheme *scheme);

enum {
    LMS_D_PBLC = 0x8080,
    LMS_D_MESG = 0x8181,
    LMS_D_LEAF = 0x8282,
    LMS_D_INTR = 0x8383,
    /* These are derived from a tree's seed as the secrets of chains with these numbers would be. */
    LMS_RANDOMISER = 0xfffd,
    LMS_CHILD_SEED = 0xfffe,
    LMS_CHILD_ID = 0xffff,
};

enum { LMS_HEADER_BYTES = 22, LMS_STEP_HEADER_BYTES = 23 };

/* This step makes a chain's secret from the seed (appendix A). In one byte, step 0 comes next. */
enum { LMS_SECRET_STEP = 0xff };

/* The part of a header after I is its tag. This returns its bytes as a little-endian number. */
static inline uint64_t lms_tag(uint32_t number, uint16_t domain, uint8_t step) {
    return __builtin_bswap64((uint64_t)number << 32 | (uint64_t)domain << 16 | (uint64_t)step << 8);
}

typedef struct {
    uint8_t id[LMS_ID_BYTES];
    uint8_t seed[LMS_MAX_N]; /* unused when verifying */
    size_t layer;            /* 0 is the lowest */
} lms_tree;

typedef struct {
    const lms_params *params;
    const hbs_kernels *kernels;
} lms_hasher;

/* These compute one hash at a time, of n bytes. `out` may be among the inputs. */
void hbs_lms_step(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out, uint32_t leaf,
                  uint16_t chain, uint8_t step, const uint8_t *value);
void hbs_lms_hash(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out, uint32_t number,
                  uint16_t domain, const uint8_t *values, size_t count);
void hbs_lms_hash_message(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out,
                          uint32_t leaf, const uint8_t *randomiser, const uint8_t *message,
                          size_t length);

/* ---- Engines ---- */

/* This job takes the value `in` through `steps` steps of a chain, from step `first` on. */
typedef struct {
    const uint8_t *in;
    uint8_t *out;
    uint32_t leaf;
    uint16_t number, steps;
    uint8_t first;
} lms_chain;

struct lms_engine {
    /* Takes at least one chain, with the longest first. Each has at least one step, and those with
     * equally many start at the same one. */
    void (*walk)(const lms_hasher *hasher, const lms_tree *tree, const lms_chain *chains,
                 size_t count);
    /* This is hbs_lms_hash. */
    void (*hash)(const lms_hasher *hasher, const lms_tree *tree, uint8_t *out, uint32_t number,
                 uint16_t domain, const uint8_t *values, size_t count);

    /* These two are optional. They work on the HBS_ROW_LANES leaves from `first` on, with one in
     * each lane and a row for each chain. The first takes all chains `steps` steps from the seed.
     * The second replaces the ends of the chains by the leaves, which lie one after another. */
    void (*walk_rows)(const lms_hasher *hasher, const lms_tree *tree, hbs_row *rows, uint32_t first,
                      uint32_t steps);
    void (*hash_rows)(const lms_hasher *hasher, const lms_tree *tree, hbs_row *rows,
                      uint32_t first);
};

extern const lms_engine hbs_lms_paper, hbs_lms_tuned;

#endif
