/* A library as a subject of the sampler. It runs in a sandbox, so that its faults cost only its
 * own row. */
#ifndef HBS_GUEST_H
#define HBS_GUEST_H

#include "measure/isolation/sandbox.h"
#include "measure/cases/signer.h"
#include "measure/cases/target.h"

/* What the worker learns of a library when it is loaded. */
typedef struct {
    uint64_t window;  /* of indices that stateful signing covers, or 0 */
    size_t per_round; /* of them */
} hbs_guest_facts;

typedef struct {
    const char *library;
    hbs_run_options options;
    hbs_sandbox sandbox;
    hbs_guest_facts facts;

    /* The sandbox's own. */
    hbs_signer signer;
    hbs_counter counter;
    hbs_envelope fresh, other;
    uint64_t signed_so_far;
} hbs_guest;

/* Of a LIBRARY (library.h), or of @plugin,TARGET,PATH: our scheme with that build of a plug-in,
 * for the gate. Call it only in a sandbox. */
hbs_signer hbs_guest_signer(const char *library);

/* Loads and checks the library. If that fails, or any later turn, its samples are zeros. */
hbs_subject hbs_guest_open(hbs_guest *guest, const char *library, hbs_run_options options);

/* Writes the "target" line of JSON. */
void hbs_guest_close(hbs_guest *guest, FILE *out);

#endif
