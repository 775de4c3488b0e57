/* The digests of HashSLH-DSA, under their names in NIST's ACVP. The caller computes them. */
#include "lib/handles.h"

/* Their OIDs are 2.16.840.1.101.3.4.2.1 and those after it, in this order. */
static const struct {
    const char *name;
    size_t bytes;
} digests[] = {
    {"SHA2-256", 32},     {"SHA2-384", 48},     {"SHA2-512", 64},  {"SHA2-224", 28},
    {"SHA2-512/224", 28}, {"SHA2-512/256", 32}, {"SHA3-224", 28},  {"SHA3-256", 32},
    {"SHA3-384", 48},     {"SHA3-512", 64},     {"SHAKE-128", 32}, {"SHAKE-256", 64},
};

const char *hbs_prehash_name(size_t i) {
    return i < HBS_COUNT(digests) ? digests[i].name : NULL;
}

uint8_t hbs_prehash_arc(const char *name) {
    for (size_t i = 0; name && i < HBS_COUNT(digests); i++)
        if (hbs_same_name(digests[i].name, name))
            return (uint8_t)(i + 1);
    return 0;
}

size_t hbs_prehash_bytes(const char *name) {
    const uint8_t arc = hbs_prehash_arc(name);
    return arc ? digests[arc - 1].bytes : 0;
}
