/* TurboSHAKE256 with the domain byte 1F, from RFC 9861. It is SHAKE256 with the last 12 of
 * Keccak's 24 rounds, so it shares the round of the built-in SHAKE256. */
#define HBS_PLUGIN_VERSION 2
#define HBS_PLUGIN_NAME "turboshake256"
#define HBS_PLUGIN_LABEL "TurboSHAKE256"
#define HBS_PLUGIN_SECURITY_BITS 256
#define HBS_PLUGIN_ANSWER "63824b1431a7372e85edc022c9d7afdd027472fcfa33c887d6f5aaf8dc5d4db6"
#define HBS_SHIPPED_NUMBER 6

#define HBS_PLUGIN_PERMUTATION
#define HBS_PLUGIN_VECTOR_WORDS 64
#define HBS_PLUGIN_STATE_WORDS 25
#define HBS_PLUGIN_RATE 136
#define HBS_PLUGIN_PAD_FIRST 0x1f
#define HBS_PLUGIN_PAD_LAST 0x80
#include "hbs_plugin.h"

#include "primitives/digest/keccak.h"

HBS_INLINE void plugin_permute(vec state[25]) {
    keccak_last_rounds(state, 12);
}
