/* Describes SLH-DSA and its relatives to the library. */
#include "sphincs-haraka/slhdsa/hash.h"

_Static_assert((size_t)SLHDSA_MAX_N <= HBS_MAX_HEDGE_BYTES, "the library draws the randomness");

static slhdsa_form_id form_of(slhdsa_name_kind kind, const hbs_kernels *kernels) {
    if (kind == SLHDSA_GENERIC_NAME)
        return SLHDSA_GENERIC;
    if (strcmp(kernels->hash->name, "sha256") == 0)
        return SLHDSA_SHA2;
    if (strcmp(kernels->hash->name, "shake256") == 0 || kernels->hash->digest)
        return SLHDSA_SHAKE;
    return kernels->wide->sponge ? SLHDSA_SPONGE : SLHDSA_GENERIC;
}

/* Says which standard the set is in, or else how it uses its hash. */
static void classify(hbs_scheme *scheme) {
    const slhdsa_params *params = slhdsa_params_of(scheme);
    const slhdsa_form_id form = params->set.form;
    const size_t size = params->name.size;
    scheme->standard = scheme->form = NULL;
    if (form == SLHDSA_SPONGE || form == SLHDSA_GENERIC)
        scheme->form = form == SLHDSA_SPONGE ? "sponge" : "generic";
    else if (scheme->kernels.hash->digest)
        scheme->form = "digest";
    else if (size != SLHDSA_CUSTOM)
        scheme->standard = hbs_slhdsa_short_name(
            (slhdsa_name){form == SLHDSA_SHA2 ? SLHDSA_SHA2_NAME : SLHDSA_SHAKE_NAME, size});
    scheme->custom = !scheme->standard && !scheme->form;
    scheme->draft = scheme->standard && size >= SLHDSA_FINAL_SIZES;
}

static hbs_status configure(hbs_scheme *scheme) {
    static const slhdsa_form *const forms[] = {
        [SLHDSA_SHA2] = &hbs_slhdsa_sha2,
        [SLHDSA_SHAKE] = &hbs_slhdsa_shake,
        [SLHDSA_SPONGE] = &hbs_slhdsa_sponge,
        [SLHDSA_GENERIC] = &hbs_slhdsa_generic,
    };
    slhdsa_params *params = slhdsa_params_of(scheme);
    const slhdsa_set *set = &params->set;
    if (params->name.kind == SLHDSA_GENERIC_NAME && scheme->kernels.hash->digest)
        return HBS_ERR_HASH_MISMATCH;
    params->set.form = form_of(params->name.kind, &scheme->kernels);
    params->form = forms[set->form];
    params->engine = scheme->engine == HBS_ENGINE_PAPER ? &hbs_slhdsa_paper : &hbs_slhdsa_tuned;
    const bool sha2 = set->form == SLHDSA_SHA2;
    params->digest = sha2 ? hbs_digest_select(HBS_SHA256, scheme->kernels.isa, scheme->cpu)
                          : hbs_digest_in_place_of_shake(&scheme->kernels, scheme->cpu);
    params->long_digest = sha2 && set->n > 16
                              ? hbs_digest_select(HBS_SHA512, scheme->kernels.isa, scheme->cpu)
                              : params->digest;

    classify(scheme);
    scheme->seed_bytes = 3 * set->n;
    scheme->public_key_bytes = 2 * set->n;
    scheme->secret_key_bytes = 4 * set->n;
    scheme->signature_bytes = slhdsa_layer_offset(set, set->layers);
    scheme->most_context_bytes = set->form == SLHDSA_SPONGE ? 0 : SLHDSA_MAX_CONTEXT_BYTES;
    scheme->hedge_bytes = set->n;
    scheme->keygen_workspace_bytes = params->engine->workspace_bytes(set, false);
    scheme->sign_workspace_bytes = params->engine->workspace_bytes(set, true);
    return HBS_OK;
}

const hbs_family hbs_slhdsa_family = {
    .name = "slhdsa",
    .label = "SLH-DSA",
    .own_hash = "sha256",
    .example = "slhdsa-128f",
    .set_count = SLHDSA_NAMES,
    .set_name = hbs_slhdsa_name,
    .pattern = "slhdsa-nN-hH-dD-aA-kK-lgwW[-generic]",
    .parse = hbs_slhdsa_parse,
    .configure = configure,
    .keygen = hbs_slhdsa_keygen,
    .sign = hbs_slhdsa_sign,
    .verify = hbs_slhdsa_verify,
};
