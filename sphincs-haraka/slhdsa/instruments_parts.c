/* The parts from which the cost of any SLH-DSA set follows, in the `tuned` engine. They depend on
 * the hashing and on n, and on no other parameter but the size that each is given. */
#include "sphincs-haraka/slhdsa/instruments.h"

#include "merkle/wots.h"
#include "sphincs-haraka/slhdsa/tuned.h"

enum { PATH_LENGTH = 8 };

typedef struct {
    hbs_row addresses, rows[SLHDSA_MAX_CHAINS];
    slhdsa_hasher hasher;
    uint8_t seed[SLHDSA_MAX_N], out[SLHDSA_MAX_CHAINS * SLHDSA_MAX_N], in[HBS_LONG_MESSAGE_BYTES];
    hbs_scheme scheme; /* each part sets the parameters that it needs */
    slhdsa_set *set;
    slhdsa_selection selection;
    slhdsa_forest forest;
} bench;

static void start(void *state, const hbs_scheme *scheme, void *workspace) {
    (void)workspace;
    bench *b = state;
    b->scheme = *scheme;
    b->set = &slhdsa_params_of(&b->scheme)->set;
    b->selection = (slhdsa_selection){0};
    b->forest = (slhdsa_forest){.type = SLHDSA_TREE, .to = 1};
    hbs_slhdsa_start(&b->hasher, &b->scheme, b->seed, b->seed);
}

static void take_digit_bits(bench *b, size_t bits) {
    b->set->digit_bits = bits;
    b->set->chains = hbs_wots_chains(b->set->n, bits);
}

/* ---- Calls in lanes ---- */

static void f(void *state, size_t lanes, const uint8_t *fresh) {
    bench *b = state;
    slhdsa_hash_rows(&b->hasher, b->rows, b->rows, 1, lanes, &b->addresses, 0, 0, *fresh);
}

static void h(void *state, size_t lanes, const uint8_t *fresh) {
    bench *b = state;
    slhdsa_hash_rows(&b->hasher, b->rows, b->rows, 2, lanes, &b->addresses, 0, 0, *fresh);
}

/* Moves the ends of a row of leaves to T's layout, and hashes them. */
static void t(void *state, size_t digit_bits, const uint8_t *fresh) {
    bench *b = state;
    take_digit_bits(b, digit_bits);
    for (size_t chain = 0; chain < b->set->chains; chain++)
        hbs_slhdsa_hand_over(&b->hasher, &b->rows[chain], &b->addresses, 0, HBS_ROW_LANES);
    slhdsa_hash_rows(&b->hasher, b->rows, b->rows, b->set->chains, HBS_ROW_LANES, &b->addresses, 0,
                     0, *fresh);
}

static void hand_over(void *state, size_t lanes, const uint8_t *fresh) {
    (void)fresh;
    bench *b = state;
    hbs_slhdsa_hand_over(&b->hasher, b->rows, &b->addresses, 0, lanes);
}

/* Computes H of pairs that must first be put into lanes, with their addresses. */
static void join(void *state, size_t lanes, const uint8_t *fresh) {
    (void)fresh;
    bench *b = state;
    b->forest.count = lanes;
    hbs_slhdsa_reduce(&b->hasher, &b->forest, b->out);
}

/* Copies one value out of each of a chain's 16 rows. */
static void keep(void *state, size_t size, const uint8_t *fresh) {
    (void)size;
    bench *b = state;
    const hbs_layout layout = b->hasher.f.kernel.layout;
    for (size_t row = 0, n = b->set->n; row < 16; row++)
        slhdsa_get(layout, b->out + row * n, &b->rows[row], *fresh % HBS_ROW_LANES, n);
}

/* ---- Verification ---- */

/* Climbs a FORS path in each lane, from its secret up PATH_LENGTH levels. */
static void paths(void *state, size_t lanes, const uint8_t *fresh) {
    bench *b = state;
    b->set->fors_trees = lanes;
    b->set->fors_height = PATH_LENGTH;
    for (size_t tree = 0; tree < lanes; tree++)
        b->selection.leaves[tree] = fresh[tree];
    hbs_slhdsa_fors_roots(&b->hasher, b->out, b->in, &b->selection);
}

/* Takes a signature of random digits to its leaf. */
static void one_time_verify(void *state, size_t digit_bits, const uint8_t *fresh) {
    bench *b = state;
    take_digit_bits(b, digit_bits);
    b->set->tree_height = 0;
    hbs_slhdsa_layer_root(&b->hasher, memcpy(b->out, fresh, b->set->n), b->in, (hbs_place){0});
}

static void node(void *state, size_t size, const uint8_t *fresh) {
    (void)size;
    bench *b = state;
    b->set->tree_height = 1;
    hbs_slhdsa_climb(&b->hasher, b->out, (hbs_place){0}, SLHDSA_TREE, *fresh % 2, b->in);
}

static void most_roots(void *state, size_t size, const uint8_t *fresh) {
    (void)size, (void)fresh;
    bench *b = state;
    slhdsa_hash(&b->hasher, b->out, (hbs_node){{0}}, b->in, SLHDSA_MAX_FORS_TREES);
}

/* ---- Messages ---- */

static void prepare_key(void *state, size_t size, const uint8_t *fresh) {
    (void)size, (void)fresh;
    bench *b = state;
    hbs_slhdsa_start(&b->hasher, &b->scheme, b->seed, b->seed);
}

static void digest(bench *b, size_t length, size_t digest_bytes) {
    const slhdsa_message message = hbs_slhdsa_message(b->in, length, (hbs_message_options){0});
    b->hasher.params->form->digest(&b->hasher, b->out, digest_bytes, b->seed, b->seed, &message);
}

/* Its sizes are a short and a long message. */
static void message(void *state, size_t is_long, const uint8_t *fresh) {
    (void)fresh;
    digest(state, is_long ? HBS_LONG_MESSAGE_BYTES : HBS_SHORT_MESSAGE_BYTES, sizeof(hbs_node));
}

/* Gives that many times 32 bytes of a short message's digest. */
static void long_digest(void *state, size_t nodes, const uint8_t *fresh) {
    (void)fresh;
    digest(state, HBS_SHORT_MESSAGE_BYTES, nodes * sizeof(hbs_node));
}

static const hbs_part list[] = {
    {"f", f, 1, HBS_ROW_LANES},
    {"h", h, 1, HBS_ROW_LANES},
    {"t", t, 1, 8},
    {"hand_over", hand_over, 1, HBS_ROW_LANES},
    {"join", join, 1, HBS_ROW_LANES},
    {"keep", keep, 0, 0},
    {"paths", paths, 1, HBS_ROW_LANES},
    {"one_time_verify", one_time_verify, 1, 8},
    {"node", node, 0, 0},
    {"most_roots", most_roots, 0, 0},
    {"start", prepare_key, 0, 0},
    {"message", message, 0, 1},
    {"digest", long_digest, 1, 7},
    {0},
};

const hbs_parts hbs_slhdsa_parts = {sizeof(bench), start, list};
