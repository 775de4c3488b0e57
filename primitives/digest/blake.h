/* BLAKE-256 and BLAKE-512 of a message that comes in pieces. */
#ifndef HBS_BLAKE_H
#define HBS_BLAKE_H

#include "primitives/common.h"

typedef struct {
    const void *bytes; /* may be NULL if the length is 0 */
    size_t length;
} hbs_piece;

/* `out` may overlap the pieces. */
void hbs_blake256_pieces(uint8_t *out, const hbs_piece *pieces, size_t count);
void hbs_blake512_pieces(uint8_t *out, const hbs_piece *pieces, size_t count);

#endif
