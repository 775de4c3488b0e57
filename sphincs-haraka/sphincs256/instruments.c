/* Tells the worker how to check, describe and profile SPHINCS-256. */
#include "primitives/digest/blake.h"
#include "sphincs-haraka/sphincs256/answers.h"
#include "sphincs-haraka/sphincs256/sphincs256.h"

static hbs_kernel_use *list_kernels(const hbs_scheme *scheme, hbs_kernel_use *uses) {
    uses = hbs_list_hash_kernels(scheme, uses);
    *uses++ = (hbs_kernel_use){"prg", hbs_prg_kernels, sphincs256_params_of(scheme)->prg->name};
    return uses;
}

/* The PRG makes the secrets, so only F and H count. */
static void facts(const hbs_scheme *scheme, hbs_facts *out) {
    (void)scheme;
    const size_t n = sizeof(hbs_node), height = (size_t)LAYERS * TREE_HEIGHT;
    const double tree = (WOTS_CHAINS * CHAIN_VALUES - 1) * TREE_LEAVES + TREE_LEAVES - 1;
    const double climb = hbs_mean_verifying_steps(n, 4) + (double)(WOTS_CHAINS - 1 + TREE_HEIGHT);
    const hbs_work work = {
        .keygen = tree,
        .sign = (2 << HORST_HEIGHT) - 1 + (double)LAYERS * tree,
        .verify = HORST_OPENINGS * (1 + HORST_PATH) + HORST_CAP - 1 + (double)LAYERS * climb,
    };
    *out = (hbs_facts){
        .parameters =
            {{"n", n}, {"h", height}, {"d", LAYERS}, {"tau", HORST_HEIGHT}, {"k", HORST_OPENINGS}},
        .security_bits = 8 * n,
        .log2_signatures = 50,
        .few_time = {height, HORST_HEIGHT, HORST_OPENINGS, HORST_OPENINGS},
        .calls = work,
        .blocks = work,
    };
}

/* ---- Phases ---- */

static const hbs_prg *marked;

/* The paper engine has just derived `key` from a seed and an address, with BLAKE-256. */
static void prg_stream(uint8_t *out, size_t length, const uint8_t key[32]) {
    const hbs_piece pieces[] = {{key, 32}, {key, 8}};
    uint8_t unused[32];
    HBS_DURING(HBS_REPEATED_PRG_IN_REST, hbs_blake256_pieces(unused, pieces, HBS_COUNT(pieces)));
    HBS_DURING(HBS_PRG, marked->stream(out, length, key));
}

static void prg_start(hbs_streams *streams, const hbs_node *seed,
                      const uint64_t addresses[HBS_ROW_LANES], uint32_t spacing,
                      size_t word_bytes) {
    HBS_DURING(HBS_PRG, marked->start(streams, seed, addresses, spacing, word_bytes));
}

static void prg_next(hbs_row out[2], hbs_streams *streams) {
    HBS_DURING(HBS_PRG, marked->next(out, streams));
}

static void mark(hbs_scheme *copy) {
    static hbs_prg prg;
    marked = sphincs256_params_of(copy)->prg;
    prg = (hbs_prg){marked->name, marked->register_bytes, prg_stream, prg_start, prg_next};
    sphincs256_params_of(copy)->prg = &prg;
    hbs_mark_kernels(copy);
}

static void hash_message(const hbs_scheme *scheme, const uint8_t *message, size_t length,
                         bool signing) {
    (void)scheme;
    static sphincs256_signature unused;
    static const sphincs256_secret_key key;
    uint16_t positions[HORST_OPENINGS];
    if (signing)
        HBS_DURING(HBS_REPEATED_MESSAGE, hbs_sphincs256_randomize(&unused, message, length, &key));
    HBS_DURING(HBS_REPEATED_MESSAGE, hbs_sphincs256_positions(positions, &unused.r, key.masks,
                                                              &key.seed, message, length));
}

const hbs_instruments hbs_sphincs256_instruments = {
    .facts = facts,
    .answers = answers,
    .list_kernels = list_kernels,
    .mark = mark,
    .hash_message = hash_message,
};
