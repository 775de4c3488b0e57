/* The options of the commands that measure. */
#include "measure/base/fail.h"
#include "measure/checks/spec.h"
#include "measure/worker/commands.h"

double hbs_option(char **arguments, const char *name) {
    const size_t length = strlen(name);
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (strncmp(*arguments, name, length) == 0 && (*arguments)[length] == '=')
            return hbs_parse_number(*arguments + length + 1);
    hbs_fail(HBS_EXIT_USAGE, "the worker was not given %s; rebuild it with `make`", name);
}

char **hbs_operands(char **arguments) {
    while (*arguments && strcmp(*arguments, "--") != 0)
        arguments++;
    return *arguments ? arguments + 1 : arguments;
}

hbs_core hbs_core_from(char **arguments) {
    return (hbs_core){
        .quiet_width = hbs_option(arguments, "quiet_width"),
        .wait_seconds = hbs_option(arguments, "wait_seconds"),
        .wait_factor = hbs_option(arguments, "wait_factor"),
        .measured_seconds = hbs_option(arguments, "measured_seconds"),
        .waited_seconds = hbs_option(arguments, "waited_seconds"),
    };
}

hbs_schedule hbs_schedule_from(char **arguments) {
    return (hbs_schedule){
        .seconds = hbs_option(arguments, "seconds"),
        .min_rounds = (size_t)hbs_option(arguments, "min_rounds"),
        .max_rounds = (size_t)hbs_option(arguments, "max_rounds"),
        .single_pass = hbs_option(arguments, "supercop") != 0,
        .seed = (uint64_t)hbs_option(arguments, "seed"),
    };
}
