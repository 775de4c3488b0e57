/* A library is measured as in stateless.c and stateful.c, but without any knowledge of its keys. */
#include "measure/cases/external.h"

#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/cases/library.h"
#include "measure/cases/target.h"
#include "measure/isolation/plugin.h"
#include "measure/checks/spec.h"
#include "measure/cases/supercop_method.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

static const char plugin_prefix[] = "@plugin,";

bool hbs_is_plugin_build(const char *library) {
    return strncmp(library, plugin_prefix, strlen(plugin_prefix)) == 0;
}

/* Signs as the adapter does, but advances a stateful key. */
static int sign_onward(const hbs_signer *self, uint8_t *signed_message, hbs_length *signed_length,
                       const uint8_t *message, hbs_length length, uint8_t *secret_key) {
    memcpy(signed_message + self->signature_bytes, message, (size_t)length);
    *signed_length = self->signature_bytes + length;
    return hbs_sign_stateful(self->state, signed_message, self->signature_bytes, message,
                             (size_t)length, secret_key, self->secret_key_bytes);
}

hbs_signer hbs_external_signer(const char *library) {
    if (!hbs_is_plugin_build(library))
        return hbs_library_load(library);
    const char *details = library + strlen(plugin_prefix);
    const size_t length = strcspn(details, ",");
    char target[sizeof(hbs_spec)];
    snprintf(target, sizeof target, "%.*s", (int)length, details);
    const hbs_spec names = hbs_spec_of(target);
    const hbs_hash_type *plugin = hbs_plugin_load(details + length + (details[length] != 0))->hash;

    hbs_scheme *scheme = hbs_allocate(1, sizeof *scheme);
    hbs_require(hbs_scheme_find_with(scheme, names.scheme, names.hash,
                                     *names.isa ? names.isa : NULL, names.engine,
                                     hbs_cpu_features(), plugin));
    hbs_signer signer = hbs_signer_of_scheme(scheme);
    signer.sign = sign_onward;
    signer.signatures_per_key = scheme->signatures_per_key;
    signer.tree_height = (unsigned)scheme->tree_height;
    return signer;
}

typedef struct {
    const hbs_run_options *options;
    hbs_signer signer;
    hbs_task tasks[HBS_VERIFY + 1];
    hbs_envelope fresh, other;      /* as in hbs_target */
    uint64_t window, signed_so_far; /* the window is 0 if the library is stateless */
} external;

static void draw_and_sign(external *self, hbs_envelope *envelope) {
    hbs_envelope_draw(envelope, self->options->message_bytes);
    hbs_envelope_sign(envelope);
}

static void keygen(void *context) {
    hbs_envelope_keypair(&((external *)context)->fresh);
}

static void prepare_keygen(void *context) {
    external *self = context;
    if (self->window)
        return;
    const hbs_envelope spare = self->other;
    self->other = self->fresh;
    self->fresh = spare;
    keygen(self);
}

/* A stateless library signs with the fresh key, and a stateful one with the key of the window. */
static hbs_envelope *signing(external *self) {
    return self->window ? &self->other : &self->fresh;
}

static void prepare_sign(void *context) {
    external *self = context;
    if (self->window && self->signed_so_far++ % self->window == 0)
        hbs_envelope_keypair(&self->other);
    hbs_envelope_draw(signing(self), self->options->message_bytes);
}

static void sign(void *context) {
    hbs_envelope_sign(signing(context));
}

static void check_sign(void *context) {
    external *self = context;
    if (self->window) {
        hbs_envelope_open(&self->other);
        hbs_envelope_require_sound(&self->other);
    }
}

static void prepare_verify(void *context) {
    external *self = context;
    if (self->window)
        draw_and_sign(self, &self->fresh);
    hbs_envelope_open(&self->other);
}

static void verify(void *context) {
    hbs_envelope_open(&((external *)context)->fresh);
}

static void check_verify(void *context) {
    hbs_envelope_require_sound(&((external *)context)->fresh);
}

/* The window stops short of the key's last index, at which the XMSS reference signs wrongly. A
 * library that rebuilds a tree for each signature costs the same at every index, and would take
 * hours over a whole window, so it signs once a round. */
static size_t signatures_per_round(const hbs_signer *signer, uint64_t asked, bool rebuilds_trees) {
    if (!signer->signatures_per_key || rebuilds_trees)
        return 1;
    const uint64_t whole = asked ? asked : hbs_window(signer->tree_height);
    const uint64_t most =
        whole < signer->signatures_per_key ? whole : signer->signatures_per_key - 1;
    return most > HBS_ROUNDS_PER_WINDOW ? (size_t)(most / HBS_ROUNDS_PER_WINDOW) : 1;
}

static void supercop_pass(hbs_counter *counter, void *context, hbs_sample *samples) {
    hbs_supercop_pass(counter, &((external *)context)->signer, samples);
}

static void describe_external(void *context, FILE *out) {
    const external *self = context;
    hbs_print_text(out, "check", "round-trip");
    if (self->window)
        fprintf(out, "\"window\":{\"signatures\":%" PRIu64 ",\"per_round\":%zu},", self->window,
                self->tasks[HBS_SIGN].repeats);
}

static void close_external(void *context) {
    external *self = context;
    hbs_envelope_free(&self->fresh);
    hbs_envelope_free(&self->other);
    free(self);
}

hbs_case hbs_external_open(const char *argument, const hbs_run_options *options) {
    external *self = hbs_allocate(1, sizeof *self);
    hbs_seed_randombytes(options->seed);
    *self = (external){.options = options, .signer = hbs_external_signer(argument)};
    hbs_signer_check(&self->signer);
    if (options->supercop_method)
        return (hbs_case){.context = self,
                          .sample_count = HBS_SUPERCOP_PASS_SAMPLES,
                          .measure = supercop_pass,
                          .describe = describe_external,
                          .close = close_external};

    self->fresh = hbs_envelope_new(&self->signer, options->message_bytes);
    self->other = hbs_envelope_new(&self->signer, options->message_bytes);
    const clock_t start = clock();
    keygen(self);
    const clock_t middle = clock();
    draw_and_sign(self, &self->fresh);
    const bool rebuilds_trees = clock() - middle > (middle - start) / 2;
    const size_t per_round = signatures_per_round(&self->signer, options->window, rebuilds_trees);
    self->window = self->signer.signatures_per_key ? per_round * HBS_ROUNDS_PER_WINDOW : 0;

    self->tasks[HBS_KEYGEN] = (hbs_task){prepare_keygen, keygen, NULL, 1};
    self->tasks[HBS_SIGN] = (hbs_task){prepare_sign, sign, check_sign, per_round};
    self->tasks[HBS_VERIFY] = (hbs_task){prepare_verify, verify, check_verify, 1};
    return (hbs_case){.context = self,
                      .sample_count = HBS_COUNT(self->tasks),
                      .tasks = self->tasks,
                      .untimed = ~options->operations,
                      .skipped = options->operations == 1U << HBS_KEYGEN ? ~options->operations : 0,
                      .describe = describe_external,
                      .close = close_external,
                      .round_multiple = self->window ? HBS_ROUNDS_PER_WINDOW : 0};
}
