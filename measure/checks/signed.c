#include "measure/checks/signed.h"

#include "measure/base/fail.h"
#include "measure/base/random.h"
#include "measure/isolation/sandbox.h"

#include <stdlib.h>

hbs_signed hbs_signed_new(const hbs_scheme *scheme, size_t message_bytes) {
    return (hbs_signed){
        .seed = hbs_allocate(hbs_seed_bytes(scheme), 1),
        .message = hbs_allocate(message_bytes, 1),
        .public_key = hbs_allocate(hbs_public_key_bytes(scheme), 1),
        .secret_key = hbs_allocate(hbs_secret_key_bytes(scheme), 1),
        .signature = hbs_allocate(hbs_signature_bytes(scheme), 1),
        .saved_key = hbs_allocate(hbs_secret_key_bytes(scheme), 1),
        .message_bytes = message_bytes,
    };
}

void hbs_signed_free(hbs_signed *item) {
    free(item->seed);
    free(item->message);
    free(item->public_key);
    free(item->secret_key);
    free(item->signature);
    free(item->saved_key);
}

void hbs_signed_draw(const hbs_scheme *scheme, hbs_signed *item, uint64_t *random) {
    hbs_random_fill(random, item->seed, hbs_seed_bytes(scheme));
    hbs_random_fill(random, item->message, item->message_bytes);
}

/* A tall tree takes longer than a sandbox waits. */
static void progress(void *context, uint64_t done, uint64_t total) {
    const hbs_signed *item = context;
    hbs_heartbeat();
    if (item->progress)
        item->progress(NULL, done, total);
}

void hbs_signed_keygen(const hbs_scheme *scheme, hbs_signed *item) {
    hbs_heartbeat();
    hbs_require(hbs_keygen_at_index(scheme, item->public_key, hbs_public_key_bytes(scheme),
                                    item->secret_key, hbs_secret_key_bytes(scheme), item->seed,
                                    hbs_seed_bytes(scheme), item->index, progress, item));
}

void hbs_signed_sign(const hbs_scheme *scheme, hbs_signed *item) {
    hbs_heartbeat();
    if (scheme->signatures_per_key) {
        hbs_require(hbs_sign_stateful(scheme, item->signature, hbs_signature_bytes(scheme),
                                      item->message, item->message_bytes, item->secret_key,
                                      hbs_secret_key_bytes(scheme)));
        return;
    }
    hbs_options options = item->options;
    options.progress = progress;
    options.progress_context = item;
    hbs_require(hbs_sign_with_options(scheme, item->signature, hbs_signature_bytes(scheme),
                                      item->message, item->message_bytes, item->secret_key,
                                      hbs_secret_key_bytes(scheme), &options));
}

bool hbs_signed_verify(const hbs_scheme *scheme, const hbs_signed *item) {
    return hbs_verify_with_options(scheme, item->signature, hbs_signature_bytes(scheme),
                                   item->message, item->message_bytes, item->public_key,
                                   hbs_public_key_bytes(scheme), &item->options) == HBS_OK;
}

void hbs_signed_save_key(const hbs_scheme *scheme, hbs_signed *item) {
    memcpy(item->saved_key, item->secret_key, hbs_secret_key_bytes(scheme));
}

void hbs_signed_restore_key(const hbs_scheme *scheme, hbs_signed *item) {
    memcpy(item->secret_key, item->saved_key, hbs_secret_key_bytes(scheme));
}
