/* The compression functions of Table 3 of Bos, Özen and Stam, iterated over whole blocks without
 * padding, as there. Each turns the state v and the block m into the next v. The paper fixes no IV,
 * key, constant or byte order; docs/papers.md lists ours. */
#include "other-primitives/kernels/rijndael.h"

#define KERNEL constructions

/* Multiplies by x, in the little-endian field of one or two vectors. */
HBS_INLINE void twice(vec *out, const vec *x, size_t vecs) {
    const vec signs[2] = {vec_sign64(x[0]), vec_sign64(x[vecs - 1])};
    HBS_EACH (i, vecs) {
        const vec carries = vec_window(signs[1 - i], signs[i], 8);
        const uint64_t reduction = vecs == 1 ? 0x87 : 0x425;
        out[i] = vec_xor(vec_left64(x[i], 1), vec_and(carries, vec_words(i ? 1 : reduction, 1)));
    }
}

HBS_INLINE vec twice128(vec x) {
    twice(&x, &x, 1);
    return x;
}

HBS_INLINE vec multiply(vec a, vec b) {
    const vec reduction = vec_words(0x87, 0), a1 = vec_high64(a, a), b1 = vec_high64(b, b);
    const vec high = vec_clmul(a1, b1);
    const vec middle =
        vec_xor3(vec_clmul(a, b1), vec_clmul(a1, b), vec_clmul(vec_high64(high, high), reduction));
    const vec overflow = vec_clmul(vec_xor(high, vec_high64(middle, middle)), reduction);
    return vec_xor3(vec_clmul(a, b), vec_low64(vec_zero(), middle), overflow);
}

/* Computes x = E(key, x) + x, for n blocks. */
HBS_INLINE void feed_forward(cipher c, vec x[][2], size_t n, vec key[][2], size_t keys) {
    vec y[MOST_KEYS][2];
    HBS_EACH (p, n)
        HBS_EACH (i, BLOCK_VECS(c))
            y[p][i] = x[p][i];
    encrypt(c, y, n, key, keys);
    HBS_EACH (p, n)
        HBS_EACH (i, BLOCK_VECS(c))
            x[p][i] = vec_xor(x[p][i], y[p][i]);
}

#define THE_CONSTANT vec_words(1, 0)

HBS_INLINE void dm(vec *v, const vec *m) {
    vec key[1][2] = {{m[0], m[1]}}, x[1][2] = {{v[0], v[1]}};
    feed_forward(RIJNDAEL256, x, 1, key, 1);
    HBS_EACH (i, 2)
        v[i] = x[0][i];
}

HBS_INLINE void abreast_dm(vec *v, const vec *m) {
    vec key[2][2] = {{v[1], m[0]}, {m[0], v[0]}}, x[2][2] = {{v[0]}, {vec_xor(v[1], vec_ones())}};
    encrypt(AES256, x, 2, key, 2);
    HBS_EACH (i, 2)
        v[i] = vec_xor(v[i], x[i][0]);
}

HBS_INLINE void hirose_dbl(vec *v, const vec *m) {
    vec key[1][2] = {{v[1], m[0]}}, x[2][2] = {{v[0]}, {vec_xor(v[0], THE_CONSTANT)}};
    feed_forward(AES256, x, 2, key, 1);
    HBS_EACH (i, 2)
        v[i] = x[i][0];
}

HBS_INLINE void mdc2(vec *v, const vec *m) {
    vec key[2][2] = {{v[0]}, {v[1]}}, x[2][2] = {{m[0]}, {m[0]}};
    feed_forward(AES128, x, 2, key, 2);
    HBS_EACH (i, 2)
        v[i] = vec_select(x[i][0], x[1 - i][0], vec_words(0, UINT64_MAX));
}

HBS_INLINE void mjh_over(cipher c, vec *v, const vec *m) {
    const vec sum = vec_xor(v[0], v[1]);
    vec key[1][2] = {{m[0], m[KEY_VECS(c) - 1]}}, x[2][2] = {{sum}, {vec_xor(sum, THE_CONSTANT)}};
    feed_forward(c, x, 2, key, 1);
    v[1] = vec_xor3(sum, v[1], twice128(x[1][0]));
    v[0] = x[0][0];
}

#define mjh(v, m) mjh_over(AES128, v, m)
#define mjh_double(v, m) mjh_over(AES256, v, m)

/* The code words are u, w, u + w and u + g(w), where u || w = v || m. */
HBS_INLINE void knudsen_preneel(vec *v, const vec *m) {
    const vec w[3] = {v[3], m[0], m[1]}, g[3] = {w[2], vec_xor(w[0], w[2]), w[1]};
    vec key[4][2], x[4][2];
    HBS_EACH (i, 3) {
        const vec word[4] = {v[i], w[i], vec_xor(v[i], w[i]), vec_xor(v[i], g[i])};
        HBS_EACH (p, 4)
            *(i < 2 ? &key[p][i] : &x[p][0]) = word[p];
    }
    feed_forward(AES256, x, 4, key, 4);
    HBS_EACH (p, 4)
        v[p] = x[p][0];
}

HBS_INLINE void qpb_dbl(vec *v, const vec *m) {
    vec key[1][2] = {{v[0], m[0]}}, x[1][2] = {{v[1]}};
    feed_forward(AES256, x, 1, key, 1);
    v[1] = vec_xor(multiply(vec_xor(multiply(v[1], x[0][0]), v[0]), x[0][0]), m[0]);
    v[0] = x[0][0];
}

/* Computes y = p1(v), p2(m), p3(v + share + y1 + y2). */
HBS_INLINE void three_calls(vec y[3][2], const vec *v, const vec *m, const vec *share) {
    HBS_EACH (i, 2) {
        y[0][i] = v[i];
        y[1][i] = m[i];
    }
    encrypt_fixed(RIJNDAEL256, y, 2, 1, 1);
    HBS_EACH (i, 2)
        y[2][i] = vec_xor(vec_xor3(v[i], share[i], y[1][i]), y[0][i]);
    encrypt_fixed(RIJNDAEL256, y + 2, 1, 3, 1);
}

HBS_INLINE void lp231(vec *v, const vec *m) {
    vec y[3][2], sum[2];
    twice(sum, m, 2);
    three_calls(y, v, m, sum);
    twice(sum, y[1], 2);
    HBS_EACH (i, 2)
        sum[i] = vec_xor3(sum[i], y[0][i], y[2][i]);
    twice(sum, sum, 2);
    HBS_EACH (i, 2)
        v[i] = vec_xor3(v[i], m[i], sum[i]);
}

HBS_INLINE void shrimpton_stam(vec *v, const vec *m) {
    vec y[3][2];
    three_calls(y, v, m, m);
    HBS_EACH (i, 2)
        v[i] = vec_xor3(v[i], y[0][i], y[2][i]);
}

HBS_INLINE void lp362(vec *v, const vec *m) {
    vec y[6][2] = {{v[0]}, {v[1]}, {m[0]}};
    encrypt_fixed(AES128, y, 3, 1, 1);
    const vec a = vec_xor(v[0], y[0][0]), b = vec_xor(v[1], y[1][0]), c = vec_xor(m[0], y[2][0]);
    y[3][0] = a;
    y[4][0] = b;
    encrypt_fixed(AES128, y + 3, 2, 4, 1);
    y[5][0] = vec_xor(c, y[3][0]);
    encrypt_fixed(AES128, y + 5, 1, 6, 1);
    v[0] = vec_xor3(vec_xor3(a, b, c), y[3][0], y[5][0]);
    v[1] = vec_xor3(a, twice128(vec_xor(b, twice128(c))), y[4][0]);
}

HBS_INLINE void lane(vec *v, const vec *m) {
    const vec m02 = vec_xor(m[0], m[2]), both = vec_xor(v[0], v[1]);
    vec y[6][2] = {
        {vec_xor(v[0], vec_xor3(m02, m[1], m[3])), vec_xor(v[1], m02)},
        {vec_xor3(both, m02, m[3]), vec_xor3(v[0], m[1], m[2])},
        {vec_xor3(both, m02, m[1]), vec_xor3(v[0], m[0], m[3])},
        {v[0], v[1]},
        {m[0], m[1]},
        {m[2], m[3]},
    };
    encrypt_fixed(RIJNDAEL256, y, 6, 1, 1);
    vec z[2][2];
    HBS_EACH (p, 2)
        HBS_EACH (i, 2)
            z[p][i] = vec_xor3(y[3 * p][i], y[3 * p + 1][i], y[3 * p + 2][i]);
    encrypt_fixed(RIJNDAEL256, z, 2, 7, 1);
    HBS_EACH (i, 2)
        v[i] = vec_xor(z[0][i], z[1][i]);
}

/* Eight words a0 to a7 become a7, a0 + a7, a1, a2 + a7, a3 + a7, a4, a5, a6. */
HBS_INLINE void luffa_step(vec a[2]) {
    const vec a7 = vec_shuffle(a[1], vec_words(0x0f0e0d0c0f0e0d0c, 0x0f0e0d0c0f0e0d0c));
    const uint64_t odd = 0xffffffff00000000;
    const vec low = vec_xor(vec_window(a[1], a[0], 12), vec_and(a7, vec_words(odd, odd)));
    a[1] = vec_xor(vec_window(a[0], a[1], 12), vec_and(a7, vec_words(~odd, 0)));
    a[0] = low;
}

HBS_INLINE void luffa(vec *v, const vec *m) {
    vec t[2] = {vec_xor3(v[0], v[2], v[4]), vec_xor3(v[1], v[3], v[5])};
    vec injected[2] = {m[0], m[1]}, x[3][2];
    luffa_step(t);
    HBS_EACH (p, 3) {
        HBS_EACH (i, 2)
            x[p][i] = vec_xor3(v[2 * p + i], injected[i], t[i]);
        luffa_step(injected);
    }
    encrypt_fixed(RIJNDAEL256, x, 3, 1, 1);
    HBS_EACH (i, 6)
        v[i] = x[i / 2][i % 2];
}

/* Each row gives the name, the function, and the lengths of its state and its block in vectors. */
#define CONSTRUCTIONS(X)                                                                           \
    X("abreast-dm", abreast_dm, 2, 1)                                                              \
    X("rijndael256-dm", dm, 2, 2)                                                                  \
    X("hirose-dbl", hirose_dbl, 2, 1)                                                              \
    X("knudsen-preneel", knudsen_preneel, 4, 2)                                                    \
    X("lane-star", lane, 2, 4)                                                                     \
    X("lp231", lp231, 2, 2)                                                                        \
    X("lp362", lp362, 2, 1)                                                                        \
    X("luffa-star", luffa, 6, 2)                                                                   \
    X("mdc2", mdc2, 2, 1)                                                                          \
    X("mjh", mjh, 2, 1)                                                                            \
    X("mjh-double", mjh_double, 2, 2)                                                              \
    X("qpb-dbl", qpb_dbl, 2, 1)                                                                    \
    X("shrimpton-stam", shrimpton_stam, 2, 2)

/* Each byte of vector i of the IV is i + 1. */
#define DEFINE_ITERATION(name, compress, state_vecs, block_vecs)                                   \
    DEFINE_CALL(compress, {                                                                        \
        vec v[state_vecs], m[block_vecs];                                                          \
        HBS_EACH (i, state_vecs)                                                                   \
            v[i] = vec_words(UINT64_MAX / 255 * (i + 1), UINT64_MAX / 255 * (i + 1));              \
        for (size_t at = 0; at < context->bytes; at += sizeof m) {                                 \
            read_blocks(m, in + at, block_vecs);                                                   \
            compress(v, m);                                                                        \
        }                                                                                          \
        write_blocks(out, v, state_vecs);                                                          \
    })
CONSTRUCTIONS(DEFINE_ITERATION)

/* clang-format off */
#define DESCRIBE(name, compress, state_vecs, block_vecs)                                           \
    {name, name, .lengths = HBS_MULTIPLES(sizeof(vec[block_vecs])),                                \
     .output_bytes = sizeof(vec[state_vecs]), .call = ONE_CALL(compress)},
/* clang-format on */
static const hbs_primitive primitives[] = {CONSTRUCTIONS(DESCRIBE)};
DEFINE_SET(primitives, expand_fixed_keys);
