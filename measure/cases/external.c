/* A library is measured as in stateless.c and stateful.c, but without any knowledge of its keys. */
#include "measure/cases/external.h"

#include "measure/base/fail.h"
#include "measure/base/touch.h"
#include "measure/base/json.h"
#include "measure/cases/library.h"
#include "measure/cases/supercop_method.h"
#include "measure/cases/target.h"
#include "measure/checks/spec.h"
#include "measure/isolation/plugin.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

static const char plugin_prefix[] = "@plugin,", slow_prefix[] = "@slow,";

/* Returns the rest of the text if it starts with the prefix, and else all of it. */
static const char *after(const char *prefix, const char *text) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

/* ---- A build of a plug-in ---- */

bool hbs_is_plugin_build(const char *library) {
    library = after(slow_prefix, library);
    return after(plugin_prefix, library) != library;
}

hbs_timeout hbs_external_timeout(const char *library, double seconds) {
    return hbs_is_plugin_build(library) ? hbs_plugin_timeout() : hbs_library_timeout(seconds);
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
    const char *details = after(plugin_prefix, library);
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

/* ---- The tasks ---- */

typedef struct {
    const hbs_run_options *options;
    hbs_signer signer;
    hbs_task tasks[HBS_VERIFY + 1];
    hbs_envelope fresh, other;         /* as in hbs_target; key generation is timed in `fresh` */
    hbs_envelope *signing, *verifying; /* each is one of those two */
    uint64_t window;                   /* it is 0 if the library is stateless */
    uint64_t key_life, signed_so_far;  /* unless the life is 0, `other` then gets a new key */
} external;

static bool is_timed(const external *self, unsigned task) {
    return self->options->operations >> task & 1;
}

static void draw_and_sign(external *self, hbs_envelope *envelope) {
    hbs_envelope_draw(envelope, self->options->message_bytes);
    hbs_envelope_sign(envelope);
}

static void keygen(void *context) {
    hbs_envelope_keypair(&((external *)context)->fresh);
}

/* The last round's key and signature are kept, to warm verification up. A stateless scheme's key
 * generation is short enough to need a warm-up too. */
static void prepare_keygen(void *context) {
    external *self = context;
    if (self->signing == &self->fresh) {
        const hbs_envelope spare = self->other;
        self->other = self->fresh;
        self->fresh = spare;
    }
    if (is_timed(self, HBS_KEYGEN) && !self->window)
        keygen(self);
}

static void prepare_sign(void *context) {
    external *self = context;
    if (self->key_life && self->signed_so_far++ % self->key_life == 0)
        hbs_envelope_keypair(&self->other);
    hbs_envelope_draw(self->signing, self->options->message_bytes);
}

static void sign(void *context) {
    hbs_envelope_sign(((external *)context)->signing);
}

/* Verifies a signature that the task of verification will not see. */
static void check_sign(void *context) {
    external *self = context;
    if (self->signing == &self->other) {
        hbs_envelope_open(&self->other);
        hbs_envelope_require_sound(&self->other);
    }
}

static void prepare_verify(void *context) {
    external *self = context;
    if (self->verifying != self->signing)
        draw_and_sign(self, self->verifying);
    const hbs_envelope *next = self->verifying;
    hbs_touch(next->public_key, self->signer.public_key_bytes);
    hbs_touch(next->message, (size_t)next->length);
    hbs_touch(next->signed_message, (size_t)next->length + self->signer.signature_bytes);
    hbs_touch(next->opened, (size_t)next->length);
    hbs_envelope_open(self->other.signed_length ? &self->other : self->verifying);
}

static void verify(void *context) {
    hbs_envelope_open(((external *)context)->verifying);
}

static void check_verify(void *context) {
    hbs_envelope_require_sound(((external *)context)->verifying);
}

/* ---- Choosing the tasks ---- */

/* A library that rebuilds a tree for each signature costs the same at every index, and would take
 * hours over a whole window. */
static bool rebuilds_trees(external *self) {
    const clock_t start = clock();
    keygen(self);
    const clock_t middle = clock();
    draw_and_sign(self, &self->fresh);
    return clock() - middle > (middle - start) / 2;
}

/* The window stops short of the key's last index, at which the XMSS reference signs wrongly. */
static size_t signatures_per_round(external *self) {
    const uint64_t capacity = self->signer.signatures_per_key, asked = self->options->window;
    if (capacity <= HBS_ROUNDS_PER_WINDOW)
        hbs_fail(HBS_EXIT_CHECK_FAILED, "gives too few signatures with one key to be measured");
    if (!asked && rebuilds_trees(self))
        return 1;
    const uint64_t whole = asked ? asked : hbs_window(self->signer.tree_height);
    const uint64_t most = whole < capacity ? whole : capacity - 1;
    return most > HBS_ROUNDS_PER_WINDOW ? (size_t)(most / HBS_ROUNDS_PER_WINDOW) : 1;
}

/* Verification takes a fresh key and signature in each round, so the tasks that make them run even
 * if they are not timed. Both of these functions return the tasks that are skipped. */
static unsigned choose_usual_tasks(external *self) {
    const bool verifies = is_timed(self, HBS_VERIFY);
    const bool own_key = is_timed(self, HBS_SIGN) && (self->window || !verifies);
    self->signing = own_key ? &self->other : &self->fresh;
    self->verifying = &self->fresh;
    if (own_key)
        self->key_life = self->window ? self->window : UINT64_MAX;
    self->tasks[HBS_KEYGEN].prepare = prepare_keygen;
    return verifies ? 0 : ~self->options->operations;
}

/* A slow library gets few rounds, so each of them verifies the latest signature several times. */
static unsigned choose_sparing_tasks(external *self) {
    enum { VERIFICATIONS = 8 };
    self->signing = self->verifying = &self->other;
    self->key_life = self->window ? self->signer.signatures_per_key - 1 : UINT64_MAX;
    self->tasks[HBS_VERIFY].repeats = VERIFICATIONS;
    if (is_timed(self, HBS_VERIFY) && !is_timed(self, HBS_SIGN)) {
        prepare_sign(self);
        sign(self);
    }
    return ~self->options->operations;
}

/* ---- The case ---- */

static void supercop_pass(hbs_counter *counter, void *context, hbs_sample *samples) {
    hbs_supercop_pass(counter, &((external *)context)->signer, samples);
}

static void describe_external(void *context, FILE *out) {
    const external *self = context;
    hbs_print_text(out, "check", "round-trip");
    if (self->window && is_timed(self, HBS_SIGN))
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
    const char *library = after(slow_prefix, argument);
    const bool slow = library != argument;
    external *self = hbs_allocate(1, sizeof *self);
    hbs_seed_randombytes(options->seed);
    *self = (external){.options = options, .signer = hbs_external_signer(library)};
    if (!slow)
        hbs_signer_check(&self->signer);
    if (options->supercop_method)
        return (hbs_case){.context = self,
                          .sample_count = HBS_SUPERCOP_PASS_SAMPLES,
                          .measure = supercop_pass,
                          .describe = describe_external,
                          .close = close_external};

    self->fresh = hbs_envelope_new(&self->signer, options->message_bytes);
    self->other = hbs_envelope_new(&self->signer, options->message_bytes);
    const bool stateful = self->signer.signatures_per_key != 0;
    const bool signs_windows = stateful && is_timed(self, HBS_SIGN);
    const size_t per_round = signs_windows ? signatures_per_round(self) : 1;
    self->window = stateful ? per_round * HBS_ROUNDS_PER_WINDOW : 0;

    self->tasks[HBS_KEYGEN] = (hbs_task){NULL, keygen, NULL, 1};
    self->tasks[HBS_SIGN] = (hbs_task){prepare_sign, sign, check_sign, per_round};
    self->tasks[HBS_VERIFY] = (hbs_task){prepare_verify, verify, check_verify, 1};
    const unsigned skipped = slow ? choose_sparing_tasks(self) : choose_usual_tasks(self);
    return (hbs_case){.context = self,
                      .sample_count = HBS_COUNT(self->tasks),
                      .tasks = self->tasks,
                      .untimed = ~options->operations,
                      .skipped = skipped,
                      .describe = describe_external,
                      .close = close_external,
                      .round_multiple = signs_windows ? HBS_ROUNDS_PER_WINDOW : 0};
}
