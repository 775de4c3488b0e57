/* The hash functions of the SPHINCS-256 reference code. An output may overlap an input. */
#include "primitives/batch/batch.h"
#include "primitives/digest/blake.h"
#include "supercop-glue/templates/dropin.h"

int hash_n_n(unsigned char *out, const unsigned char *in);
int hash_n_n_mask(unsigned char *out, const unsigned char *in, const unsigned char *mask);
int hash_2n_n(unsigned char *out, const unsigned char *in);
int hash_2n_n_mask(unsigned char *out, const unsigned char *in, const unsigned char *mask);
int varlen_hash(unsigned char *out, const unsigned char *in, unsigned long long length);
int msg_hash(unsigned char *out, const unsigned char *in, unsigned long long length);

static hbs_kernels chosen;

__attribute__((constructor)) static void choose(void) {
    chosen = hbs_dropin_kernels();
}

/* A single call reads all its input before it writes. */
int hash_n_n_mask(unsigned char *out, const unsigned char *in, const unsigned char *mask) {
    hbs_batch_chains(&chosen, (hbs_node *)out, (const hbs_node *)in, 1, (const hbs_node *)mask, 1);
    return 0;
}

int hash_2n_n_mask(unsigned char *out, const unsigned char *in, const unsigned char *mask) {
    const hbs_node *pair = (const hbs_node *)in;
    hbs_single_join(&chosen, (hbs_node *)out, pair, pair + 1, (const hbs_node *)mask);
    return 0;
}

int hash_n_n(unsigned char *out, const unsigned char *in) {
    return hash_n_n_mask(out, in, (const unsigned char *)hbs_no_mask);
}

int hash_2n_n(unsigned char *out, const unsigned char *in) {
    return hash_2n_n_mask(out, in, (const unsigned char *)hbs_no_mask);
}

int varlen_hash(unsigned char *out, const unsigned char *in, unsigned long long length) {
    hbs_blake256_pieces(out, &(hbs_piece){in, (size_t)length}, 1);
    return 0;
}

int msg_hash(unsigned char *out, const unsigned char *in, unsigned long long length) {
    hbs_blake512_pieces(out, &(hbs_piece){in, (size_t)length}, 1);
    return 0;
}
