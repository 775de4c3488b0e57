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
#include <sys/time.h>

enum { TICK_MICROSECONDS = 97 };

/* Verification takes signatures in turn, so that the branch predictor cannot learn one. */
enum { MOST_KEPT = 32, LONGEST_KEPT_MESSAGE = 1 << 16 };

static void tick_every(int microseconds) {
    struct sigaction action = {.sa_handler = hbs_phases_tick, .sa_flags = SA_RESTART};
    const struct itimerval timer = {{0, microseconds}, {0, microseconds}};
    sigset_t alarm;
    sigemptyset(&action.sa_mask);
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    if (sigaction(SIGALRM, &action, NULL) || sigprocmask(SIG_UNBLOCK, &alarm, NULL) ||
        setitimer(ITIMER_REAL, &timer, NULL))
        hbs_fail(HBS_EXIT_USAGE, "this system has no interval timer; leave --phases out");
}

static void print_phases(const char *operation) {
    const hbs_phases taken = hbs_phases_take();
    const long *n = taken.samples;
    printf("{\"operation\":\"%s\",\"phases\":{\"chains\":%ld,\"trees\":%ld,\"prg\":%ld,"
           "\"message\":%ld,\"rest\":%ld}}\n",
           operation, n[HBS_CHAINS], n[HBS_TREES], n[HBS_PRG], n[HBS_MESSAGE], n[HBS_REST]);
}

/* Signs whole windows with the key of `signer`, as a run does. Returns how many are in `kept`. */
static size_t sign(const hbs_scheme *marking, hbs_signed *signer, hbs_signed *kept, size_t room,
                   long samples, uint64_t *random) {
    const bool stateful = marking->signatures_per_key;
    const uint64_t window = stateful ? hbs_window((unsigned)marking->tree_height) : 1;
    size_t made = 0;
    if (stateful)
        hbs_signed_save_key(marking, signer);
    do {
        for (uint64_t index = 0; index < window; index++) {
            hbs_signed item = kept[made++ % room];
            item.secret_key = signer->secret_key;
            memcpy(item.public_key, signer->public_key, marking->public_key_bytes);
            hbs_random_fill(random, item.message, item.message_bytes);
            hbs_marked_sign(marking, &item);
        }
        if (stateful)
            hbs_signed_restore_key(marking, signer);
    } while (hbs_phases_seen() < samples);
    return hbs_min(made, room);
}

/* A run verifies a signature that it has just made. The kept ones can overflow the L2 cache, and
 * their misses would count as `rest`, so each is first copied to `warm`. */
static bool verify(const hbs_scheme *marking, hbs_signed item, uint8_t *warm) {
    item.signature = memcpy(warm, item.signature, marking->signature_bytes);
    return hbs_marked_verify(marking, &item);
}

enum { CORE, SEED, MESSAGE_BYTES, SAMPLES, TARGET };

void hbs_command_phases(char **arguments) {
    const hbs_scheme scheme = hbs_parse_target(arguments[TARGET]), marking = hbs_marking(&scheme);
    const size_t message_bytes = (size_t)hbs_parse_number(arguments[MESSAGE_BYTES]);
    const long samples = (long)hbs_parse_number(arguments[SAMPLES]);
    uint64_t random = (uint64_t)hbs_parse_number(arguments[SEED]);
    hbs_machine_pin((int)hbs_parse_number(arguments[CORE]));

    const size_t room = message_bytes > LONGEST_KEPT_MESSAGE ? 1 : MOST_KEPT;
    hbs_signed signer = hbs_signed_new(&scheme, 0), kept[MOST_KEPT];
    for (size_t i = 0; i < room; i++)
        kept[i] = hbs_signed_new(&scheme, message_bytes);

    tick_every(TICK_MICROSECONDS);
    do {
        hbs_signed_draw(&scheme, &signer, &random);
        hbs_marked_keygen(&marking, &signer);
    } while (hbs_phases_seen() < samples);
    print_phases("keygen");

    const size_t made = sign(&marking, &signer, kept, room, samples, &random);
    print_phases("sign");

    do {
        for (size_t i = 0; i < made; i++)
            if (!verify(&marking, kept[i], signer.signature))
                hbs_refuse(&scheme, "rejects its own signature while its phases are sampled");
    } while (hbs_phases_seen() < samples);
    print_phases("verify");
    tick_every(0);

    hbs_signed_free(&signer);
    for (size_t i = 0; i < room; i++)
        hbs_signed_free(&kept[i]);
}
