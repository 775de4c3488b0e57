#include "measure/timing/machine.h"

#include "build_info.h"
#include "hbs.h"
#include "measure/base/fail.h"
#include "measure/base/json.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/utsname.h>
#if HBS_X86
#    include <cpuid.h>
#elif defined(__APPLE__)
#    include <sys/sysctl.h>
#elif HBS_ARM && defined(__linux__)
#    include <limits.h>
#    include <sys/auxv.h>
#    include <unistd.h>
#endif

#if defined(__clang__)
#    define COMPILER "clang " __clang_version__
#else
#    define COMPILER "gcc " __VERSION__
#endif

static const struct {
    const char *name;
    hbs_features bit;
} features[] = {
    {"aes", HBS_CPU_AES}, {"avx2", HBS_CPU_AVX2},     {"vaes", HBS_CPU_VAES},
    {"sha", HBS_CPU_SHA}, {"avx512", HBS_CPU_AVX512}, {"neon", HBS_CPU_NEON},
};

static hbs_features feature_named(const char *name, size_t length) {
    for (size_t i = 0; i < HBS_COUNT(features); i++)
        if (strlen(features[i].name) == length && strncmp(features[i].name, name, length) == 0)
            return features[i].bit;
    hbs_fail(HBS_EXIT_USAGE,
             "HBSBENCH_DISABLE takes a list of aes, avx2, vaes, sha, avx512 and neon");
}

hbs_features hbs_machine_features(void) {
    hbs_features cpu = hbs_cpu_features();
    for (const char *list = getenv("HBSBENCH_DISABLE"); list && *list; list += *list == ',') {
        const size_t length = strcspn(list, ",");
        cpu &= ~feature_named(list, length);
        list += length;
    }
    return cpu & HBS_CPU_AVX2 ? cpu : cpu & ~(hbs_features)(HBS_CPU_VAES | HBS_CPU_AVX512);
}

#if HBS_ARM && defined(__linux__)
/* Of the core that this runs on, or 0 where the kernel does not answer for the register. */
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

/* Its counters would tell of the emulator, not of any CPU. */
static const char *emulator(void) {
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

int hbs_machine_pin(int core) {
    if (emulator())
        hbs_fail(HBS_EXIT_USAGE, "timings under %s mean nothing; measure on real hardware",
                 emulator());
#if defined(__linux__)
    const int wanted = core < 0 ? sched_getcpu() : core;
    if (wanted >= 0 && wanted < CPU_SETSIZE) {
        cpu_set_t set = {0};
        CPU_SET((size_t)wanted, &set);
        if (sched_setaffinity(0, sizeof set, &set) == 0)
            return wanted;
    }
#endif
    if (core >= 0)
        hbs_fail(HBS_EXIT_USAGE, "cannot run on core %d; choose another, or leave --core out",
                 core);
    return -1;
}

enum { LINE_BYTES = 128 };

/* The first line of a file that starts with `prefix`, or "". */
static const char *read_line(char line[LINE_BYTES], const char *path, const char *prefix) {
    FILE *file = fopen(path, "r");
    bool found = false;
    while (file && !found && fgets(line, LINE_BYTES, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    if (file)
        fclose(file);
    line[found ? strcspn(line, "\n") : 0] = 0;
    return line;
}

static const char *turbo(void) {
    char line[LINE_BYTES];
    if (*read_line(line, "/sys/devices/system/cpu/intel_pstate/no_turbo", ""))
        return *line == '0' ? "true" : "false";
    if (*read_line(line, "/sys/devices/system/cpu/cpufreq/boost", ""))
        return *line == '0' ? "false" : "true";
    return "null";
}

const char *hbs_core_kind(hbs_core_leaves id) {
    if (id.leaf7_edx >> 15 & 1) /* Intel's hybrid flag */
        return id.leaf1a_eax >> 24 == 0x20   ? "efficiency"
               : id.leaf1a_eax >> 24 == 0x40 ? "performance"
                                             : "";
    if (id.amd_eax >> 30 & 1) /* AMD's */
        return id.amd_ebx >> 28 ? "efficiency" : "performance";
    return "";
}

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

static void print_cpu(FILE *out) {
#if HBS_X86
    unsigned brand[13] = {0}, vendor[4] = {0}, version = 0, flags = 0, unused;
    for (size_t i = 0; i < 3; i++)
        __get_cpuid(0x80000002 + (unsigned)i, &brand[4 * i], &brand[4 * i + 1], &brand[4 * i + 2],
                    &brand[4 * i + 3]);
    __get_cpuid(0, &unused, &vendor[0], &vendor[2], &vendor[1]);
    __get_cpuid(1, &version, &unused, &flags, &unused);
    const unsigned family = version >> 8 & 15;
    hbs_print_text(out, "cpu", *brand ? (const char *)brand : (const char *)vendor);
    hbs_print_text(out, "vendor", (const char *)vendor);
    hbs_core_leaves id = {0};
    __get_cpuid_count(7, 0, &unused, &unused, &unused, &id.leaf7_edx);
    __get_cpuid_count(0x1a, 0, &id.leaf1a_eax, &unused, &unused, &unused);
    __get_cpuid_count(0x80000026, 0, &id.amd_eax, &id.amd_ebx, &unused, &unused);
    hbs_print_text(out, "core_kind", hbs_core_kind(id));
    fprintf(out, "\"family\":%u,\"model\":%u,\"stepping\":%u,\"virtual\":%s,",
            family + (family == 15 ? version >> 20 & 255 : 0),
            (version >> 4 & 15) | (family >= 6 ? version >> 12 & 0xf0 : 0), version & 15,
            flags >> 31 ? "true" : "false");
#elif defined(__APPLE__)
    char brand[LINE_BYTES] = "";
    sysctlbyname("machdep.cpu.brand_string", brand, &(size_t){sizeof brand - 1}, NULL, 0);
    hbs_print_text(out, "cpu", *brand ? brand : "unnamed CPU");
#elif HBS_ARM && defined(__linux__)
    char name[HBS_CORE_NAME_BYTES];
    hbs_print_text(out, "cpu", hbs_arm_core_name(name, read_midr()));
#else
    char line[LINE_BYTES];
    const char *colon = strchr(read_line(line, "/proc/cpuinfo", "model name"), ':');
    hbs_print_text(out, "cpu", colon ? colon + 1 : "unnamed CPU");
#endif
}

void hbs_machine_print(FILE *out, int core) {
    const hbs_features cpu = hbs_machine_features();
    char path[LINE_BYTES], line[LINE_BYTES];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor",
             core < 0 ? 0 : core);
    struct utsname system = {0};
    uname(&system);

    fprintf(out, "{\"event\":\"machine\",\"core\":%d,\"machine\":{", core);
    print_cpu(out);
    hbs_print_text(out, "architecture", system.machine);
    hbs_print_text(out, "system", system.sysname);
    hbs_print_text(out, "governor", read_line(line, path, ""));
    fprintf(out, "\"turbo\":%s,\"features\":[", turbo());
    for (size_t i = 0, listed = 0; i < HBS_COUNT(features); i++)
        if (cpu & features[i].bit)
            fprintf(out, "%s\"%s\"", listed++ ? "," : "", features[i].name);
    fputs("],\"isas\":[", out);
    for (size_t i = 0; i < HBS_ISA_COUNT && hbs_cpu_has(cpu, hbs_tiers[i].needs); i++)
        fprintf(out, "%s\"%s\"", i ? "," : "", hbs_tiers[i].name);
    fputs("]},\"build\":{", out);
    hbs_print_text(out, "compiler", COMPILER);
    hbs_print_text(out, "flags", build_flags);
    hbs_print_text(out, "commit", build_commit);
    fprintf(out, "\"version\":\"%s\"}}\n", hbs_version());
}
