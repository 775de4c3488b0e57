/* Defines the order in which several batches take the stages of a permutation. Include it after the
 * vector type.
 *
 * Batches that go in step give the core a run of AES rounds and then a run of shuffles, and each
 * run leaves the other's ports idle. Staggered, some batches shuffle while the others have their
 * rounds. That holds the keys of a whole round at once, so it takes 32 registers. */
#ifndef HBS_VEC_STAGES_H
#define HBS_VEC_STAGES_H

#if defined(VEC_REGISTERS) && VEC_REGISTERS == 32
#    define VEC_STAGGERS true
#else
#    define VEC_STAGGERS false
#endif

/* Staggered batches are spread evenly over the stages of one round. */
#define VEC_LAG(p, n, stages) (VEC_STAGGERS ? (size_t)(p) * (stages) / (n) : 0)

/* Loops over each `stage` of each `round`, for each batch p of n. */
#define HBS_EACH_STAGE(round, rounds, stage, stages, p, n)                                         \
    HBS_EACH_ROUND (vec_round, (rounds) + VEC_STAGGERS)                                            \
        HBS_EACH (vec_stage, stages)                                                               \
            HBS_EACH (p, n)                                                                        \
                for (size_t stage = (vec_stage + (stages) - VEC_LAG(p, n, stages)) % (stages),     \
                            (round) = vec_round - ((stage) > vec_stage);                           \
                     (round) < (rounds); (round) = SIZE_MAX)

/* Ends a stage on `count` vectors. Without it, gcc's scheduler would undo the staggering. */
HBS_INLINE void vec_end_stage(vec *x, size_t count) {
#if VEC_STAGGERS && !defined(__clang__) && !defined(HBS_SMALL_CODE)
    HBS_EACH (i, count)
        __asm__ volatile("" : : "v"(x[i]));
#else
    (void)x;
    (void)count;
#endif
}

#endif
