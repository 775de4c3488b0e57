#include "measure/checks/known_answer.h"

#include "measure/base/fail.h"
#include "measure/checks/openssl.h"
#include "measure/base/random.h"
#include "measure/checks/signed.h"
#include "measure/checks/spec.h"
#include "primitives/batch/batch.h"

#include <stdio.h>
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

static hbs_scheme scheme_of(const hbs_answer *answer, const char *hash, hbs_engine engine) {
    hbs_scheme scheme;
    hbs_require(hbs_scheme_find(&scheme, answer->scheme, answer->hash ? hash : NULL, NULL,
                                hbs_engine_name(engine), 0));
    return scheme;
}

/* Signs an answer's case with the kernels of `scheme`, and gives the SHA-256 of the signature. */
static hbs_node sign_case(const hbs_scheme *scheme, const hbs_answer *answer, hbs_engine engine) {
    hbs_scheme signer = scheme_of(answer, hbs_openssl_twin(scheme->hash), engine);
    if (signer.slhdsa.set.form != scheme->slhdsa.set.form && signer.type == scheme->type) {
        char name[HBS_NAME_BYTES];
        snprintf(name, sizeof name, "%s-generic", answer->scheme);
        signer = scheme_of(&(hbs_answer){.scheme = name, .hash = answer->hash},
                           hbs_openssl_twin(scheme->hash), engine);
    }
    signer.kernels = scheme->kernels;
    signer.xmss.digest = scheme->xmss.digest;
    signer.slhdsa.digest = scheme->slhdsa.digest;
    signer.slhdsa.long_digest = scheme->slhdsa.long_digest;

    hbs_signed item = hbs_signed_new(&signer, strlen(answer->message_hex) / 2);
    item.index = answer->index;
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

/* How close an answer is to a scheme. One that differs in the hash still gives inputs on which to
 * compare the engines. Of XMSS's other shapes, the one with the lowest trees stands in. */
enum { UNRELATED, OTHER_HASH, OTHER_SHAPE, EXACT };

/* A research form borrows the inputs of SPHINCS+-Haraka's `f` set with the same n. */
static int slhdsa_closeness(const hbs_scheme *scheme, const hbs_scheme *other) {
    const slhdsa_set *ours = &scheme->slhdsa.set, *theirs = &other->slhdsa.set;
    if (ours->n != theirs->n)
        return UNRELATED;
    if (ours->form == theirs->form && ours->layers == theirs->layers &&
        strcmp(scheme->hash, other->hash) == 0)
        return EXACT;
    return theirs->form == SLHDSA_SPONGE && theirs->tree_height <= 5 ? OTHER_HASH : UNRELATED;
}

static int closeness(const hbs_scheme *scheme, const hbs_answer *answer) {
    const hbs_scheme other = scheme_of(answer, answer->hash, scheme->engine);
    if (scheme->slhdsa.form)
        return slhdsa_closeness(scheme, &other);
    const xmss_set *ours = &scheme->xmss.set, *theirs = &other.xmss.set;
    if (other.type != scheme->type || ours->n != theirs->n || ours->masked != theirs->masked ||
        !ours->standard != !theirs->standard)
        return UNRELATED;
    const bool same_hash = strcmp(other.hash, hbs_openssl_twin(scheme->hash)) == 0;
    if (same_hash && ours->height == theirs->height && ours->layers == theirs->layers)
        return EXACT;
    if (theirs->tree_height > 5)
        return UNRELATED;
    return same_hash ? OTHER_SHAPE : OTHER_HASH;
}

static void require_answer(const hbs_scheme *scheme, const hbs_answer *answer, hbs_engine engine) {
    const hbs_node found = sign_case(scheme, answer, engine);
    hbs_node expected;
    from_hex(expected.bytes, answer->signature_sha256_hex);
    if (memcmp(&found, &expected, sizeof found) != 0)
        hbs_refuse(scheme, "fails its known answer");
}

/* Both engines share the hash, so SPHINCS-256's answer, where there is one, vouches for that. */
static void require_agreement(const hbs_scheme *scheme, const hbs_answer *inputs) {
    for (const hbs_answer *answer = hbs_answers; answer->scheme; answer++)
        if (strcmp(answer->scheme, "sphincs256") == 0 &&
            strcmp(answer->hash, hbs_openssl_twin(scheme->hash)) == 0)
            require_answer(scheme, answer, HBS_ENGINE_TUNED);
    const hbs_node tuned = sign_case(scheme, inputs, HBS_ENGINE_TUNED);
    const hbs_node paper = sign_case(scheme, inputs, HBS_ENGINE_PAPER);
    if (memcmp(&tuned, &paper, sizeof tuned) != 0)
        hbs_refuse(scheme, "disagrees with the other engine");
}

const char *hbs_check_scheme(const hbs_scheme *scheme) {
    if (!batches_agree(&scheme->kernels))
        hbs_refuse(scheme, "gives other values in a batch than singly");

    const hbs_answer *best = hbs_answers;
    for (const hbs_answer *answer = hbs_answers; answer->scheme; answer++)
        if (closeness(scheme, answer) > closeness(scheme, best))
            best = answer;

    if (closeness(scheme, best) >= OTHER_SHAPE)
        require_answer(scheme, best, scheme->engine);
    else
        require_agreement(scheme, best);
    return closeness(scheme, best) == EXACT ? "known-answer" : "self-checked";
}
