/* The tests of XMSS and LMS share this. */
#ifndef HBS_TEST_STATEFUL_H
#define HBS_TEST_STATEFUL_H

#include "measure/checks/signed.h"

static uint64_t random_state;

/* Makes a key at that index. It has the seed and the message of `like`, unless that is NULL. */
static inline hbs_signed key_at(const hbs_scheme *scheme, const hbs_signed *like, uint64_t index) {
    hbs_signed item = hbs_signed_new(scheme, 59);
    hbs_signed_draw(scheme, &item, &random_state);
    if (like) {
        memcpy(item.seed, like->seed, scheme->seed_bytes);
        memcpy(item.message, like->message, item.message_bytes);
    }
    item.index = index;
    hbs_signed_keygen(scheme, &item);
    return item;
}

#endif
