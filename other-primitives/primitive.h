/* The primitives of the papers, behind one interface. They are for timing and testing only. */
#ifndef HBS_OTHER_PRIMITIVE_H
#define HBS_OTHER_PRIMITIVE_H

#include "primitives/cpu/cpu.h"

enum { HBS_WIDEST_CALL = 8, HBS_NONCE_BYTES = 16 };

/* All that a call takes besides its input. */
typedef struct {
    size_t bytes; /* of the message, also when decrypting */
    size_t rounds;
    const uint8_t *key, *nonce, *ad;
    size_t key_bytes, ad_bytes;
} hbs_context;

/* Returns false if an AEAD rejects its input. `out` may be `in`, except in an AEAD. If one call
 * takes several inputs, they and their outputs lie one slot apart. A slot is the longer of an input
 * and an output. */
typedef bool hbs_call_fn(uint8_t *out, const uint8_t *in, const hbs_context *context);

/* A primitive is defined for messages of `least` to `most` bytes, in multiples of `step`. */
typedef struct {
    size_t least, most, step;
} hbs_lengths;

/* clang-format off */
#define HBS_EXACTLY(bytes) {bytes, bytes, 1}
#define HBS_MULTIPLES(bytes) {bytes, SIZE_MAX, bytes}
#define HBS_ANY_LENGTH {0, SIZE_MAX, 1}
/* clang-format on */

typedef struct {
    const char *name;
    const char *family; /* the hash that gives it its colour */
    const char *undoes; /* in an inverse, whose other fields describe the forward direction */
    hbs_lengths lengths;
    size_t output_bytes;
    bool output_grows;                      /* by the length of the message */
    bool aead;                              /* takes associated data */
    size_t key_bytes[2];                    /* the lengths that it takes */
    size_t rounds;                          /* for hbs_context */
    hbs_call_fn *call[HBS_WIDEST_CALL + 1]; /* by the number of inputs; call[1] is never NULL */
} hbs_primitive;

typedef struct {
    const hbs_primitive *primitives;
    size_t count;
    void (*set_up)(void); /* once before any call, unless NULL */
    /* Returns the name and version of an external library, or NULL if it is missing. Our own sets
     * lack this function. */
    const char *(*library)(void);
} hbs_primitive_set;

/* Counts the AES rounds that the `traced` back end has run. */
extern uint64_t hbs_traced_rounds;

/* In that back end, each 8 bytes of a value hold this mark and the longest chain of AES rounds that
 * led to it. Bytes without the mark are inputs or constants. */
#define HBS_TRACE_MARK UINT64_C(0xd5e7a3c900000000)

static inline uint32_t hbs_traced_depth(const uint8_t *bytes, size_t length) {
    uint32_t depth = 0;
    for (size_t at = 0; at + 8 <= length; at += 8) {
        const uint64_t word = hbs_load_le64(bytes + at) ^ HBS_TRACE_MARK;
        if (word <= UINT32_MAX && word > depth)
            depth = (uint32_t)word;
    }
    return depth;
}

#endif
