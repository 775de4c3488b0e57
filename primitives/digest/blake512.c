#define WORD_BITS 64
#define BLAKE_PIECES hbs_blake512_pieces
#include "primitives/digest/blake_body.h"
