#define WORD_BITS 32
#define BLAKE_PIECES hbs_blake256_pieces
#include "primitives/digest/blake_body.h"
