#include "measure/timing/perf.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__linux__) && __has_include(<linux/perf_event.h>)
#    include <linux/perf_event.h>
#    include <sys/syscall.h>

static int perf_fd = -1;

static int open_event(uint32_t unit) {
    struct perf_event_attr event = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof event,
        .config = (uint64_t)unit << 32 | PERF_COUNT_HW_CPU_CYCLES,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .inherit = 1,        /* a library may start threads */
        .exclude_kernel = 1, /* which a perf_event_paranoid of 2 demands */
        .exclude_hv = 1,
    };
    if (perf_fd >= 0) /* a child process must not read its parent's */
        close(perf_fd);
    perf_fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return perf_fd < 0 ? errno : 0;
}

static bool read_event(hbs_perf_reading *reading) {
    return read(perf_fd, reading, sizeof *reading) == sizeof *reading;
}

hbs_perf_system hbs_real_perf(void) {
    return (hbs_perf_system){"", sched_getcpu(), open_event, read_event};
}
#else
hbs_perf_system hbs_real_perf(void) {
    return (hbs_perf_system){0};
}
#endif

enum { LINE_BYTES = 256, STRICTEST_USABLE_PARANOIA = 2, SPINS = 100000 };

/* Returns the first line of the file, or "". */
static const char *read_line(char line[LINE_BYTES], const char *folder, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file || !fgets(line, LINE_BYTES, file))
        *line = 0;
    if (file)
        fclose(file);
    return line;
}

/* Takes a list such as "0-7,16". */
static bool lists_cpu(const char *list, long cpu) {
    for (char *end = NULL;; list = end + 1) {
        const long first = strtol(list, &end, 10);
        if (end == list)
            return false;
        const long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (first <= cpu && cpu <= last)
            return true;
        if (*end != ',')
            return false;
    }
}

typedef struct {
    bool known;    /* whether the kernel shows its units at all */
    size_t count;  /* of units that belong to cores */
    uint32_t ours; /* the number of the unit that lists our CPU, or 0 */
} core_units;

/* A CPU with one kind of core has the unit "cpu". Otherwise each kind has a unit that lists its
 * CPUs, as every ARM core's does. */
static core_units find_units(hbs_perf_system system) {
    char pattern[PATH_MAX], line[LINE_BYTES];
    snprintf(pattern, sizeof pattern, "%s/sys/bus/event_source/devices/*", system.root);
    glob_t found = {0};
    core_units units = {.known = glob(pattern, 0, NULL, &found) == 0};
    for (size_t i = 0; units.known && i < found.gl_pathc; i++) {
        const char *folder = found.gl_pathv[i];
        units.count +=
            *read_line(line, folder, "/cpus") || strcmp(strrchr(folder, '/'), "/cpu") == 0;
        if (lists_cpu(line, system.cpu))
            units.ours = (uint32_t)strtoul(read_line(line, folder, "/type"), NULL, 10);
    }
    globfree(&found);
    return units;
}

/* The kernel checks permission first, so a refusal may hide that there is no counter anyway. */
static const char *why_refused(hbs_perf_system system, core_units units, int error) {
    if (units.known && !units.count)
        return "missing";
    if (error == EBUSY)
        return "multiplexed";
    if (error != EACCES && error != EPERM && !(error == ENOSYS && units.count))
        return "missing";
    char line[LINE_BYTES];
    read_line(line, system.root, "/proc/sys/kernel/perf_event_paranoid");
    return strtol(line, NULL, 10) > STRICTEST_USABLE_PARANOIA && error == EACCES ? "paranoid"
                                                                                 : "blocked";
}

/* Some hypervisors offer a counter that stands still. */
static const char *try_counting(hbs_perf_system system) {
    hbs_perf_reading before = {0}, after = {0};
    const bool readable = system.read(&before);
    for (volatile int i = 0; i < SPINS; i++)
        continue;
    if (!readable || !system.read(&after))
        return "stuck";
    if (after.time_running - before.time_running < after.time_enabled - before.time_enabled)
        return "multiplexed";
    return after.cycles > before.cycles ? "working" : "stuck";
}

/* Left to itself, the kernel takes the unit of the first kind of core, which never counts on the
 * second. Kernels before 5.13, or 6.6 on ARM, refuse the choice of a unit. */
const char *hbs_perf_open(hbs_perf_system system) {
    if (!system.open)
        return "unsupported";
    const core_units units = find_units(system);
    const bool two_kinds = units.count > 1;
    if (two_kinds && system.open(units.ours) == 0)
        return try_counting(system);
    const int error = system.open(0);
    if (error)
        return why_refused(system, units, error);
    const char *state = try_counting(system);
    return two_kinds && strcmp(state, "multiplexed") == 0 ? "other-core" : state;
}
