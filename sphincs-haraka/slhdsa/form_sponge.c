/* The form of SPHINCS+-Haraka-simple, version 3.1, over the permutation of any AES hash. */
#include "sphincs-haraka/slhdsa/hash.h"

enum { RATE = sizeof(hbs_node) };

/* Holds the state of the sponge S for one message. */
typedef struct {
    const hbs_sponge *kernel;
    const hbs_aes_constant *constants;
    hbs_node state[2], block;
    size_t held; /* bytes of `block`, whose others are zero */
} sponge;

static sponge begin(const slhdsa_hasher *hasher, const hbs_aes_constant *constants) {
    return (sponge){.kernel = hasher->kernels->narrow->sponge, .constants = constants};
}

static void absorb_block(sponge *s) {
    s->kernel->absorb(s->state, s->block.bytes, 1, s->constants);
    s->block = (hbs_node){{0}};
    s->held = 0;
}

static void absorb(sponge *s, const uint8_t *bytes, size_t length) {
    for (size_t taken; length > 0; bytes += taken, length -= taken) {
        if (s->held == 0 && length >= RATE) {
            taken = length - length % RATE;
            s->kernel->absorb(s->state, bytes, taken / RATE, s->constants);
            continue;
        }
        taken = hbs_min(length, RATE - s->held);
        memcpy(s->block.bytes + s->held, bytes, taken);
        s->held += taken;
        if (s->held == RATE)
            absorb_block(s);
    }
}

static void squeeze(sponge *s, uint8_t *out, size_t length) {
    static const uint8_t marks[2 * RATE] = {[RATE] = 0x1f}, end[RATE] = {[RATE - 1] = 0x80};
    /* The whole block is written at once, because the kernel's load would stall on single bytes. */
    const uint8_t *mark = marks + RATE - s->held;
    for (size_t i = 0; i < RATE; i++)
        s->block.bytes[i] ^= mark[i] ^ end[i];
    for (size_t at = 0; at < length; at += RATE) {
        absorb_block(s);
        memcpy(out + at, s->state, hbs_min(RATE, length - at));
    }
}

/* Derives the round constants from PK.seed. Both engines do this once for each operation. */
static void start(slhdsa_hasher *hasher) {
    const hbs_kernel *wide = hasher->kernels->wide;
    hbs_aes_constant *constants = hasher->key.constants;
    uint8_t blocks[HBS_SPONGE_MOST_CONSTANTS][16];
    sponge s = begin(hasher, wide->sponge->constants);
    absorb(&s, hasher->public_seed, hasher->set->n);
    squeeze(&s, (uint8_t *)blocks, wide->sponge->constant_count * sizeof *blocks);
    for (size_t i = 0; i < wide->sponge->constant_count; i++)
        for (size_t at = 0; at < sizeof constants->bytes; at += sizeof *blocks)
            memcpy(constants[i].bytes + at, blocks[i], sizeof *blocks);

    hasher->f = (slhdsa_lanes){{wide->layout, wide->sponge->f}, constants};
    hasher->t = (slhdsa_lanes){{wide->layout, wide->sponge->t}, constants};
}

static void hash(const slhdsa_hasher *hasher, uint8_t *out, const hbs_node *address,
                 const uint8_t *values, size_t count) {
    const size_t n = hasher->set->n;
    if (count == 1) {
        hbs_node nodes[2] = {*address};
        slhdsa_copy(nodes[1].bytes, values, n);
        hasher->kernels->narrow->sponge->h(nodes, nodes, hasher->key.constants);
        slhdsa_copy(out, nodes->bytes, n);
        return;
    }
    const hbs_kernel *narrow = hasher->kernels->narrow;
    if (count == 2 && narrow->layout.lanes == 1) { /* the state then stays in registers */
        hbs_row addresses, pair[2];
        addresses.nodes[0] = *address;
        HBS_EACH (i, 2)
            slhdsa_copy(pair[i].nodes->bytes, values + i * n, n);
        narrow->sponge->t(pair, &(hbs_tweak){hasher->key.constants, n, &addresses, {{0}}}, pair, 2,
                          1);
        slhdsa_copy(out, pair->nodes->bytes, n);
        return;
    }
    sponge s = begin(hasher, hasher->key.constants);
    absorb(&s, address->bytes, sizeof *address);
    absorb(&s, values, slhdsa_values_bytes(hasher->set, count));
    squeeze(&s, out, n);
}

/* Computes S(first || second || M, length). Version 3.1 has no context strings. */
static void hash_message(const slhdsa_hasher *hasher, uint8_t *out, size_t length,
                         const uint8_t *first, const uint8_t *second,
                         const slhdsa_message *message) {
    sponge s = begin(hasher, hasher->key.constants);
    absorb(&s, first, hasher->set->n);
    absorb(&s, second, hasher->set->n);
    _Static_assert(sizeof s <= sizeof *message->save, "a saved state must fit");
    if (message->resume)
        memcpy(&s, message->resume, sizeof s);
    absorb(&s, message->bytes, message->length);
    if (message->save)
        memcpy(message->save, &s, sizeof s);
    squeeze(&s, out, length);
}

static void randomize(const slhdsa_hasher *hasher, uint8_t *r, const uint8_t *secret,
                      const uint8_t *randomness, const slhdsa_message *message) {
    hash_message(hasher, r, hasher->set->n, secret, randomness, message);
}

const slhdsa_form hbs_slhdsa_sponge = {start, hash, randomize, hash_message};
