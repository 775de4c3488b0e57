#include "tiny.h"

#include <string.h>

enum { WORDS = TINY_KEY_BYTES / 4, ROUNDS = 8, MOST_CHAINS = 67 };

struct tiny_params {
    unsigned digit_bits, message_digits, chains;
};

const tiny_params tiny_w16 = {4, 64, 67}, tiny_w256 = {8, 32, 34};

typedef struct {
    uint32_t words[WORDS];
} node;

static node hash(node in, uint32_t tweak) {
    node x = in;
    x.words[0] ^= tweak;
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (unsigned i = 0; i < WORDS; i++) {
            const uint32_t sum = x.words[i] + x.words[(i + 3) % WORDS] + round;
            x.words[(i + 4) % WORDS] ^= sum << 7 | sum >> 25;
        }
    }
    for (unsigned i = 0; i < WORDS; i++)
        x.words[i] += in.words[i];
    return x;
}

static node absorb(node state, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        ((uint8_t *)state.words)[i % sizeof state] ^= ((const uint8_t *)bytes)[i];
        if (i % sizeof state == sizeof state - 1)
            state = hash(state, 0);
    }
    return hash(state, (uint32_t)length);
}

static node chain(node x, unsigned from, unsigned to) {
    for (unsigned step = from; step < to; step++)
        x = hash(x, step);
    return x;
}

static node chain_start(const uint8_t *secret_key, unsigned number) {
    return absorb((node){{number}}, secret_key, TINY_KEY_BYTES);
}

static unsigned last_step(const tiny_params *params) {
    return (1U << params->digit_bits) - 1;
}

/* The digits of the message's hash are followed by those of their checksum. */
static void digits_of(const tiny_params *params, unsigned *digits, const uint8_t *message,
                      size_t length) {
    const node digest = absorb((node){{0}}, message, length);
    unsigned checksum = 0, i = 0;
    for (; i < params->message_digits; i++) {
        const unsigned bit = i * params->digit_bits;
        digits[i] = digest.words[bit / 32] >> bit % 32 & last_step(params);
        checksum += last_step(params) - digits[i];
    }
    for (; i < params->chains; i++, checksum >>= params->digit_bits)
        digits[i] = checksum & last_step(params);
}

size_t tiny_signature_bytes(const tiny_params *params) {
    return params->chains * sizeof(node);
}

void tiny_public_key(const tiny_params *params, uint8_t *public_key, const uint8_t *secret_key) {
    node root = {{0}};
    for (unsigned i = 0; i < params->chains; i++) {
        const node end = chain(chain_start(secret_key, i), 0, last_step(params));
        root = absorb(root, &end, sizeof end);
    }
    memcpy(public_key, &root, sizeof root);
}

size_t tiny_sign(const tiny_params *params, uint8_t *signature, const uint8_t *message,
                 size_t length, const uint8_t *secret_key) {
    unsigned digits[MOST_CHAINS];
    digits_of(params, digits, message, length);
    for (unsigned i = 0; i < params->chains; i++) {
        const node revealed = chain(chain_start(secret_key, i), 0, digits[i]);
        memcpy(signature + i * sizeof revealed, &revealed, sizeof revealed);
    }
    return tiny_signature_bytes(params);
}

bool tiny_verify(const tiny_params *params, const uint8_t *message, size_t length,
                 const uint8_t *signature, size_t signature_length, const uint8_t *public_key) {
    if (signature_length != tiny_signature_bytes(params))
        return false;
    unsigned digits[MOST_CHAINS];
    digits_of(params, digits, message, length);
    node root = {{0}};
    for (unsigned i = 0; i < params->chains; i++) {
        node end;
        memcpy(&end, signature + i * sizeof end, sizeof end);
        end = chain(end, digits[i], last_step(params));
        root = absorb(root, &end, sizeof end);
    }
    return memcmp(public_key, &root, sizeof root) == 0;
}
