#include "measure/cases/plugin_target.h"

#include "measure/base/fail.h"
#include "measure/base/json.h"
#include "measure/isolation/plugin.h"
#include "measure/checks/spec.h"
#include "measure/cases/supercop_method.h"

enum { LINE_BYTES = 2048 };

/* ---- In the sandbox ---- */

static void open_target(void *context, void *reply) {
    hbs_plugin_target *hosted = context;
    const hbs_scheme scheme = hbs_parse_target(hosted->spec);
    hosted->subject = hbs_target_open(&hosted->target, &scheme, hosted->options);
    hosted->counter = hbs_counter_open(hbs_real_clocks(hosted->options.try_perf));
    *(hbs_target_facts *)reply = hbs_target_facts_of(&hosted->target);
}

static void turn(void *context, void *reply) {
    hbs_plugin_target *hosted = context;
    hbs_run_turn(&hosted->counter, &hosted->subject, reply);
}

static void close_target(void *context, void *reply) {
    FILE *line = fmemopen(reply, LINE_BYTES, "w");
    if (!line)
        hbs_fail(HBS_EXIT_USAGE, "%s", hbs_status_message(HBS_ERR_MEMORY));
    hbs_target_close(&((hbs_plugin_target *)context)->target, line);
    fclose(line);
}

/* ---- In the worker ---- */

static size_t sample_count(const hbs_plugin_target *hosted) {
    return hosted->options.supercop_method ? HBS_SUPERCOP_PASS_SAMPLES : hosted->facts.task_count;
}

static void take_turn(const hbs_counter *counter, void *context, hbs_sample *samples) {
    (void)counter;
    hbs_plugin_target *hosted = context;
    const size_t bytes = sample_count(hosted) * sizeof *samples;
    if (!hbs_sandbox_call(&hosted->sandbox, turn, hosted, samples, bytes))
        memset(samples, 0, bytes);
}

hbs_subject hbs_plugin_target_open(hbs_plugin_target *hosted, const char *spec,
                                   hbs_run_options options) {
    *hosted = (hbs_plugin_target){.spec = spec, .options = options, .facts.task_count = HBS_TASKS};
    hbs_plugin_sandbox(&hosted->sandbox,
                       LINE_BYTES + HBS_SUPERCOP_PASS_SAMPLES * sizeof(hbs_sample));
    hbs_sandbox_call(&hosted->sandbox, open_target, hosted, &hosted->facts, sizeof hosted->facts);
    return (hbs_subject){
        .task_count = sample_count(hosted), .context = hosted, .take_turn = take_turn};
}

void hbs_plugin_target_close(hbs_plugin_target *hosted, FILE *out) {
    char line[LINE_BYTES];
    if (hbs_sandbox_call(&hosted->sandbox, close_target, hosted, line, sizeof line)) {
        fputs(line, out);
    } else {
        fputs("{\"event\":\"target\",", out);
        hbs_print_text(out, "fault", hosted->sandbox.fault);
        fputs("\"work\":[", out); /* tells how many columns are its own */
        for (size_t task = 0; task < hosted->facts.task_count; task++)
            fputs(task ? ",null" : "null", out);
        fputs("]}\n", out);
    }
    hbs_sandbox_close(&hosted->sandbox);
}
