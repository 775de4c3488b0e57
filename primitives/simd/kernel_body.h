/* Makes an hbs_kernel of a hash that is written over a vector type. Include it last, after:
 *
 *   simd/aes.h or simd/words.h   the vector type
 *   KERNEL_HASH                  the hash's name; the kernel is hbs_<hash>_<back end>
 *   F_IN_FLIGHT, H_IN_FLIGHT     how many batches to hash at once, from 1 to 8: enough to hide the
 *                                latency of a round, and few enough to stay in registers
 *   hash_f(x, n)                 sets x[p] = F(x[p]) for n batches of NODE_VECS vectors each
 *   hash_h(x, n)                 does the same for H, where x[p] has twice as many vectors and its
 *                                first half gets the result
 *
 * A hash may also define these:
 *
 *   H_PREPARES_LEFT       if it has its own hash_h_after, which uses hbs_left's `prepared`
 *   H_IS_NEVER_FOLDED     if its kernel needs no `extend`
 *   HASH_H_AS_PUBLISHED   the H of the kernel's `as_published` */
#include "primitives/simd/kernel.h"

#if !defined(VEC_WALKS_BY_STEP)
#    define VEC_WALKS_BY_STEP(steps) false
#endif

HBS_INLINE vec broadcast_word(const hbs_node *node, size_t i) {
    return vec_broadcast(node->bytes + i * sizeof *node / NODE_VECS);
}

HBS_INLINE void mask_batches(vec x[][NODE_VECS], const hbs_node *mask, size_t n) {
    HBS_EACH (i, NODE_VECS) {
        const vec mask_word = broadcast_word(mask, i);
        HBS_EACH (p, n)
            x[p][i] = vec_xor(x[p][i], mask_word);
    }
}

HBS_INLINE void step_batches(vec x[][NODE_VECS], const hbs_node *masks, size_t steps, size_t n) {
#if HBS_UNIT_IS(vaes512)
    /* One three-input XOR applies this step's feed-forward and the next step's mask. */
    static const hbs_node zeros;
    const hbs_node *after_last = hbs_opaque(&zeros);
    mask_batches(x, steps > 0 ? masks : after_last, n);
    for (size_t s = 0; s < steps; s++) {
        hash_f(x, n);
        mask_batches(x, s + 1 < steps ? &masks[s + 1] : after_last, n);
    }
#else
    for (size_t s = 0; s < steps; s++) {
        mask_batches(x, &masks[s], n);
        hash_f(x, n);
    }
#endif
}

HBS_INLINE void chains_in_flight(hbs_node *out, const hbs_node *in, const hbs_node *masks,
                                 size_t steps, size_t n) {
    vec x[F_IN_FLIGHT][NODE_VECS];
    HBS_EACH (p, n)
        HBS_EACH (i, NODE_VECS)
            x[p][i] = vec_load(in + p * VEC_LANES, i);
    step_batches(x, masks, steps, n);
    HBS_EACH (p, n)
        HBS_EACH (i, NODE_VECS)
            vec_store(out + p * VEC_LANES, i, x[p][i]);
}

/* Loads the left (0) or right (1) input of H. */
HBS_INLINE void load_side(vec x[][2 * NODE_VECS], size_t side, const hbs_node *in, size_t stride,
                          const hbs_node *mask, size_t n) {
    HBS_EACH (i, NODE_VECS) {
        const vec mask_word = broadcast_word(mask, i);
        HBS_EACH (p, n)
            x[p][side * NODE_VECS + i] = vec_xor(vec_load(in + p * stride, i), mask_word);
    }
}

HBS_INLINE void store_results(hbs_node *out, vec x[][2 * NODE_VECS], size_t n) {
    HBS_EACH (p, n)
        HBS_EACH (i, NODE_VECS)
            vec_store(out + p * VEC_LANES, i, x[p][i]);
}

HBS_INLINE void join_in_flight(hbs_node *out, const hbs_node *left, const hbs_node *right,
                               size_t stride, const hbs_node masks[2], bool as_published,
                               size_t n) {
    vec x[H_IN_FLIGHT][2 * NODE_VECS];
    load_side(x, 0, left, stride, &masks[0], n);
    load_side(x, 1, right, stride, &masks[1], n);
#if defined(HASH_H_AS_PUBLISHED)
    if (as_published)
        HASH_H_AS_PUBLISHED(x, n);
#endif
    if (!as_published)
        hash_h(x, n);
    store_results(out, x, n);
}

/* A small group is bound by latency, so 8 batches go as 4 + 4 rather than as 6 + 2. */
HBS_INLINE bool takes_full_group(size_t batches, size_t most) {
    const size_t halved = most == 3 ? 4 : most > 4 && most < 8 ? 8 : 0;
    return batches >= most && batches != halved;
}

/* Runs `step(n)` on groups of n batches: `most` at a time, then the rest in powers of two. */
#define IN_GROUPS(batches, most, step)                                                             \
    do {                                                                                           \
        for (; takes_full_group(batches, most); (batches) -= (most))                               \
            step(most);                                                                            \
        for (; (most) > 4 && (batches) >= 4; (batches) -= 4)                                       \
            step((most) > 4 ? 4 : 1);                                                              \
        for (; (most) > 2 && (batches) >= 2; (batches) -= 2)                                       \
            step((most) > 2 ? 2 : 1);                                                              \
        if ((most) > 1 && (batches) == 1)                                                          \
            step(1);                                                                               \
    } while (0)

HBS_INLINE void chains_in_groups(hbs_node *out, const hbs_node *in, size_t batches,
                                 const hbs_node *masks, size_t steps) {
    size_t at = 0;
#define CHAINS(n) (chains_in_flight(out + at, in + at, masks, steps, n), at += VEC_LANES * (n))
    IN_GROUPS(batches, F_IN_FLIGHT, CHAINS);
}

/* Either a group stays in registers for all steps, or all groups take each step in turn through the
 * cache. In the second way, the last rounds of one group overlap the first rounds of the next. */
static void chains(hbs_node *out, const hbs_node *in, size_t batches, const hbs_node *masks,
                   size_t steps) {
    if (!VEC_WALKS_BY_STEP(steps))
        chains_in_groups(out, in, batches, masks, steps);
    else if (steps == 0)
        memmove(out, in, batches * VEC_LANES * sizeof *in);
    else
        for (size_t s = 0; s < steps; s++, in = out)
            chains_in_groups(out, in, batches, &masks[s], 1);
}

HBS_INLINE void join_in_groups(hbs_node *out, const hbs_node *left, const hbs_node *right,
                               size_t stride, size_t batches, const hbs_node mask[2],
                               bool as_published) {
    size_t at = 0;
#define JOIN(n)                                                                                    \
    (join_in_flight(out + at, left + at * stride, right + at * stride, stride * VEC_LANES, mask,   \
                    as_published, n),                                                              \
     at += VEC_LANES * (n))
    IN_GROUPS(batches, H_IN_FLIGHT, JOIN);
}

static void join(hbs_node *out, const hbs_node *left, const hbs_node *right, size_t stride,
                 size_t batches, const hbs_node mask[2]) {
    join_in_groups(out, left, right, stride, batches, mask, false);
}

#if !defined(H_IS_NEVER_FOLDED)
#    if !defined(H_PREPARES_LEFT)
/* Every batch gets the same left vectors, so the compiler does their first rounds once. */
HBS_INLINE void hash_h_after(const hbs_left *left, vec x[][2 * NODE_VECS], size_t n) {
    HBS_EACH (i, NODE_VECS) {
        const vec shared = broadcast_word(&left->node, i);
        HBS_EACH (p, n)
            x[p][i] = shared;
    }
    hash_h(x, n);
}
#    endif

HBS_INLINE void extend_in_flight(hbs_node *out, const hbs_left *left, const hbs_node *right,
                                 const hbs_node *mask, bool xor_into, size_t n) {
    vec x[H_IN_FLIGHT][2 * NODE_VECS];
    load_side(x, 1, right, VEC_LANES, mask, n);
    hash_h_after(left, x, n);
    if (xor_into)
        HBS_EACH (p, n)
            HBS_EACH (i, NODE_VECS)
                x[p][i] = vec_xor(x[p][i], vec_load(out + p * VEC_LANES, i));
    store_results(out, x, n);
}

static void extend(hbs_node *out, const hbs_left *left, const hbs_node *right, size_t batches,
                   const hbs_node *mask, bool xor_into) {
    size_t at = 0;
#    define EXTEND(n)                                                                              \
        (extend_in_flight(out + at, left, right + at, mask, xor_into, n), at += VEC_LANES * (n))
    IN_GROUPS(batches, H_IN_FLIGHT, EXTEND);
}
#endif

/* Sorts items of `arity` nodes into `arity` batches at a time, or back. */
HBS_INLINE void change_layout(hbs_node *out, const hbs_node *in, size_t batches, size_t arity,
                              bool packing) {
    for (; batches > 0; batches--, in += arity * VEC_LANES, out += arity * VEC_LANES) {
#if VEC_HAS_ZIP
        vec x[2 * NODE_VECS];
        HBS_EACH (i, arity * NODE_VECS)
            x[i] = vec_load(in, i);
        (packing ? vec_deinterleave : vec_interleave)(x, arity * NODE_VECS);
        HBS_EACH (i, arity * NODE_VECS)
            vec_store(out, i, x[i]);
#else /* batches are plain nodes, so only pairs need sorting */
        (void)packing;
        hbs_node x[2 * VEC_LANES];
        memcpy(x, in, arity * VEC_LANES * sizeof *in);
        HBS_EACH (i, arity * VEC_LANES)
            out[i % arity * VEC_LANES + i / arity] = x[i];
#endif
    }
}

static void pack(hbs_node *out, const hbs_node *in, size_t batches) {
    change_layout(out, in, batches, 1, true);
}

static void pack_pairs(hbs_node *out, const hbs_node *in, size_t batches) {
    change_layout(out, in, batches, 2, true);
}

static void unpack(hbs_node *out, const hbs_node *in, size_t batches) {
    change_layout(out, in, batches, 1, false);
}

#define KERNEL_LAYOUT {VEC_LANES, VEC_HAS_ZIP ? sizeof(hbs_node) / NODE_VECS : sizeof(hbs_node)}

#if defined(H_HAS_SPONGE)
#    include "primitives/simd/sponge.h"
#endif

#define HBS_KERNEL_BASICS                                                                          \
    .name = HBS_STRING(HBS_UNIT), .layout = KERNEL_LAYOUT, .pack = pack, .pack_pairs = pack_pairs, \
    .unpack = unpack

#if defined(HASH_H_AS_PUBLISHED)
static void join_as_published(hbs_node *out, const hbs_node *left, const hbs_node *right,
                              size_t stride, size_t batches, const hbs_node mask[2]) {
    join_in_groups(out, left, right, stride, batches, mask, true);
}

static void chains_in_registers(hbs_node *out, const hbs_node *in, size_t batches,
                                const hbs_node *masks, size_t steps) {
    chains_in_groups(out, in, batches, masks, steps);
}

static const hbs_kernel published = {
    .chains = chains_in_registers, .join = join_as_published, HBS_KERNEL_BASICS};
#endif

const hbs_kernel HBS_KERNEL_SYMBOL(KERNEL_HASH) = {
    .chains = chains,
    .join = join,
#if !defined(H_IS_NEVER_FOLDED)
    .extend = extend,
#endif
#if defined(H_HAS_SPONGE)
    .sponge = &sponge,
#endif
#if defined(HASH_H_AS_PUBLISHED)
    .as_published = &published,
#endif
    HBS_KERNEL_BASICS,
};
