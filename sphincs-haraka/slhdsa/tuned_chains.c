/* The `tuned` engine takes the chains of a signature to their ends here. */
#include "sphincs-haraka/slhdsa/tuned.h"

#include "merkle/refill.h"
#include "merkle/wots.h"

typedef struct {
    const slhdsa_hasher *hasher;
    hbs_layout layout;
    size_t n, chains, steps; /* `steps` is that of a whole chain */
    const uint8_t *signature, *digits;
    uint8_t *ends;
    hbs_place place;
} job;

/* ---- A lane for each chain ---- */

/* Chains start at different steps but end together. Once they are sorted by their digits, the
 * chains that are under way at any step fill the first lanes. */
HBS_INLINE void walk_in_step(job j, size_t word_bytes, size_t n) {
    enum { ROWS = (SLHDSA_MAX_CHAINS + HBS_ROW_LANES - 1) / HBS_ROW_LANES };
    j.layout.word_bytes = word_bytes;
    const slhdsa_set copy = *j.hasher->set, *set = &copy; /* which no store can change */
    uint16_t order[SLHDSA_MAX_CHAINS];
    hbs_wots_sort(order, j.digits, j.chains, set->digit_bits);

    hbs_row addresses[ROWS], values[ROWS];
    for (size_t step = 0, entered = 0; step <= j.steps; step++) {
        for (; entered < j.chains && j.digits[order[entered]] == step; entered++) {
            slhdsa_put_address(j.layout, addresses, entered,
                               slhdsa_address(set, j.place, SLHDSA_WOTS_HASH, order[entered], 0));
            slhdsa_put(j.layout, values, entered, j.signature + order[entered] * n, n);
        }
        for (size_t row = 0; step < j.steps && row * HBS_ROW_LANES < entered; row++)
            slhdsa_hash_rows(j.hasher, &values[row], &values[row], 1,
                             hbs_min(entered - row * HBS_ROW_LANES, HBS_ROW_LANES), &addresses[row],
                             0, 0, step);
    }
    for (size_t lane = 0; lane < j.chains; lane++)
        slhdsa_get(j.layout, j.ends + order[lane] * n, values, lane, n);
}

/* ---- Lanes that are refilled ---- */

/* The leaf's address is the tweak's change, so a lane's own holds only its chain and its step. */
typedef struct {
    hbs_row addresses, values;
    job job;
    hbs_tweak tweak;
    uint8_t *chains[HBS_ROW_LANES], *steps[HBS_ROW_LANES]; /* in the addresses */
} refilled;

HBS_INLINE size_t length(const void *context, size_t chain) {
    const job *j = &((const refilled *)context)->job;
    return j->steps - j->digits[chain];
}

HBS_INLINE void enter(void *context, size_t lane, size_t chain, size_t taken, size_t now) {
    (void)now;
    refilled *r = context;
    const job *j = &r->job;
    hbs_store_be(r->chains[lane], 2, chain);
    *r->steps[lane] = (uint8_t)(j->digits[chain] + taken);
    slhdsa_put(j->layout, &r->values, lane, j->ends + chain * j->n, j->n);
}

HBS_INLINE void advance(void *context, size_t lanes, size_t now, size_t steps) {
    (void)now;
    refilled *r = context;
    for (; steps > 0; steps--) {
        r->job.hasher->f.kernel.hash(&r->values, &r->tweak, &r->values, 1, lanes);
        for (size_t lane = 0; lane < lanes; lane++)
            ++*r->steps[lane];
    }
}

HBS_INLINE void leave(void *context, size_t lane, size_t chain) {
    const refilled *r = context;
    slhdsa_get(r->job.layout, r->job.ends + chain * r->job.n, &r->values, lane, r->job.n);
}

static void walk_refilled(const job *j) {
    refilled r;
    const slhdsa_set *set = j->hasher->set;
    const size_t end = set->form == SLHDSA_SHA2 ? HBS_COMPRESSED_ADDRESS_BYTES : sizeof(hbs_node);
    r.job = *j;
    r.tweak = (hbs_tweak){j->hasher->f.key, j->n, &r.addresses,
                          slhdsa_address(set, j->place, SLHDSA_WOTS_HASH, 0, 0)};
    memset(&r.addresses, 0, sizeof r.addresses);
    for (size_t lane = 0; lane < HBS_ROW_LANES; lane++) {
        r.chains[lane] = hbs_lane_byte(j->layout, &r.addresses, lane, end - 6);
        r.steps[lane] = hbs_lane_byte(j->layout, &r.addresses, lane, end - 1);
    }
    memcpy(j->ends, j->signature, j->chains * j->n);
    hbs_refill_cut((hbs_refill){length, enter, advance, leave}, &r, j->chains, j->layout.lanes);
}

void hbs_slhdsa_chain_ends(const slhdsa_hasher *hasher, uint8_t *ends, const uint8_t *signature,
                           const uint8_t *digits, hbs_place place) {
    const slhdsa_set *set = hasher->set;
    const job j = {.hasher = hasher,
                   .layout = hasher->f.kernel.layout,
                   .n = set->n,
                   .chains = set->chains,
                   .steps = slhdsa_chain_values(set) - 1,
                   .signature = signature,
                   .digits = digits,
                   .ends = ends,
                   .place = place};
    if (hbs_refill_pays(j.layout))
        walk_refilled(&j);
    else if (j.layout.word_bytes == 16 && j.n == 16) /* AES is so fast that the copies count */
        walk_in_step(j, 16, 16);
    else
        walk_in_step(j, j.layout.word_bytes, j.n);
}
