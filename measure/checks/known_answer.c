#include "measure/checks/known_answer.h"

#include "lib/families.h"
#include "measure/base/fail.h"
#include "measure/base/random.h"
#include "measure/checks/instruments.h"
#include "measure/checks/openssl.h"
#include "measure/checks/signed.h"
#include "primitives/batch/batch.h"

#include <stdlib.h>

static void from_hex(uint8_t *out, const char *hex) {
    for (; *hex; hex += 2)
        *out++ = (uint8_t)strtoul((const char[]){hex[0], hex[1], 0}, NULL, 16);
}

void hbs_refuse(const hbs_scheme *scheme, const char *fault) {
    hbs_fail(HBS_EXIT_CHECK_FAILED, "%s with %s (%s engine, %s) %s, so no figure is given",
             scheme->name, scheme->hash, hbs_engine_name(scheme->engine), hbs_scheme_isa(scheme),
             fault);
}

/* A batch of F and of H must equal the same calls made singly. */
static bool batches_agree(const hbs_kernels *kernels) {
    enum { COUNT = HBS_ROW_LANES + 1 };
    hbs_node in[2 * COUNT], f[COUNT], h[COUNT];
    hbs_random_fill(&(uint64_t){0}, in, sizeof in);
    hbs_batch_chains(kernels, f, in, COUNT, hbs_no_mask, 1);
    hbs_batch_level(kernels, h, in, COUNT, hbs_no_mask);
    for (size_t i = 0; i < COUNT; i++) {
        hbs_node single[2];
        hbs_batch_chains(kernels, &single[0], &in[i], 1, hbs_no_mask, 1);
        hbs_single_join(kernels, &single[1], &in[2 * i], &in[2 * i + 1], hbs_no_mask);
        if (memcmp(single, (const hbs_node[]){f[i], h[i]}, sizeof single) != 0)
            return false;
    }
    return true;
}

/* Returns the answer's parameter set with the given engine, hashing exactly as `scheme` does. */
static hbs_scheme signer_for(const hbs_scheme *scheme, const hbs_answer *answer,
                             hbs_engine engine) {
    const hbs_hash_type *hash = scheme->kernels.hash;
    hbs_scheme signer;
    hbs_require(hbs_scheme_find_with(&signer, answer->scheme, answer->hash ? hash->name : NULL,
                                     NULL, hbs_engine_name(engine), scheme->cpu, hash));
    signer.kernels = scheme->kernels;
    hbs_require(signer.family->configure(&signer)); /* again, for the tier of those kernels */
    const hbs_instruments *instruments = hbs_instruments_of(scheme->family);
    if (signer.family == scheme->family && instruments->copy_hashing)
        instruments->copy_hashing(&signer, scheme);
    return signer;
}

/* Signs the answer's inputs with the kernels of `scheme`, and returns the SHA-256 of the signature.
 */
static hbs_node sign_case(const hbs_scheme *scheme, const hbs_answer *answer, hbs_engine engine) {
    const hbs_scheme signer = signer_for(scheme, answer, engine);
    hbs_signed item = hbs_signed_new(&signer, strlen(answer->message_hex) / 2);
    item.index = answer->index;
    hbs_signed_draw(&signer, &item, &(uint64_t){0}); /* for a case without a seed of its own */
    from_hex(item.seed, answer->seed_hex);
    from_hex(item.message, answer->message_hex);
    hbs_signed_keygen(&signer, &item);
    hbs_signed_sign(&signer, &item);

    const hbs_digest_kernels sha256 = hbs_digest_select(HBS_SHA256, HBS_ISA_PORTABLE, 0);
    hbs_digest digest;
    hbs_node result;
    hbs_digest_start(&digest, &sha256);
    hbs_digest_absorb(&digest, item.signature, signer.signature_bytes);
    hbs_digest_finish(&digest, result.bytes, sizeof result);

    if (!hbs_signed_verify(&signer, &item))
        hbs_refuse(scheme, "rejects its own signature");
    item.signature[signer.signature_bytes - 1] ^= 1;
    if (hbs_signed_verify(&signer, &item))
        hbs_refuse(scheme, "accepts a damaged signature");
    hbs_signed_free(&item);
    return result;
}

/* Fails if the answer's hash is a shipped plug-in other than that of `scheme`. A user's plug-in may
 * have the name of a shipped one, but never its number. */
static bool find_scheme_of(hbs_scheme *other, const hbs_answer *answer, const hbs_scheme *scheme) {
    const hbs_hash_type *own = scheme->kernels.hash->number ? scheme->kernels.hash : NULL;
    const hbs_status status =
        hbs_scheme_find_with(other, answer->scheme, answer->hash, NULL, NULL, 0, own);
    if (status != HBS_ERR_UNKNOWN_HASH)
        hbs_require(status);
    return status == HBS_OK;
}

static hbs_closeness closeness(const hbs_scheme *scheme, const hbs_answer *answer) {
    hbs_scheme other;
    if (!find_scheme_of(&other, answer, scheme))
        return HBS_UNRELATED;
    const bool same_hash = strcmp(other.hash, hbs_openssl_twin(scheme->hash)) == 0;
    const hbs_instruments *instruments = hbs_instruments_of(scheme->family);
    if (instruments->closeness)
        return instruments->closeness(scheme, &other, same_hash);
    if (strcmp(other.name, scheme->name) != 0)
        return HBS_UNRELATED;
    return same_hash ? HBS_EXACT : HBS_OTHER_HASH;
}

static void require_answer(const hbs_scheme *scheme, const hbs_answer *answer, hbs_engine engine) {
    const hbs_node found = sign_case(scheme, answer, engine);
    hbs_node expected;
    from_hex(expected.bytes, answer->signature_sha256_hex);
    if (memcmp(&found, &expected, sizeof found) != 0)
        hbs_refuse(scheme, "fails its known answer");
}

/* Returns the first answer of any family that uses the scheme's hash, or NULL. */
static const hbs_answer *answer_with_hash(const hbs_scheme *scheme) {
    hbs_scheme other;
    for (const hbs_family *const *family = hbs_families; *family; family++)
        for (const hbs_answer *answer = hbs_instruments_of(*family)->answers;
             answer && answer->scheme; answer++)
            if (answer->hash && strcmp(answer->hash, scheme->kernels.hash->name) == 0 &&
                find_scheme_of(&other, answer, scheme))
                return answer;
    return NULL;
}

static void require_same_bytes(const hbs_scheme *scheme, const hbs_answer *inputs) {
    const hbs_node tuned = sign_case(scheme, inputs, HBS_ENGINE_TUNED);
    const hbs_node paper = sign_case(scheme, inputs, HBS_ENGINE_PAPER);
    if (memcmp(&tuned, &paper, sizeof tuned) != 0)
        hbs_refuse(scheme, "disagrees with the other engine");
}

/* Both engines use the same hash, so their agreement says nothing about it. A known answer of
 * another scheme checks the hash, if there is one. */
static void require_agreement(const hbs_scheme *scheme, const hbs_answer *inputs) {
    const hbs_answer *of_hash = answer_with_hash(scheme);
    if (of_hash)
        require_answer(scheme, of_hash, HBS_ENGINE_TUNED);
    require_same_bytes(scheme, inputs);
}

/* Returns made-up inputs for the family's miniature of a scheme, whose name goes to `name`. */
static hbs_answer miniature_inputs(const hbs_scheme *scheme, char name[HBS_NAME_BYTES]) {
    hbs_instruments_of(scheme->family)->miniature(scheme, name);
    return (hbs_answer){name, scheme->hash, .seed_hex = "", .message_hex = "616263"};
}

hbs_scheme hbs_miniature(const hbs_scheme *scheme) {
    if (!hbs_instruments_of(scheme->family)->miniature)
        return *scheme;
    char name[HBS_NAME_BYTES];
    const hbs_answer inputs = miniature_inputs(scheme, name);
    return signer_for(scheme, &inputs, scheme->engine);
}

const char *hbs_check_scheme(const hbs_scheme *scheme) {
    if (!batches_agree(&scheme->kernels))
        hbs_refuse(scheme, "gives other values in a batch than singly");

    const char *hash = hbs_name_fixes_hash(scheme->family, scheme->name) ? NULL : scheme->hash;
    hbs_answer best = {scheme->name, hash, .seed_hex = "", .message_hex = "616263"};
    hbs_closeness best_closeness = HBS_UNRELATED;
    for (const hbs_answer *answer = hbs_instruments_of(scheme->family)->answers;
         answer && answer->scheme; answer++) {
        const hbs_closeness found = closeness(scheme, answer);
        if (found > best_closeness) {
            best = *answer;
            best_closeness = found;
        }
    }

    if (best_closeness >= HBS_OTHER_SET)
        require_answer(scheme, &best, scheme->engine);
    else
        require_agreement(scheme, &best);
    if (best_closeness != HBS_EXACT && hbs_instruments_of(scheme->family)->miniature) {
        char name[HBS_NAME_BYTES];
        const hbs_answer inputs = miniature_inputs(scheme, name);
        require_same_bytes(scheme, &inputs);
    }
    return best_closeness == HBS_EXACT ? "known-answer" : "self-checked";
}
