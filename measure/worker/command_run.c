/* The commands that measure, and that survey the core. */
#include "measure/base/fail.h"
#include "measure/cases/aes_peak.h"
#include "measure/cases/external.h"
#include "measure/cases/library.h"
#include "measure/cases/primitive.h"
#include "measure/cases/target.h"
#include "measure/checks/spec.h"
#include "measure/isolation/plugin.h"
#include "measure/timing/machine.h"
#include "measure/worker/calibration.h"
#include "measure/worker/commands.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const double seconds_between_notices = 1;

/* This copy of standard output reaches Python from a sandbox too. */
static int notices = -1;

static void tell_of_waiting(void) {
    static const char line[] = "{\"event\":\"waiting\"}\n";
    static double told;
    if (hbs_seconds() - told >= seconds_between_notices &&
        write(notices, line, sizeof line - 1) > 0)
        told = hbs_seconds();
}

/* An argument that starts with "N=" has messages of that length. Other people's code runs in a
 * sandbox, and ours in the worker itself. */
static hbs_case open_case(const char *argument, hbs_run_options *options) {
    const size_t digits = strspn(argument, "0123456789");
    if (digits && argument[digits] == '=') {
        options->message_bytes = strtoul(argument, NULL, 10);
        argument += digits + 1;
    }
    if (hbs_is_calibration(argument))
        return hbs_calibration_open(argument, options);
    if (hbs_is_library(argument))
        return hbs_isolate(hbs_external_open, argument, options,
                           hbs_is_plugin_build(argument) ? hbs_plugin_timeout()
                                                         : hbs_library_timeout(options->timeout));
    const bool primitive = hbs_is_primitive(argument);
    hbs_open_fn *open = primitive ? hbs_primitive_open : hbs_target_open;
    if (primitive ? hbs_is_plugin_primitive(argument) : hbs_is_plugin_target(argument))
        return hbs_isolate(open, argument, options, hbs_plugin_timeout());
    return open(argument, options);
}

/* Appends the AES peak of each tier that an AES hash runs on, and returns the new count. */
static size_t add_aes_peaks(hbs_case *cases, size_t count) {
    unsigned tiers = 0;
    for (size_t i = 0; i < count; i++)
        tiers |= cases[i].aes_tiers;
    for (hbs_isa isa = 0; isa < HBS_ISA_COUNT; isa++)
        if (tiers >> isa & 1 && hbs_aes_peak(isa).rounds)
            cases[count++] = hbs_aes_peak_open(isa);
    return count;
}

void hbs_command_run(char **arguments) {
    hbs_core *core = hbs_shared_memory(sizeof *core);
    *core = hbs_core_from(arguments);
    core->while_waiting = tell_of_waiting;
    const hbs_run_options options = {
        .supercop_method = hbs_option(arguments, "supercop") != 0,
        .try_perf = hbs_option(arguments, "perf") != 0,
        .operations = (unsigned)hbs_option(arguments, "operations"),
        .message_bytes = (size_t)hbs_option(arguments, "message_bytes"),
        .seed = (uint64_t)hbs_option(arguments, "seed"),
        .case_seconds = hbs_option(arguments, "case_seconds"),
        .core = core,
        .timeout = hbs_option(arguments, "timeout"),
        .unsliced = hbs_option(arguments, "unsliced") != 0,
        .window = (uint64_t)hbs_option(arguments, "window"),
    };
    hbs_machine_print(stdout, hbs_machine_pin((int)hbs_option(arguments, "core")));
    fflush(stdout);
    notices = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    hbs_seed_randombytes(options.seed);

    char **names = hbs_operands(arguments);
    size_t count = 0;
    while (names[count])
        count++;
    hbs_case *cases = hbs_allocate(count + HBS_ISA_COUNT, sizeof *cases);
    hbs_run_options *own_options = hbs_allocate(count, sizeof options);
    for (size_t i = 0; i < count; i++) {
        own_options[i] = options;
        cases[i] = open_case(names[i], &own_options[i]);
    }
    count = add_aes_peaks(cases, count);

    hbs_counter counter = hbs_counter_open(hbs_real_clocks(options.try_perf), core);
    hbs_sample_rounds(stdout, &counter, cases, count, hbs_schedule_from(arguments));
    free(own_options);
    free(cases);
}

void hbs_command_survey(char **arguments) {
    hbs_machine_pin((int)hbs_option(arguments, "core"));
    hbs_core core = {.quiet_width = hbs_option(arguments, "quiet_width")};
    hbs_prober prober = hbs_prober_open(hbs_real_clocks(false), &core);
    if (hbs_prober_can_tell(&prober))
        printf("{\"quiet_share\":%.4f}\n",
               hbs_quiet_share(&prober, hbs_option(arguments, "seconds")));
    else
        puts("{\"quiet_share\":null}");
}
