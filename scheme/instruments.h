/* What the worker needs from a family to check a scheme, count its hash calls and split its time
 * into phases. Each family defines one hbs_instruments in its instruments.c, which is linked into
 * the worker but not into libhbs.
 *
 * Counting and marking change a copy of a scheme, so the code that is timed pays nothing for them.
 * They are not reentrant: each copy works until the next is made. */
#ifndef HBS_INSTRUMENTS_H
#define HBS_INSTRUMENTS_H

#include "primitives/digest/digest.h"
#include "scheme/facts.h"
#include "scheme/parts.h"

#include <signal.h>

/* ---- Known answers ---- */

typedef struct {
    const char *scheme, *hash; /* the hash is NULL if the name fixes it */
    uint64_t index;
    const char *seed_hex, *message_hex, *signature_sha256_hex;
} hbs_answer;

/* How well a known answer suits a scheme, from worst to best. */
typedef enum {
    HBS_UNRELATED,
    HBS_OTHER_HASH, /* its inputs can serve to compare the two engines */
    HBS_OTHER_SET,  /* it runs the same code with other sizes */
    HBS_EXACT,
} hbs_closeness;

/* ---- Counting ---- */

typedef struct {
    uint64_t f, h;
    uint64_t blocks;                   /* of SHA-2 or SHAKE, in a standard set */
    uint64_t f_by_eights, h_by_eights; /* the calls that came in batches of exactly eight */
    uint64_t in_upper_layers;          /* the calls of a stateful scheme above layer 0 */
} hbs_calls;

static inline uint64_t hbs_calls_total(const hbs_calls *calls) {
    return calls->f + calls->h + calls->blocks;
}

typedef void hbs_count_fn(hbs_scheme *copy, hbs_calls *calls);
typedef void hbs_fill_fn(uint64_t *seed, void *out, size_t length);

/* Replaces the kernels of F and H by ones that also count. */
hbs_count_fn hbs_count_kernels;

/* ---- Phases ---- */

enum { HBS_CHAINS, HBS_TREES, HBS_PRG, HBS_MESSAGE, HBS_REST, HBS_PHASES };

/* Some phases are not called through a function pointer and cannot be wrapped, so they are repeated
 * and timed separately, in these slots. */
enum {
    HBS_REPEATED_MESSAGE = HBS_PHASES,
    HBS_REPEATED_PRG_IN_REST,
    HBS_REPEATED_PRG_IN_CHAINS,
    HBS_OUTSIDE
};

/* The phase or slot that is under way. A timer's signal handler reads it. */
extern volatile sig_atomic_t hbs_current_phase;

#define HBS_DURING(phase, call)                                                                    \
    do {                                                                                           \
        const sig_atomic_t outer = hbs_current_phase;                                              \
        hbs_current_phase = (phase);                                                               \
        call;                                                                                      \
        hbs_current_phase = outer;                                                                 \
    } while (0)

/* Wraps the kernels, so that F counts as HBS_CHAINS and H as HBS_TREES. */
void hbs_mark_kernels(hbs_scheme *copy);

/* ---- Signatures without key generation ---- */

/* One key of a tall set takes minutes, but verification sees only one leaf of the top tree. So that
 * leaf is made from the seed, its siblings are arbitrary, and the root follows from them. A family
 * whose digest picks the leaf may make a few neighbours too, which shortens its search. */
typedef struct {
    const uint8_t *seed;
    uint8_t *public_key, *signature;
    uint8_t *message; /* its last bytes may be changed, until its digest picks that leaf */
    size_t length;
    hbs_fill_fn *fill; /* gives the arbitrary values, from `random` */
    uint64_t *random;
    /* All of the above is as the last call left it. A family that had to search keeps what it
     * found, and the others ignore this. Either way the signature must be a fresh one. */
    bool again;
} hbs_single_leaf;

/* ---- Descriptions ---- */

/* A kernel that a scheme calls. `role` is its member of "kernels" in a result file. */
typedef struct {
    const char *role;
    const hbs_kernel_set *set;
    const char *backend;
} hbs_kernel_use;

enum { HBS_MOST_KERNEL_USES = 6 };

/* Both write the roles "wide" and "narrow", and return the place after them. */
hbs_kernel_use *hbs_list_hash_kernels(const hbs_scheme *scheme, hbs_kernel_use *uses);
hbs_kernel_use *hbs_list_digest_kernels(const hbs_digest_kernels *digest, hbs_kernel_use *uses);

typedef struct {
    const char *scheme, *hash; /* the hash is NULL if the name fixes it */
} hbs_set_name;

/* A stateless family that hashes only through scheme->kernels may leave every member NULL. */
typedef struct {
    hbs_facts_fn *facts; /* `facts` arrives zeroed */

    /* Ends with a NULL scheme. Without a suitable answer, the two engines are compared. */
    const hbs_answer *answers;
    /* Rates the scheme of an answer. By default only the same name and hash are HBS_EXACT. */
    hbs_closeness (*closeness)(const hbs_scheme *scheme, const hbs_scheme *answer, bool same_hash);
    /* Makes another set of the family hash exactly as `scheme` does. The caller copies `kernels`.
     */
    void (*copy_hashing)(hbs_scheme *other, const hbs_scheme *scheme);

    /* Names a set with low trees that runs the same code, and takes any hash. The engines are
     * compared on it where no answer is exact, and it sets the pace for estimates of time. */
    void (*miniature)(const hbs_scheme *scheme, char name[HBS_NAME_BYTES]);

    /* Returns the place after the last use. The default is hbs_list_hash_kernels. */
    hbs_kernel_use *(*list_kernels)(const hbs_scheme *scheme, hbs_kernel_use *uses);
    /* Returns the digest that OpenSSL may replace. Without one, it replaces only F and H. */
    hbs_digest_kernels *(*digest)(hbs_scheme *scheme);
    /* Finds up to two sets that a refused public key may belong to, and returns their number. */
    size_t (*key_owners)(const hbs_scheme *scheme, hbs_set_name owners[2], const uint8_t *key);

    /* `count` counts the calls that the engine makes, and `count_fewest` the fewest that give the
     * same bytes. The defaults are hbs_count_kernels, and the same with the tuned engine. */
    hbs_count_fn *count, *count_fewest;

    /* Wraps the hashing in HBS_DURING. The default is hbs_mark_kernels. */
    void (*mark)(hbs_scheme *copy);
    /* Hashes a message as signing or verification does, during HBS_REPEATED_MESSAGE. A stateful
     * family needs it, and so does one whose `mark` cannot wrap that hashing. */
    void (*hash_message)(const hbs_scheme *scheme, const uint8_t *message, size_t length,
                         bool signing);

    /* Writes a public key and a signature that verifies under it, without making the whole key.
     * Returns false if the message is too short for the search. */
    bool (*sign_with_single_leaf)(const hbs_scheme *scheme, const hbs_single_leaf *item);

    /* Without these, `hbsbench choose` cannot predict the family's sets. */
    const hbs_parts *parts;

    /* A stateful family needs the rest. This one is count_fewest without the hashing, so it gives
     * wrong bytes. `fill` makes up the values that the amount of work depends on. */
    void (*count_without_hashing)(hbs_scheme *copy, hbs_calls *calls, hbs_fill_fn *fill);
    /* Changes the index of a secret key, but not the state that goes with it. */
    void (*set_index)(const hbs_scheme *scheme, uint8_t *secret_key, uint64_t index);
    /* Returns the number of steps of one layer after which its work repeats or becomes less. */
    uint64_t (*period)(const hbs_scheme *scheme);
    /* Computes a few leaves as key generation does, in its workspace, and returns their number. */
    size_t (*make_leaves)(const hbs_scheme *scheme, void *workspace);
} hbs_instruments;

#endif
