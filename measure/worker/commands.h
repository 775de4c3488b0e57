/* The commands of the worker, which worker.c describes. Each list of arguments ends with NULL. */
#ifndef HBS_COMMANDS_H
#define HBS_COMMANDS_H

typedef void hbs_command_fn(char **arguments);

hbs_command_fn hbs_command_info, hbs_command_describe, hbs_command_describe_anywhere,
    hbs_command_details, hbs_command_probe, hbs_command_vet;
hbs_command_fn hbs_command_kat, hbs_command_verify, hbs_command_checksums, hbs_command_pace,
    hbs_command_footprint;
hbs_command_fn hbs_command_check, hbs_command_count, hbs_command_exercise, hbs_command_agree;
hbs_command_fn hbs_command_run, hbs_command_phases;

enum { HBS_RUN_OPTIONS = 10 };

#endif
