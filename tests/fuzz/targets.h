/* libFuzzer and test_fuzz_targets.c check these properties of the verifiers, and of the loaders of
 * stateful keys.
 *
 * Random bytes would never get past a length or a checksum. So an input's first two bytes choose a
 * parameter set, a tier and an engine, and the rest are edits to data that are valid for them. */
#ifndef HBS_FUZZ_TARGETS_H
#define HBS_FUZZ_TARGETS_H

#include "tests/c/check.h"
#include "lms/hss.h"
#include "xmss-haraka/hash.h"
#include "xmss-haraka/key.h"

enum { CHOICE_BYTES = 2, EDIT_BYTES = 4 };
enum { SIGNATURE, MESSAGE, PUBLIC_KEY, CONTEXT, PARTS };
enum { FLIP, FILL, RESIZE, SHORTEN, EDITS };

/* A buffer is allocated with its exact length, so that ASan sees any read beyond it. */
typedef struct {
    uint8_t *bytes;
    size_t length;
} buffer;

typedef struct {
    const char *name, *hash;
    buffer valid[PARTS], secret_key; /* made at first use */
} fuzz_set;

static buffer resized(buffer from, size_t length) {
    const buffer to = {length ? calloc(length, 1) : NULL, length};
    CHECK(to.bytes || !length);
    if (length && from.length)
        memcpy(to.bytes, from.bytes, hbs_min(length, from.length));
    return to;
}

static buffer zeros(size_t length) {
    return resized((buffer){0}, length);
}

static bool same(buffer a, buffer b) {
    return a.length == b.length && (!a.length || memcmp(a.bytes, b.bytes, a.length) == 0);
}

/* Both buffers must have the same length. */
static inline size_t words_that_differ(buffer a, buffer b) {
    size_t count = 0;
    for (size_t at = 0; at + 4 <= a.length; at += 4)
        count += memcmp(a.bytes + at, b.bytes + at, 4) != 0;
    return count;
}

/* An edit is its kind and part, a place of two bytes, and a value. */
static void edit(buffer *parts, size_t count, const uint8_t *edits, size_t size) {
    for (; size >= EDIT_BYTES; edits += EDIT_BYTES, size -= EDIT_BYTES) {
        buffer *part = &parts[edits[0] / EDITS % count];
        const size_t kind = edits[0] % EDITS, place = (size_t)hbs_load_be(edits + 1, 2);
        if (kind == RESIZE || kind == SHORTEN) {
            const buffer old = *part;
            *part = resized(old, kind == RESIZE ? place : old.length - place % (old.length + 1));
            free(old.bytes);
        } else if (part->length) {
            const size_t at = place % part->length;
            if (kind == FLIP)
                part->bytes[at] ^= edits[3];
            else
                memset(part->bytes + at, edits[3], hbs_min(part->length - at, 64));
        }
    }
}

static hbs_status sign(const hbs_scheme *scheme, buffer parts[PARTS], buffer key) {
    const buffer out = parts[SIGNATURE], message = parts[MESSAGE], context = parts[CONTEXT];
    if (scheme->signatures_per_key)
        return hbs_sign_stateful(scheme, out.bytes, out.length, message.bytes, message.length,
                                 key.bytes, key.length);
    return hbs_sign_with_context(scheme, out.bytes, out.length, message.bytes, message.length,
                                 context.bytes, context.length, key.bytes, key.length,
                                 HBS_DETERMINISTIC);
}

static hbs_status verify(const hbs_scheme *scheme, const buffer p[PARTS]) {
    return hbs_verify_with_context(scheme, p[SIGNATURE].bytes, p[SIGNATURE].length,
                                   p[MESSAGE].bytes, p[MESSAGE].length, p[CONTEXT].bytes,
                                   p[CONTEXT].length, p[PUBLIC_KEY].bytes, p[PUBLIC_KEY].length);
}

static void make_valid(fuzz_set *set) {
    const hbs_scheme scheme = scheme_named(set->name, set->hash, NULL, NULL);
    uint64_t random = 1;
    uint8_t seed[HBS_MAX_SEED_BYTES];
    hbs_random_fill(&random, seed, sizeof seed);
    buffer parts[PARTS];
    parts[SIGNATURE] = zeros(scheme.signature_bytes);
    parts[MESSAGE] = zeros(59);
    parts[PUBLIC_KEY] = zeros(scheme.public_key_bytes);
    parts[CONTEXT] = zeros(hbs_min(scheme.most_context_bytes, 5));
    const buffer key = zeros(scheme.secret_key_bytes);
    CHECK_OK(hbs_keygen_from_seed(&scheme, parts[PUBLIC_KEY].bytes, scheme.public_key_bytes,
                                  key.bytes, key.length, seed, scheme.seed_bytes));
    CHECK_OK(sign(&scheme, parts, key));
    memcpy(set->valid, parts, sizeof parts);
    set->secret_key = key;
}

static hbs_scheme choose(fuzz_set *set, uint8_t choice) {
    if (!set->secret_key.bytes)
        make_valid(set);
    const size_t tier = choice / HBS_ENGINE_COUNT % HBS_ISA_COUNT;
    return scheme_named(set->name, set->hash, tier_runs(tier) ? hbs_isa_name(tier) : NULL,
                        hbs_engine_name(choice % HBS_ENGINE_COUNT));
}

/* A verifier accepts the valid data, and nothing else. */
static void try_verifier(fuzz_set *sets, size_t count, const uint8_t *data, size_t size) {
    if (size < CHOICE_BYTES)
        return;
    fuzz_set *set = &sets[data[0] % count];
    const hbs_scheme scheme = choose(set, data[1]);
    buffer parts[PARTS];
    for (size_t i = 0; i < PARTS; i++)
        parts[i] = resized(set->valid[i], set->valid[i].length);
    edit(parts, PARTS, data + CHOICE_BYTES, size - CHOICE_BYTES);
    const bool accepted = verify(&scheme, parts) == HBS_OK;
    bool unchanged = true;
    for (size_t i = 0; i < PARTS; i++) {
        unchanged &= same(parts[i], set->valid[i]);
        free(parts[i].bytes);
    }
    CHECK(accepted == unchanged);
}

/* In each list, the first set is the quickest. */

static inline void fuzz_sphincs256(const uint8_t *data, size_t size) {
    static fuzz_set sets[] = {{.name = "sphincs256", .hash = "haraka"},
                              {.name = "sphincs256", .hash = "chacha12"}};
    try_verifier(sets, HBS_COUNT(sets), data, size);
}

static inline void fuzz_slhdsa(const uint8_t *data, size_t size) {
    static fuzz_set sets[] = {{.name = "slhdsa-128f", .hash = "haraka"},
                              {.name = "slhdsa-192f", .hash = "areion"},
                              {.name = "slhdsa-128s", .hash = "haraka"},
                              {.name = "slhdsa-256f", .hash = "simpira"},
                              {.name = "slhdsa-128f", .hash = "chacha12"},
                              {.name = "SLH-DSA-SHA2-192f"},
                              {.name = "SLH-DSA-SHAKE-128f"}};
    try_verifier(sets, HBS_COUNT(sets), data, size);
}

static fuzz_set xmss_sets[] = {{.name = "xmssmt-20/4", .hash = "haraka"},
                               {.name = "xmss-10-masked", .hash = "areion"},
                               {.name = "xmssmt-20/2", .hash = "haraka"},
                               {.name = "xmssmt-60/12-masked", .hash = "simpira"},
                               {.name = "xmssmt-20/4", .hash = "chacha12"},
                               {.name = "XMSSMT-SHA2_20/4_512"},
                               {.name = "XMSSMT-SHA2_20/4_256"},
                               {.name = "XMSSMT-SHAKE256_20/4_192"}};

static inline void fuzz_xmss(const uint8_t *data, size_t size) {
    try_verifier(xmss_sets, HBS_COUNT(xmss_sets), data, size);
}

static fuzz_set lms_sets[] = {{.name = "lms-n24-h5-w2-l2", .hash = "sha256"},
                              {.name = "lms-n32-h5-w4", .hash = "sha256"},
                              {.name = "lms-n32-h5-w1-l3", .hash = "shake256"},
                              {.name = "lms-n24-h5-w2-l8", .hash = "sha256"},
                              {.name = "lms-n24-h10-w2-l2", .hash = "haraka"},
                              {.name = "lms-n32-h5-w8", .hash = "areion"}};

static inline void fuzz_lms(const uint8_t *data, size_t size) {
    try_verifier(lms_sets, HBS_COUNT(lms_sets), data, size);
}

typedef void seal_fn(const hbs_scheme *scheme, uint8_t *key, uint64_t index);

static inline void seal_xmss(const hbs_scheme *scheme, uint8_t *key, uint64_t index) {
    hbs_xmss_key_seal(&xmss_params_of(scheme)->set, key, index);
}

static inline void seal_lms(const hbs_scheme *scheme, uint8_t *key, uint64_t index) {
    hbs_key_seal(hbs_lms_key_frame(lms_params_of(scheme)), key, index);
}

/* A key that is refused stays as it is, and one that is accepted signs and moves on by one. With
 * the top bit of the second byte, the edited key gets a right checksum, so that the signer meets
 * any state at any index. */
static inline void try_key(fuzz_set *sets, size_t count, seal_fn *seal, const uint8_t *data,
                           size_t size) {
    if (size < CHOICE_BYTES)
        return;
    fuzz_set *set = &sets[data[0] % count];
    const hbs_scheme scheme = choose(set, data[1] & 0x7f);
    buffer key = resized(set->secret_key, set->secret_key.length);
    edit(&key, 1, data + CHOICE_BYTES, size - CHOICE_BYTES);
    const bool resealed = data[1] >> 7 && key.length == scheme.secret_key_bytes;
    if (resealed)
        seal(&scheme, key.bytes, hbs_key_index(key.bytes) % (2 * scheme.signatures_per_key));

    const buffer before = resized(key, key.length);
    buffer parts[PARTS];
    memcpy(parts, set->valid, sizeof parts);
    parts[SIGNATURE] = zeros(scheme.signature_bytes);
    uint64_t left = 0, left_after = 0;
    const hbs_status loaded = hbs_signatures_left(&scheme, &left, key.bytes, key.length);
    const hbs_status signing = sign(&scheme, parts, key);
    if (loaded == HBS_OK && left > 0) {
        CHECK_OK(signing);
        CHECK_OK(hbs_signatures_left(&scheme, &left_after, key.bytes, key.length));
        CHECK(left <= scheme.signatures_per_key && left_after == left - 1);
    } else {
        CHECK(signing == (loaded == HBS_OK ? HBS_ERR_KEY_USED_UP : loaded));
        CHECK(same(key, before));
    }
    if (same(before, set->secret_key))
        CHECK_OK(verify(&scheme, parts));
    else if (!resealed && loaded == HBS_OK) /* the checksum shows any change to two words */
        CHECK(key.length == set->secret_key.length &&
              words_that_differ(before, set->secret_key) > 2);
    free(parts[SIGNATURE].bytes);
    free(before.bytes);
    free(key.bytes);
}

static inline void fuzz_xmss_key(const uint8_t *data, size_t size) {
    try_key(xmss_sets, HBS_COUNT(xmss_sets), seal_xmss, data, size);
}

static inline void fuzz_lms_key(const uint8_t *data, size_t size) {
    try_key(lms_sets, HBS_COUNT(lms_sets), seal_lms, data, size);
}

#endif
