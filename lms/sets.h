/* The parameter sets of LMS and HSS (RFC 8554 and SP 800-208): their names, type codes and sizes.
 */
#ifndef HBS_LMS_SETS_H
#define HBS_LMS_SETS_H

#include "primitives/common.h"

enum {
    LMS_ID_BYTES = 16,  /* of I, which identifies a tree */
    LMS_WORD_BYTES = 4, /* of a type code, a leaf's number or a number of levels */
    LMS_MAX_N = 32,
    LMS_MAX_CHAINS = 265,
    LMS_MAX_LEVELS = 8,
};

/* The set of one tree and its one-time signatures. The RFC calls digit_bits w, and chains p. */
typedef struct {
    size_t n, height, digit_bits, chains;
    bool sha256;            /* otherwise the codes are made from those of SHAKE256 */
    uint32_t private_codes; /* the first three bytes of both codes, which are 0 in the standard */
} lms_set;

/* Sets are numbered by their levels first, so the first LMS_ONE_LEVEL_SETS have one level. */
enum { LMS_ONE_LEVEL_SETS = 2 * 5 * 4, LMS_SETS = LMS_MAX_LEVELS * LMS_ONE_LEVEL_SETS };

/* Returns a name such as "lms-n32-h10-w4" or "lms-n24-h5-w8-l2". */
const char *hbs_lms_name(size_t number);

/* Returns a name such as "LMS_SHA256_M32_H10/LMOTS_SHA256_N32_W4". With several levels, it ends in
 * "/L2" or the like. */
const char *hbs_lms_standard_name(size_t number, bool sha256);

/* Returns the set with the type codes of SHAKE256. */
lms_set hbs_lms_set(size_t number);
size_t hbs_lms_number(const lms_set *set, size_t levels);

static inline size_t lms_levels(size_t number) {
    return number / LMS_ONE_LEVEL_SETS + 1;
}

/* ---- Type codes ---- */

static inline uint32_t lms_private_codes(uint8_t hash_number) {
    return 0xe0000000 | (uint32_t)hash_number << 16;
}

uint32_t hbs_lms_tree_code(const lms_set *set);
uint32_t hbs_lms_ots_code(const lms_set *set);

/* Reads the two codes with which the public key of a tree starts. Returns false if either is
 * unknown, or if they differ in their hash or n, which SP 800-208 forbids. */
bool hbs_lms_decode(lms_set *set, const uint8_t *codes);

/* Does the same for an HSS public key, which has its number of levels before the codes. */
bool hbs_lms_decode_hss(lms_set *set, size_t *levels, const uint8_t *public_key);

static inline uint32_t lms_load_word(const uint8_t *in) {
    return (uint32_t)hbs_load_be(in, LMS_WORD_BYTES);
}

/* ---- The encodings of one tree (RFC 8554, sections 5.3 and 5.4) ---- */

/* A public key is the tree's code, the code of its one-time signatures, I and the root. */
enum { LMS_ID_AT = 2 * LMS_WORD_BYTES, LMS_ROOT_AT = LMS_ID_AT + LMS_ID_BYTES };

static inline size_t lms_public_key_bytes(const lms_set *set) {
    return LMS_ROOT_AT + set->n;
}

/* A signature is q, the code of the one-time signature, its randomiser C, its chain values, the
 * tree's code and the path. */
enum { LMS_OTS_CODE_AT = LMS_WORD_BYTES, LMS_RANDOMISER_AT = 2 * LMS_WORD_BYTES };

static inline size_t lms_tree_code_at(const lms_set *set) {
    return LMS_RANDOMISER_AT + (1 + set->chains) * set->n;
}

static inline size_t lms_path_at(const lms_set *set) {
    return lms_tree_code_at(set) + LMS_WORD_BYTES;
}

static inline size_t lms_signature_bytes(const lms_set *set) {
    return lms_path_at(set) + set->height * set->n;
}

/* Returns the number of steps from a chain's secret to its end. */
static inline size_t lms_chain_steps(const lms_set *set) {
    return ((size_t)1 << set->digit_bits) - 1;
}

#endif
