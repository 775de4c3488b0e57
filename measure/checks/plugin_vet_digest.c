/* Checks a plug-in that hashes messages of any length. Byte i of every input is i mod 251, so that
 * a message can name the input that shows a fault. */
#include "measure/checks/plugin_vet.h"

#include "measure/isolation/sandbox.h"
#include "measure/timing/machine.h"
#include "primitives/batch/batch.h"
#include "primitives/digest/digest.h"

#define INPUT "the %zu-byte input whose byte i is i mod 251"

enum { NODE = sizeof(hbs_node), LONGEST = (1 << 20) + 1, LONGEST_OUTPUT = 260 };
enum { PAINT = 0xa5, OTHER_PAINT = 0x5a };

static const hbs_plugin_entry *plugin;
static char *trial;
static uint8_t pattern[LONGEST];

/* Steps through every length up to a few blocks, and then through those beside a power of two. */
static size_t next_length(size_t length) {
    const bool after_power = ((length - 1) & (length - 2)) == 0;
    if (length <= 512 || !after_power)
        return length + 1;
    return length < 1 << 16 ? 2 * (length - 1) - 1 : 16 * (length - 1) + 1;
}

#define EACH_LENGTH(length, most)                                                                  \
    for (size_t length = 0; (length) <= (most); (length) = next_length(length))

/* ---- Calling it ---- */

/* Absorbs the input in two parts, as the schemes do. */
static void by_kernel(const hbs_digest_kernels *kernels, uint8_t *out, size_t out_length,
                      const uint8_t *in, size_t length) {
    hbs_digest digest;
    hbs_heartbeat();
    hbs_digest_start(&digest, kernels);
    hbs_digest_absorb(&digest, in, length / 3);
    hbs_digest_absorb(&digest, in + length / 3, length - length / 3);
    hbs_digest_finish(&digest, out, out_length);
}

static void guarded_call(uint8_t *out, size_t out_length, const uint8_t *in, size_t length,
                         uint8_t paint) {
    static uint8_t input[LONGEST + 2 * HBS_GUARD_BYTES],
        output[LONGEST_OUTPUT + 2 * HBS_GUARD_BYTES];
    /* The schemes do not align their buffers. */
    uint8_t *copy = input + HBS_GUARD_BYTES - 1, *result = output + HBS_GUARD_BYTES - 1;
    const size_t guard = HBS_GUARD_BYTES - 1;
    memset(copy - guard, paint, guard);
    memcpy(copy, in, length);
    memset(copy + length, paint, guard);
    memset(output, paint, sizeof output);

    hbs_heartbeat();
    snprintf(trial, HBS_TRIAL_BYTES, "an input of %zu bytes and an output of %zu", length,
             out_length);
    if (plugin->xof) {
        plugin->xof(result, out_length, copy, length);
    } else if (plugin->digest) {
        plugin->digest(result, copy, length);
    } else {
        const hbs_kernels portable = hbs_kernels_select(plugin->hash, HBS_ISA_PORTABLE, 0);
        const hbs_digest_kernels kernels = hbs_digest_in_place_of_shake(&portable, 0);
        by_kernel(&kernels, result, out_length, copy, length);
    }
    *trial = 0;

    if (!hbs_is_painted(result + out_length, guard, paint))
        HBS_REFUSE("it writes past its output of %zu bytes, on " INPUT, out_length, length);
    if (!hbs_is_painted(output, guard, paint))
        HBS_REFUSE("it writes before its output, on " INPUT, length);
    if (memcmp(copy, in, length) != 0 || !hbs_is_painted(copy + length, guard, paint) ||
        !hbs_is_painted(input, guard, paint))
        HBS_REFUSE("it writes to its input or beside it, on " INPUT, length);
    memcpy(out, result, out_length);
}

static void fixed_digest(uint8_t *out, const uint8_t *in, size_t length) {
    guarded_call(out, NODE, in, length, PAINT);
}

/* This is the function that all its other forms must equal: the plain one, if there is one. */
static void reference(uint8_t *out, size_t out_length, const uint8_t *in, size_t length,
                      uint8_t paint) {
    if (plugin->digest) {
        hbs_node first;
        guarded_call(first.bytes, NODE, in, length, paint);
        hbs_extend_digest(fixed_digest, out, out_length, &first);
    } else {
        guarded_call(out, out_length, in, length, paint);
    }
}

static hbs_node of_pattern(size_t length) {
    hbs_node out;
    reference(out.bytes, NODE, pattern, length, PAINT);
    return out;
}

static bool same(hbs_node a, hbs_node b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

/* ---- The function by itself ---- */

static void require_repeatable(size_t length, size_t out_length) {
    uint8_t first[LONGEST_OUTPUT], again[LONGEST_OUTPUT];
    reference(first, out_length, pattern, length, PAINT);
    of_pattern(length % 7); /* which would change any state that it keeps */
    reference(again, out_length, pattern, length, PAINT);
    if (memcmp(first, again, out_length) != 0)
        HBS_REFUSE("it keeps state between calls: " INPUT " gave two outputs", length);
    reference(again, out_length, pattern, length, OTHER_PAINT);
    if (memcmp(first, again, out_length) != 0)
        HBS_REFUSE("it leaves part of its output of %zu bytes unwritten, or reads outside " INPUT,
                   out_length, length);
}

static bool matters(size_t length, hbs_node unchanged, size_t byte, uint8_t bits) {
    pattern[byte] ^= bits;
    const bool differs = !same(unchanged, of_pattern(length));
    pattern[byte] ^= bits;
    return differs;
}

static void require_bytes_to_matter(size_t length) {
    const hbs_node unchanged = of_pattern(length);
    if (!matters(length, unchanged, length - 1, 0xff)) {
        size_t used = 0, ignored = length - 1; /* it probably ignores all from some byte on */
        while (used < ignored) {
            const size_t middle = (used + ignored) / 2;
            if (matters(length, unchanged, middle, 0xff))
                used = middle + 1;
            else
                ignored = middle;
        }
        HBS_REFUSE("it ignores input from byte %zu on, in " INPUT, ignored, length);
    }
    for (size_t byte = 0; byte < length; byte += length / 2 + 1)
        if (!matters(length, unchanged, byte, 0xff))
            HBS_REFUSE("it ignores byte %zu of " INPUT, byte, length);
}

static void require_bits_to_matter(size_t length) {
    const hbs_node unchanged = of_pattern(length);
    for (size_t bit = 0; bit < 8 * length; bit++)
        if (!matters(length, unchanged, bit / 8, (uint8_t)(1 << bit % 8)))
            HBS_REFUSE("it ignores bit %zu of byte %zu of " INPUT, bit % 8, bit / 8, length);
}

static void require_padding(size_t length) {
    if (!matters(length + 1, of_pattern(length), length, pattern[length]))
        HBS_REFUSE("it ignores a zero byte after " INPUT "; its padding must tell them apart",
                   length);
}

static void require_whole_output(void) {
    enum { INPUTS = 8 };
    uint8_t out[INPUTS][LONGEST_OUTPUT];
    for (size_t i = 0; i < INPUTS; i++)
        reference(out[i], LONGEST_OUTPUT, pattern, NODE + i, PAINT);
    for (size_t byte = 0; byte < LONGEST_OUTPUT; byte++) {
        size_t equal = 1;
        while (equal < INPUTS && out[equal][byte] == out[0][byte])
            equal++;
        if (equal == INPUTS)
            HBS_REFUSE("byte %zu of its output is the same for every input; a hash with only 32 "
                       "bytes of output is an HBS_PLUGIN_DIGEST",
                       byte);
    }
}

static void require_answer(void) {
    uint8_t out[LONGEST_OUTPUT];
    const size_t digits = strlen(plugin->answer);
    const size_t length = digits < 2 ? NODE : hbs_min(digits / 2, sizeof out);
    reference(out, length, (const uint8_t *)"abc", 3, PAINT);
    hbs_require_hex("on \"abc\" it", out, length, plugin->answer);
}

/* ---- Its kernels ---- */

static void require_same_digest(const hbs_digest_kernels *kernels, size_t length, size_t bytes) {
    uint8_t expected[LONGEST_OUTPUT], found[LONGEST_OUTPUT];
    reference(expected, bytes, pattern, length, PAINT);
    by_kernel(kernels, found, bytes, pattern, length);
    if (memcmp(expected, found, bytes) != 0)
        HBS_REFUSE("it disagrees with its vector form (%s), in %zu bytes of output from " INPUT,
                   kernels->narrow->name, bytes, length);
}

enum { MOST_VALUES = 67 };

/* Lane 0 has the pattern. Each further lane has it from one more byte on. */
static void fill_row(hbs_layout layout, hbs_row *row, size_t at) {
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++)
        hbs_set_lane(layout, row->nodes, lane, (const hbs_node *)(pattern + at + lane));
}

static void require_same_lanes(const hbs_digest_kernel *kernel, const hbs_row *out, size_t bytes,
                               size_t shared, size_t length) {
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++) {
        uint8_t message[(MOST_VALUES + 2) * NODE];
        memcpy(message, pattern + lane, length);
        memcpy(message, pattern, shared);
        hbs_node expected, found;
        reference(expected.bytes, bytes, message, length, PAINT);
        hbs_get_lane(kernel->layout, &found, out->nodes, lane);
        if (memcmp(&expected, &found, bytes) != 0 && lane == 0)
            HBS_REFUSE("it disagrees with its vector form (%s), on " INPUT, kernel->name, length);
        if (memcmp(&expected, &found, bytes) != 0)
            HBS_REFUSE("it disagrees with its vector form (%s) in lane %zu, on inputs of %zu bytes",
                       kernel->name, lane, length);
    }
}

/* Hashes a prefix of n bytes, an address and `count` values, both as SLH-DSA does and in pieces. */
static void require_lanes(const hbs_digest_kernels *kernels, size_t n, size_t count) {
    const hbs_digest_kernel *kernel = kernels->wide;
    static hbs_row rows[1 + MOST_VALUES], out;
    hbs_lane_piece pieces[1 + MOST_VALUES];
    size_t length = n;
    for (size_t i = 0; i <= count; length += pieces[i++].bytes) {
        fill_row(kernel->layout, &rows[i], length);
        pieces[i] = (hbs_lane_piece){&rows[i], hbs_no_mask, i == 0 ? NODE : n};
    }
    hbs_digest prefix;
    hbs_digest_start(&prefix, kernels);
    hbs_digest_absorb(&prefix, pattern, n);
    hbs_digest_prepare(&prefix);

    const hbs_tweak tweak = {.key = &prefix, .n = n, .addresses = rows};
    (count == 1 ? kernel->f : kernel->t).hash(&out, &tweak, rows + 1, count, HBS_ROW_LANES);
    require_same_lanes(kernel, &out, n, n, length);
    kernel->finish_lanes(&out, n, &prefix, pieces, 1 + count,
                         hbs_batches_for(kernel->layout, HBS_ROW_LANES), false);
    require_same_lanes(kernel, &out, n, n, length);
}

static void require_f_and_h(const hbs_kernels *kernels) {
    enum { COUNT = HBS_ROW_LANES + 1 };
    const hbs_node *in = (const hbs_node *)pattern;
    hbs_node out[2][COUNT], expected;
    hbs_batch_chains(kernels, out[0], in, COUNT, hbs_no_mask, 1);
    hbs_batch_level(kernels, out[1], in, COUNT, hbs_no_mask);
    for (size_t arity = 1; arity <= 2; arity++)
        for (size_t i = 0; i < COUNT; i++) {
            reference(expected.bytes, NODE, in[arity * i].bytes, arity * NODE, PAINT);
            if (!same(expected, out[arity - 1][i]))
                HBS_REFUSE("it disagrees with its vector form (%s), on the %zu bytes whose byte i "
                           "is (%zu + i) mod 251",
                           kernels->wide->name, arity * NODE, arity * NODE * i);
        }
}

static void require_kernels(void) {
    const hbs_features cpu = hbs_machine_features();
    hbs_digest_kernels last = {0};
    for (size_t isa = 0; isa < HBS_ISA_NATIVE_COUNT; isa++) {
        const hbs_kernels kernels = hbs_kernels_select(plugin->hash, (hbs_isa)isa, cpu);
        const hbs_digest_kernels digest = hbs_digest_in_place_of_shake(&kernels, cpu);
        if (digest.narrow != last.narrow) {
            EACH_LENGTH(length, 1 << 17)
            require_same_digest(&digest, length, NODE);
            for (size_t bytes = 1; bytes <= LONGEST_OUTPUT; bytes++)
                require_same_digest(&digest, 5 * bytes, bytes);
        }
        if (digest.wide != last.wide) {
            for (size_t n = 16; n <= NODE; n += 8) {
                require_lanes(&digest, n, 1);
                require_lanes(&digest, n, 2);
                require_lanes(&digest, n, 2 * n + 3);
            }
            require_f_and_h(&kernels);
        }
        last = digest;
    }
}

void hbs_vet_digest(const hbs_plugin_entry *entry, hbs_node outputs[2], char *shared_trial) {
    plugin = entry;
    trial = shared_trial;
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (uint8_t)(i % 251);

    const hbs_node at_first = of_pattern(NODE);
    EACH_LENGTH(length, 1 << 17)
    require_repeatable(length, NODE);
    for (size_t bytes = 1; bytes <= LONGEST_OUTPUT; bytes++)
        require_repeatable(2 * (size_t)NODE, bytes);
    EACH_LENGTH(length, LONGEST)
    if (length > 0)
        require_bytes_to_matter(length);
    require_bits_to_matter(200);
    EACH_LENGTH(length, 512)
    require_padding(length);
    require_whole_output();
    if (plugin->answer)
        require_answer();
    require_kernels();

    outputs[0] = of_pattern(NODE);
    outputs[1] = of_pattern(3000);
    if (!same(at_first, outputs[0]))
        HBS_REFUSE("it keeps state between calls: " INPUT " gave two outputs", (size_t)NODE);
}
