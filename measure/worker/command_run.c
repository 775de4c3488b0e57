/* The command that measures. */
#include "measure/timing/aes_peak.h"
#include "measure/worker/commands.h"
#include "measure/base/fail.h"
#include "measure/cases/guest.h"
#include "measure/cases/library.h"
#include "measure/timing/machine.h"
#include "measure/cases/plugin_target.h"
#include "measure/checks/spec.h"

#include <inttypes.h>
#include <stdlib.h>

static const double warm_up_seconds = 0.2;

/* One argument of the command: a library, or a scheme with a plug-in or a built-in hash. */
typedef struct {
    hbs_guest guest;
    hbs_plugin_target hosted;
    hbs_target target;
    hbs_target_facts facts;
} entrant;

/* Adds the AES peak of each tier that an AES hash runs on. Returns how many there are. */
static size_t add_aes_peaks(hbs_subject *subjects, const entrant *entrants, size_t count) {
    size_t added = 0;
    for (hbs_isa isa = 0; isa < HBS_ISA_COUNT; isa++) {
        bool wanted = false;
        for (size_t i = 0; i < count; i++)
            wanted |= entrants[i].facts.has_aes_rounds && entrants[i].facts.isa == isa;
        const uint64_t rounds = wanted ? hbs_aes_peak(&subjects[added], isa) : 0;
        if (rounds) {
            printf("{\"event\":\"aes_peak\",\"isa\":\"%s\",\"aes_rounds\":%" PRIu64 "}\n",
                   hbs_isa_name(isa), rounds);
            added++;
        }
    }
    return added;
}

static hbs_subject enter(entrant *one, const char *argument, hbs_run_options options) {
    hbs_subject subject;
    if (hbs_is_library(argument)) {
        subject = hbs_guest_open(&one->guest, argument, options);
        one->facts.stateful = one->guest.facts.window > 0;
    } else if (hbs_is_plugin_target(argument)) {
        subject = hbs_plugin_target_open(&one->hosted, argument, options);
        one->facts = one->hosted.facts;
    } else {
        const hbs_scheme scheme = hbs_parse_target(argument);
        subject = hbs_target_open(&one->target, &scheme, options);
        one->facts = hbs_target_facts_of(&one->target);
    }
    return subject;
}

enum {
    SUPERCOP,
    PERF,
    CORE,
    SEED,
    MESSAGE_BYTES,
    MIN_ROUNDS,
    MAX_ROUNDS,
    SECONDS,
    PATIENCE,
    WINDOW
};

void hbs_command_run(char **arguments) {
    double option[HBS_RUN_OPTIONS];
    for (size_t i = 0; i < HBS_RUN_OPTIONS; i++)
        option[i] = hbs_parse_number(*arguments++);
    const hbs_run_options options = {
        .supercop_method = option[SUPERCOP] != 0,
        .try_perf = option[PERF] != 0,
        .message_bytes = (size_t)option[MESSAGE_BYTES],
        .patience = option[PATIENCE],
        .window = (uint64_t)option[WINDOW],
        .seed = (uint64_t)option[SEED],
    };
    const bool is_brief = option[SECONDS] > 0 && option[SECONDS] < warm_up_seconds;
    hbs_schedule schedule = {
        .warm_up_seconds = is_brief ? option[SECONDS] / 2 : warm_up_seconds,
        .seconds = option[SECONDS],
        .min_rounds = (size_t)option[MIN_ROUNDS],
        .max_rounds = (size_t)option[MAX_ROUNDS],
        .long_cold_turns = options.supercop_method,
        .seed = options.seed,
    };
    hbs_machine_print(stdout, hbs_machine_pin((int)option[CORE]));
    hbs_seed_randombytes(options.seed);

    size_t count = 0;
    while (arguments[count])
        count++;
    entrant *entrants = hbs_allocate(count, sizeof *entrants);
    hbs_subject *subjects = hbs_allocate(count + HBS_ISA_COUNT, sizeof *subjects);
    for (size_t i = 0; i < count; i++) {
        subjects[i] = enter(&entrants[i], arguments[i], options);
        if (entrants[i].facts.stateful)
            schedule.round_multiple = HBS_ROUNDS_PER_WINDOW;
    }
    const size_t peaks =
        options.supercop_method ? 0 : add_aes_peaks(subjects + count, entrants, count);

    const hbs_counter counter = hbs_counter_open(hbs_real_clocks(options.try_perf));
    hbs_sample_rounds(stdout, &counter, subjects, count + peaks, schedule);
    for (size_t i = 0; i < count; i++) {
        if (entrants[i].guest.library)
            hbs_guest_close(&entrants[i].guest, stdout);
        else if (entrants[i].hosted.spec)
            hbs_plugin_target_close(&entrants[i].hosted, stdout);
        else
            hbs_target_close(&entrants[i].target, stdout);
    }
    free(subjects);
    free(entrants);
}
