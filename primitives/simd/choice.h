/* Chooses, for any function that has kernels, the ones that run on a tier. */
#ifndef HBS_CHOICE_H
#define HBS_CHOICE_H

#include "primitives/cpu/cpu.h"
#include "primitives/simd/backends.h"

/* The kind of a function selects its rows in the table of choice.c. */
typedef enum {
    HBS_KIND_AES = 1 << 0,           /* written over simd/aes.h */
    HBS_KIND_WORDS = 1 << 1,         /* written over simd/words.h */
    HBS_KIND_LANES = 1 << 2,         /* the same, without the two scalar back ends */
    HBS_KIND_SHA256 = 1 << 3,        /* F and H, over words and the SHA-256 instructions */
    HBS_KIND_SHA256_DIGEST = 1 << 4, /* the same for messages of any length */
    HBS_KIND_PLAIN = 1 << 5,         /* one kernel in plain C, which counts as `scalar` */
} hbs_kernel_kind;

typedef struct {
    hbs_kernel_kind kind;
    const char *name; /* each kernel is the symbol hbs_NAME_BACKEND */
    const void *by_backend[HBS_BACKEND_LIMIT];
} hbs_kernel_set;

/* Full batches of lanes go to `wide`. The inputs that are left over go to `narrow` if there are at
 * most `narrow_up_to` of them, because `narrow` is then faster than a partly filled batch. */
typedef struct {
    hbs_isa isa; /* the lowest tier that may make this choice */
    const void *wide, *narrow;
    size_t narrow_up_to;
} hbs_choice;

/* Returns the fastest kernels of tier `isa` or below that `cpu` runs. */
hbs_choice hbs_choose(const hbs_kernel_set *set, hbs_isa isa, hbs_features cpu);

/* clang-format off */
/* Each list applies X to the back ends of one kind that this architecture has. */
#if HBS_X86
#    define HBS_NATIVE_AES(X, ...) X(aesni, __VA_ARGS__) X(vaes256, __VA_ARGS__) X(vaes512, __VA_ARGS__)
#    define HBS_NATIVE_LANES(X, ...) X(avx2, __VA_ARGS__) X(avx512, __VA_ARGS__)
#    define HBS_NATIVE_SCALAR(X, ...) X(bmi2, __VA_ARGS__)
#    define HBS_NATIVE_SHA(X, ...) X(shani, __VA_ARGS__)
#elif HBS_ARM
#    define HBS_NATIVE_AES(X, ...) X(armv8, __VA_ARGS__)
#    define HBS_NATIVE_LANES(X, ...) X(neon, __VA_ARGS__)
#    define HBS_NATIVE_SCALAR(X, ...)
#    define HBS_NATIVE_SHA(X, ...) X(armsha, __VA_ARGS__)
#else
#    define HBS_NATIVE_AES(X, ...)
#    define HBS_NATIVE_LANES(X, ...)
#    define HBS_NATIVE_SCALAR(X, ...)
#    define HBS_NATIVE_SHA(X, ...)
#endif
#define HBS_BACKENDS_AES(X, ...) X(bitsliced, __VA_ARGS__) HBS_NATIVE_AES(X, __VA_ARGS__)
#define HBS_BACKENDS_LANES(X, ...) X(generic, __VA_ARGS__) HBS_NATIVE_LANES(X, __VA_ARGS__)
#define HBS_BACKENDS_WORDS(X, ...)                                                                 \
    HBS_BACKENDS_LANES(X, __VA_ARGS__) X(scalar, __VA_ARGS__) HBS_NATIVE_SCALAR(X, __VA_ARGS__)
#define HBS_BACKENDS_SHA256(X, ...) HBS_BACKENDS_WORDS(X, __VA_ARGS__) HBS_NATIVE_SHA(X, __VA_ARGS__)
#define HBS_BACKENDS_SHA256_DIGEST HBS_BACKENDS_SHA256

#define HBS_DECLARE_KERNEL(backend, type, name) extern const type hbs_##name##_##backend;
#define HBS_LIST_KERNEL(backend, name) [HBS_UNIT_##backend] = &hbs_##name##_##backend,

/* Defines hbs_NAME_set, which holds the kernels hbs_NAME_BACKEND of that type. `kind` is the end of
 * a name in hbs_kernel_kind, such as AES. */
#define HBS_DEFINE_KERNEL_SET(type, name, kind)                                                    \
    HBS_BACKENDS_##kind(HBS_DECLARE_KERNEL, type, name)                                            \
    static const hbs_kernel_set hbs_##name##_set = {                                               \
        HBS_KIND_##kind, #name, {HBS_BACKENDS_##kind(HBS_LIST_KERNEL, name)}}
/* clang-format on */

#endif
