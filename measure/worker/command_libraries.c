/* The commands that examine a shared library before it is measured. Each works in a sandbox, and
 * its last line has the member "fault", which is null unless the library failed. */
#include "lib/families.h"
#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/cases/external.h"
#include "measure/cases/library.h"
#include "measure/checks/instruments.h"
#include "measure/checks/spec.h"
#include "measure/timing/machine.h"
#include "measure/worker/commands.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { TIMEOUT, LIBRARY, SPECIMEN, TARGETS };
enum { PATH = LIBRARY, STEMS };

/* FIPS 205's pure interface puts two zeros before a message with an empty context, and hands that
 * to the internal one. A specimen's message starts with them, so it serves to recognise either. */
enum { MESSAGE_BYTES = 59, PURE_PREFIX_BYTES = 2 };

typedef void step_fn(FILE *out, char **arguments);

typedef struct {
    step_fn *step;
    FILE *out;
    char **arguments;
} job;

static void work(void *context, void *reply) {
    (void)reply;
    const job *self = context;
    self->step(self->out, self->arguments);
    fflush(self->out);
}

/* The step writes to a copy of standard output, since the sandbox silences the library's. */
static void in_sandbox(step_fn *step, char **arguments) {
    const int copy = dup(STDOUT_FILENO);
    job self = {step, copy < 0 ? NULL : fdopen(copy, "w"), arguments};
    if (!self.out)
        hbs_fail(HBS_EXIT_USAGE, "cannot open another file; check the system's limits");
    const double seconds = hbs_parse_number(arguments[TIMEOUT]);
    hbs_sandbox sandbox;
    hbs_sandbox_open(&sandbox, 0, hbs_external_timeout(arguments[LIBRARY], seconds));
    hbs_sandbox_call(&sandbox, work, &self, NULL, 0);
    fputs("\n{", stdout); /* the step may have died within a line */
    hbs_print_text(stdout, "fault", sandbox.fault);
    puts("\"event\":\"end\"}");
    hbs_sandbox_close(&sandbox);
    fclose(self.out);
}

/* ---- A specimen's file holds two sizes, the message, the public key and the signed message ----
 */

static void write_specimen(const char *path, const hbs_specimen *specimen) {
    const size_t sizes[] = {specimen->public_key_bytes, specimen->signed_length};
    FILE *file = fopen(path, "wb");
    if (!file || !fwrite(sizes, sizeof sizes, 1, file) ||
        !fwrite(specimen->message, MESSAGE_BYTES, 1, file) ||
        !fwrite(specimen->public_key, sizes[0], 1, file) ||
        !fwrite(specimen->signed_message, sizes[1], 1, file) || fclose(file) != 0)
        hbs_fail(HBS_EXIT_USAGE, "could not be examined, since %s cannot be written", path);
}

static void *read_part(FILE *file, size_t bytes) {
    void *part = hbs_allocate(bytes, 1);
    if (!file || !fread(part, bytes, 1, file))
        hbs_fail(HBS_EXIT_USAGE, "could not be examined, since a temporary file is damaged");
    return part;
}

/* Its memory lasts as long as the sandbox. */
static const hbs_specimen *read_specimen(const char *path) {
    static hbs_specimen specimen = {.length = MESSAGE_BYTES};
    FILE *file = fopen(path, "rb");
    size_t *sizes = read_part(file, 2 * sizeof *sizes);
    specimen.public_key_bytes = sizes[0];
    specimen.signed_length = sizes[1];
    specimen.message = read_part(file, MESSAGE_BYTES);
    specimen.public_key = read_part(file, sizes[0]);
    specimen.signed_message = read_part(file, sizes[1]);
    free(sizes);
    fclose(file);
    return &specimen;
}

/* ---- The steps ---- */

static void list_sets(FILE *out, char **arguments) {
    hbs_library_list(out, arguments[PATH], arguments + STEMS);
}

static void examine(FILE *out, char **arguments) {
    const hbs_signer signer = hbs_external_signer(arguments[LIBRARY]);
    hbs_envelope envelope = hbs_envelope_new(&signer, MESSAGE_BYTES);
    hbs_envelope_draw(&envelope, MESSAGE_BYTES);
    memset(envelope.message, 0, PURE_PREFIX_BYTES);
    const double start = hbs_seconds();
    hbs_envelope_keypair(&envelope);
    const double middle = hbs_seconds();
    hbs_envelope_sign(&envelope);
    const double end = hbs_seconds();
    hbs_envelope_check(&envelope);
    const hbs_specimen specimen = hbs_envelope_specimen(&envelope);
    write_specimen(arguments[SPECIMEN], &specimen);
    fprintf(out, "{\"keygen_seconds\":%g,\"sign_seconds\":%g,\"signatures_per_key\":%" PRIu64 "}\n",
            middle - start, end - middle, signer.signatures_per_key);
    hbs_envelope_free(&envelope);
}

static void agree(FILE *out, char **arguments) {
    const hbs_signer signer = hbs_external_signer(arguments[LIBRARY]);
    if (hbs_signer_accepts(&signer, read_specimen(arguments[SPECIMEN])))
        fputs("{\"agreed\":true}\n", out);
}

/* We sign the message without its first `skipped` bytes, and the library is shown all of it. */
static bool accepts_ours(const hbs_signer *library, const hbs_scheme *scheme,
                         const uint8_t *message, size_t skipped) {
    const hbs_signer ours = hbs_signer_of_scheme(scheme);
    hbs_envelope envelope = hbs_envelope_new(&ours, MESSAGE_BYTES);
    envelope.length = MESSAGE_BYTES - skipped;
    memcpy(envelope.message, message + skipped, MESSAGE_BYTES - skipped);
    hbs_envelope_keypair(&envelope);
    hbs_envelope_sign(&envelope);

    hbs_specimen specimen = hbs_envelope_specimen(&envelope);
    memcpy(envelope.signed_message + ours.signature_bytes, message, MESSAGE_BYTES);
    specimen.message = message;
    specimen.length = MESSAGE_BYTES;
    specimen.signed_length = ours.signature_bytes + MESSAGE_BYTES;
    const bool accepted = hbs_signer_accepts(library, &specimen);
    hbs_envelope_free(&envelope);
    return accepted;
}

/* Prints the target and returns true if it and the library accept each other's signatures. */
static bool try_target(FILE *out, const hbs_signer *library, const hbs_specimen *theirs,
                       const char *target) {
    hbs_scheme scheme;
    if (hbs_find_target(&scheme, target, hbs_machine_features()) != HBS_OK ||
        scheme.public_key_bytes != theirs->public_key_bytes ||
        scheme.signature_bytes + MESSAGE_BYTES != theirs->signed_length)
        return false;
    const size_t most_skipped = scheme.most_context_bytes ? PURE_PREFIX_BYTES : 0;
    for (size_t skipped = 0; skipped <= most_skipped; skipped += PURE_PREFIX_BYTES) {
        if (hbs_verify(&scheme, theirs->signed_message, scheme.signature_bytes,
                       theirs->message + skipped, MESSAGE_BYTES - skipped, theirs->public_key,
                       scheme.public_key_bytes) == HBS_OK &&
            accepts_ours(library, &scheme, theirs->message, skipped)) {
            fputc('{', out);
            hbs_print_text(out, "target", target);
            fprintf(out, "\"internal\":%s}\n", skipped ? "true" : "false");
            return true;
        }
    }
    return false;
}

static void write_target(char target[sizeof(hbs_spec)], hbs_set_name name) {
    snprintf(target, sizeof(hbs_spec), "%s:%s::tuned", name.scheme, name.hash ? name.hash : "");
}

static bool try_set(FILE *out, const hbs_signer *library, const hbs_specimen *theirs,
                    hbs_set_name name) {
    char target[sizeof(hbs_spec)];
    write_target(target, name);
    return try_target(out, library, theirs, target);
}

/* A stateful key names its set in its first bytes. That finds HSS's sets, which are not listed. */
static bool try_named_sets(FILE *out, const hbs_signer *library, const hbs_specimen *theirs,
                           const hbs_family *family) {
    enum { LEAST_KEY_BYTES = 16 };
    const hbs_instruments *instruments = hbs_instruments_of(family);
    char target[sizeof(hbs_spec)];
    write_target(target, (hbs_set_name){family->example, family->own_hash});
    hbs_scheme example;
    hbs_set_name sets[2];
    if (!instruments->key_owners || theirs->public_key_bytes < LEAST_KEY_BYTES ||
        hbs_find_target(&example, target, hbs_machine_features()) != HBS_OK)
        return false;
    const size_t count = instruments->key_owners(&example, sets, theirs->public_key);
    for (size_t i = 0; i < count; i++)
        if (try_set(out, library, theirs, sets[i]))
            return true;
    return false;
}

/* Tries the targets that were given, every listed scheme with every hash, and what the key says. */
static void identify(FILE *out, char **arguments) {
    const hbs_signer library = hbs_external_signer(arguments[LIBRARY]);
    const hbs_specimen *theirs = read_specimen(arguments[SPECIMEN]);
    for (char **target = arguments + TARGETS; *target; target++)
        if (try_target(out, &library, theirs, *target))
            return;
    for (size_t s = 0; hbs_scheme_name(s); s++) {
        const char *hash = ""; /* a standard name has its own */
        for (size_t h = 0; hash; hash = hbs_hash_name(h++))
            if (try_set(out, &library, theirs, (hbs_set_name){hbs_scheme_name(s), hash}))
                return;
    }
    for (const hbs_family *const *family = hbs_families; *family; family++)
        if (try_named_sets(out, &library, theirs, *family))
            return;
}

void hbs_command_sets(char **arguments) {
    in_sandbox(list_sets, arguments);
}

void hbs_command_examine(char **arguments) {
    in_sandbox(examine, arguments);
}

void hbs_command_agree(char **arguments) {
    in_sandbox(agree, arguments);
}

void hbs_command_identify(char **arguments) {
    in_sandbox(identify, arguments);
}
