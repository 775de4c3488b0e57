/* SPHINCS-256 derives its secrets with this PRG. BLAKE-256 makes a key from a seed and an address,
 * and ChaCha12 expands the key, with a zero nonce and a 64-bit block counter from 0. */
#ifndef HBS_PRG_H
#define HBS_PRG_H

#include "primitives/simd/choice.h"
#include "primitives/simd/layout.h"

/* Holds a ChaCha12 stream for each lane of a row, in an order that only the PRG knows. */
typedef struct {
    alignas(64) uint32_t input[16][HBS_ROW_LANES];
    uint32_t begun[16][HBS_ROW_LANES]; /* after the quarter rounds that all blocks share */
    size_t word_bytes;
} hbs_streams;

typedef struct {
    const char *name;
    size_t register_bytes;

    /* Writes the first `length` bytes of one key's stream. `out` may overlap `key`. */
    void (*stream)(uint8_t *out, size_t length, const uint8_t key[32]);

    /* Starts lane i at block i * `spacing`, with the key BLAKE-256(seed || LE64(addresses[i])). The
     * output suits a kernel whose layout has words of `word_bytes`. That kernel's batches must be
     * plain nodes, or be made of registers as wide as this PRG's. */
    void (*start)(hbs_streams *streams, const hbs_node *seed,
                  const uint64_t addresses[HBS_ROW_LANES], uint32_t spacing, size_t word_bytes);

    /* Writes the next block of every lane, as two nodes in the batches of that kernel. */
    void (*next)(hbs_row out[2], hbs_streams *streams);
} hbs_prg;

extern const hbs_kernel_set *const hbs_prg_kernels;

/* Returns the widest PRG of tier `isa` or below that `cpu` runs. */
static inline const hbs_prg *hbs_prg_select(hbs_isa isa, hbs_features cpu) {
    return hbs_choose(hbs_prg_kernels, isa, cpu).wide;
}

#endif
