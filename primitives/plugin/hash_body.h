/* Describes a plug-in, as hash.c describes a built-in hash. */
#include "primitives/plugin/entry.h"

#if HBS_PLUGIN_IS_DIGEST
#    include "primitives/digest/digest.h"
#endif

/* These expand their arguments before they paste them. */
#define HBS_PLUGIN_DEFINE_SET(type, name, kind) HBS_DEFINE_KERNEL_SET(type, name, kind)
#define HBS_PLUGIN_SET(name) HBS_PASTE(HBS_PASTE(hbs_, name), _set)
#define HBS_PLUGIN_DIGEST_STEM HBS_PASTE(digest_, HBS_PLUGIN_STEM)

#if HBS_PLUGIN_HAS_VECTORS
HBS_PLUGIN_DEFINE_SET(hbs_kernel, HBS_PLUGIN_STEM, HBS_PLUGIN_BACKENDS);
#else
#    if HBS_PLUGIN_IS_DIGEST
#        include "primitives/plugin/plain_digest.h"
static const hbs_kernel_set HBS_PLUGIN_SET(HBS_PLUGIN_DIGEST_STEM) = {
    HBS_KIND_PLAIN, "digest_user", {[HBS_UNIT_scalar] = &hbs_plain_digest_kernel}};
#    endif
#    include "primitives/plugin/plain_kernel.h"
static const hbs_kernel_set HBS_PLUGIN_SET(HBS_PLUGIN_STEM) = {
    HBS_KIND_PLAIN, "user", {[HBS_UNIT_scalar] = &hbs_plain_kernel}};
#endif

#if HBS_PLUGIN_HAS_BLOCKS
HBS_PLUGIN_DEFINE_SET(hbs_digest_kernel, HBS_PLUGIN_DIGEST_STEM, WORDS);
#endif

#if defined(HBS_PLUGIN_LABEL)
#    define HBS_PLUGIN_SHOWN_AS HBS_PLUGIN_LABEL
#else
#    define HBS_PLUGIN_SHOWN_AS HBS_PLUGIN_NAME
#endif

#if HBS_PLUGIN_IS_DIGEST
static const hbs_digest_type hbs_plugin_digest_type = {
    .name = HBS_PLUGIN_NAME,
    .label = HBS_PLUGIN_SHOWN_AS,
#    if HBS_PLUGIN_HAS_BLOCKS
    .block_bytes = HBS_PLUGIN_RATE,
#    endif
    .kernels = &HBS_PLUGIN_SET(HBS_PLUGIN_DIGEST_STEM),
};
#endif

const hbs_hash_type HBS_PASTE(hbs_hash_, HBS_PLUGIN_STEM) = {
    .name = HBS_PLUGIN_NAME,
    .label = HBS_PLUGIN_SHOWN_AS,
#if defined(HBS_SHIPPED) /* a user's copy of a shipped hash must not give keys that hash's number  \
                          */
    .number = HBS_SHIPPED_NUMBER,
#endif
#if defined(HBS_PLUGIN_SECURITY_BITS)
    .security_bits = HBS_PLUGIN_SECURITY_BITS,
#endif
#if defined(HBS_PLUGIN_F_AES_ROUNDS) || defined(HBS_PLUGIN_H_AES_ROUNDS)
#    if !defined(HBS_PLUGIN_LACKS_F)
    .f_aes_rounds = HBS_PLUGIN_F_AES_ROUNDS,
#    endif
    .h_aes_rounds = HBS_PLUGIN_H_AES_ROUNDS,
#endif
    .kernels = &HBS_PLUGIN_SET(HBS_PLUGIN_STEM),
#if HBS_PLUGIN_IS_DIGEST
    .digest = &hbs_plugin_digest_type,
#endif
#if defined(HBS_PLUGIN_LACKS_F)
    .lacks_f = true,
#endif
};

__attribute__((visibility("default")))
const hbs_plugin_entry HBS_PASTE(hbs_entry_of_, HBS_PLUGIN_STEM) = {
    .kernel_bytes = sizeof(hbs_kernel),
    .hash_type_bytes = sizeof(hbs_hash_type),
    .hash = &HBS_PASTE(hbs_hash_, HBS_PLUGIN_STEM),
#if !HBS_PLUGIN_IS_DIGEST
    .f.single = plugin_f,
    .h.single = plugin_h,
#endif
#if defined(HBS_PLUGIN_BATCHED)
    .f.batch = plugin_f_batch,
    .h.batch = plugin_h_batch,
#endif
#if defined(HBS_PLUGIN_F_ANSWER) || defined(HBS_PLUGIN_H_ANSWER)
#    if !defined(HBS_PLUGIN_LACKS_F)
    .f.answer = HBS_PLUGIN_F_ANSWER,
#    endif
    .h.answer = HBS_PLUGIN_H_ANSWER,
#endif
#if defined(HBS_PLUGIN_XOF)
    .xof = plugin_xof,
#elif defined(HBS_PLUGIN_DIGEST)
    .digest = plugin_digest,
#endif
#if HBS_PLUGIN_IS_DIGEST && defined(HBS_PLUGIN_ANSWER)
    .answer = HBS_PLUGIN_ANSWER,
#endif
};
