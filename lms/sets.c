#include "lms/sets.h"

#include "merkle/wots.h"

enum { WIDTHS = 4, HEIGHTS = 5, HEIGHT_STEP = 5, FIRST_TREE_CODE = 5, FIRST_OTS_CODE = 1 };

/* clang-format off */
#define EACH_WIDTH(X, ...) X(__VA_ARGS__, 1) X(__VA_ARGS__, 2) X(__VA_ARGS__, 4) X(__VA_ARGS__, 8)
#define EACH_HEIGHT(...)                                                                           \
    EACH_WIDTH(__VA_ARGS__, 5) EACH_WIDTH(__VA_ARGS__, 10) EACH_WIDTH(__VA_ARGS__, 15)             \
    EACH_WIDTH(__VA_ARGS__, 20) EACH_WIDTH(__VA_ARGS__, 25)
#define EACH_N(...) EACH_HEIGHT(__VA_ARGS__, 32) EACH_HEIGHT(__VA_ARGS__, 24)
/* `levels` is the text that comes before a number of levels. */
#define EACH_SET(X, hash, levels)                                                                  \
    EACH_N(X, hash, "") EACH_N(X, hash, levels "2") EACH_N(X, hash, levels "3")                    \
    EACH_N(X, hash, levels "4") EACH_N(X, hash, levels "5") EACH_N(X, hash, levels "6")            \
    EACH_N(X, hash, levels "7") EACH_N(X, hash, levels "8")

#define NAME(hash, ending, n, h, w) "lms-n" #n "-h" #h "-w" #w ending,
#define STANDARD_NAME(hash, ending, n, h, w)                                                       \
    "LMS_" hash "_M" #n "_H" #h "/LMOTS_" hash "_N" #n "_W" #w ending,
/* clang-format on */

const char *hbs_lms_name(size_t number) {
    static const char names[LMS_SETS][18] = {EACH_SET(NAME, "", "-l")};
    return names[number];
}

const char *hbs_lms_standard_name(size_t number, bool sha256) {
    static const char names[2][LMS_SETS][42] = {{EACH_SET(STANDARD_NAME, "SHAKE", "/L")},
                                                {EACH_SET(STANDARD_NAME, "SHA256", "/L")}};
    return names[sha256][number];
}

static lms_set set_of(bool short_n, size_t height_number, size_t width_number) {
    const size_t n = short_n ? 24 : 32, digit_bits = (size_t)1 << width_number;
    return (lms_set){.n = n,
                     .height = HEIGHT_STEP * (height_number + 1),
                     .digit_bits = digit_bits,
                     .chains = hbs_wots_chains(n, digit_bits)};
}

static uint32_t height_number(const lms_set *set) {
    return (uint32_t)set->height / HEIGHT_STEP - 1;
}

static uint32_t width_number(const lms_set *set) {
    return (uint32_t)__builtin_ctz((unsigned)set->digit_bits);
}

lms_set hbs_lms_set(size_t number) {
    return set_of(number / WIDTHS / HEIGHTS % 2, number / WIDTHS % HEIGHTS, number % WIDTHS);
}

size_t hbs_lms_number(const lms_set *set, size_t levels) {
    return (((levels - 1) * 2 + (set->n == 24)) * HEIGHTS + height_number(set)) * WIDTHS +
           width_number(set);
}

/* Both lists of codes go through SHA-256, SHA-256/192, SHAKE256 and SHAKE256/192. */
enum { FUNCTIONS = 4 };

static uint32_t function_number(const lms_set *set) {
    return (set->sha256 ? 0U : 2U) + (set->n == 24);
}

uint32_t hbs_lms_tree_code(const lms_set *set) {
    return set->private_codes + FIRST_TREE_CODE + HEIGHTS * function_number(set) +
           height_number(set);
}

uint32_t hbs_lms_ots_code(const lms_set *set) {
    return set->private_codes + FIRST_OTS_CODE + WIDTHS * function_number(set) + width_number(set);
}

bool hbs_lms_decode(lms_set *set, const uint8_t *codes) {
    const uint32_t private_codes = codes[0] ? lms_private_codes(codes[1]) : 0;
    const uint32_t tree = lms_load_word(codes) - private_codes - FIRST_TREE_CODE;
    const uint32_t ots = lms_load_word(codes + LMS_WORD_BYTES) - private_codes - FIRST_OTS_CODE;
    const uint32_t function = tree / HEIGHTS;
    if (function >= FUNCTIONS || function != ots / WIDTHS || (private_codes && function < 2))
        return false;
    *set = set_of(function % 2, tree % HEIGHTS, ots % WIDTHS);
    set->sha256 = function < 2;
    set->private_codes = private_codes;
    return true;
}

bool hbs_lms_decode_hss(lms_set *set, size_t *levels, const uint8_t *public_key) {
    *levels = lms_load_word(public_key);
    return *levels >= 1 && *levels <= LMS_MAX_LEVELS &&
           hbs_lms_decode(set, public_key + LMS_WORD_BYTES);
}
