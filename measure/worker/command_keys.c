/* The command that reads the parameter set from a public key. */
#include "measure/worker/commands.h"
#include "lib/families.h"
#include "measure/checks/instruments.h"
#include "measure/checks/spec.h"

#include <stdio.h>

enum { NAMING_BYTES = 16 }; /* of a key; they hold its OID or type codes in every family */

void hbs_command_owners(char **arguments) {
    uint8_t key[NAMING_BYTES] = {0};
    for (size_t i = 0; i < sizeof key && 2 * i < strlen(arguments[1]); i++)
        key[i] = (uint8_t)hbs_parse_number(
            (const char[]){'0', 'x', arguments[1][2 * i], arguments[1][2 * i + 1], 0});

    for (const hbs_family *const *family = hbs_families; *family; family++) {
        const hbs_instruments *instruments = hbs_instruments_of(*family);
        char target[4 * HBS_NAME_BYTES];
        snprintf(target, sizeof target, "%s:%s::tuned", (*family)->example, arguments[0]);
        hbs_scheme scheme;
        hbs_set_name owners[2];
        if (!instruments->key_owners || hbs_find_target(&scheme, target, 0) != HBS_OK)
            continue;
        for (size_t i = 0, count = instruments->key_owners(&scheme, owners, key); i < count; i++)
            printf("{\"scheme\":\"%s\",\"hash\":\"%s\"}\n", owners[i].scheme,
                   owners[i].hash ? owners[i].hash : "");
    }
}
