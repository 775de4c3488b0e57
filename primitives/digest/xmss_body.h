/* The chains of XMSS with SHA-256 and n = 32 (RFC 8391, section 3.1.2). A step is four blocks. They
 * stay words from one to the next, and three of them start with rounds that all steps share.
 *
 * A `part` is a register of a state or a message. Include this after:
 *
 *   part, NODE_PARTS                  the type, and how many of them hold eight words
 *   SCHEDULE_PARTS                    the room of a block, with what the rounds keep after it
 *   PART_LANES, PARTS_IN_FLIGHT       the chains in a part, and how many such to hash at once
 *   load_part(row, lane, i), store_part(row, lane, i, x), broadcast_part(node, i)
 *   part_of(words), add_parts(a, b)
 *   state_of(s, words), digest_part(s, i)
 *   first_rounds(s, w, from, to, n)   of n blocks, the rounds of parts `from` to `to` - 1, below 8
 *   later_rounds(s, w, n)             the other 56 */

enum {
    PART_WORDS = 8 / NODE_PARTS,
    CHAIN_PARTS = 6 / PART_WORDS, /* of an address, before its step and keyAndMask */
};

/* Both PRF and F hash 96 bytes. */
static const uint32_t padding_of_96[8] = {0x80000000, [7] = 8 * 96};

typedef struct {
    part prf[NODE_PARTS];                         /* after the block of toByte(3, 32) || SEED */
    part iv[NODE_PARTS], after_zeros[NODE_PARTS]; /* F starts with toByte(0, 32) */
    part change[NODE_PARTS];
} shared_parts;

HBS_INLINE void start_block(part s[NODE_PARTS], const part state[NODE_PARTS]) {
    HBS_EACH (i, NODE_PARTS)
        s[i] = state[i];
}

/* Runs the rounds that are left after those of `done` parts. */
HBS_INLINE void last_rounds(part s[][NODE_PARTS], part w[][SCHEDULE_PARTS], size_t done, size_t n) {
    first_rounds(s, w, done, NODE_PARTS, n);
    later_rounds(s, w, n);
}

HBS_INLINE void end_block(part s[NODE_PARTS], const part state[NODE_PARTS]) {
    HBS_EACH (i, NODE_PARTS)
        s[i] = add_parts(s[i], state[i]);
}

HBS_INLINE void end_hash(part digest[NODE_PARTS], part s[NODE_PARTS],
                         const part state[NODE_PARTS]) {
    end_block(s, state);
    HBS_EACH (i, NODE_PARTS)
        digest[i] = digest_part(s, i);
}

/* Computes PRF of the addresses with this step and keyAndMask. `heads` are the states after the
 * rounds that all steps of a chain share. */
HBS_INLINE void derive(part out[][NODE_PARTS], const shared_parts *shared, part heads[][NODE_PARTS],
                       part addresses[][NODE_PARTS], uint32_t step, uint32_t key_and_mask,
                       part w[][SCHEDULE_PARTS], size_t n) {
    const uint32_t change[8] = {[6] = step, [7] = key_and_mask};
    part s[PARTS_IN_FLIGHT][NODE_PARTS];
    HBS_EACH (p, n) {
        start_block(s[p], heads[p]);
        HBS_EACH (i, NODE_PARTS) {
            w[p][i] = addresses[p][i] ^ part_of(change + i * PART_WORDS);
            w[p][NODE_PARTS + i] = part_of(padding_of_96 + i * PART_WORDS);
        }
    }
    last_rounds(s, w, CHAIN_PARTS, n);
    HBS_EACH (p, n)
        end_hash(out[p], s[p], shared->prf);
}

/* Computes values = F(keys, values ^ masks). */
HBS_INLINE void keyed_f(part values[][NODE_PARTS], const shared_parts *shared,
                        part keys[][NODE_PARTS], part masks[][NODE_PARTS], part w[][SCHEDULE_PARTS],
                        size_t n) {
    part middle[PARTS_IN_FLIGHT][NODE_PARTS], s[PARTS_IN_FLIGHT][NODE_PARTS];
    HBS_EACH (p, n) {
        start_block(s[p], shared->after_zeros);
        HBS_EACH (i, NODE_PARTS) {
            w[p][i] = (part){0};
            w[p][NODE_PARTS + i] = keys[p][i];
        }
    }
    last_rounds(s, w, NODE_PARTS, n);
    HBS_EACH (p, n) {
        end_block(s[p], shared->iv);
        start_block(middle[p], s[p]);
        HBS_EACH (i, NODE_PARTS) {
            w[p][i] = values[p][i] ^ masks[p][i];
            w[p][NODE_PARTS + i] = part_of(padding_of_96 + i * PART_WORDS);
        }
    }
    last_rounds(s, w, 0, n);
    HBS_EACH (p, n)
        end_hash(values[p], s[p], middle[p]);
}

HBS_INLINE void xmss_in_flight(hbs_row *row, const hbs_xmss_steps *steps,
                               const shared_parts *shared, size_t lane, size_t n) {
    part values[PARTS_IN_FLIGHT][NODE_PARTS], heads[PARTS_IN_FLIGHT][NODE_PARTS];
    part addresses[PARTS_IN_FLIGHT][NODE_PARTS];
    /* All blocks share this buffer. At 512 bits, a buffer for each would outgrow the part of the
     * stack that is wiped. */
    part w[PARTS_IN_FLIGHT][SCHEDULE_PARTS];
    HBS_EACH (p, n) {
        start_block(heads[p], shared->prf);
        HBS_EACH (i, NODE_PARTS) {
            values[p][i] = load_part(row, lane + p * PART_LANES, i);
            w[p][i] = addresses[p][i] =
                load_part(steps->addresses, lane + p * PART_LANES, i) ^ shared->change[i];
        }
    }
    first_rounds(heads, w, 0, CHAIN_PARTS, n);

    for (uint32_t step = steps->from; step < steps->to; step++) {
        part derived[2][PARTS_IN_FLIGHT][NODE_PARTS];
        HBS_ROLLED
        for (uint32_t key_and_mask = 0; key_and_mask < 2; key_and_mask++)
            derive(derived[key_and_mask], shared, heads, addresses, step, key_and_mask, w, n);
        keyed_f(values, shared, derived[0], derived[1], w, n);
    }
    HBS_EACH (p, n)
        HBS_EACH (i, NODE_PARTS)
            store_part(row, lane + p * PART_LANES, i, values[p][i]);
}

static void xmss_steps(hbs_row *row, const hbs_xmss_steps *steps, size_t lanes) {
    shared_parts shared;
    HBS_EACH (i, NODE_PARTS)
        shared.change[i] = broadcast_part(steps->change, i);
    state_of(shared.prf, steps->prf->state.words32);
    state_of(shared.iv, sha256_iv);
    part zeros[1][SCHEDULE_PARTS];
    HBS_EACH (i, NODE_PARTS)
        zeros[0][i] = (part){0};
    start_block(shared.after_zeros, shared.iv);
    first_rounds(&shared.after_zeros, zeros, 0, NODE_PARTS, 1);

    const size_t at_once = (size_t)PARTS_IN_FLIGHT * PART_LANES;
    size_t lane = 0;
    for (; lane + at_once - PART_LANES < lanes; lane += at_once)
        xmss_in_flight(row, steps, hbs_opaque(&shared), lane, PARTS_IN_FLIGHT);
    if (PARTS_IN_FLIGHT > 1 && lane < lanes)
        xmss_in_flight(row, steps, &shared, lane, 1);
}

#define XMSS_STEPS xmss_steps
