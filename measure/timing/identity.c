#include "measure/timing/identity.h"

#include "measure/base/json.h"
#include "primitives/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>
#if HBS_X86
#    include <cpuid.h>
#endif
#if defined(__APPLE__)
#    include <sys/sysctl.h>
#elif HBS_ARM && defined(__linux__)
#    include <limits.h>
#    include <sys/auxv.h>
#    include <unistd.h>
#endif

/* ---- x86 ---- */

#if HBS_X86
/* Intel describes its caches in leaf 4, and AMD in the same way in leaf 0x8000001d. */
static void read_caches(hbs_identity *id, unsigned leaf) {
    unsigned a, b, c, d;
    for (unsigned i = 0; i < 8 && __get_cpuid_count(leaf, i, &a, &b, &c, &d) && a & 31; i++) {
        const unsigned ways = (b >> 22) + 1, line = (b & 0xfff) + 1, level = a >> 5 & 7;
        const unsigned kib = ways * ((b >> 12 & 0x3ff) + 1) * line * (c + 1) / 1024;
        if (level == 1 && (a & 31) == 1)
            id->l1d_kib = kib;
        if (level == 2)
            id->l2_kib = kib;
    }
}
#endif

hbs_identity hbs_read_identity(void) {
    hbs_identity id = {0};
#if HBS_X86
    unsigned vendor[3] = {0}, brand[12] = {0}, unused;
    __get_cpuid(0, &unused, &vendor[0], &vendor[2], &vendor[1]);
    for (size_t i = 0; i < 3; i++)
        __get_cpuid(0x80000002 + (unsigned)i, &brand[4 * i], &brand[4 * i + 1], &brand[4 * i + 2],
                    &brand[4 * i + 3]);
    memcpy(id.vendor, vendor, sizeof vendor);
    memcpy(id.brand, brand, sizeof brand);
    __get_cpuid(1, &id.version, &unused, &id.leaf1_ecx, &unused);
    __get_cpuid_count(7, 0, &unused, &id.leaf7_ebx, &id.leaf7_ecx, &id.leaf7_edx);
    __get_cpuid_count(7, 1, &id.leaf7_1_eax, &unused, &unused, &unused);
    __get_cpuid_count(0x1a, 0, &id.leaf1a_eax, &unused, &unused, &unused);
    __get_cpuid_count(0x80000026, 0, &id.amd_eax, &id.amd_ebx, &unused, &unused);
    read_caches(&id, 4);
    read_caches(&id, 0x8000001d);
#endif
    return id;
}

const char *hbs_core_kind(hbs_identity id) {
    if (id.leaf7_edx >> 15 & 1) /* Intel's hybrid flag */
        return id.leaf1a_eax >> 24 == 0x20   ? "efficiency"
               : id.leaf1a_eax >> 24 == 0x40 ? "performance"
                                             : "";
    if (id.amd_eax >> 30 & 1) /* AMD's */
        return id.amd_ebx >> 28 ? "efficiency" : "performance";
    return "";
}

static unsigned family_of(hbs_identity id) {
    const unsigned family = id.version >> 8 & 15;
    return family + (family == 15 ? id.version >> 20 & 255 : 0);
}

/* The extensions that tell generations of cores apart, whether or not the system enables them. */
typedef struct {
    bool avx2, adx, avx512, sha, vaes, avx_vnni, avx512_fp16, amx;
} extensions;

static extensions extensions_of(hbs_identity id) {
    return (extensions){
        .avx2 = id.leaf7_ebx >> 5 & 1,
        .adx = id.leaf7_ebx >> 19 & 1,
        .avx512 = id.leaf7_ebx >> 16 & 1,
        .sha = id.leaf7_ebx >> 29 & 1,
        .vaes = id.leaf7_ecx >> 9 & 1,
        .avx_vnni = id.leaf7_1_eax >> 4 & 1,
        .avx512_fp16 = id.leaf7_edx >> 23 & 1,
        .amx = id.leaf7_edx >> 24 & 1,
    };
}

/* AMD's bounds lie below the documented widths, which one thread may not reach with this loop. */
double hbs_least_width(hbs_identity id) {
    const extensions has = extensions_of(id);
    if (strcmp(id.vendor, "AuthenticAMD") == 0 && has.sha)
        return has.vaes ? 5 : 4; /* Zen 3 and later, and the earlier Zens */
    if (strcmp(id.vendor, "GenuineIntel") != 0 || !has.avx2)
        return 0;
    if (has.amx || has.avx512_fp16 || strcmp(hbs_core_kind(id), "performance") == 0)
        return 6;                          /* Golden Cove and later */
    return has.avx512 && has.vaes ? 5 : 4; /* Ice Lake to Rocket Lake, and Haswell or later */
}

static void print_x86(FILE *out, hbs_identity id) {
    const extensions has = extensions_of(id);
    const struct {
        const char *name;
        bool present;
    } named[] = {{"avx2", has.avx2},
                 {"adx", has.adx},
                 {"avx512", has.avx512},
                 {"sha", has.sha},
                 {"vaes", has.vaes},
                 {"avx-vnni", has.avx_vnni},
                 {"avx512-fp16", has.avx512_fp16},
                 {"amx", has.amx}};
    hbs_print_text(out, "cpu", *id.brand ? id.brand : id.vendor);
    hbs_print_text(out, "vendor", id.vendor);
    hbs_print_text(out, "core_kind", hbs_core_kind(id));
    fprintf(out, "\"family\":%u,\"model\":%u,\"stepping\":%u,\"virtual\":%s,", family_of(id),
            (id.version >> 4 & 15) | (family_of(id) >= 6 ? id.version >> 12 & 0xf0 : 0),
            id.version & 15, id.leaf1_ecx >> 31 ? "true" : "false");
    if (id.l1d_kib && id.l2_kib)
        fprintf(out, "\"l1d_kib\":%u,\"l2_kib\":%u,", id.l1d_kib, id.l2_kib);
    fputs("\"extensions\":[", out);
    for (size_t i = 0, listed = 0; i < HBS_COUNT(named); i++)
        if (named[i].present)
            fprintf(out, "%s\"%s\"", listed++ ? "," : "", named[i].name);
    fputs("],", out);
}

/* ---- ARM, and emulators ---- */

const char *hbs_arm_core_name(char name[HBS_CORE_NAME_BYTES], uint32_t midr) {
    static const struct {
        unsigned part;
        const char *name;
    } arm_cores[] = {
        {0xd03, "Cortex-A53"},  {0xd05, "Cortex-A55"},  {0xd07, "Cortex-A57"},
        {0xd08, "Cortex-A72"},  {0xd0b, "Cortex-A76"},  {0xd0c, "Neoverse N1"},
        {0xd40, "Neoverse V1"}, {0xd49, "Neoverse N2"}, {0xd4f, "Neoverse V2"},
    };
    const unsigned implementer = midr >> 24, part = midr >> 4 & 0xfff;
    snprintf(name, HBS_CORE_NAME_BYTES, "ARMv8 implementer 0x%02x part 0x%03x", implementer, part);
    for (size_t i = 0; i < HBS_COUNT(arm_cores); i++)
        if (implementer == 'A' && part == arm_cores[i].part)
            snprintf(name, HBS_CORE_NAME_BYTES, "Arm %s", arm_cores[i].name);
    return midr ? name : "unnamed CPU";
}

#if HBS_ARM && defined(__linux__)
/* Reads the ID of the core that this runs on. It is 0 where the kernel does not answer for the
 * register. */
static uint32_t read_midr(void) {
    uint64_t midr = 0;
    if (getauxval(AT_HWCAP) & HWCAP_CPUID)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(midr));
    return (uint32_t)midr;
}

/* QEMU's own CPU model has no implementer. When it plays a real core for one program, it answers
 * /proc/self/exe with that program, while the thread's link still leads to QEMU. */
static bool is_qemu(void) {
    char program[PATH_MAX] = "", thread[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
        readlink("/proc/thread-self/exe", thread, sizeof thread - 1) > 0 &&
        strcmp(program, thread) != 0)
        return true;
    const uint32_t midr = read_midr();
    return midr != 0 && midr >> 24 == 0;
}
#endif

bool hbs_arm_adds_in_one_cycle(void) {
#if HBS_ARM && defined(__linux__)
    const uint32_t implementer = read_midr() >> 24;
    return implementer == 'A' || implementer == 'a';
#elif HBS_ARM && defined(__APPLE__)
    return true;
#else
    return false;
#endif
}

const char *hbs_emulator(void) {
    const char *preloaded = getenv("LD_PRELOAD");
    if (preloaded && strstr(preloaded, "vgpreload"))
        return "Valgrind";
#if HBS_X86
    unsigned name[3], unused;
    __cpuid(0x40000000, unused, name[0], name[1], name[2]);
    if (memcmp(name, "TCGTCGTCGTCG", sizeof name) == 0)
        return "QEMU";
    __cpuid(0x80000002, unused, name[0], name[1], name[2]);
    if (memcmp(&unused, "Virt", 4) == 0 && memcmp(name, "ualApple", 8) == 0)
        return "Rosetta";
#elif HBS_ARM && defined(__linux__)
    if (is_qemu())
        return "QEMU";
#endif
    return NULL;
}

/* ---- Any machine ---- */

void hbs_print_identity(FILE *out) {
    if (HBS_X86) {
        print_x86(out, hbs_read_identity());
        return;
    }
    char name[128] = "";
#if defined(__APPLE__)
    sysctlbyname("machdep.cpu.brand_string", name, &(size_t){sizeof name - 1}, NULL, 0);
#elif HBS_ARM && defined(__linux__)
    hbs_arm_core_name(name, read_midr());
#else
    FILE *info = fopen("/proc/cpuinfo", "r");
    for (char line[256]; info && !*name && fgets(line, sizeof line, info);)
        sscanf(line, "model name : %127[^\n]", name);
    if (info)
        fclose(info);
#endif
    hbs_print_text(out, "cpu", *name ? name : "unnamed CPU");
}
