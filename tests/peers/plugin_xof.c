/* Lets the tests call a compiled plug-in's digest as the schemes do. It is linked with libhbs.a. */
#include "primitives/digest/digest.h"
#include "primitives/plugin/entry.h"

void xof(const hbs_plugin_entry *plugin, int best, uint8_t *out, size_t out_length,
         const uint8_t *in, size_t length, size_t step);

/* Absorbs `step` bytes at a time, on the portable tier or on the best one. */
void xof(const hbs_plugin_entry *plugin, int best, uint8_t *out, size_t out_length,
         const uint8_t *in, size_t length, size_t step) {
    const hbs_features cpu = best ? hbs_cpu_features() : 0;
    const hbs_kernels hash = hbs_kernels_select(plugin->hash, HBS_ISA_BEST, cpu);
    const hbs_digest_kernels kernels = hbs_digest_in_place_of_shake(&hash, cpu);
    hbs_digest digest;
    hbs_digest_start(&digest, &kernels);
    for (size_t at = 0; at < length; at += step) {
        hbs_digest_prepare(&digest);
        hbs_digest_absorb(&digest, in + at, hbs_min(step, length - at));
    }
    hbs_digest_finish(&digest, out, out_length);
}
