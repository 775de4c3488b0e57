/* The pass that samples where each operation's time goes. */
#include "measure/worker/commands.h"
#include "measure/base/fail.h"
#include "measure/checks/known_answer.h"
#include "measure/timing/machine.h"
#include "measure/cases/phases.h"
#include "measure/base/random.h"
#include "measure/checks/spec.h"
#include "measure/cases/target.h"

#include <signal.h>

static const double tick_seconds = 97e-6;

/* Verification takes signatures in turn, so that the branch predictor cannot learn one. */
enum { MOST_KEPT = 32, LONGEST_KEPT_MESSAGE = 1 << 16 };

typedef struct {
    hbs_scheme scheme, marking;
    hbs_signed signer, kept[MOST_KEPT];
    size_t room, made; /* of kept signatures */
    long samples;
    uint64_t random;
} pass;

/* The signal handler needs these. */
static hbs_counter counter;
static volatile sig_atomic_t quiet_ticks, shared_ticks;

/* A slice on a shared core counts only once the pass may wait no longer. */
static void after_slice(bool quiet) {
    if (!quiet && hbs_may_wait(&counter.prober))
        return;
    hbs_phases_tick(0);
    *(quiet ? &quiet_ticks : &shared_ticks) += 1;
}

static void keygen(void *context) {
    pass *p = context;
    do {
        hbs_signed_draw(&p->scheme, &p->signer, &p->random);
        hbs_marked_keygen(&p->marking, &p->signer);
    } while (hbs_phases_seen() < p->samples);
}

/* Signs whole windows with one key, as a run does. */
static void sign(void *context) {
    pass *p = context;
    const hbs_scheme *marking = &p->marking;
    const bool stateful = marking->signatures_per_key;
    const uint64_t window = stateful ? hbs_window_of(marking) : 1;
    if (stateful)
        hbs_signed_save_key(marking, &p->signer);
    do {
        for (uint64_t index = 0; index < window; index++) {
            hbs_signed item = p->kept[p->made++ % p->room];
            item.secret_key = p->signer.secret_key;
            memcpy(item.public_key, p->signer.public_key, marking->public_key_bytes);
            hbs_random_fill(&p->random, item.message, item.message_bytes);
            hbs_marked_sign(marking, &item);
        }
        if (stateful)
            hbs_signed_restore_key(marking, &p->signer);
    } while (hbs_phases_seen() < p->samples);
}

/* A run verifies a signature that it has just made. The kept ones can overflow the L2 cache, and
 * their misses would count as `rest`, so each is first copied to a warm buffer. */
static void verify(void *context) {
    pass *p = context;
    do {
        for (size_t i = 0; i < hbs_min(p->made, p->room); i++) {
            hbs_signed item = p->kept[i];
            item.signature = memcpy(p->signer.signature, item.signature, p->scheme.signature_bytes);
            if (!hbs_marked_verify(&p->marking, &item))
                hbs_refuse(&p->scheme, "rejects its own signature while its phases are sampled");
        }
    } while (hbs_phases_seen() < p->samples);
}

static void sample(const char *operation, void (*run)(void *), pass *p) {
    quiet_ticks = shared_ticks = 0;
    const bool watched = hbs_counter_sample(&counter, run, p).watched;
    const hbs_phases taken = hbs_phases_take();
    const long *n = taken.samples;
    printf("{\"operation\":\"%s\",\"phases\":{\"chains\":%ld,\"trees\":%ld,\"prg\":%ld,"
           "\"message\":%ld,\"rest\":%ld}",
           operation, n[HBS_CHAINS], n[HBS_TREES], n[HBS_PRG], n[HBS_MESSAGE], n[HBS_REST]);
    if (watched)
        printf(",\"quiet_share\":%.4f", (double)quiet_ticks / (quiet_ticks + shared_ticks));
    puts("}");
}

void hbs_command_phases(char **arguments) {
    hbs_require(*hbs_operands(arguments) ? HBS_OK : HBS_ERR_ARGUMENT);
    pass p = {.scheme = hbs_parse_target(*hbs_operands(arguments)),
              .samples = (long)hbs_option(arguments, "samples"),
              .random = (uint64_t)hbs_option(arguments, "seed")};
    p.marking = hbs_marking(&p.scheme);
    const size_t message_bytes = (size_t)hbs_option(arguments, "message_bytes");
    p.room = message_bytes > LONGEST_KEPT_MESSAGE ? 1 : MOST_KEPT;
    p.signer = hbs_signed_new(&p.scheme, 0);
    for (size_t i = 0; i < p.room; i++)
        p.kept[i] = hbs_signed_new(&p.scheme, message_bytes);

    hbs_machine_pin((int)hbs_option(arguments, "core"));
    static hbs_core core;
    core.quiet_width = hbs_option(arguments, "quiet_width");
    core.wait_factor = hbs_option(arguments, "wait_factor");
    core.wait_seconds = core.wait_factor * 3 * (double)p.samples * tick_seconds;
    counter = hbs_counter_open(hbs_real_clocks(false), &core);
    if (!counter.prober.clocks.set_alarm)
        hbs_fail(HBS_EXIT_USAGE, "this system has no interval timer; leave --phases out");
    counter.slice_seconds = tick_seconds;
    counter.after_slice = after_slice;

    sample("keygen", keygen, &p);
    sample("sign", sign, &p);
    sample("verify", verify, &p);

    hbs_signed_free(&p.signer);
    for (size_t i = 0; i < p.room; i++)
        hbs_signed_free(&p.kept[i]);
}
