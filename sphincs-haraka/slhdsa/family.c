/* Describes SLH-DSA and its relatives to the library. */
#include "sphincs-haraka/slhdsa/hash.h"

_Static_assert((size_t)SLHDSA_MAX_N <= HBS_MAX_HEDGE_BYTES, "the library draws the randomness");

static bool parse(hbs_scheme *scheme, const char *name) {
    size_t i;
    if (!hbs_parse_listed(scheme, &i, name))
        return false;
    slhdsa_params_of(scheme)->name_number = i;
    if (i >= SLHDSA_FIRST_STANDARD_NAME)
        scheme->hash = hbs_slhdsa_set(i, NULL).form == SLHDSA_SHA2 ? "sha256" : "shake256";
    return true;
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
    params->set = hbs_slhdsa_set(params->name_number, &scheme->kernels);
    params->form = forms[set->form];
    params->engine = scheme->engine == HBS_ENGINE_PAPER ? &hbs_slhdsa_paper : &hbs_slhdsa_tuned;
    const bool sha2 = set->form == SLHDSA_SHA2;
    params->digest =
        hbs_digest_select(sha2 ? HBS_SHA256 : HBS_SHAKE256, scheme->kernels.isa, scheme->cpu);
    params->long_digest = sha2 && set->n > 16
                              ? hbs_digest_select(HBS_SHA512, scheme->kernels.isa, scheme->cpu)
                              : params->digest;

    scheme->standard = set->standard;
    if (!set->standard)
        scheme->form = set->form == SLHDSA_SPONGE ? "sponge" : "generic";
    scheme->seed_bytes = 3 * set->n;
    scheme->public_key_bytes = 2 * set->n;
    scheme->secret_key_bytes = 4 * set->n;
    scheme->signature_bytes = slhdsa_signature_bytes(set);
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
    .parse = parse,
    .configure = configure,
    .keygen = hbs_slhdsa_keygen,
    .sign = hbs_slhdsa_sign,
    .verify = hbs_slhdsa_verify,
};
