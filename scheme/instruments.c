#include "scheme/instruments.h"

#include "primitives/batch/batch.h"
#include "primitives/batch/one_lane.h"

/* ---- Counting ---- */

static hbs_kernels counted;
static hbs_calls *tally;

static void chains(hbs_node *out, const hbs_node *in, size_t count, const hbs_node *masks,
                   size_t steps) {
    tally->f += count * steps;
    tally->f_by_eights += count == 8 ? count * steps : 0;
    hbs_batch_chains(&counted, out, in, count, masks, steps);
}

static void join(hbs_node *out, const hbs_node *left, const hbs_node *right, size_t stride,
                 size_t count, const hbs_node mask[2]) {
    tally->h += count;
    tally->h_by_eights += count == 8 ? count : 0;
    for (size_t i = 0; i < count; i++)
        hbs_single_join(&counted, &out[i], &left[i * stride], &right[i * stride], mask);
}

static void extend(hbs_node *out, const hbs_left *left, const hbs_node *right, size_t count,
                   const hbs_node *mask, bool xor_into) {
    for (size_t i = 0; i < count; i++) {
        hbs_node result;
        join(&result, &left->node, &right[i], 1, 1, (const hbs_node[]){hbs_no_mask[0], *mask});
        if (xor_into)
            hbs_xor_bytes(result.bytes, out[i].bytes, sizeof result);
        out[i] = result;
    }
}

void hbs_count_kernels(hbs_scheme *copy, hbs_calls *calls) {
    static const hbs_kernel counting = {
        .name = "counting", .chains = chains, .join = join, .extend = extend, HBS_ONE_LANE};
    counted = copy->kernels;
    tally = calls;
    copy->kernels.wide = copy->kernels.narrow = &counting;
}

/* ---- Phases ---- */

volatile sig_atomic_t hbs_current_phase = HBS_OUTSIDE;
static hbs_kernels marked;

/* Packing counts with the hashing that follows it, and unpacking with the hashing before it. */
static int last_hashed;

#define DEFINE_WRAPPERS(kernel)                                                                    \
    static void kernel##_chains(hbs_node *out, const hbs_node *in, size_t batches,                 \
                                const hbs_node *masks, size_t steps) {                             \
        last_hashed = HBS_CHAINS;                                                                  \
        HBS_DURING(HBS_CHAINS, marked.kernel->chains(out, in, batches, masks, steps));             \
    }                                                                                              \
    static void kernel##_join(hbs_node *out, const hbs_node *left, const hbs_node *right,          \
                              size_t stride, size_t batches, const hbs_node mask[2]) {             \
        last_hashed = HBS_TREES;                                                                   \
        HBS_DURING(HBS_TREES, marked.kernel->join(out, left, right, stride, batches, mask));       \
    }                                                                                              \
    static void kernel##_pack(hbs_node *out, const hbs_node *in, size_t batches) {                 \
        HBS_DURING(HBS_CHAINS, marked.kernel->pack(out, in, batches));                             \
    }                                                                                              \
    static void kernel##_pack_pairs(hbs_node *out, const hbs_node *in, size_t batches) {           \
        HBS_DURING(HBS_TREES, marked.kernel->pack_pairs(out, in, batches));                        \
    }                                                                                              \
    static void kernel##_unpack(hbs_node *out, const hbs_node *in, size_t batches) {               \
        HBS_DURING(last_hashed, marked.kernel->unpack(out, in, batches));                          \
    }                                                                                              \
    static const hbs_kernel *marking_##kernel(void) {                                              \
        static hbs_kernel copy;                                                                    \
        copy = *marked.kernel;                                                                     \
        copy.chains = kernel##_chains;                                                             \
        copy.join = kernel##_join;                                                                 \
        copy.pack = kernel##_pack;                                                                 \
        copy.pack_pairs = kernel##_pack_pairs;                                                     \
        copy.unpack = kernel##_unpack;                                                             \
        return &copy;                                                                              \
    }

DEFINE_WRAPPERS(wide)
DEFINE_WRAPPERS(narrow)

void hbs_mark_kernels(hbs_scheme *copy) {
    marked = copy->kernels;
    copy->kernels.wide = marking_wide();
    copy->kernels.narrow = marking_narrow();
}

/* ---- Descriptions ---- */

hbs_kernel_use *hbs_list_hash_kernels(const hbs_scheme *scheme, hbs_kernel_use *uses) {
    const hbs_kernels *kernels = &scheme->kernels;
    *uses++ = (hbs_kernel_use){"wide", kernels->hash->kernels, kernels->wide->name};
    *uses++ = (hbs_kernel_use){"narrow", kernels->hash->kernels, kernels->narrow->name};
    return uses;
}

hbs_kernel_use *hbs_list_digest_kernels(const hbs_digest_kernels *digest, hbs_kernel_use *uses) {
    const hbs_kernel_set *set = digest->type->kernels;
    *uses++ = (hbs_kernel_use){"wide", set, digest->wide->name};
    *uses++ = (hbs_kernel_use){"narrow", set, digest->narrow->name};
    return uses;
}
