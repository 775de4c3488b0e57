/* A sound plain function, unless FAULT names something for it to do wrong. */
#define HBS_PLUGIN_VERSION 2
#define HBS_PLUGIN_NAME "faulty"
#define HBS_PLUGIN_XOF
#include "hbs_plugin.h"

enum {
    NONE,
    TRUNCATES,
    SHORT_LENGTH,
    SKIPS_THE_TAIL,
    PADS_WITH_ZEROS,
    WRITES_WORDS,
    WRITES_32_BYTES,
    FILLS_WITH_ZEROS,
    KEEPS_STATE,
    READS_ON,
    CRASHES_IF_LONG,
};
#ifndef FAULT
#    define FAULT NONE
#endif

static const int fault = FAULT;

static uint64_t mix(uint64_t x) {
    x = (x + 1) * 0x9e3779b97f4a7c15;
    return x ^ x >> 32;
}

static size_t bytes_used(const uint8_t *in, size_t length) {
    if (fault == CRASHES_IF_LONG && length > 300)
        abort();
    while (fault == PADS_WITH_ZEROS && length > 2 && in[length - 1] == 0)
        length--;
    if (fault == TRUNCATES)
        return hbs_min(length, 700);
    if (fault == SHORT_LENGTH)
        return (uint16_t)length;
    return fault == SKIPS_THE_TAIL ? length / 8 * 8 : length + (fault == READS_ON);
}

static void plugin_xof(uint8_t *out, size_t out_length, const uint8_t *in, size_t in_length) {
    static uint64_t last;
    uint64_t state = fault == KEEPS_STATE ? last : 0;
    for (size_t i = 0, length = bytes_used(in, in_length); i < length; i++)
        state = mix(state ^ in[i]);
    last = state;

    if (fault == WRITES_WORDS)
        out_length = (out_length + 7) / 8 * 8;
    if (fault == WRITES_32_BYTES)
        out_length = hbs_min(out_length, 32);
    for (size_t i = 0; i < out_length; i++)
        out[i] = fault == FILLS_WITH_ZEROS && i >= 32 ? 0 : (uint8_t)mix(state + i);
}
