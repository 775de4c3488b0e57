#include "measure/model/branches.h"

#include <stddef.h>

enum { TABLES = 5, INDEX_BITS = 14, MOST_CONFIDENCE = 3, PATH = 256 };

static const size_t history_lengths[TABLES] = {1, 4, 16, 64, PATH - 1};
static const uint64_t MIXER = UINT64_C(0x9e3779b97f4a7c15);

typedef struct {
    uint64_t history;
    uint32_t next, confidence;
} entry;

static entry tables[TABLES][1 << INDEX_BITS];

/* The hash of the whole path after each of the latest blocks, as a polynomial in MIXER. The hash of
 * its last n blocks is then a difference of two. */
static uint64_t path[PATH], blocks, powers[TABLES];

static uint64_t history_of(size_t table) {
    if (!powers[table]) {
        powers[table] = 1;
        for (size_t i = 0; i < history_lengths[table]; i++)
            powers[table] *= MIXER;
    }
    return path[blocks % PATH] - path[(blocks - history_lengths[table]) % PATH] * powers[table];
}

static entry *entry_of(size_t table) {
    return &tables[table][history_of(table) * MIXER >> (64 - INDEX_BITS)];
}

bool hbs_mispredicted(uint32_t block) {
    size_t table = TABLES - 1;
    while (table > 0 && entry_of(table)->history != history_of(table))
        table--;
    entry *deciding = entry_of(table);
    const bool missed = deciding->next != block;
    if (!missed)
        deciding->confidence += deciding->confidence < MOST_CONFIDENCE;
    else if (deciding->confidence)
        deciding->confidence--;
    else
        deciding->next = block;
    if (missed && table + 1 < TABLES)
        *entry_of(table + 1) = (entry){history_of(table + 1), block, 0};

    const uint64_t longer = path[blocks % PATH] * MIXER + block + 1;
    path[++blocks % PATH] = longer;
    return missed;
}
