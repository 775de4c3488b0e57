/* Signs for the given seconds, by turns in slices and whole, and prints each sample as JSON. A
 * whole run is printed only if the core was quiet before and after it, at the same clock. */
#include "measure/base/fail.h"
#include "measure/checks/signed.h"
#include "measure/checks/spec.h"
#include "measure/timing/counter.h"
#include "measure/timing/machine.h"

static const double clock_tolerance = 0.005;

static hbs_scheme scheme;

static void sign(void *item) {
    hbs_signed_sign(&scheme, item);
}

static void sample_whole(hbs_counter counter, hbs_signed *item) {
    hbs_counter_settle(&counter);
    counter.slice_seconds = 0;
    counter.drops_preemption = false;
    const hbs_probe before = hbs_probe_core(&counter.prober);
    const hbs_sample sample = hbs_counter_sample(&counter, sign, item);
    const hbs_probe after = hbs_probe_core(&counter.prober);
    const double change = after.cycles_per_tick / before.cycles_per_tick - 1;
    if (before.quiet && after.quiet && change < clock_tolerance && -change < clock_tolerance)
        printf("{\"whole\":%.0f,\"interrupt_share\":%g}\n", sample.estimated_cycles,
               counter.interrupts.share);
}

int main(int argc, char **argv) {
    if (argc != 3)
        hbs_fail(HBS_EXIT_USAGE, "usage: slices TARGET SECONDS");
    scheme = hbs_parse_target(argv[1]);
    const double seconds = hbs_parse_number(argv[2]), start = hbs_seconds();
    hbs_machine_pin(-1);
    hbs_core core = {.wait_seconds = seconds};
    hbs_counter counter = hbs_counter_open(hbs_real_clocks(false), &core);
    hbs_signed item = hbs_signed_new(&scheme, 0);
    hbs_signed_keygen(&scheme, &item);

    while (hbs_seconds() - start < seconds) {
        hbs_counter_recalibrate(&counter);
        const hbs_sample sample = hbs_counter_sample(&counter, sign, &item);
        printf("{\"sliced\":%.0f,\"uncertainty\":%g}\n", sample.estimated_cycles,
               sample.uncertain_ticks / sample.ticks);
        sample_whole(counter, &item);
    }
    hbs_signed_free(&item);
    return 0;
}
