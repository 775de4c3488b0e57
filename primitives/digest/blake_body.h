/* Buffers and pads a message for BLAKE. The including file defines WORD_BITS and the function name
 * BLAKE_PIECES. */
#include "primitives/digest/blake.h"
#include "primitives/simd/words.h"

#include "primitives/digest/blake_compress.h"

enum { BLOCK_BYTES = 16 * sizeof(word), LENGTH_BYTES = 2 * sizeof(word) };

static void compress_block(word h[8], const uint8_t block[BLOCK_BYTES], uint64_t bytes_so_far) {
    word m[16];
    HBS_EACH (i, 16)
        m[i] = word_swap_bytes(vec_load(block, i));
    blake_compress(h, m, 8 * bytes_so_far);
}

void BLAKE_PIECES(uint8_t *out, const hbs_piece *pieces, size_t count) {
    word h[8];
    uint8_t block[BLOCK_BYTES];
    uint64_t total = 0;
    blake_start(h);

    for (const hbs_piece *piece = pieces; piece < pieces + count; piece++) {
        for (size_t done = 0; done < piece->length;) {
            const uint8_t *next = (const uint8_t *)piece->bytes + done;
            const size_t held = total % BLOCK_BYTES;
            const size_t taken = hbs_min(piece->length - done, BLOCK_BYTES - held);
            done += taken;
            total += taken;
            if (taken < BLOCK_BYTES)
                memcpy(block + held, next, taken);
            if (held + taken == BLOCK_BYTES)
                compress_block(h, held ? block : next, total);
        }
    }

    size_t held = total % BLOCK_BYTES;
    memset(block + held, 0, BLOCK_BYTES - held);
    block[held] = 0x80;
    if (held >= BLOCK_BYTES - LENGTH_BYTES) {
        compress_block(h, block, total);
        memset(block, 0, BLOCK_BYTES);
        held = 0;
    }
    block[BLOCK_BYTES - LENGTH_BYTES - 1] |= 1;
    hbs_store_le64(block + BLOCK_BYTES - 8, __builtin_bswap64(8 * total));
    compress_block(h, block, held ? total : 0);

    HBS_EACH (i, 8)
        vec_store(out, i, word_swap_bytes(h[i]));
}
