/* AES-128, AES-256 and Rijndael-256, with keys that are expanded on the way or fixed. */
#include "other-primitives/block/block.h"

typedef enum { AES128, AES256, RIJNDAEL256 } cipher;

enum { MOST_KEYS = 4, FIXED_KEYS = 8, LONGEST_SCHEDULE = 30 };

/* Counted in 16-byte vectors, the keys have lengths 1, 2 and 2, and the blocks 1, 1 and 2. gcc does
 * not unroll a loop whose bound contains a condition. */
#define KEY_VECS(c) (((size_t)(c) + 3) / 2)
#define BLOCK_VECS(c) ((size_t)(c) / 2 + 1)
#define ROUNDS_OF(c) (6 + 4 * KEY_VECS(c))
#define SCHEDULE_VECS(c) ((ROUNDS_OF(c) + 1) * BLOCK_VECS(c))

/* Computes vector i of the schedule. `key` holds the latest ones, so i must count up from 0. When
 * all four columns are equal, AESENCLAST is SubWord; AESKEYGENASSIST is slower on every core. */
HBS_INLINE vec schedule(cipher c, vec key[2], size_t i) {
    static const uint8_t powers[14] = {1, 2, 4, 8, 16, 32, 64, 128, 27, 54, 108, 216, 171, 77};
    const size_t n = KEY_VECS(c);
    if (i >= n) {
        const uint64_t twice = 0x100000001;
        const uint64_t places = twice * (i % n ? 0x0f0e0d0c : 0x0c0f0e0d);
        const uint64_t power = i % n ? 0 : twice * powers[i / n - 1];
        const vec last = vec_shuffle(key[(i - 1) % n], vec_words(places, places));
        vec sums = vec_xor(key[i % n], vec_window(vec_zero(), key[i % n], 12));
        sums = vec_xor(sums, vec_low64(vec_zero(), sums));
        key[i % n] = vec_xor(sums, vec_aes_last(last, vec_words(power, power)));
    }
    return key[i % n];
}

HBS_INLINE void cipher_round(cipher c, vec x[2], const vec key[2], size_t round) {
    if (c == RIJNDAEL256 && round > 0) { /* turns AES's ShiftRows into that of eight columns */
        const vec crossing = vec_words(0xffff0000ffffff00, 0xff000000ffff0000);
        const vec order = vec_bytes(0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13, 2, 3);
        const vec left = vec_select(x[0], x[1], crossing);
        x[1] = vec_shuffle(vec_select(x[1], x[0], crossing), order);
        x[0] = vec_shuffle(left, order);
    }
    HBS_EACH (i, BLOCK_VECS(c)) {
        if (round == 0)
            x[i] = vec_xor(x[i], key[i]);
        else if (round < ROUNDS_OF(c))
            x[i] = vec_aes(x[i], key[i]);
        else
            x[i] = vec_aes_last(x[i], key[i]);
    }
}

/* Block p gets key p % keys. The keys are overwritten. */
HBS_INLINE void encrypt(cipher c, vec x[][2], size_t n, vec key[][2], size_t keys) {
    HBS_EACH (round, ROUNDS_OF(c) + 1) {
        vec round_key[MOST_KEYS][2];
        HBS_EACH (k, keys)
            HBS_EACH (i, BLOCK_VECS(c))
                round_key[k][i] = schedule(c, key[k], round * BLOCK_VECS(c) + i);
        HBS_EACH (p, n)
            cipher_round(c, x[p], round_key[p % keys], round);
    }
}

/* Fixed key number k, from 1, is the bytes 32k, 32k + 1, ... modulo 256. That is our choice. */
static vec fixed_schedules[3][FIXED_KEYS][LONGEST_SCHEDULE];

static void expand_fixed_keys(void) {
    for (cipher c = AES128; c <= RIJNDAEL256; c++) {
        for (size_t k = 0; k < FIXED_KEYS; k++) {
            uint8_t bytes[32];
            for (size_t i = 0; i < sizeof bytes; i++)
                bytes[i] = (uint8_t)(32 * (k + 1) + i);
            vec key[2];
            read_blocks(key, bytes, 2);
            for (size_t i = 0; i < SCHEDULE_VECS(c); i++)
                fixed_schedules[c][k][i] = schedule(c, key, i);
        }
    }
}

/* Block p gets fixed key number first + p * step. */
HBS_INLINE void encrypt_fixed(cipher c, vec x[][2], size_t n, size_t first, size_t step) {
    const vec *keys = hbs_opaque(fixed_schedules[c][first - 1]);
    HBS_EACH (round, ROUNDS_OF(c) + 1)
        HBS_EACH (p, n)
            cipher_round(c, x[p], keys + p * step * LONGEST_SCHEDULE + round * BLOCK_VECS(c),
                         round);
}
