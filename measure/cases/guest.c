/* A library's turn follows those of stateless.c and stateful.c, but knows nothing of its keys. */
#include "measure/cases/guest.h"

#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/cases/library.h"
#include "measure/isolation/plugin.h"
#include "measure/checks/spec.h"
#include "measure/cases/supercop_method.h"

#include <inttypes.h>

/* ---- In the sandbox ---- */

static const char plugin_prefix[] = "@plugin,";

static bool is_plugin(const char *library) {
    return strncmp(library, plugin_prefix, strlen(plugin_prefix)) == 0;
}

/* Unlike the adapter's, it moves a stateful key on. The layout is the same. */
static int sign_onward(const hbs_signer *self, uint8_t *signed_message, hbs_length *signed_length,
                       const uint8_t *message, hbs_length length, uint8_t *secret_key) {
    memcpy(signed_message + self->signature_bytes, message, (size_t)length);
    *signed_length = self->signature_bytes + length;
    return hbs_sign_stateful(self->state, signed_message, self->signature_bytes, message,
                             (size_t)length, secret_key, self->secret_key_bytes);
}

hbs_signer hbs_guest_signer(const char *library) {
    if (!is_plugin(library))
        return hbs_library_load(library);
    const char *details = library + strlen(plugin_prefix);
    const size_t length = strcspn(details, ",");
    char target[sizeof(hbs_spec)];
    snprintf(target, sizeof target, "%.*s", (int)length, details);
    const hbs_spec names = hbs_spec_of(target);
    hbs_plugin_load(details + length + (details[length] != 0));

    hbs_scheme *scheme;
    hbs_require(hbs_scheme_new(&scheme, names.scheme, names.hash, *names.isa ? names.isa : NULL,
                               names.engine));
    hbs_signer signer = hbs_signer_of_scheme(scheme);
    signer.sign = sign_onward;
    signer.signatures_per_key = scheme->signatures_per_key;
    signer.tree_height = (unsigned)scheme->tree_height;
    return signer;
}

static void draw_and_sign(hbs_guest *guest, hbs_envelope *envelope) {
    hbs_envelope_draw(envelope, guest->options.message_bytes);
    hbs_envelope_sign(envelope);
}

static void keygen(void *context) {
    hbs_envelope_keypair(&((hbs_guest *)context)->fresh);
}

static void prepare_keygen(void *context) {
    hbs_guest *guest = context;
    if (guest->facts.window)
        return;
    const hbs_envelope spare = guest->other;
    guest->other = guest->fresh;
    guest->fresh = spare;
    keygen(guest);
}

/* A stateless library signs with the fresh key, and a stateful one with the key of the window. */
static hbs_envelope *signing(hbs_guest *guest) {
    return guest->facts.window ? &guest->other : &guest->fresh;
}

static void prepare_sign(void *context) {
    hbs_guest *guest = context;
    if (guest->facts.window && guest->signed_so_far++ % guest->facts.window == 0)
        hbs_envelope_keypair(&guest->other);
    hbs_envelope_draw(signing(guest), guest->options.message_bytes);
}

static void sign(void *context) {
    hbs_envelope_sign(signing(context));
}

static void check_sign(void *context) {
    hbs_guest *guest = context;
    if (guest->facts.window) {
        hbs_envelope_open(&guest->other);
        hbs_envelope_require_sound(&guest->other);
    }
}

static void prepare_verify(void *context) {
    hbs_guest *guest = context;
    if (guest->facts.window)
        draw_and_sign(guest, &guest->fresh);
    hbs_envelope_open(&guest->other);
}

static void verify(void *context) {
    hbs_envelope_open(&((hbs_guest *)context)->fresh);
}

static void check_verify(void *context) {
    hbs_envelope_require_sound(&((hbs_guest *)context)->fresh);
}

/* The window stops short of the key's last index, at which the XMSS reference signs wrongly. A
 * library that rebuilds a tree for each signature costs the same at every index, and would take
 * hours over a whole window, so it signs once a round. */
static hbs_guest_facts window_of(const hbs_signer *signer, uint64_t asked, bool rebuilds_trees) {
    if (!signer->signatures_per_key)
        return (hbs_guest_facts){0, 1};
    const uint64_t whole = asked ? asked : hbs_window(signer->tree_height);
    const uint64_t most =
        whole < signer->signatures_per_key ? whole : signer->signatures_per_key - 1;
    const uint64_t per_round = rebuilds_trees ? 1 : most / HBS_ROUNDS_PER_WINDOW;
    return (hbs_guest_facts){per_round * HBS_ROUNDS_PER_WINDOW, (size_t)per_round};
}

static void load(void *context, void *reply) {
    hbs_guest *guest = context;
    hbs_seed_randombytes(guest->options.seed);
    guest->signer = hbs_guest_signer(guest->library);
    hbs_signer_check(&guest->signer);
    guest->counter = hbs_counter_open(hbs_real_clocks(guest->options.try_perf));
    guest->fresh = hbs_envelope_new(&guest->signer, guest->options.message_bytes);
    guest->other = hbs_envelope_new(&guest->signer, guest->options.message_bytes);

    double (*now)(void) = guest->counter.clocks.read_seconds;
    const double start = now();
    keygen(guest);
    const double middle = now();
    draw_and_sign(guest, &guest->fresh);
    guest->facts =
        window_of(&guest->signer, guest->options.window, now() - middle > (middle - start) / 2);
    *(hbs_guest_facts *)reply = guest->facts;
}

static void turn(void *context, void *reply) {
    hbs_guest *guest = context;
    const hbs_task tasks[] = {
        [HBS_KEYGEN] = {prepare_keygen, keygen, NULL, 1},
        [HBS_SIGN] = {prepare_sign, sign, check_sign, guest->facts.per_round},
        [HBS_VERIFY] = {prepare_verify, verify, check_verify, 1},
    };
    if (guest->options.supercop_method)
        hbs_supercop_pass(&guest->counter, &guest->signer, reply);
    else
        hbs_run_turn(&guest->counter, &(hbs_subject){tasks, HBS_COUNT(tasks), guest, NULL}, reply);
}

/* ---- In the worker ---- */

static size_t sample_count(const hbs_guest *guest) {
    return guest->options.supercop_method ? HBS_SUPERCOP_PASS_SAMPLES : HBS_VERIFY + 1;
}

static void take_turn(const hbs_counter *counter, void *context, hbs_sample *samples) {
    (void)counter;
    hbs_guest *guest = context;
    const size_t bytes = sample_count(guest) * sizeof *samples;
    if (!hbs_sandbox_call(&guest->sandbox, turn, guest, samples, bytes))
        memset(samples, 0, bytes);
}

hbs_subject hbs_guest_open(hbs_guest *guest, const char *library, hbs_run_options options) {
    *guest = (hbs_guest){.library = library, .options = options};
    const size_t reply_bytes = sample_count(guest) * sizeof(hbs_sample);
    if (is_plugin(library))
        hbs_plugin_sandbox(&guest->sandbox, reply_bytes);
    else
        hbs_sandbox_open(&guest->sandbox, reply_bytes, options.patience);
    hbs_sandbox_call(&guest->sandbox, load, guest, &guest->facts, sizeof guest->facts);
    return (hbs_subject){
        .task_count = sample_count(guest), .context = guest, .take_turn = take_turn};
}

void hbs_guest_close(hbs_guest *guest, FILE *out) {
    fputs("{\"event\":\"target\",", out);
    hbs_print_text(out, "fault", guest->sandbox.fault);
    if (guest->facts.window)
        fprintf(out, "\"window\":{\"signatures\":%" PRIu64 ",\"per_round\":%zu},",
                guest->facts.window, guest->facts.per_round);
    fputs("\"check\":\"round-trip\"}\n", out);
    hbs_sandbox_close(&guest->sandbox);
}
