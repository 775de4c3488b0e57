/* The frame around the secret key of a stateful scheme: a header with the index, and a checksum at
 * the end. docs/xmss.md gives its bytes. */
#ifndef HBS_BDS_KEY_H
#define HBS_BDS_KEY_H

#include "hbs.h"
#include "primitives/common.h"

enum { HBS_KEY_HEADER_BYTES = 24, HBS_KEY_CHECKSUM_BYTES = 16 };

typedef struct {
    uint32_t magic;      /* names the family */
    uint64_t set;        /* names the parameter set and the hash */
    size_t bytes;        /* of the whole key; a multiple of 4 */
    uint64_t signatures; /* that a new key gives */
} hbs_key_frame;

/* Returns HBS_OK for an undamaged key of this set, even if it is used up. Reads only `length`
 * bytes. */
hbs_status hbs_key_check(hbs_key_frame frame, const uint8_t *key, size_t length);

/* Returns the index that signs next. That is frame.signatures in a used-up key. */
uint64_t hbs_key_index(const uint8_t *key);

/* Writes the header, with this index, and then the checksum. */
void hbs_key_seal(hbs_key_frame frame, uint8_t *key, uint64_t index);

#endif
