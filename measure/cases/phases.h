/* Finds where the time of an operation goes, at no cost to the code that is timed. Wrappers record
 * the phase that is under way, and a timer's signal samples it. docs/tables.md gives the method.
 * This is not reentrant. */
#ifndef HBS_PHASES_H
#define HBS_PHASES_H

#include "measure/checks/signed.h"
#include "scheme/instruments.h"

typedef struct {
    long samples[HBS_PHASES];
} hbs_phases;

/* Returns a copy of `scheme` that records its phases, and gives the same bytes with the same
 * kernels. The copy works until the next one is made. */
hbs_scheme hbs_marking(const hbs_scheme *scheme);

/* These run the operations of that copy. Only ticks during one of them count. */
void hbs_marked_keygen(const hbs_scheme *marking, hbs_signed *item);
void hbs_marked_sign(const hbs_scheme *marking, hbs_signed *item);
bool hbs_marked_verify(const hbs_scheme *marking, const hbs_signed *item);

/* This is the timer's signal handler. */
void hbs_phases_tick(int number);

/* These return the ticks since the last hbs_phases_take, as a total and by phase. */
long hbs_phases_seen(void);
hbs_phases hbs_phases_take(void);

#endif
