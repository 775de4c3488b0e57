#include "measure/checks/openssl.h"

#include "have_openssl.h"
#include "measure/base/fail.h"
#include "measure/checks/instruments.h"
#include "primitives/batch/one_lane.h"

#define PREFIX "openssl-"
static const char *const names[] = {PREFIX "sha256", PREFIX "shake256"};

bool hbs_openssl_present(void) {
    return HBS_HAVE_OPENSSL;
}

const char *hbs_openssl_name(size_t i) {
    return i < HBS_COUNT(names) ? names[i] : NULL;
}

const char *hbs_openssl_twin(const char *hash) {
    for (size_t i = 0; i < HBS_COUNT(names); i++)
        if (strcmp(hash, names[i]) == 0)
            return hash + strlen(PREFIX);
    return hash;
}

#if HBS_HAVE_OPENSSL
#    define OPENSSL_SUPPRESS_DEPRECATED
#    include "primitives/digest/sha256_constants.h"

#    include <openssl/evp.h>
#    include <openssl/sha.h>

/* ---- SHA-256: the bare compression function, which is deprecated but skips all set-up ---- */

static void sha256_absorb(hbs_digest_state *state, const uint8_t *block, size_t block_bytes) {
    (void)block_bytes;
    SHA256_CTX context;
    memcpy(context.h, state->words32, sizeof context.h);
    SHA256_Transform(&context, block);
    memcpy(state->words32, context.h, sizeof context.h);
}

static void sha256_blocks(uint8_t out[32], const uint32_t start[8], const uint8_t *blocks,
                          size_t bytes) {
    SHA256_CTX context;
    memcpy(context.h, start, sizeof context.h);
    for (size_t at = 0; at < bytes; at += SHA256_CBLOCK)
        SHA256_Transform(&context, blocks + at);
    HBS_EACH (i, 8)
        context.h[i] = HBS_BIG_ENDIAN ? context.h[i] : __builtin_bswap32(context.h[i]);
    memcpy(out, context.h, sizeof context.h);
}

/* ---- SHAKE256: only EVP has it. One context serves every call, and is fetched once. ---- */

static EVP_MD_CTX *shake_context;

static void shake256(uint8_t *out, size_t length, const uint8_t *message, size_t bytes) {
    if (!EVP_DigestInit_ex(shake_context, NULL, NULL) ||
        !EVP_DigestUpdate(shake_context, message, bytes) ||
        !EVP_DigestFinalXOF(shake_context, out, length))
        hbs_fail(HBS_EXIT_CHECK_FAILED, "OpenSSL's SHAKE256 failed");
}

/* ---- F and H ---- */

/* These hold the padding of SHA-256 already, so that a call only fills in its input. */
static hbs_node f_input[2] = {[1] = {{0x80, [30] = 1}}};
static hbs_node h_input[4] = {[2] = {{0x80}}, [3] = {{[30] = 2}}};

HBS_INLINE void mask_node(hbs_node *restrict out, const hbs_node *restrict in,
                          const hbs_node *restrict mask) {
    for (size_t i = 0; i < sizeof *out; i++)
        out->bytes[i] = in->bytes[i] ^ mask->bytes[i];
}

HBS_INLINE void hash_input(hbs_node *out, const hbs_node *input, size_t nodes, bool sha256) {
    if (sha256)
        sha256_blocks(out->bytes, sha256_iv, (const uint8_t *)input, 2 * nodes * sizeof *input);
    else
        shake256(out->bytes, sizeof *out, (const uint8_t *)input, nodes * sizeof *input);
}

HBS_INLINE void chains(hbs_node *out, const hbs_node *in, size_t count, const hbs_node *masks,
                       size_t steps, bool sha256) {
    memmove(out, in, count * sizeof *in);
    for (size_t step = 0; step < steps; step++) { /* so that neighbouring calls can overlap */
        for (size_t i = 0; i < count; i++) {
            mask_node(f_input, &out[i], &masks[step]);
            hash_input(&out[i], f_input, 1, sha256);
        }
    }
}

HBS_INLINE void join(hbs_node *out, const hbs_node *left, const hbs_node *right, size_t stride,
                     size_t count, const hbs_node mask[2], bool sha256) {
    for (size_t i = 0; i < count; i++) {
        mask_node(&h_input[0], &left[i * stride], &mask[0]);
        mask_node(&h_input[1], &right[i * stride], &mask[1]);
        hash_input(&out[i], h_input, 2, sha256);
    }
}

#    define DEFINE_F_AND_H(name, sha256)                                                           \
        static void name##_chains(hbs_node *out, const hbs_node *in, size_t count,                 \
                                  const hbs_node *masks, size_t steps) {                           \
            chains(out, in, count, masks, steps, sha256);                                          \
        }                                                                                          \
        static void name##_join(hbs_node *out, const hbs_node *left, const hbs_node *right,        \
                                size_t stride, size_t count, const hbs_node mask[2]) {             \
            join(out, left, right, stride, count, mask, sha256);                                   \
        }
DEFINE_F_AND_H(sha256, true)
DEFINE_F_AND_H(shake256, false)

/* ---- XMSS, with n = 32. Each of SHAKE's inputs, prefix and all, is shorter than a block. ---- */

static void finish_lanes(hbs_row *out, size_t rows, const hbs_digest *prefix,
                         const hbs_lane_piece *pieces, size_t count, size_t lanes, bool xor_into) {
    (void)rows;
    uint8_t tail[2 * HBS_DIGEST_BLOCK_BYTES];
    const size_t padded = hbs_digest_tail(tail, prefix, pieces, count);
    const size_t held = prefix->length % prefix->kernels->block_bytes;
    for (size_t lane = 0; lane < lanes; lane++) {
        for (size_t i = 0; i < count; i++)
            mask_node((hbs_node *)(tail + held) + i, &pieces[i].row->nodes[lane], pieces[i].mask);
        hbs_node digest;
        if (prefix->kernels->id == HBS_SHA256)
            sha256_blocks(digest.bytes, prefix->state.words32, tail, padded);
        else
            shake256(digest.bytes, sizeof digest, tail, held + count * sizeof digest);
        if (xor_into)
            hbs_xor_bytes(digest.bytes, out->nodes[lane].bytes, sizeof digest);
        out->nodes[lane] = digest;
    }
}

void hbs_openssl_take_over(hbs_scheme *scheme) {
    static hbs_kernel kernels[2];
    static hbs_digest_kernel digests[2];
    const bool sha256 = strcmp(scheme->hash, "sha256") == 0;
    if (!sha256 && !shake_context) {
        shake_context = EVP_MD_CTX_new();
        if (!shake_context || !EVP_DigestInit_ex(shake_context, EVP_shake256(), NULL))
            hbs_fail(HBS_EXIT_USAGE, "this OpenSSL has no SHAKE256; use shake256");
    }
    const char *version = OpenSSL_version(OPENSSL_VERSION);
    scheme->hash = names[!sha256];
    kernels[!sha256] = (hbs_kernel){.name = version,
                                    .chains = sha256 ? sha256_chains : shake256_chains,
                                    .join = sha256 ? sha256_join : shake256_join,
                                    HBS_ONE_LANE};
    scheme->kernels.wide = scheme->kernels.narrow = &kernels[!sha256];

    const hbs_instruments *instruments = hbs_instruments_of(scheme->family);
    if (instruments->digest) { /* EVP has no bare permutation, so we still hash longer messages */
        hbs_digest_kernels *digest = instruments->digest(scheme);
        digests[!sha256] = (hbs_digest_kernel){
            .name = version,
            .layout = {1, sizeof(hbs_node)},
            .finish_lanes = finish_lanes,
            .absorb = sha256 ? sha256_absorb : digest->narrow->absorb,
            .short_message = sha256 ? NULL : shake256,
        };
        digest->wide = digest->narrow = &digests[!sha256];
    }
}
#else
void hbs_openssl_take_over(hbs_scheme *scheme) {
    hbs_fail(HBS_EXIT_USAGE,
             PREFIX "%s needs OpenSSL's headers; install Debian's libssl-dev or its like, and run "
                    "`make` again",
             scheme->hash);
}
#endif
