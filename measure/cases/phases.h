/* Where an operation's time goes, at no cost to the code that is timed. Shims name the phase that
 * is under way, and a timer's signal counts it. docs/report.md gives the method. Not reentrant. */
#ifndef HBS_PHASES_H
#define HBS_PHASES_H

#include "measure/checks/signed.h"
#include "scheme/instruments.h"

typedef struct {
    long samples[HBS_PHASES];
} hbs_phases;

/* A copy of `scheme` that gives the same bytes with the same kernels. It works until the next. */
hbs_scheme hbs_marking(const hbs_scheme *scheme);

/* The operations of that copy. Only a tick within one of them counts. */
void hbs_marked_keygen(const hbs_scheme *marking, hbs_signed *item);
void hbs_marked_sign(const hbs_scheme *marking, hbs_signed *item);
bool hbs_marked_verify(const hbs_scheme *marking, const hbs_signed *item);

/* A signal handler. */
void hbs_phases_tick(int number);

/* The ticks since the last hbs_phases_take: their number, and their phases. */
long hbs_phases_seen(void);
hbs_phases hbs_phases_take(void);

#endif
