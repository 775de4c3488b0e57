/* What a core says of itself. A hypervisor can mask the model number, but hardly the features. */
#ifndef HBS_IDENTITY_H
#define HBS_IDENTITY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The registers of CPUID that we use. They are all zero on another architecture. */
typedef struct {
    char vendor[16], brand[52];
    unsigned version, leaf1_ecx;
    unsigned leaf7_ebx, leaf7_ecx, leaf7_edx, leaf7_1_eax;
    unsigned leaf1a_eax;       /* Intel's kind of core */
    unsigned amd_eax, amd_ebx; /* AMD's, from leaf 0x80000026 */
    unsigned l1d_kib, l2_kib;  /* 0 if they are not reported */
} hbs_identity;

hbs_identity hbs_read_identity(void);

/* Returns "performance" or "efficiency", or "" on a CPU with one kind of core. */
const char *hbs_core_kind(hbs_identity id);

/* The instructions a cycle that any quiet core with these features can issue, or 0 if unknown. */
double hbs_least_width(hbs_identity id);

/* The name of an ARM core, from its MIDR_EL1. */
enum { HBS_CORE_NAME_BYTES = 48 };
const char *hbs_arm_core_name(char name[HBS_CORE_NAME_BYTES], uint32_t midr);

/* Whether this is a core by Arm or Apple. Both document one cycle for an addition of registers. */
bool hbs_arm_adds_in_one_cycle(void);

/* The name of the emulator that runs this process, or NULL on real hardware. */
const char *hbs_emulator(void);

/* Writes the members of JSON that name the CPU. */
void hbs_print_identity(FILE *out);

#endif
