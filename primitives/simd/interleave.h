/* Transposes vectors with their type's vec_zip and vec_unzip. `count` is a power of two up to 16.
 *
 *   vec_zip(a, b, half)    a0 b0 a1 b1 ... from the lower (0) or upper (1) halves of a and b
 *   vec_unzip(a, b, odd)   the even (0) or odd (1) words of a, then those of b */

/* Before this, x[i] holds word i of every lane. After it, x holds the lanes one after another. */
HBS_INLINE void vec_interleave(vec *x, size_t count) {
    HBS_EACH (stage, __builtin_ctz((unsigned)count)) {
        vec y[16];
        HBS_EACH (i, count)
            y[i] = vec_zip(x[i / 2], x[count / 2 + i / 2], i % 2);
        HBS_EACH (i, count)
            x[i] = y[i];
    }
}

/* Undoes vec_interleave. */
HBS_INLINE void vec_deinterleave(vec *x, size_t count) {
    HBS_EACH (stage, __builtin_ctz((unsigned)count)) {
        vec y[16];
        HBS_EACH (i, count)
            y[i] = vec_unzip(x[2 * i % count], x[2 * i % count + 1], 2 * i / count);
        HBS_EACH (i, count)
            x[i] = y[i];
    }
}
