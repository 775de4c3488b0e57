#include "measure/model/core.h"

#include "measure/base/fail.h"

#include <string.h>

enum {
    PORTS = 32,
    REGISTERS = 256,
    UNITS = 8,
    MUCH_LONGER = 3,
    HISTORY = 1024,    /* more than any buffer of a core has entries */
    HORIZON = 1 << 18, /* more cycles than a full reorder buffer can take */
    WORD_BYTES = 4,
    WORDS = 1 << 12,
};

/* Remembers a cycle for each of the latest entries of a buffer. */
typedef struct {
    uint64_t count, cycles[HISTORY];
} history;

/* The latest store to a word of memory. */
typedef struct {
    uint64_t word, start, end, issued, retired;
} store;

struct hbs_core {
    hbs_core_sizes sizes;
    uint64_t now, retired; /* the cycles of the latest renaming and retirement */
    uint64_t resolved;     /* the cycle in which the latest jump has run */
    uint32_t slots_taken;
    uint64_t queue_now; /* the latest cycle in which something left the queue */
    history reorder_buffer, vector_results, queue;
    uint32_t scheduled[HBS_SCHEDULERS];
    uint32_t waiting_for[PORTS];
    uint64_t counted_at; /* the cycle at whose start `counted` was copied from `waiting_for` */
    uint32_t counted[PORTS], choices;
    uint64_t register_ready[REGISTERS];
    uint64_t unit_taken[UNITS][HISTORY]; /* an entry holds its own cycle, if that is taken */
    uint32_t busy_ports[HORIZON];
    store stores[WORDS];
};

hbs_core *hbs_core_new(const hbs_core_sizes *sizes) {
    hbs_core *core = hbs_allocate(1, sizeof *core);
    core->sizes = *sizes;
    return core;
}

static uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t entries_ago(const history *past, uint32_t entries) {
    return past->cycles[(past->count - entries) % HISTORY];
}

static void remember(history *past, uint64_t cycle) {
    past->cycles[past->count++ % HISTORY] = cycle;
}

static size_t scheduler_of(const hbs_core *core, uint32_t ports) {
    size_t which = 0;
    while (!(ports & core->sizes.schedulers[which].ports))
        which++;
    return which;
}

/* Moves a clock on to `cycle`, and frees the entries of all that starts on `ports` until then. */
static void advance(hbs_core *core, uint64_t *clock, uint32_t ports, uint64_t cycle) {
    while (*clock < cycle) {
        uint32_t *busy = &core->busy_ports[++*clock % HORIZON];
        uint32_t started = *busy & ports;
        for (*busy ^= started; started; started &= started - 1) {
            core->waiting_for[__builtin_ctz(started)]--;
            core->scheduled[scheduler_of(core, started & -started)]--;
        }
    }
}

static void stall_until(hbs_core *core, uint64_t cycle) {
    const uint32_t direct = core->sizes.schedulers[0].ports;
    if (cycle > core->now)
        core->slots_taken = 0;
    advance(core, &core->now, direct, cycle);
    advance(core, &core->queue_now, ~direct, cycle);
}

static void rename_registers(hbs_core *core, const hbs_uop *uop) {
    if (uop->writes_vector)
        stall_until(core, entries_ago(&core->vector_results, core->sizes.vector_registers));
    if (uop->slots) {
        stall_until(core, entries_ago(&core->reorder_buffer, core->sizes.reorder_buffer));
        if (core->slots_taken >= core->sizes.width)
            stall_until(core, core->now + 1);
        core->slots_taken++;
    }
}

/* Returns the cycle in which the micro-operation gets an entry of its port's scheduler. */
static uint64_t enter_scheduler(hbs_core *core, uint32_t port) {
    const size_t which = scheduler_of(core, port);
    while (core->scheduled[which] >= core->sizes.schedulers[which].entries) {
        if (which == 0)
            stall_until(core, core->now + 1);
        else
            advance(core, &core->queue_now, ~core->sizes.schedulers[0].ports, core->queue_now + 1);
    }
    core->scheduled[which]++;
    if (which == 0)
        return core->now;
    remember(&core->queue, core->queue_now);
    stall_until(core, entries_ago(&core->queue, core->sizes.queue + 1));
    return core->queue_now;
}

/* A core chooses the port before it knows when the operands will come, so one can be idle while
 * work waits for another. It goes by the queues as they were when the cycle began: even slots take
 * the shortest, and odd slots the second shortest unless that is much longer. */
static unsigned choose_port(hbs_core *core, uint32_t ports) {
    if (core->counted_at != core->queue_now) {
        core->counted_at = core->queue_now;
        core->choices = 0;
        memcpy(core->counted, core->waiting_for, sizeof core->counted);
    }
    const uint32_t *length = core->counted;
    unsigned best = (unsigned)__builtin_ctz(ports), second = best;
    for (ports &= ports - 1; ports; ports &= ports - 1) {
        const unsigned port = (unsigned)__builtin_ctz(ports);
        if (length[port] <= length[best]) {
            second = best;
            best = port;
        } else if (second == best || length[port] <= length[second]) {
            second = port;
        }
    }
    if (second != best && core->choices++ % 2 && length[second] - length[best] < MUCH_LONGER)
        best = second;
    core->waiting_for[best]++;
    return best;
}

static bool unit_is_free(const hbs_core *core, const hbs_uop *uop, uint64_t from) {
    for (uint64_t cycle = from; cycle < from + uop->busy; cycle++)
        if (core->unit_taken[uop->unit][cycle % HISTORY] == cycle)
            return false;
    return true;
}

/* Older micro-operations have already taken their cycles, and so have priority. */
static uint64_t issue(hbs_core *core, const hbs_uop *uop, uint64_t ready) {
    const uint32_t port = UINT32_C(1) << choose_port(core, uop->ports);
    uint64_t cycle = later(ready, enter_scheduler(core, port) + 1);
    while (core->busy_ports[cycle % HORIZON] & port || !unit_is_free(core, uop, cycle))
        cycle++;
    core->busy_ports[cycle % HORIZON] |= port;
    for (uint64_t busy = cycle; busy < cycle + uop->busy; busy++)
        core->unit_taken[uop->unit][busy % HISTORY] = busy;
    return cycle;
}

/* Returns when a load that starts in `cycle` has its data. A load that lies within one store takes
 * them from that store. One that only overlaps a store must wait until the store has retired. */
static uint64_t load(const hbs_core *core, const hbs_uop *uop, uint64_t start, uint64_t cycle) {
    const uint64_t end = start + uop->bytes;
    uint64_t done = cycle + uop->latency;
    for (uint64_t word = start / WORD_BYTES; word * WORD_BYTES < end; word++) {
        const store *last = &core->stores[word % WORDS];
        if (last->word != word || last->start >= end || last->end <= start)
            continue;
        if (last->start <= start && end <= last->end)
            done = later(done, last->issued + uop->forwarded);
        else
            done = later(done, last->retired + (uint64_t)uop->forwarded + uop->latency);
    }
    return done;
}

uint64_t hbs_core_run(hbs_core *core, const hbs_uop *uop, uint64_t address) {
    const uint64_t end = address + uop->bytes;
    rename_registers(core, uop);

    uint64_t start = core->now;
    for (size_t i = 0; i < sizeof uop->reads; i++)
        start = later(start, core->register_ready[uop->reads[i]]);
    if (uop->ports)
        start = issue(core, uop, start);

    const uint64_t done =
        uop->kind == HBS_UOP_LOAD ? load(core, uop, address, start) : start + uop->latency;
    for (size_t i = 0; i < sizeof uop->writes && uop->writes[i]; i++)
        core->register_ready[uop->writes[i]] = done;
    core->retired = later(core->retired, done);
    if (uop->kind == HBS_UOP_JUMP)
        core->resolved = done;

    core->reorder_buffer.count -= !uop->slots; /* a fused pair retires together */
    remember(&core->reorder_buffer, core->retired);
    if (uop->writes_vector)
        remember(&core->vector_results, core->retired);
    if (uop->kind == HBS_UOP_STORE)
        for (uint64_t word = address / WORD_BYTES; word * WORD_BYTES < end; word++)
            core->stores[word % WORDS] = (store){word, address, end, start, core->retired};
    return core->retired;
}

void hbs_core_jump(hbs_core *core, bool mispredicted) {
    if (mispredicted)
        stall_until(core, core->resolved + core->sizes.misprediction);
    else
        core->slots_taken = core->sizes.width; /* a jump ends its cycle's instructions */
}
