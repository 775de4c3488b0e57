/* Compares every tier's batches, chains and levels with the portable tier's single calls. This
 * checks our code against itself. The known answers are in test_vectors.py. */
#include "tests/c/check.h"

#include "primitives/batch/batch.h"
#include "primitives/digest/digest.h"
#include "merkle/chains.h"
#include "sphincs-haraka/sphincs256/prg.h"

enum { NODE = HBS_NODE_BYTES, MOST = 97, STEPS = 3, MOST_PIECES = 24 };
static uint64_t random_state;

typedef enum { PLAIN_F, PLAIN_H, CHAINS, LEVEL, KINDS } kind;

static size_t input_bytes(kind k) {
    return k == PLAIN_H || k == LEVEL ? 2 * NODE : NODE;
}

static hbs_status batch(kind k, const hbs_hash *hash, uint8_t *out, const uint8_t *in, size_t count,
                        const uint8_t *masks) {
    if (k == CHAINS)
        return hbs_chains(hash, out, in, count, masks, STEPS);
    if (k == LEVEL)
        return hbs_tree_level(hash, out, in, count, masks);
    return (k == PLAIN_F ? hbs_f : hbs_h)(hash, out, in, count);
}

static void by_definition(kind k, const hbs_hash *hash, uint8_t *out, const uint8_t *in,
                          const uint8_t *masks) {
    uint8_t x[2 * NODE];
    memcpy(x, in, input_bytes(k));
    for (size_t step = 0; step < (k == CHAINS ? STEPS : 1); step++) {
        for (size_t i = 0; (k == CHAINS || k == LEVEL) && i < input_bytes(k); i++)
            x[i] ^= masks[step * NODE + i];
        CHECK_OK((input_bytes(k) == NODE ? hbs_f : hbs_h)(hash, x, x, 1));
    }
    memcpy(out, x, NODE);
}

/* The buffers end with their allocations, so that ASan sees any overrun. */
static void check_apart(kind k, const hbs_hash *hash, const uint8_t *in, size_t count,
                        const uint8_t *masks, const uint8_t *expected) {
    const size_t in_skew = hbs_random(&random_state) % 64,
                 out_skew = hbs_random(&random_state) % 64;
    uint8_t *input = hbs_allocate(in_skew + count * input_bytes(k), 1);
    uint8_t *output = hbs_allocate(out_skew + count * NODE, 1);
    memcpy(input + in_skew, in, count * input_bytes(k));
    CHECK_OK(batch(k, hash, output + out_skew, input + in_skew, count, masks));
    CHECK_SAME(output + out_skew, expected, count * NODE);
    CHECK_SAME(input + in_skew, in, count * input_bytes(k));
    free(input);
    free(output);
}

/* Nothing but the output may change. */
static void check_overlapping(kind k, const hbs_hash *hash, const uint8_t *in, size_t count,
                              const uint8_t *masks, const uint8_t *expected) {
    enum { MASKS_AT = 40, IN_AT = 201 };
    static const size_t outputs[] = {IN_AT, IN_AT - 1, IN_AT + 1, IN_AT + NODE, MASKS_AT};
    for (size_t i = 0; i < HBS_COUNT(outputs); i++) {
        uint8_t arena[IN_AT + (2 * MOST + 2) * NODE] = {0}, after[sizeof arena];
        memcpy(arena + MASKS_AT, masks, (size_t)STEPS * NODE);
        memcpy(arena + IN_AT, in, count * input_bytes(k));
        memcpy(after, arena, sizeof arena);
        memcpy(after + outputs[i], expected, count * NODE);
        CHECK_OK(batch(k, hash, arena + outputs[i], arena + IN_AT, count, arena + MASKS_AT));
        CHECK_SAME(arena, after, sizeof arena);
    }
}

static void check_unequal_chains(const hbs_hash *hash, const hbs_hash *portable) {
    hbs_node in[HBS_FINISH_CHAINS], out[HBS_FINISH_CHAINS], masks[HBS_FINISH_STEPS];
    uint8_t starts[HBS_FINISH_CHAINS];
    hbs_random_fill(&random_state, in, sizeof in);
    hbs_random_fill(&random_state, masks, sizeof masks);
    for (size_t trial = 0; trial < 6; trial++) { /* all at the start, all at the end, then mixed */
        const size_t count = trial < 3 ? HBS_FINISH_CHAINS : 1 + hbs_random(&random_state) % 70;
        for (size_t i = 0; i < count; i++)
            starts[i] = (uint8_t)(trial < 2 ? trial * 15 : hbs_random(&random_state) % 16);
        hbs_finish_chains(&hash->kernels, out, in, starts, count, masks, HBS_FINISH_STEPS);
        for (size_t i = 0; i < count; i++) {
            uint8_t expected[NODE];
            CHECK_OK(hbs_chains(portable, expected, in[i].bytes, 1,
                                (const uint8_t *)(masks + starts[i]),
                                (size_t)HBS_FINISH_STEPS - starts[i]));
            CHECK_SAME(&out[i], expected, NODE);
        }
    }
}

static void check_hash(const char *name, const char *isa) {
    hbs_hash *hash, *portable;
    CHECK_OK(hbs_hash_new(&hash, name, isa));
    CHECK_OK(hbs_hash_new(&portable, name, "portable"));
    CHECK(strcmp(hbs_hash_isa(hash), isa) == 0);
    for (kind k = 0; k < KINDS; k++) {
        uint8_t in[MOST * 2 * NODE], masks[STEPS * NODE], expected[MOST * NODE];
        hbs_random_fill(&random_state, in, sizeof in);
        hbs_random_fill(&random_state, masks, sizeof masks);
        for (size_t i = 0; i < MOST; i++)
            by_definition(k, portable, expected + i * NODE, in + i * input_bytes(k), masks);
        for (size_t count = 0; count <= MOST; count++) {
            CASE("%s %s, kind %d, %zu inputs", name, isa, (int)k, count);
            check_apart(k, hash, in, count, masks, expected);
            if (count % 6 == 1)
                check_overlapping(k, hash, in, count, masks, expected);
        }
    }
    CASE("%s %s, unequal chains", name, isa);
    check_unequal_chains(hash, portable);
    hbs_hash_free(hash);
    hbs_hash_free(portable);
}

static void check_stream(const char *isa) {
    uint8_t key[32], expected[2500];
    hbs_random_fill(&random_state, key, sizeof key);
    CHECK_OK(hbs_chacha12_stream("portable", expected, sizeof expected, key));
    for (size_t length = 0; length <= sizeof expected; length += length % 64 == 1 ? 62 : 1) {
        CASE("stream %s, %zu bytes", isa, length);
        uint8_t out[1 + sizeof expected + 1] = {0};
        memcpy(out + 1, key, hbs_min(length, sizeof key));
        CHECK_OK(hbs_chacha12_stream(isa, out + 1, length, length < sizeof key ? key : out + 1));
        CHECK_SAME(out + 1, expected, length);
        CHECK(out[0] == 0 && out[1 + length] == 0);
    }
}

/* Compares every lane with a single stream. It tries every layout, although a tier's own hashes use
 * only some. */
static void check_stream_lanes(const hbs_prg *prg, size_t word_bytes) {
    enum { SPACING = 3, BLOCKS = 2 };
    CASE("streams of %s, in words of %zu bytes", prg->name, word_bytes);
    const hbs_layout layout = {word_bytes == NODE ? 1 : prg->register_bytes / word_bytes,
                               word_bytes};
    hbs_node seed;
    uint64_t addresses[HBS_ROW_LANES];
    hbs_random_fill(&random_state, seed.bytes, sizeof seed);
    hbs_random_fill(&random_state, (uint8_t *)addresses, sizeof addresses);
    hbs_streams streams;
    hbs_row rows[2 * BLOCKS];
    prg->start(&streams, &seed, addresses, SPACING, word_bytes);
    for (size_t block = 0; block < BLOCKS; block++)
        prg->next(rows + 2 * block, &streams);

    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++) {
        uint8_t message[NODE + 8], key[NODE];
        hbs_node expected[2 * SPACING * HBS_ROW_LANES], found;
        memcpy(message, &seed, NODE);
        hbs_store_le64(message + NODE, addresses[lane]);
        CHECK_OK(hbs_blake256(key, message, sizeof message));
        CHECK_OK(hbs_chacha12_stream("portable", (uint8_t *)expected, sizeof expected, key));
        for (size_t i = 0; i < HBS_COUNT(rows); i++) {
            hbs_get_lane(layout, &found, rows[i].nodes, lane);
            CHECK_SAME(&found, &expected[lane * 2 * SPACING + i], NODE);
        }
    }
}

/* Sorts random digits, or equal ones, which take a counter to its highest value. */
static void check_order(size_t count, uint8_t and_mask, uint8_t or_mask) {
    CASE("order of %zu digits", count);
    uint8_t digits[UINT8_MAX], order[UINT8_MAX];
    hbs_random_fill(&random_state, digits, count);
    for (size_t i = 0; i < count; i++)
        digits[i] = (digits[i] & and_mask) | or_mask;
    const hbs_wots_ends ends = hbs_wots_order(order, digits, count);
    size_t place = 0;
    for (size_t digit = 0; digit <= WOTS_STEPS; digit++) {
        for (size_t i = 0; i < count; i++)
            if (digits[i] == digit)
                CHECK(order[place++] == i);
        CHECK(ends.of[digit] == place);
    }
}

/* Lanes finish a prefix and any number of pieces as a single digest does. */
static void check_digest_lanes(hbs_digest_id id, hbs_isa isa, size_t prefix_bytes, size_t count) {
    CASE("%s on %s: %zu bytes and %zu pieces", hbs_digest_types[id].name, hbs_isa_name(isa),
         prefix_bytes, count);
    const hbs_digest_kernels kernels = hbs_digest_select(id, isa, hbs_cpu_features());
    const hbs_layout layout = kernels.wide->layout;
    static hbs_row rows[MOST_PIECES], out;
    hbs_node masks[MOST_PIECES];
    hbs_lane_piece pieces[MOST_PIECES];
    hbs_random_fill(&random_state, rows, count * sizeof *rows);
    hbs_random_fill(&random_state, masks, sizeof masks);
    for (size_t i = 0; i < count; i++)
        pieces[i] = (hbs_lane_piece){&rows[i], &masks[i], 8 + (i + prefix_bytes) % 4 * 8};
    hbs_digest prefix;
    hbs_digest_start(&prefix, &kernels);
    hbs_digest_absorb(&prefix, masks, prefix_bytes);
    kernels.wide->finish_lanes(&out, NODE, &prefix, pieces, count,
                               hbs_batches_for(layout, HBS_ROW_LANES), false);

    for (size_t lane = 0; lane < HBS_ROW_LANES; lane += 5) {
        hbs_digest digest = prefix;
        hbs_node node, expected;
        for (size_t i = 0; i < count; i++) {
            hbs_get_lane(layout, &node, rows[i].nodes, lane);
            hbs_xor_nodes(&node, &node, &masks[i]);
            hbs_digest_absorb(&digest, &node, pieces[i].bytes);
        }
        hbs_digest_finish(&digest, expected.bytes, NODE);
        hbs_get_lane(layout, &node, out.nodes, lane);
        CHECK_SAME(&node, &expected, NODE);
    }
}

int main(void) {
    random_state = test_seed();
    name_skipped_tiers();
    for (size_t isa = 0; tier_runs(isa); isa++) {
        for (size_t hash = 0; hbs_hash_name(hash); hash++)
            check_hash(hbs_hash_name(hash), hbs_isa_name(isa));
        for (size_t id = 0; id < HBS_DIGEST_COUNT; id++)
            for (size_t bytes = 0; bytes <= HBS_DIGEST_PREFIX_BYTES; bytes++)
                check_digest_lanes((hbs_digest_id)id, (hbs_isa)isa, bytes, 1 + bytes % 23);
        check_stream(hbs_isa_name(isa));
        for (size_t word_bytes = 4; word_bytes <= NODE; word_bytes *= 2)
            check_stream_lanes(hbs_prg_select((hbs_isa)isa, hbs_cpu_features()), word_bytes);
    }
    for (size_t count = 1; count <= UINT8_MAX; count++) {
        check_order(count, WOTS_STEPS, 0);
        check_order(count, 0, (uint8_t)(count % CHAIN_VALUES));
    }
    return 0;
}
