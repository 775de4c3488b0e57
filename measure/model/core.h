/* An out-of-order core, which takes micro-operations in program order and tells when each retires.
 * It has no caches. scripts/hbsbench/model/program.py writes the two
 * structures below, and docs/cpus.md gives the method. */
#ifndef HBS_MEASURE_MODEL_CORE_H
#define HBS_MEASURE_MODEL_CORE_H

#include <stdbool.h>
#include <stdint.h>

enum { HBS_SCHEDULERS = 3 };

typedef struct {
    uint32_t width; /* of renaming */
    uint32_t reorder_buffer;
    uint32_t vector_registers; /* that results in flight can take */
    uint32_t misprediction;    /* the cycles from a wrong branch to the next renaming */
    uint32_t queue; /* this many can wait before the later schedulers, without stopping renaming */
    struct {
        uint32_t ports, entries;
    } schedulers[HBS_SCHEDULERS];
} hbs_core_sizes;

enum { HBS_UOP_COMPUTE, HBS_UOP_LOAD, HBS_UOP_STORE, HBS_UOP_JUMP };

typedef struct {
    uint32_t ports; /* it runs on one of these, or on none if renaming does its work */
    uint8_t kind;
    uint8_t slots; /* 0 if it is fused with the one before */
    uint8_t latency;
    uint8_t reads[4], writes[2]; /* the numbers of registers, or 0 */
    uint8_t writes_vector;
    uint8_t bytes;       /* of a load or store */
    uint8_t new_address; /* 1 if it is the first of its instruction to use memory */
    uint8_t unit, busy;  /* it keeps this unit, which is not pipelined, busy for so many cycles */
    uint8_t forwarded;   /* the latency of a load that takes its data from a store */
    uint8_t unused;
} hbs_uop;

typedef struct hbs_core hbs_core;

hbs_core *hbs_core_new(const hbs_core_sizes *sizes);

/* Returns the cycle in which the micro-operation retires. Only loads and stores use `address`. */
uint64_t hbs_core_run(hbs_core *core, const hbs_uop *uop, uint64_t address);

/* Tells the core that the next micro-operation is not the one after the last, or not the one that
 * was predicted. */
void hbs_core_jump(hbs_core *core, bool mispredicted);

#endif
