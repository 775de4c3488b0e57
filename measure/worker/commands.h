/* The commands of the worker, which main.c describes. Each list of arguments ends with NULL. */
#ifndef HBS_COMMANDS_H
#define HBS_COMMANDS_H

#include "measure/timing/sampler.h"

typedef void hbs_command_fn(char **arguments);

hbs_command_fn hbs_command_info, hbs_command_describe, hbs_command_describe_anywhere,
    hbs_command_details, hbs_command_probe, hbs_command_vet;
hbs_command_fn hbs_command_kat, hbs_command_verify, hbs_command_checksums, hbs_command_pace,
    hbs_command_footprint, hbs_command_owners;
hbs_command_fn hbs_command_check, hbs_command_count, hbs_command_exercise,
    hbs_command_exercise_library;
hbs_command_fn hbs_command_sets, hbs_command_examine, hbs_command_agree, hbs_command_identify;
hbs_command_fn hbs_command_primitives, hbs_command_call;
hbs_command_fn hbs_command_run, hbs_command_survey, hbs_command_phases;

/* Returns the value of an argument NAME=NUMBER, or stops the worker if there is none. */
double hbs_option(char **arguments, const char *name);

hbs_core hbs_core_from(char **arguments);
hbs_schedule hbs_schedule_from(char **arguments);

/* Returns the arguments that follow "--". */
char **hbs_operands(char **arguments);

#endif
