/* Holds a seed and a message, with the keys and the signature that are made from them. */
#ifndef HBS_SIGNED_H
#define HBS_SIGNED_H

#include "lib/handles.h"

typedef struct {
    uint8_t *seed, *message, *public_key, *secret_key, *signature, *saved_key;
    size_t message_bytes;
    uint64_t index; /* at which the key is made */
    hbs_progress_fn *progress;
    hbs_options options; /* of a stateless scheme's signature, apart from its progress */
} hbs_signed;

hbs_signed hbs_signed_new(const hbs_scheme *scheme, size_t message_bytes);
void hbs_signed_free(hbs_signed *item);

/* Draws a seed and a message. */
void hbs_signed_draw(const hbs_scheme *scheme, hbs_signed *item, uint64_t *random);

/* Key generation and signing stop the worker if they fail. */
void hbs_signed_keygen(const hbs_scheme *scheme, hbs_signed *item);
void hbs_signed_sign(const hbs_scheme *scheme, hbs_signed *item);
bool hbs_signed_verify(const hbs_scheme *scheme, const hbs_signed *item);

/* Takes a stateful key back to an earlier index, which only a benchmark may do. */
void hbs_signed_save_key(const hbs_scheme *scheme, hbs_signed *item);
void hbs_signed_restore_key(const hbs_scheme *scheme, hbs_signed *item);

#endif
