#include "other-primitives/catalogue.h"

/* Each file of kernels/ has one line here. */
#define KERNELS(X)                                                                                 \
    X(haraka)                                                                                      \
    X(haraka12)                                                                                    \
    X(haraka15)                                                                                    \
    X(haraka_mixes)                                                                                \
    X(aesq)                                                                                        \
    X(areion)                                                                                      \
    X(simpira)                                                                                     \
    X(ciphers)                                                                                     \
    X(constructions)                                                                               \
    X(shavite3)                                                                                    \
    X(backends)

#define DECLARE(name)                                                                              \
    extern const hbs_primitive_set hbs_##name##_set_portable, hbs_##name##_set_traced,             \
        hbs_##name##_set_aesni;
KERNELS(DECLARE)

/* clang-format off */
#if HBS_X86
#    define LIST(name) {&hbs_##name##_set_portable, &hbs_##name##_set_traced, &hbs_##name##_set_aesni},
#else
#    define LIST(name) {&hbs_##name##_set_portable, &hbs_##name##_set_traced, NULL},
#endif
static const hbs_primitive_set *const sets[][HBS_PATH_COUNT] = {
    KERNELS(LIST)
    {&hbs_openssl_set, &hbs_openssl_set, &hbs_openssl_set},
    {&hbs_blake3_set, &hbs_blake3_set, &hbs_blake3_set},
};
/* clang-format on */

uint64_t hbs_traced_rounds;

bool hbs_has_aesni_path(hbs_features cpu) {
#if HBS_X86
    return hbs_cpu_has(cpu, hbs_tiers[HBS_ISA_AESNI].needs) && __builtin_cpu_supports("pclmul");
#else
    (void)cpu;
    return false;
#endif
}

const hbs_primitive_set *hbs_primitive_set_at(hbs_path path, size_t i) {
    return i < HBS_COUNT(sets) ? sets[i][path] : NULL;
}

hbs_found hbs_find_primitive(const char *name, hbs_path path) {
    static bool ready[HBS_COUNT(sets)][HBS_PATH_COUNT];
    const hbs_primitive_set *set;
    for (size_t i = 0; (set = hbs_primitive_set_at(path, i)); i++) {
        for (size_t k = 0; k < set->count; k++) {
            if (strcmp(set->primitives[k].name, name) != 0)
                continue;
            bool *done = &ready[i][set->library ? 0 : path];
            if (!*done && set->set_up)
                set->set_up();
            *done = true;
            return (hbs_found){&set->primitives[k], set};
        }
    }
    return (hbs_found){NULL, NULL};
}

hbs_call_sizes hbs_sizes_of(const hbs_primitive *primitive, size_t message_bytes) {
    const size_t made = primitive->output_bytes + (primitive->output_grows ? message_bytes : 0);
    const size_t slot = made > message_bytes ? made : message_bytes;
    return primitive->undoes ? (hbs_call_sizes){made, message_bytes, slot}
                             : (hbs_call_sizes){message_bytes, made, slot};
}

bool hbs_takes_length(const hbs_primitive *primitive, size_t message_bytes) {
    const hbs_lengths lengths = primitive->lengths;
    return lengths.least <= message_bytes && message_bytes <= lengths.most &&
           message_bytes % lengths.step == 0;
}

size_t hbs_widest_call(const hbs_primitive *primitive, size_t inputs) {
    size_t width = hbs_min(inputs, HBS_WIDEST_CALL);
    while (width > 1 && !primitive->call[width])
        width--;
    return width;
}

bool hbs_call_all(const hbs_primitive *primitive, uint8_t *out, const uint8_t *in, size_t inputs,
                  const hbs_context *context) {
    const size_t slot = hbs_sizes_of(primitive, context->bytes).slot;
    bool accepted = true;
    for (size_t done = 0; done < inputs;) {
        const size_t width = hbs_widest_call(primitive, inputs - done);
        accepted &= primitive->call[width](out + done * slot, in + done * slot, context);
        done += width;
    }
    return accepted;
}
