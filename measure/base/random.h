/* A seeded source of test inputs (SplitMix64). It is no good for real keys. */
#ifndef HBS_RANDOM_H
#define HBS_RANDOM_H

#include "primitives/common.h"

static inline uint64_t hbs_random(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline void hbs_random_fill(uint64_t *state, void *out, size_t length) {
    for (size_t done = 0; done < length; done += 8) {
        uint8_t bytes[8];
        hbs_store_le64(bytes, hbs_random(state));
        memcpy((uint8_t *)out + done, bytes, hbs_min(8, length - done));
    }
}

#endif
