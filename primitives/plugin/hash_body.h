/* Describes a plug-in, as hash.c describes a built-in hash. In C symbols, every plug-in is called
 * `user`. */
#include "primitives/plugin/entry.h"

#if defined(HBS_PLUGIN_VECTOR_AES)
HBS_DEFINE_KERNEL_SET(hbs_kernel, user, AES);
#elif defined(HBS_PLUGIN_VECTOR_WORDS)
HBS_DEFINE_KERNEL_SET(hbs_kernel, user, WORDS);
#else
#    include "primitives/plugin/plain_kernel.h"
static const hbs_kernel_set hbs_user_set = {
    HBS_KIND_PLAIN, "user", {[HBS_UNIT_scalar] = &hbs_plain_kernel}};
#endif

const hbs_hash_type hbs_hash_user = {
    .name = HBS_PLUGIN_NAME,
    .label = HBS_PLUGIN_NAME,
#if defined(HBS_PLUGIN_F_AES_ROUNDS) || defined(HBS_PLUGIN_H_AES_ROUNDS)
    .f_aes_rounds = HBS_PLUGIN_F_AES_ROUNDS,
    .h_aes_rounds = HBS_PLUGIN_H_AES_ROUNDS,
#endif
    .kernels = &hbs_user_set,
};

__attribute__((visibility("default"))) const hbs_plugin_entry hbs_plugin_entry_v1 = {
    .kernel_bytes = sizeof(hbs_kernel),
    .hash_type_bytes = sizeof(hbs_hash_type),
    .hash = &hbs_hash_user,
    .f.single = plugin_f,
    .h.single = plugin_h,
#if defined(HBS_PLUGIN_BATCHED)
    .f.batch = plugin_f_batch,
    .h.batch = plugin_h_batch,
#endif
#if defined(HBS_PLUGIN_F_ANSWER) || defined(HBS_PLUGIN_H_ANSWER)
    .f.answer = HBS_PLUGIN_F_ANSWER,
    .h.answer = HBS_PLUGIN_H_ANSWER,
#endif
};
