#include "supercop-glue/checksum.h"

#define WORD_BITS 32
#include "primitives/simd/words.h"

#include "primitives/hashes/chacha12/permute.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 64, KEY_BYTES = 32, INPUT_BYTES = 16, DOUBLE_ROUNDS = 10 };
static const uint8_t sigma[] = "expand 32-byte k";

static void salsa20_block(uint8_t out[BLOCK_BYTES], const uint8_t key[KEY_BYTES],
                          const uint8_t input[INPUT_BYTES]) {
    word start[16], x[16];
    for (size_t i = 0; i < 4; i++) {
        start[5 * i] = vec_load(sigma, i);
        start[1 + i] = vec_load(key, i);
        start[6 + i] = vec_load(input, i);
        start[11 + i] = vec_load(key, 4 + i);
    }
    memcpy(x, start, sizeof x);
    /* Each quarter round starts on the diagonal. Transposing turns rows into columns. */
    static const unsigned rotations[4] = {7, 9, 13, 18};
    for (size_t round = 0; round < (size_t)2 * DOUBLE_ROUNDS; round++) {
        word transposed[16];
        for (size_t column = 0; column < 4; column++) {
            for (size_t step = 0, at = 5 * column; step < 4; step++, at += 4)
                x[(at + 4) % 16] ^= vec_rotl(x[at % 16] + x[(at + 12) % 16], rotations[step]);
            for (size_t row = 0; row < 4; row++)
                transposed[4 * column + row] = x[4 * row + column];
        }
        memcpy(x, transposed, sizeof x);
    }
    for (size_t i = 0; i < 16; i++)
        vec_store(out, i, x[i] + start[i]);
}

static void chacha20_block(uint8_t out[BLOCK_BYTES], const uint8_t key[KEY_BYTES], word number) {
    word start[16] = {[12] = number}, x[1][16];
    for (size_t i = 0; i < 12; i++)
        start[i] = i < 4 ? vec_load(sigma, i) : vec_load(key, i - 4);
    memcpy(x, start, sizeof x);
    for (size_t round = 0; round < DOUBLE_ROUNDS; round++) {
        chacha_round(x, 1, 0);
        chacha_round(x, 1, 1);
    }
    for (size_t i = 0; i < 16; i++)
        vec_store(out, i, x[0][i] + start[i]);
}

static struct {
    uint64_t test_vectors_drawn;
    uint8_t pool[12 * BLOCK_BYTES]; /* the next key, then the random bytes of the last one */
    size_t pool_left;
    uint8_t hash[KEY_BYTES];
} state;

static void test_vector(uint8_t *out, size_t length) {
    uint8_t input[INPUT_BYTES], block[BLOCK_BYTES];
    hbs_store_le64(input, state.test_vectors_drawn++);
    for (size_t done = 0; done < length; done += BLOCK_BYTES) {
        hbs_store_le64(input + 8, done / BLOCK_BYTES);
        salsa20_block(block, (const uint8_t *)"generate inputs for test vectors", input);
        memcpy(out + done, block, hbs_min(length - done, BLOCK_BYTES));
    }
}

static uint64_t test_number(void) {
    uint8_t bytes[8];
    test_vector(bytes, sizeof bytes);
    return hbs_load_le64(bytes);
}

static void known_random_bytes(uint8_t *out, hbs_length length) {
    for (; length > 0; length--) {
        if (state.pool_left == 0) {
            uint8_t key[KEY_BYTES];
            memcpy(key, state.pool, sizeof key);
            for (size_t at = 0; at < sizeof state.pool; at += BLOCK_BYTES)
                chacha20_block(state.pool + at, key, (word)(at / BLOCK_BYTES));
            state.pool_left = sizeof state.pool - KEY_BYTES;
        }
        *out++ = state.pool[sizeof state.pool - state.pool_left--];
    }
}

static void absorb_block(const uint8_t input[INPUT_BYTES]) {
    uint8_t block[BLOCK_BYTES];
    salsa20_block(block, state.hash, input);
    memcpy(state.hash, block, sizeof state.hash);
}

static void absorb(const uint8_t *bytes, size_t length) {
    for (; length >= INPUT_BYTES; bytes += INPUT_BYTES, length -= INPUT_BYTES)
        absorb_block(bytes);
    uint8_t last[INPUT_BYTES] = {0};
    memcpy(last, bytes, length);
    last[length] = 1;
    state.hash[0] ^= 1;
    absorb_block(last);
}

bool hbs_checksum(uint8_t out[32], const hbs_scheme *scheme, hbs_checksum_size size,
                  void (*each_round)(void)) {
    enum { DRAWS_FOR_CORRUPTIONS = 6 };
    const size_t rounds = size == HBS_CHECKSUM_BIG ? 64 : 8;
    const size_t longest = size == HBS_CHECKSUM_BIG ? 4096 : 128;
    const size_t public_bytes = hbs_public_key_bytes(scheme);
    const size_t secret_bytes = hbs_secret_key_bytes(scheme);
    uint8_t *public_key = malloc(public_bytes), *secret_key = malloc(secret_bytes);
    uint8_t *message = malloc(longest);
    uint8_t *signed_message = malloc(longest + hbs_signature_bytes(scheme));

    memset(&state, 0, sizeof state);
    bool sound = public_key && secret_key && message && signed_message;
    for (size_t round = 0; sound && round < rounds; round++) {
        each_round();
        hbs_length length = test_number() % (longest + 1), signed_length;
        test_vector(message, (size_t)length);
        sound =
            !hbs_adapter_keypair(scheme, public_key, secret_key, known_random_bytes) &&
            !hbs_adapter_sign(scheme, signed_message, &signed_length, message, length,
                              secret_key) &&
            !hbs_adapter_open(scheme, message, &length, signed_message, signed_length, public_key);
        if (sound) {
            absorb(public_key, public_bytes);
            absorb(secret_key, secret_bytes);
            absorb(signed_message, (size_t)signed_length);
            absorb(message, (size_t)length);
        }
        state.test_vectors_drawn += DRAWS_FOR_CORRUPTIONS;
    }
    memcpy(out, state.hash, sizeof state.hash);
    free(public_key);
    free(secret_key);
    free(message);
    free(signed_message);
    return sound;
}
