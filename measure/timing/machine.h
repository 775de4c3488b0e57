/* The machine and the build, as a result file records them. */
#ifndef HBS_MACHINE_H
#define HBS_MACHINE_H

#include "primitives/cpu/cpu.h"

#include <stdio.h>

/* The CPU's features, less those that HBSBENCH_DISABLE lists. */
hbs_features hbs_machine_features(void);

/* Pins the calling thread to a core, or to its present one if `core` is negative. Returns the
 * core, or -1 where threads cannot be pinned. Stops the worker if a named core is refused, or
 * if it is being emulated, since this comes before every measurement. */
int hbs_machine_pin(int core);

/* The registers of CPUID that tell what kind of core answered. AMD's are of leaf 0x80000026. */
typedef struct {
    unsigned leaf7_edx, leaf1a_eax, amd_eax, amd_ebx;
} hbs_core_leaves;

/* "performance" or "efficiency", or "" on a CPU with one kind of core. */
const char *hbs_core_kind(hbs_core_leaves id);

/* The name of an ARM core, from its MIDR_EL1. */
enum { HBS_CORE_NAME_BYTES = 48 };
const char *hbs_arm_core_name(char name[HBS_CORE_NAME_BYTES], uint32_t midr);

/* Writes the "machine" line of JSON. The governor is that of `core`. */
void hbs_machine_print(FILE *out, int core);

#endif
