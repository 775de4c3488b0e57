/* This part of kernel_body.h makes the hbs_sponge of a hash that uses davies_meyer.h. */

/* tweak->change never affects the first block of an address, which holds the layer and the tree. */
HBS_INLINE void load_addresses(vec x[][4], const hbs_tweak *tweak, size_t lane, size_t n) {
    const vec change = broadcast_word(&tweak->change, 1);
    HBS_EACH (p, n) {
        const hbs_node *address = tweak->addresses->nodes + lane + p * VEC_LANES;
        x[p][0] = vec_load(address, 0);
        x[p][1] = vec_xor(vec_load(address, 1), change);
        x[p][2] = x[p][3] = vec_zero();
    }
}

/* With values of one block, the compiler shares the first rounds of the zero block among
 * the batches, and drops the last rounds of the blocks that the result does not take. */
HBS_INLINE void f_in_flight(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t lane,
                            size_t blocks, size_t n) {
    vec x[H_IN_FLIGHT][4];
    load_addresses(x, tweak, lane, n);
    HBS_EACH (p, n)
        HBS_EACH (i, blocks)
            x[p][2 + i] = vec_load(in->nodes + lane + p * VEC_LANES, i);
    if (blocks == 2 && tweak->n == 24)
        HBS_EACH (p, n)
            x[p][3] = vec_low64(x[p][3], vec_zero());
    hash_h_with(x, n, tweak->key, false);
    HBS_EACH (p, n)
        HBS_EACH (i, blocks)
            vec_store(out->nodes + lane + p * VEC_LANES, i, x[p][i]);
}

static void sponge_f(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                     size_t lanes) {
    (void)count;
    size_t lane = 0, batches = (lanes + VEC_LANES - 1) / VEC_LANES;
#define NARROW_F(n) (f_in_flight(out, tweak, in, lane, 1, n), lane += VEC_LANES * (n))
#define WIDE_F(n) (f_in_flight(out, tweak, in, lane, 2, n), lane += VEC_LANES * (n))
    if (tweak->n == 16)
        IN_GROUPS(batches, H_IN_FLIGHT, NARROW_F);
    else
        IN_GROUPS(batches, H_IN_FLIGHT, WIDE_F);
}

/* Returns bytes `at` to `at` + 7 of a string of 24-byte values, in the lower half of a block. */
HBS_INLINE vec half_block(const hbs_row *in, size_t lane, size_t at) {
    const vec x = vec_load(in[at / 24].nodes + lane, at % 24 / 16);
    return at % 24 == 8 ? vec_high64(x, x) : x;
}

/* XORs bytes `at` to `at` + 15 of the values into block i. Bytes from `length` on count as zero. */
HBS_INLINE void add_block(vec x[][4], size_t i, const hbs_row *in, size_t lane, size_t value_bytes,
                          size_t at, size_t length, size_t n) {
    if (at >= length)
        return;
    if (value_bytes == 24) {
        HBS_EACH (p, n) {
            const size_t first = lane + p * VEC_LANES;
            const vec upper = at + 8 < length ? half_block(in, first, at + 8) : vec_zero();
            x[p][i] = vec_xor(x[p][i], vec_low64(half_block(in, first, at), upper));
        }
        return;
    }
    const hbs_node *batches = in[value_bytes == 16 ? at / 16 : at / 32].nodes + lane;
    HBS_EACH (p, n)
        x[p][i] = vec_xor(x[p][i], vec_load(batches + p * VEC_LANES, value_bytes == 16 ? 0 : i));
}

HBS_INLINE void t_in_flight(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                            size_t lane, size_t n) {
    static const hbs_node paddings[] = {{{[0] = 0x1f, [31] = 0x80}},
                                        {{[8] = 0x1f, [31] = 0x80}},
                                        {{[16] = 0x1f, [31] = 0x80}},
                                        {{[24] = 0x1f, [31] = 0x80}}};
    const size_t length = count * tweak->n;
    vec x[H_IN_FLIGHT][4];
    load_addresses(x, tweak, lane, n);
    for (size_t at = 0;; at += sizeof(hbs_node)) {
        permute512(x, n, hbs_opaque(tweak->key));
        if (at > length)
            break;
        HBS_EACH (i, 2)
            add_block(x, i, in, lane, tweak->n, at + 16 * i, length, n);
        if (length - at < sizeof(hbs_node))
            HBS_EACH (i, 2)
                HBS_EACH (p, n)
                    x[p][i] = vec_xor(x[p][i], broadcast_word(&paddings[(length - at) / 8], i));
    }
    store_results(out->nodes + lane, x, n);
}

static void sponge_t(hbs_row *out, const hbs_tweak *tweak, const hbs_row *in, size_t count,
                     size_t lanes) {
    size_t lane = 0, batches = (lanes + VEC_LANES - 1) / VEC_LANES;
#define T(n) (t_in_flight(out, tweak, in, count, lane, n), lane += VEC_LANES * (n))
    IN_GROUPS(batches, H_IN_FLIGHT, T);
}

HBS_INLINE void store_first_lane(hbs_node *out, const vec x[2]) {
    hbs_node batch[VEC_LANES];
    HBS_EACH (i, 2)
        vec_store(batch, i, x[i]);
    hbs_get_lane((hbs_layout)KERNEL_LAYOUT, out, batch, 0);
}

static void sponge_h(hbs_node *out, const hbs_node in[2], const hbs_aes_constant *constants) {
    vec x[1][4];
    HBS_EACH (i, 4)
        x[0][i] = broadcast_word(&in[i / 2], i % 2);
    hash_h_with(x, 1, constants, false);
    store_first_lane(out, x[0]);
}

static void sponge_absorb(hbs_node state[2], const uint8_t *blocks, size_t count,
                          const hbs_aes_constant *constants) {
    vec x[1][4];
    HBS_EACH (i, 4)
        x[0][i] = broadcast_word(&state[i / 2], i % 2);
    for (; count > 0; count--, blocks += sizeof(hbs_node)) {
        HBS_EACH (i, 2)
            x[0][i] = vec_xor(x[0][i], vec_broadcast(blocks + 16 * i));
        permute512(x, 1, hbs_opaque(constants));
    }
    HBS_EACH (i, 2)
        store_first_lane(&state[i], x[0] + 2 * i);
}

_Static_assert(HBS_COUNT(H_CONSTANTS) <= HBS_SPONGE_MOST_CONSTANTS, "a key must hold them");
static const hbs_sponge sponge = {
    .constants = H_CONSTANTS,
    .constant_count = HBS_COUNT(H_CONSTANTS),
    .f = sponge_f,
    .t = sponge_t,
    .h = sponge_h,
    .absorb = sponge_absorb,
};
