/* Checks the macros of a plug-in, works out its kind, and gives it its vector type. Each message
 * starts with the macro at fault, so that hbsbench can point to the line that defines it. */

#if !defined(HBS_PLUGIN_VERSION) || !defined(HBS_PLUGIN_NAME)
#    error "HBS_PLUGIN_VERSION and HBS_PLUGIN_NAME must be defined before hbs_plugin.h is included"
#elif HBS_PLUGIN_VERSION != 1 && HBS_PLUGIN_VERSION != 2
#    error "HBS_PLUGIN_VERSION must be 1 or 2, the versions of the interface that this hbsbench has"
#endif

/* ---- The kind ---- */

#if defined(HBS_PLUGIN_PERMUTATION) || defined(HBS_PLUGIN_COMPRESSION)
#    define HBS_PLUGIN_HAS_BLOCKS 1
#else
#    define HBS_PLUGIN_HAS_BLOCKS 0
#endif

#if defined(HBS_PLUGIN_XOF) || defined(HBS_PLUGIN_DIGEST)
#    define HBS_PLUGIN_HAS_FUNCTION 1
#else
#    define HBS_PLUGIN_HAS_FUNCTION 0
#endif

#define HBS_PLUGIN_IS_DIGEST (HBS_PLUGIN_HAS_BLOCKS || HBS_PLUGIN_HAS_FUNCTION)
#if HBS_PLUGIN_IS_DIGEST || defined(HBS_PLUGIN_AES_PERMUTATION)
#    define HBS_PLUGIN_IS_SHORT 0
#else
#    define HBS_PLUGIN_IS_SHORT 1
#endif

#if HBS_PLUGIN_VERSION == 1 && !HBS_PLUGIN_IS_SHORT
#    error "HBS_PLUGIN_VERSION must be 2 for this kind of plug-in"
#elif defined(HBS_PLUGIN_VECTOR_AES) && defined(HBS_PLUGIN_VECTOR_WORDS)
#    error "HBS_PLUGIN_VECTOR_AES and HBS_PLUGIN_VECTOR_WORDS exclude each other; define one"
#elif defined(HBS_PLUGIN_XOF) && defined(HBS_PLUGIN_DIGEST)
#    error "HBS_PLUGIN_XOF and HBS_PLUGIN_DIGEST exclude each other; define one"
#elif defined(HBS_PLUGIN_PERMUTATION) && defined(HBS_PLUGIN_COMPRESSION)
#    error "HBS_PLUGIN_PERMUTATION and HBS_PLUGIN_COMPRESSION exclude each other; define one"
#elif defined(HBS_PLUGIN_AES_PERMUTATION) &&                                                       \
    (HBS_PLUGIN_IS_DIGEST || defined(HBS_PLUGIN_VECTOR_WORDS))
#    error "HBS_PLUGIN_AES_PERMUTATION excludes the other kinds of plug-in; define one kind"
#elif HBS_PLUGIN_HAS_BLOCKS && !defined(HBS_PLUGIN_VECTOR_WORDS)
#    error "HBS_PLUGIN_VECTOR_WORDS must be 32 or 64"
#elif HBS_PLUGIN_HAS_FUNCTION && !HBS_PLUGIN_HAS_BLOCKS &&                                         \
    (defined(HBS_PLUGIN_VECTOR_WORDS) || defined(HBS_PLUGIN_VECTOR_AES))
#    error "HBS_PLUGIN_PERMUTATION or HBS_PLUGIN_COMPRESSION must say what the vector code is"
#elif !HBS_PLUGIN_IS_SHORT && defined(HBS_PLUGIN_BATCHED)
#    error "HBS_PLUGIN_BATCHED is only for plugin_f and plugin_h; remove it"
#elif HBS_PLUGIN_IS_DIGEST && (defined(HBS_PLUGIN_F_ANSWER) || defined(HBS_PLUGIN_H_ANSWER))
#    error "HBS_PLUGIN_F_ANSWER and HBS_PLUGIN_H_ANSWER are for F and H; use HBS_PLUGIN_ANSWER"
#elif !HBS_PLUGIN_IS_DIGEST && defined(HBS_PLUGIN_ANSWER) && HBS_PLUGIN_VERSION > 1
#    error "HBS_PLUGIN_ANSWER is for a hash of any length; use HBS_PLUGIN_H_ANSWER"
#endif

#if defined(HBS_PLUGIN_SECURITY_BITS)
_Static_assert((HBS_PLUGIN_SECURITY_BITS) >= 1 && (HBS_PLUGIN_SECURITY_BITS) <= 1024,
               "HBS_PLUGIN_SECURITY_BITS must be from 1 to 1024");
#endif

/* In C symbols a plug-in is called `user`, unless several are linked into one program. */
#if !defined(HBS_PLUGIN_STEM)
#    define HBS_PLUGIN_STEM user
#endif

/* ---- The vector type. The compilation without HBS_UNIT gets a portable one. ---- */

#if defined(HBS_UNIT)
#    define HBS_PLUGIN_MAKES_KERNEL
#endif

#if defined(HBS_PLUGIN_VECTOR_AES) || defined(HBS_PLUGIN_AES_PERMUTATION)
#    define HBS_PLUGIN_HAS_VECTORS 1
#    define HBS_PLUGIN_BACKENDS AES
#    if !defined(HBS_UNIT)
#        define HBS_UNIT bitsliced
#    endif
#    include "primitives/simd/aes.h"
#elif !defined(HBS_PLUGIN_VECTOR_WORDS)
#    define HBS_PLUGIN_HAS_VECTORS 0
#elif HBS_PLUGIN_VECTOR_WORDS + 0 == 32 || HBS_PLUGIN_VECTOR_WORDS + 0 == 64
#    define HBS_PLUGIN_HAS_VECTORS 1
#    define HBS_PLUGIN_BACKENDS WORDS
#    define WORD_BITS HBS_PLUGIN_VECTOR_WORDS
#    include "primitives/simd/words.h"
#else
#    error "HBS_PLUGIN_VECTOR_WORDS must be 32 or 64"
#endif

#if defined(HBS_PLUGIN_IN_FLIGHT) && !defined(HBS_PLUGIN_PERMUTATION) && !HBS_PLUGIN_IS_SHORT
#    error "HBS_PLUGIN_IN_FLIGHT is only for a sponge's permutation; remove it"
#elif HBS_PLUGIN_HAS_BLOCKS && defined(HBS_PLUGIN_IN_FLIGHT)
_Static_assert((HBS_PLUGIN_IN_FLIGHT) == 1 || (HBS_PLUGIN_IN_FLIGHT) == 2,
               "HBS_PLUGIN_IN_FLIGHT must be 1 or 2");
#    define HBS_PLUGIN_F_IN_FLIGHT HBS_PLUGIN_IN_FLIGHT
#    define HBS_PLUGIN_H_IN_FLIGHT HBS_PLUGIN_IN_FLIGHT
#elif HBS_PLUGIN_HAS_BLOCKS && (defined(HBS_PLUGIN_F_IN_FLIGHT) || defined(HBS_PLUGIN_H_IN_FLIGHT))
#    error "HBS_PLUGIN_F_IN_FLIGHT and HBS_PLUGIN_H_IN_FLIGHT are for F and H; remove them"
#endif

#if HBS_PLUGIN_HAS_VECTORS
#    if defined(HBS_PLUGIN_AES_PERMUTATION) /* as for the built-in AES hashes */
#        define HBS_PLUGIN_USUALLY_IN_FLIGHT(most, fewer) (VEC_REGISTERS == 32 ? (most) : (fewer))
#    else
#        define HBS_PLUGIN_USUALLY_IN_FLIGHT(most, fewer) (NODE_VECS == 2 ? (most) / 2 : 1)
#    endif
#    if !defined(HBS_PLUGIN_F_IN_FLIGHT)
#        define HBS_PLUGIN_F_IN_FLIGHT HBS_PLUGIN_USUALLY_IN_FLIGHT(8, 6)
#    endif
#    if !defined(HBS_PLUGIN_H_IN_FLIGHT)
#        define HBS_PLUGIN_H_IN_FLIGHT HBS_PLUGIN_USUALLY_IN_FLIGHT(4, 3)
#    endif
_Static_assert((HBS_PLUGIN_F_IN_FLIGHT) >= 1 && (HBS_PLUGIN_F_IN_FLIGHT) <= 8,
               "HBS_PLUGIN_F_IN_FLIGHT must be from 1 to 8");
_Static_assert((HBS_PLUGIN_H_IN_FLIGHT) >= 1 && (HBS_PLUGIN_H_IN_FLIGHT) <= 8,
               "HBS_PLUGIN_H_IN_FLIGHT must be from 1 to 8");
#endif

/* ---- Sizes ---- */

#if defined(HBS_PLUGIN_AES_PERMUTATION)
#    if !defined(HBS_PLUGIN_CONSTANTS)
#        error "HBS_PLUGIN_CONSTANTS must be defined, as the number of 16-byte round constants"
#    endif
_Static_assert((HBS_PLUGIN_CONSTANTS) >= 1 && (HBS_PLUGIN_CONSTANTS) <= HBS_SPONGE_MOST_CONSTANTS,
               "HBS_PLUGIN_CONSTANTS must be from 1 to 64");
#endif

#if HBS_PLUGIN_HAS_BLOCKS
#    if !defined(HBS_PLUGIN_STATE_WORDS) || !defined(HBS_PLUGIN_RATE)
#        error "HBS_PLUGIN_STATE_WORDS and HBS_PLUGIN_RATE must both be defined"
#    elif defined(HBS_PLUGIN_PERMUTATION) && !defined(HBS_PLUGIN_PAD_FIRST)
#        error "HBS_PLUGIN_PAD_FIRST must be defined, as the byte that follows a sponge's message"
#    elif defined(HBS_PLUGIN_PERMUTATION) && defined(HBS_PLUGIN_OUTPUT_BYTES)
#        error "HBS_PLUGIN_OUTPUT_BYTES is not for a sponge, which squeezes at its rate; remove it"
#    endif
#    define HBS_PLUGIN_STATE_BYTES ((HBS_PLUGIN_STATE_WORDS) * (WORD_BITS / 8))
_Static_assert(HBS_PLUGIN_STATE_BYTES >= 32 && HBS_PLUGIN_STATE_BYTES <= 200,
               "HBS_PLUGIN_STATE_WORDS must give a state of 32 to 200 bytes");
#    if defined(HBS_PLUGIN_PERMUTATION)
_Static_assert((HBS_PLUGIN_RATE) < HBS_PLUGIN_STATE_BYTES,
               "HBS_PLUGIN_RATE does not fit the state; give it in bytes, and leave a capacity");
#    endif
_Static_assert((HBS_PLUGIN_RATE) >= 1 && (HBS_PLUGIN_RATE) <= 168 &&
                   (HBS_PLUGIN_RATE) % (WORD_BITS / 8) == 0,
               "HBS_PLUGIN_RATE must be the bytes of a whole number of words, and at most 168");
#    if defined(HBS_PLUGIN_PAD_FIRST)
_Static_assert((HBS_PLUGIN_PAD_FIRST) >= 1 && (HBS_PLUGIN_PAD_FIRST) <= 0xff,
               "HBS_PLUGIN_PAD_FIRST must be a byte other than zero");
#    endif
#    if defined(HBS_PLUGIN_PAD_LAST) && !defined(HBS_PLUGIN_PAD_FIRST)
#        error "HBS_PLUGIN_PAD_LAST needs HBS_PLUGIN_PAD_FIRST; define that too"
#    elif !defined(HBS_PLUGIN_PAD_LAST)
#        define HBS_PLUGIN_PAD_LAST 0
#    endif
_Static_assert((HBS_PLUGIN_PAD_LAST) >= 0 && (HBS_PLUGIN_PAD_LAST) <= 0xff,
               "HBS_PLUGIN_PAD_LAST must be a byte");
#    if defined(HBS_PLUGIN_OUTPUT_BYTES)
_Static_assert((HBS_PLUGIN_OUTPUT_BYTES) >= 32 &&
                   (HBS_PLUGIN_OUTPUT_BYTES) <= HBS_PLUGIN_STATE_BYTES,
               "HBS_PLUGIN_OUTPUT_BYTES must be at least 32, and fit the state");
#    endif
#endif
