/* hbs-worker: the program that the Python package drives, so that Python is never inside a timed
 * region. It answers in lines of JSON. This protocol is private to the two of them.
 *
 *   info                          names, and the machine
 *   describe TARGET...            the tier, kernels and sizes of each, or that it has no such hash
 *   describe-anywhere TARGET...   the same on a CPU with every tier of this architecture
 *   details (NAME | TARGET)...    whose name it is; or its facts and kernel symbols, on such a CPU
 *   probe TIMEOUT PATH            the version of a libcrypto, if it has SLH-DSA
 *   vet PATH                      what is wrong with a compiled plug-in, if anything
 *   kat TARGET INDEX [INTERFACE]  reads a seed and a message, and with an interface a context and
 *                                 randomness; prints progress, key and signature
 *   verify TARGET [INTERFACE]     reads a public key, a signature, a message and a context
 *   owners HASH HEX               the sets that a public key with this start may belong to
 *   checksums TARGET              SUPERCOP's two
 *   pace TARGET                   the seconds of a hash call, a leaf and a message byte
 *   footprint TARGET              the largest heap and the deepest stack of any operation
 *   check TARGET                  how it passed the check that comes before timing
 *   count TARGET                  the hash calls of each operation on seeded inputs
 *   exercise TARGET               runs those operations as they are, for Valgrind
 *   exercise-library LIBRARY      the same for a library
 *   sets TIMEOUT PATH STEM...     the parameter sets that a shared library offers
 *   examine TIMEOUT LIBRARY FILE  checks it, and writes its public key and signature to the file
 *   agree TIMEOUT LIBRARY FILE    whether it accepts the signature in such a file
 *   identify TIMEOUT LIBRARY FILE TARGET...      the target of ours that interoperates with it
 *   primitives                    the paths that run here, and then every primitive of the papers
 *   call (NAME ISA BYTES KEY NONCE AD INPUTS IN)...      takes hex; IN holds all the inputs
 *   run OPTION=NUMBER... -- (TARGET | LIBRARY | PRIMITIVE)...      the samples of one process
 *   survey OPTION=NUMBER...       the share of the time in which a core is quiet
 *   phases OPTION=NUMBER... -- TARGET      where the time of each operation goes
 *
 * checks/spec.h defines a TARGET, cases/library.h a LIBRARY, and cases/primitive.h a PRIMITIVE.
 * Each input on standard input has its length
 * before it, as 8 little-endian bytes. */
#include "measure/worker/commands.h"
#include "measure/base/fail.h"
#include "primitives/common.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int least_arguments;
        hbs_command_fn *run;
    } commands[] = {
        {"info", 0, hbs_command_info},
        {"describe", 1, hbs_command_describe},
        {"describe-anywhere", 1, hbs_command_describe_anywhere},
        {"details", 1, hbs_command_details},
        {"probe", 2, hbs_command_probe},
        {"vet", 1, hbs_command_vet},
        {"kat", 2, hbs_command_kat},
        {"verify", 1, hbs_command_verify},
        {"owners", 2, hbs_command_owners},
        {"checksums", 1, hbs_command_checksums},
        {"pace", 1, hbs_command_pace},
        {"footprint", 1, hbs_command_footprint},
        {"check", 1, hbs_command_check},
        {"count", 1, hbs_command_count},
        {"exercise", 1, hbs_command_exercise},
        {"exercise-library", 1, hbs_command_exercise_library},
        {"sets", 2, hbs_command_sets},
        {"examine", 3, hbs_command_examine},
        {"agree", 3, hbs_command_agree},
        {"identify", 3, hbs_command_identify},
        {"primitives", 0, hbs_command_primitives},
        {"call", 0, hbs_command_call},
        {"run", 1, hbs_command_run},
        {"survey", 1, hbs_command_survey},
        {"phases", 1, hbs_command_phases},
    };
    for (size_t i = 0; i < HBS_COUNT(commands); i++) {
        if (argc >= 2 + commands[i].least_arguments && strcmp(argv[1], commands[i].name) == 0) {
            commands[i].run(argv + 2);
            return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    hbs_fail(HBS_EXIT_USAGE, "hbs-worker is driven by hbsbench; try `hbsbench --help`");
}
