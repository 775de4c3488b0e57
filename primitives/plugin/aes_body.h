/* Makes F, H and the sponge of a plug-in's AES permutations, as for Haraka. */
#if defined(HBS_PLUGIN_PERMUTE256)
#    define permute256 plugin_permute256
#else /* no scheme calls the F that this leaves */
#    define HBS_PLUGIN_LACKS_F
#    define permute256(x, n, constants) ((void)0)
#endif
#define permute512 plugin_permute512
#if defined(HBS_PLUGIN_PERMUTE512_KEPT)
#    define PERMUTE512_KEPT plugin_permute512_kept
#endif
#define F_CONSTANTS plugin_constants
#define H_CONSTANTS plugin_constants

#if defined(HBS_PLUGIN_KEEPS_FIRST_HALF)
#    define H_KEEPS_FIRST_HALF true
#else
#    define H_KEEPS_FIRST_HALF false
#endif

#include "primitives/simd/davies_meyer.h"
