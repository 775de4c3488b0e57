/* What a built-in hash has in its hash.c, for a plug-in: its plans and its type. In C's symbols
 * every plug-in is called `user`. */
#include "primitives/plugin/entry.h"

#if defined(HBS_PLUGIN_VECTOR_AES)
#    include "primitives/batch/aes_plans.h"
HBS_DEFINE_AES_PLANS(user);

#elif defined(HBS_PLUGIN_VECTOR_WORDS)
extern const hbs_kernel hbs_user_scalar, hbs_user_generic, hbs_user_bmi2, hbs_user_avx2,
    hbs_user_avx512, hbs_user_neon;
static const hbs_plan plans[] = {
#    if HBS_X86
    {HBS_ISA_AVX512, &hbs_user_avx512, &hbs_user_bmi2, 1},
    {HBS_ISA_AESNI, &hbs_user_avx2, &hbs_user_bmi2, 1},
#    elif HBS_ARM
    {HBS_ISA_ARMV8, &hbs_user_neon, &hbs_user_scalar, 1},
#    endif
    {HBS_ISA_PORTABLE, &hbs_user_generic, &hbs_user_scalar, 1},
};

#else
#    include "primitives/plugin/plain_kernel.h"
static const hbs_plan plans[] = {{HBS_ISA_PORTABLE, &hbs_plain_kernel, &hbs_plain_kernel, 0}};
#endif

const hbs_hash_type hbs_hash_user = {
    .name = HBS_PLUGIN_NAME,
#if defined(HBS_PLUGIN_F_AES_ROUNDS) || defined(HBS_PLUGIN_H_AES_ROUNDS)
    .f_aes_rounds = HBS_PLUGIN_F_AES_ROUNDS,
    .h_aes_rounds = HBS_PLUGIN_H_AES_ROUNDS,
#endif
    .plans = plans,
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
