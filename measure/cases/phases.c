#include "measure/cases/phases.h"

#include "primitives/digest/blake.h"
#include "sphincs-haraka/slhdsa/hash.h"
#include "sphincs-haraka/sphincs256/sphincs256.h"

#include <signal.h>

/* Work that no pointer leads to is done a second time, in a slot of its own. As many ticks as that
 * takes then move from the phase that hid the work to the phase that it belongs to. */
enum { MESSAGE_AGAIN = HBS_PHASES, STREAM_KEY_AGAIN, SECRETS_AGAIN, OUTSIDE, SLOTS };

static const struct {
    int slot, from, to;
} moves[] = {
    {MESSAGE_AGAIN, HBS_REST, HBS_MESSAGE},
    {STREAM_KEY_AGAIN, HBS_REST, HBS_PRG},
    {SECRETS_AGAIN, HBS_CHAINS, HBS_PRG},
};

static volatile sig_atomic_t current = OUTSIDE, ticks[SLOTS];
static hbs_scheme real;

#define DURING(slot, call)                                                                         \
    do {                                                                                           \
        const sig_atomic_t outer = current;                                                        \
        current = (slot);                                                                          \
        call;                                                                                      \
        current = outer;                                                                           \
    } while (0)

void hbs_phases_tick(int number) {
    (void)number;
    if (current != OUTSIDE)
        ticks[current]++;
}

long hbs_phases_seen(void) {
    long seen = 0;
    for (size_t phase = 0; phase < HBS_PHASES; phase++)
        seen += ticks[phase];
    return seen;
}

hbs_phases hbs_phases_take(void) {
    hbs_phases taken;
    for (size_t phase = 0; phase < HBS_PHASES; phase++)
        taken.samples[phase] = ticks[phase];
    for (size_t i = 0; i < HBS_COUNT(moves); i++) {
        const long again = ticks[moves[i].slot], hidden = taken.samples[moves[i].from];
        const long moved = again < hidden ? again : hidden;
        taken.samples[moves[i].from] -= moved;
        taken.samples[moves[i].to] += moved;
    }
    for (size_t slot = 0; slot < SLOTS; slot++)
        ticks[slot] = 0;
    return taken;
}

/* ---- SPHINCS-256: its kernels and its PRG ---- */

/* A change of layout counts with the hashing that needs it, which for unpacking is the last. */
static int last_hashed;

#define KERNEL_SHIMS(kernel)                                                                       \
    static void kernel##_chains(hbs_node *out, const hbs_node *in, size_t batches,                   \
                                const hbs_node *masks, size_t steps) {                             \
        last_hashed = HBS_CHAINS;                                                                  \
        DURING(HBS_CHAINS, real.kernels.kernel->chains(out, in, batches, masks, steps));             \
    }                                                                                              \
    static void kernel##_join(hbs_node *out, const hbs_node *left, const hbs_node *right,          \
                              size_t stride, size_t batches, const hbs_node mask[2]) {               \
        last_hashed = HBS_TREES;                                                                   \
        DURING(HBS_TREES, real.kernels.kernel->join(out, left, right, stride, batches, mask));       \
    }                                                                                              \
    static void kernel##_pack(hbs_node *out, const hbs_node *in, size_t batches) {                   \
        DURING(HBS_CHAINS, real.kernels.kernel->pack(out, in, batches));                             \
    }                                                                                              \
    static void kernel##_pack_pairs(hbs_node *out, const hbs_node *in, size_t batches) {             \
        DURING(HBS_TREES, real.kernels.kernel->pack_pairs(out, in, batches));                        \
    }                                                                                              \
    static void kernel##_unpack(hbs_node *out, const hbs_node *in, size_t batches) {                 \
        DURING(last_hashed, real.kernels.kernel->unpack(out, in, batches));                          \
    }                                                                                              \
    static const hbs_kernel *marking_##kernel(void) {                                              \
        static hbs_kernel copy;                                                                    \
        copy = *real.kernels.kernel;                                                               \
        copy.chains = kernel##_chains;                                                             \
        copy.join = kernel##_join;                                                                 \
        copy.pack = kernel##_pack;                                                                 \
        copy.pack_pairs = kernel##_pack_pairs;                                                     \
        copy.unpack = kernel##_unpack;                                                             \
        return &copy;                                                                              \
    }

KERNEL_SHIMS(wide)
KERNEL_SHIMS(narrow)

/* The paper engine has just made `key` with BLAKE-256, of a seed and an address. */
static void prg_stream(uint8_t *out, size_t length, const uint8_t key[32]) {
    const hbs_piece pieces[] = {{key, 32}, {key, 8}};
    uint8_t unused[32];
    DURING(STREAM_KEY_AGAIN, hbs_blake256_pieces(unused, pieces, HBS_COUNT(pieces)));
    DURING(HBS_PRG, real.kernels.prg->stream(out, length, key));
}

static void prg_start(hbs_streams *streams, const hbs_node *seed,
                      const uint64_t addresses[HBS_ROW_LANES], uint32_t spacing,
                      size_t word_bytes) {
    DURING(HBS_PRG, real.kernels.prg->start(streams, seed, addresses, spacing, word_bytes));
}

static void prg_next(hbs_row out[2], hbs_streams *streams) {
    DURING(HBS_PRG, real.kernels.prg->next(out, streams));
}

static void mark_kernels(hbs_kernels *kernels) {
    static hbs_prg prg;
    prg = *kernels->prg;
    prg.stream = prg_stream;
    prg.start = prg_start;
    prg.next = prg_next;
    kernels->wide = marking_wide();
    kernels->narrow = marking_narrow();
    kernels->prg = &prg;
}

static void sphincs256_message_again(const hbs_signed *item, bool signing) {
    static sphincs256_signature unused;
    static const sphincs256_secret_key key;
    uint16_t positions[HORST_OPENINGS];
    if (signing)
        DURING(MESSAGE_AGAIN,
               hbs_sphincs256_randomize(&unused, item->message, item->message_bytes, &key));
    DURING(MESSAGE_AGAIN, hbs_sphincs256_positions(positions, &unused.r, key.masks, &key.seed,
                                                   item->message, item->message_bytes));
}

/* ---- XMSS: its engine ---- */

static void mark_walk(const xmss_engine *engine, xmss_hasher *hasher, const xmss_chain *jobs,
                      size_t count, bool from_secret) {
    DURING(HBS_CHAINS, engine->walk(hasher, jobs, count, from_secret));
    if (!from_secret)
        return;
    const sig_atomic_t caller = current;
    current = OUTSIDE;
    xmss_chain secrets[XMSS_BATCH];
    hbs_row unused[XMSS_ROWS];
    for (size_t i = 0; i < count; i++)
        secrets[i] = (xmss_chain){jobs[i].address, (uint8_t *)unused, 0, 0};
    DURING(SECRETS_AGAIN, engine->walk(hasher, secrets, count, true));
    current = caller;
}

#define ENGINE_SHIMS(name, engine)                                                                 \
    static void name##_walk(xmss_hasher *hasher, const xmss_chain *jobs, size_t count,             \
                            bool from_secret) {                                                    \
        mark_walk(engine, hasher, jobs, count, from_secret);                                       \
    }                                                                                              \
    static void name##_join(xmss_hasher *hasher, const xmss_pair *jobs, size_t count) {            \
        DURING(HBS_TREES, (engine)->join(hasher, jobs, count));                                    \
    }

ENGINE_SHIMS(lanes, real.xmss.engine)
ENGINE_SHIMS(rows, real.xmss.engine->in_rows)

static const xmss_engine *marking_engine(void) {
    static xmss_engine lanes, rows;
    lanes = *real.xmss.engine;
    lanes.walk = lanes_walk;
    lanes.join = lanes_join;
    if (lanes.in_rows) {
        rows = (xmss_engine){.walk = rows_walk, .join = rows_join, .unpack = lanes.in_rows->unpack};
        lanes.in_rows = &rows;
    }
    return &lanes;
}

static void xmss_message_again(const hbs_signed *item, bool signing) {
    static const uint8_t zeros[XMSS_MAX_N];
    uint8_t unused[XMSS_MAX_N];
    xmss_hasher hasher;
    hbs_xmss_hasher_start(&hasher, &real.xmss, &real.kernels, zeros, NULL);
    if (signing)
        DURING(MESSAGE_AGAIN,
               hbs_xmss_keyed(&hasher, unused, XMSS_PRF, zeros, zeros, sizeof(hbs_node)));
    DURING(MESSAGE_AGAIN, hbs_xmss_hash_message(&hasher, unused, zeros, zeros, 0, item->message,
                                                item->message_bytes));
}

/* ---- SLH-DSA: its form ---- */

static hbs_tweak_fn *real_f, *real_t;

/* An engine that hashes in lanes puts the type of a PRF call into the tweak's change. */
static int phase_of(const hbs_node *address, size_t values) {
    enum { TYPE_BYTE = 19, COMPRESSED_TYPE_BYTE = 9 };
    if (values > 1)
        return HBS_TREES;
    const uint8_t type =
        address->bytes[real.slhdsa.set.form == SLHDSA_SHA2 ? COMPRESSED_TYPE_BYTE : TYPE_BYTE];
    return type == SLHDSA_WOTS_PRF || type == SLHDSA_FORS_PRF ? HBS_PRG : HBS_CHAINS;
}

static void form_lanes(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                       size_t lanes) {
    DURING(phase_of(&tweak->change, count),
           (count == 1 ? real_f : real_t)(out, tweak, in, count, lanes));
}

static void form_start(slhdsa_hasher *hasher) {
    hasher->f = hasher->t = (slhdsa_lanes){0};
    real.slhdsa.form->start(hasher);
    real_f = hasher->f.kernel.hash;
    real_t = hasher->t.kernel.hash;
    hasher->f.kernel.hash = hasher->t.kernel.hash = form_lanes;
}

static void form_hash(const slhdsa_hasher *hasher, uint8_t *out, const hbs_node *address,
                      const uint8_t *values, size_t count) {
    DURING(phase_of(address, count), real.slhdsa.form->hash(hasher, out, address, values, count));
}

static void form_randomize(const slhdsa_hasher *hasher, uint8_t *r, const uint8_t *secret,
                           const uint8_t *randomness, const slhdsa_message *message) {
    DURING(HBS_MESSAGE, real.slhdsa.form->randomize(hasher, r, secret, randomness, message));
}

static void form_digest(const slhdsa_hasher *hasher, uint8_t *out, size_t length, const uint8_t *r,
                        const uint8_t *root, const slhdsa_message *message) {
    DURING(HBS_MESSAGE, real.slhdsa.form->digest(hasher, out, length, r, root, message));
}

/* ---- Any scheme ---- */

hbs_scheme hbs_marking(const hbs_scheme *scheme) {
    static const slhdsa_form form = {form_start, form_hash, form_randomize, form_digest};
    hbs_scheme copy = real = *scheme;
    if (scheme->xmss.engine)
        copy.xmss.engine = marking_engine();
    else if (scheme->slhdsa.form)
        copy.slhdsa.form = &form;
    else
        mark_kernels(&copy.kernels);
    return copy;
}

static void message_again(const hbs_signed *item, bool signing) {
    if (real.xmss.engine)
        xmss_message_again(item, signing);
    else if (!real.slhdsa.form)
        sphincs256_message_again(item, signing);
}

void hbs_marked_keygen(const hbs_scheme *marking, hbs_signed *item) {
    DURING(HBS_REST, hbs_signed_keygen(marking, item));
}

void hbs_marked_sign(const hbs_scheme *marking, hbs_signed *item) {
    DURING(HBS_REST, hbs_signed_sign(marking, item));
    message_again(item, true);
}

bool hbs_marked_verify(const hbs_scheme *marking, const hbs_signed *item) {
    bool valid;
    DURING(HBS_REST, valid = hbs_signed_verify(marking, item));
    message_again(item, false);
    return valid;
}
