/* Checks what SLH-DSA's sponge form asks of an AES permutation, beyond a sound H. */
#include "measure/checks/plugin_vet.h"

#include "measure/base/random.h"
#include "measure/isolation/sandbox.h"
#include "measure/timing/machine.h"

static void set_constant(hbs_aes_constant *constant, uint64_t *random) {
    hbs_random_fill(random, constant->bytes, 16);
    for (size_t at = 16; at < sizeof constant->bytes; at += 16)
        memcpy(constant->bytes + at, constant->bytes, 16);
}

/* Otherwise the hashes would not depend on the public key. */
static void require_every_constant(const hbs_sponge *sponge, const hbs_aes_constant *key) {
    static const hbs_node zeros;
    hbs_node usual[2] = {{{0}}};
    sponge->absorb(usual, zeros.bytes, 1, key);
    for (size_t i = 0; i < sponge->constant_count; i++) {
        hbs_aes_constant changed[HBS_SPONGE_MOST_CONSTANTS];
        memcpy(changed, key, sizeof changed);
        set_constant(&changed[i], &(uint64_t){i + 1});
        hbs_node state[2] = {{{0}}};
        sponge->absorb(state, zeros.bytes, 1, changed);
        if (memcmp(state, usual, sizeof state) == 0)
            HBS_REFUSE(
                "plugin_permute512 ignores constants[%zu]; it must use all that its argument "
                "gives, and not plugin_constants",
                i);
    }
}

static void require_own_constants(const hbs_sponge *sponge) {
    for (size_t i = 0; i < sponge->constant_count; i++)
        for (size_t at = 16; at < sizeof sponge->constants->bytes; at += 16)
            if (memcmp(sponge->constants[i].bytes, sponge->constants[i].bytes + at, 16) != 0)
                HBS_REFUSE("plugin_constants[%zu] is not written with HBS_BLOCK", i);
    if (hbs_is_painted((const uint8_t *)sponge->constants,
                       sponge->constant_count * sizeof *sponge->constants, 0))
        HBS_REFUSE("plugin_constants is not defined, or is all zeros");
}

/* A plug-in may compute the bytes that H keeps apart from the whole permutation. */
static void require_h_of_the_permutation(const hbs_sponge *sponge, const hbs_aes_constant *key) {
    static const hbs_node zeros;
    hbs_node in[2], state[2], found;
    hbs_random_fill(&(uint64_t){0}, in, sizeof in);
    sponge->h(&found, in, key);
    sponge->absorb(memcpy(state, in, sizeof in), zeros.bytes, 1, key);
    uint8_t *whole = (uint8_t *)state, kept[sizeof found];
    hbs_xor_bytes(whole, (const uint8_t *)in, sizeof in);
    memcpy(kept, whole + 8, 8);
    memcpy(kept + 8, whole + 24, 16);
    memcpy(kept + 24, whole + 48, 8);
    if (memcmp(&found, kept, sizeof found) != 0 && memcmp(&found, whole, sizeof found) != 0)
        HBS_REFUSE("plugin_permute512_kept disagrees with plugin_permute512");
}

/* Hashes two values in each lane. That takes the whole state, of which H keeps only half. */
static void hash_row(hbs_node *out, const hbs_kernel *kernel, const hbs_aes_constant *key) {
    hbs_row rows[3];
    hbs_random_fill(&(uint64_t){0}, rows, sizeof rows);
    const size_t batches = hbs_batches_for(kernel->layout, HBS_ROW_LANES);
    for (size_t i = 0; i < HBS_COUNT(rows); i++)
        kernel->pack(rows[i].nodes, rows[i].nodes, batches);
    const hbs_tweak tweak = {.key = key, .n = sizeof(hbs_node), .addresses = &rows[2]};
    hbs_heartbeat();
    kernel->sponge->t(rows, &tweak, rows, 2, HBS_ROW_LANES);
    kernel->unpack(out, rows->nodes, batches);
}

void hbs_vet_sponge(const hbs_hash_type *hash) {
    hbs_aes_constant key[HBS_SPONGE_MOST_CONSTANTS];
    uint64_t random = 0;
    for (size_t i = 0; i < HBS_COUNT(key); i++)
        set_constant(&key[i], &random);
    const hbs_kernel *portable = hbs_kernels_select(hash, HBS_ISA_PORTABLE, 0).wide;
    require_own_constants(portable->sponge);
    require_every_constant(portable->sponge, key);
    require_h_of_the_permutation(portable->sponge, key);

    hbs_node expected[HBS_ROW_LANES], found[HBS_ROW_LANES];
    hash_row(expected, portable, key);
    for (size_t isa = 1; isa < HBS_ISA_NATIVE_COUNT; isa++) {
        const hbs_kernel *kernel =
            hbs_kernels_select(hash, (hbs_isa)isa, hbs_machine_features()).wide;
        require_h_of_the_permutation(kernel->sponge, key);
        hash_row(found, kernel, key);
        if (memcmp(expected, found, sizeof found) != 0)
            HBS_REFUSE("plugin_permute512 gives other outputs with %s than with %s", kernel->name,
                       portable->name);
    }
}
