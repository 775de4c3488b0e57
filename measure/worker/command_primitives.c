/* The commands that list and call the primitives of the papers. */
#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/cases/plugin_primitives.h"
#include "measure/cases/primitive.h"
#include "measure/isolation/plugin.h"
#include "measure/timing/machine.h"
#include "measure/worker/commands.h"

#include <stdlib.h>

enum { CALL_ARGUMENTS = 8 };

static void print_set(const hbs_primitive_set *set) {
    for (const hbs_primitive *p = set->primitives; p < set->primitives + set->count; p++) {
        putchar('{');
        hbs_print_text(stdout, "name", p->name);
        hbs_print_text(stdout, "undoes", p->undoes ? p->undoes : "");
        printf("\"least\":%zu,\"most\":%zu,\"step\":%zu,\"key_bytes\":%zu,\"aead\":%s,"
               "\"from_library\":%s,\"present\":%s}\n",
               p->lengths.least, hbs_min(p->lengths.most, HBS_MOST_BYTES), p->lengths.step,
               p->key_bytes[0], p->aead ? "true" : "false", set->library ? "true" : "false",
               !set->library || set->library() ? "true" : "false");
    }
}

void hbs_command_primitives(char **arguments) {
    (void)arguments;
    printf("{\"isas\":[\"portable\"%s]}\n",
           hbs_has_aesni_path(hbs_machine_features()) ? ",\"aesni\"" : "");
    const hbs_primitive_set *set;
    for (size_t i = 0; (set = hbs_primitive_set_at(HBS_PATH_PORTABLE, i)); i++)
        print_set(set);
    print_set(hbs_plugin_set(HBS_PATH_PORTABLE));
}

static uint8_t *from_hex(const char *text, size_t *length) {
    *length = strlen(text) / 2;
    if (strspn(text, "0123456789abcdef") != 2 * *length || text[2 * *length])
        hbs_fail(HBS_EXIT_USAGE, "not hex: %.20s", text);
    uint8_t *bytes = hbs_allocate(*length, 1);
    for (size_t i = 0; i < *length; i++)
        bytes[i] = (uint8_t)strtoul((const char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
    return bytes;
}

static void call(char **arguments) {
    hbs_context context = {.bytes = hbs_parse_count(arguments[2], 0, UINT32_MAX)};
    const hbs_primitive *primitive =
        hbs_require_primitive(arguments[0], hbs_parse_path(arguments[1]), context.bytes).primitive;
    if (hbs_find_plugin_primitive(primitive->name, HBS_PATH_PORTABLE).primitive) {
        hbs_plugin_supervise(primitive->family);
        hbs_plugin_set_up(primitive->family);
    }
    const hbs_call_sizes sizes = hbs_sizes_of(primitive, context.bytes);
    const size_t inputs = hbs_parse_count(arguments[6], 1, HBS_MOST_INPUTS);
    size_t nonce_bytes, given_bytes;
    uint8_t *key = from_hex(arguments[3], &context.key_bytes);
    uint8_t *nonce = from_hex(arguments[4], &nonce_bytes);
    uint8_t *ad = from_hex(arguments[5], &context.ad_bytes);
    uint8_t *given = from_hex(arguments[7], &given_bytes);
    if ((context.key_bytes != primitive->key_bytes[0] &&
         context.key_bytes != primitive->key_bytes[1]) ||
        (primitive->aead && nonce_bytes != HBS_NONCE_BYTES) || given_bytes != inputs * sizes.input)
        hbs_fail(HBS_EXIT_USAGE, "%s is not defined for a key, nonce or input of that length",
                 primitive->name);
    context.rounds = primitive->rounds;
    context.key = key;
    context.nonce = nonce;
    context.ad = ad;

    uint8_t *in = hbs_allocate(inputs, sizes.slot), *out = hbs_allocate(inputs, sizes.slot);
    for (size_t i = 0; i < inputs; i++)
        memcpy(in + i * sizes.slot, given + i * sizes.input, sizes.input);
    const bool accepted = hbs_call_all(primitive, out, in, inputs, &context);
    for (size_t i = 0; i < inputs; i++)
        memmove(out + i * sizes.output, out + i * sizes.slot, sizes.output);
    putchar('{');
    hbs_print_hex(stdout, "out", out, inputs * sizes.output);
    printf("\"accepted\":%s}\n", accepted ? "true" : "false");

    uint8_t *const used[] = {key, nonce, ad, given, in, out};
    for (size_t i = 0; i < HBS_COUNT(used); i++)
        free(used[i]);
}

void hbs_command_call(char **arguments) {
    for (; *arguments; arguments += CALL_ARGUMENTS) {
        for (size_t i = 0; i < CALL_ARGUMENTS; i++)
            if (!arguments[i])
                hbs_fail(HBS_EXIT_USAGE, "%s", hbs_status_message(HBS_ERR_ARGUMENT));
        call(arguments);
    }
}
