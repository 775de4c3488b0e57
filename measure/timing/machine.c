#include "measure/timing/machine.h"

#include "build_info.h"
#include "hbs.h"
#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/timing/identity.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/utsname.h>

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

int hbs_machine_pin(int core) {
    if (hbs_emulator())
        hbs_fail(HBS_EXIT_USAGE, "timings under %s mean nothing; measure on real hardware",
                 hbs_emulator());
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

/* Returns the first line of a file, or "". */
static const char *read_line(char line[LINE_BYTES], const char *path) {
    FILE *file = fopen(path, "r");
    const bool found = file && fgets(line, LINE_BYTES, file);
    if (file)
        fclose(file);
    line[found ? strcspn(line, "\n") : 0] = 0;
    return line;
}

static const char *turbo(void) {
    char line[LINE_BYTES];
    if (*read_line(line, "/sys/devices/system/cpu/intel_pstate/no_turbo"))
        return *line == '0' ? "true" : "false";
    if (*read_line(line, "/sys/devices/system/cpu/cpufreq/boost"))
        return *line == '0' ? "false" : "true";
    return "null";
}

void hbs_machine_print(FILE *out, int core) {
    const hbs_features cpu = hbs_machine_features();
    char path[LINE_BYTES], line[LINE_BYTES];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor",
             core < 0 ? 0 : core);
    struct utsname system = {0};
    uname(&system);

    fprintf(out, "{\"event\":\"machine\",\"core\":%d,\"machine\":{", core);
    hbs_print_identity(out);
    hbs_print_text(out, "architecture", system.machine);
    hbs_print_text(out, "system", system.sysname);
    hbs_print_text(out, "governor", read_line(line, path));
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
