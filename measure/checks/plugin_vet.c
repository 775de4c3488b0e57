/* Checks a plug-in before it is used. The checks find mistakes, and say nothing about security. */
#include "measure/checks/plugin_vet.h"

#include "measure/timing/machine.h"
#include "measure/isolation/plugin.h"
#include "measure/base/random.h"
#include "primitives/batch/batch.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum { NODE = sizeof(hbs_node), INPUTS = 256, FLIPPED_INPUTS = 4 };

typedef struct {
    const char *name;
    size_t arity;
    hbs_plugin_function code;
    hbs_node in[2 * INPUTS], out[INPUTS];
} function;

typedef struct {
    alignas(64) uint8_t bytes[2 * HBS_GUARD_BYTES + 2 * HBS_ROW_LANES * NODE];
} guarded;

/* Calls the single form if `count` is 1, and otherwise the batched one. */
static void call(const function *fn, hbs_node *out, const hbs_node *in, size_t count,
                 uint8_t paint) {
    static guarded input, before, output;
    const char *form = count == 1 ? "" : "the batched ";
    memset(&input, paint, sizeof input);
    memcpy(input.bytes + HBS_GUARD_BYTES, in, count * fn->arity * NODE);
    before = input;
    memset(&output, paint, sizeof output);
    uint8_t *result = output.bytes + HBS_GUARD_BYTES;

    hbs_heartbeat();
    if (count == 1)
        fn->code.single(result, input.bytes + HBS_GUARD_BYTES);
    else
        fn->code.batch(result, input.bytes + HBS_GUARD_BYTES, count);

    if (!hbs_is_painted(result + count * NODE, HBS_GUARD_BYTES, paint))
        HBS_REFUSE("%s%s writes past its output of %zu bytes", form, fn->name, count * NODE);
    if (!hbs_is_painted(output.bytes, HBS_GUARD_BYTES, paint))
        HBS_REFUSE("%s%s writes before its output", form, fn->name);
    if (memcmp(input.bytes, before.bytes, sizeof input.bytes) != 0)
        HBS_REFUSE("%s%s writes to its input", form, fn->name);
    memcpy(out, result, count * NODE);
}

static hbs_node single(const function *fn, const hbs_node *in, uint8_t paint) {
    hbs_node out;
    call(fn, &out, in, 1, paint);
    return out;
}

static bool same(hbs_node a, hbs_node b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

/* Hashes an input of zeros, one of ones, and then random inputs. */
static void tabulate(function *fn) {
    hbs_random_fill(&(uint64_t){fn->arity}, fn->in, sizeof fn->in);
    memset(&fn->in[0], 0, fn->arity * NODE);
    memset(&fn->in[fn->arity], 0xff, fn->arity * NODE);
    for (size_t i = 0; i < INPUTS; i++)
        fn->out[i] = single(fn, &fn->in[i * fn->arity], 0xa5);
}

static void require_repeatable(const function *fn) {
    for (size_t i = INPUTS; i-- > 0;) {
        if (!same(fn->out[i], single(fn, &fn->in[i * fn->arity], 0xa5)))
            HBS_REFUSE("%s is not deterministic: one input gave two outputs", fn->name);
        if (!same(fn->out[i], single(fn, &fn->in[i * fn->arity], 0x5a)))
            HBS_REFUSE(
                "%s is not deterministic: it may leave part of its output unwritten, or read "
                "outside its input",
                fn->name);
    }
}

static void require_every_bit(const function *fn) {
    for (size_t bit = 0; bit < 8 * fn->arity * NODE; bit++) {
        bool matters = false;
        for (size_t i = INPUTS - FLIPPED_INPUTS; i < INPUTS && !matters; i++) {
            hbs_node in[2];
            memcpy(in, &fn->in[i * fn->arity], fn->arity * NODE);
            ((uint8_t *)in)[bit / 8] ^= (uint8_t)(1 << bit % 8);
            matters = !same(fn->out[i], single(fn, in, 0xa5));
        }
        if (!matters)
            HBS_REFUSE("%s ignores part of its input: bit %zu of byte %zu", fn->name, bit % 8,
                       bit / 8);
    }
}

void hbs_require_hex(const char *function_name, const uint8_t *bytes, size_t length,
                     const char *hex) {
    char *found = hbs_allocate(2 * length + 1, 1);
    for (size_t i = 0; i < length; i++)
        snprintf(found + 2 * i, 3, "%02x", bytes[i]);
    if (strcasecmp(found, hex) != 0)
        HBS_REFUSE("%s fails its known answer: it gives %.128s", function_name, found);
    free(found);
}

static void require_answer(const function *fn) {
    hbs_node in[2];
    for (size_t i = 0; i < sizeof in; i++)
        ((uint8_t *)in)[i] = (uint8_t)i;
    const hbs_node out = single(fn, in, 0xa5);
    hbs_require_hex(fn->name, out.bytes, sizeof out, fn->code.answer);
}

static void require_batches(const function *fn) {
    hbs_node out[HBS_ROW_LANES];
    for (size_t count = 2; count <= HBS_ROW_LANES; count++) {
        call(fn, out, &fn->in[count * fn->arity], count, count % 2 ? 0xa5 : 0x5a);
        if (memcmp(out, &fn->out[count], count * NODE) != 0)
            HBS_REFUSE("%s disagrees with its own batched form, on %zu inputs", fn->name, count);
    }
}

/* Tries every size of batch, on every tier that runs here. */
static void require_kernels(const function *fn, const hbs_hash_type *hash) {
    const hbs_features cpu = hbs_machine_features();
    hbs_node out[HBS_ROW_LANES];
    for (size_t isa = HBS_ISA_NATIVE_COUNT; isa-- > 0;) {
        const hbs_kernels kernels = hbs_kernels_select(hash, (hbs_isa)isa, cpu);
        for (size_t count = 1; count <= HBS_ROW_LANES; count++) {
            hbs_heartbeat();
            if (fn->arity == 1)
                hbs_batch_chains(&kernels, out, &fn->in[count], count, hbs_no_mask, 1);
            else
                hbs_batch_level(&kernels, out, &fn->in[2 * count], count, hbs_no_mask);
            if (memcmp(out, &fn->out[count], count * NODE) != 0)
                HBS_REFUSE("%s disagrees with its own %s kernel, on %zu input%s", fn->name,
                           kernels.wide->name, count, count > 1 ? "s" : "");
        }
    }
}

static void vet_f_and_h(const hbs_plugin_entry *entry, hbs_node outputs[2]) {
    static function both[] = {{.name = "F", .arity = 1}, {.name = "H", .arity = 2}};
    both[0].code = entry->f;
    both[1].code = entry->h;
    const size_t first = entry->hash->lacks_f;
    for (size_t i = first; i < HBS_COUNT(both); i++)
        tabulate(&both[i]);
    for (size_t i = first; i < HBS_COUNT(both); i++) {
        const function *fn = &both[i];
        require_repeatable(fn);
        require_every_bit(fn);
        if (fn->code.answer)
            require_answer(fn);
        if (fn->code.batch)
            require_batches(fn);
        require_kernels(fn, entry->hash);
        outputs[i] = fn->out[INPUTS - 1];
    }
}

static char *trial; /* shared with the sandbox */

/* Replies with two outputs. */
static void vet(void *path, void *reply) {
    FILE *printed = tmpfile();
    for (int stream = STDOUT_FILENO; printed && stream <= STDERR_FILENO; stream++)
        dup2(fileno(printed), stream);

    const hbs_plugin_entry *entry = hbs_plugin_load(path);
    const hbs_kernel *portable = hbs_kernels_select(entry->hash, HBS_ISA_PORTABLE, 0).wide;
    memset(reply, 0, 2 * (size_t)NODE);
    if (portable->sponge)
        hbs_vet_sponge(entry->hash);
    if (entry->hash->digest)
        hbs_vet_digest(entry, reply, trial);
    else
        vet_f_and_h(entry, reply);
    fflush(stdout);
    if (printed && lseek(STDOUT_FILENO, 0, SEEK_END) > 0)
        HBS_REFUSE("it prints, and that would be timed with it");
    if (printed)
        fclose(printed);
}

static hbs_node outputs[2][2];

const char *hbs_plugin_vet(const char *path) {
    static hbs_sandbox sandbox;
    static char fault[sizeof sandbox.fault + 2 * (size_t)HBS_TRIAL_BYTES];
    trial = hbs_shared_memory(HBS_TRIAL_BYTES);
    for (size_t i = 0; i < HBS_COUNT(outputs); i++) {
        hbs_sandbox_open(&sandbox, sizeof outputs[i], hbs_plugin_timeout());
        const bool passed =
            hbs_sandbox_call(&sandbox, vet, (void *)path, outputs[i], sizeof outputs[i]);
        hbs_sandbox_close(&sandbox);
        if (!passed) {
            snprintf(fault, sizeof fault, "%s%.*s%s%s", *trial ? "with " : "", HBS_TRIAL_BYTES,
                     trial, *trial ? ", it " : "", sandbox.fault);
            return fault;
        }
    }
    return memcmp(outputs[0], outputs[1], sizeof outputs[0]) == 0
               ? ""
               : "it is not deterministic: two processes got other outputs";
}

const hbs_node *hbs_vetted_outputs(void) {
    return outputs[0];
}
