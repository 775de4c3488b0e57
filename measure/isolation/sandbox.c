#include "measure/isolation/sandbox.h"

#include "measure/base/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#if defined(__linux__)
#    include <sys/prctl.h>
#endif

enum { REPLY_OFFSET = 64, POLL_MILLISECONDS = 500 };

typedef struct {
    hbs_sandbox_fn *function;
    void *context;
} request;

static uint64_t unheard;
static volatile uint64_t *heartbeats = &unheard;

void hbs_heartbeat(void) {
    *heartbeats += 1;
}

static void *reply_of(const hbs_sandbox *sandbox) {
    return (char *)sandbox->heartbeats + REPLY_OFFSET;
}

static _Noreturn void serve(const hbs_sandbox *sandbox) {
    const int nowhere = open("/dev/null", O_RDWR), socket = sandbox->socket;
    for (int stream = STDIN_FILENO; nowhere >= 0 && stream <= STDERR_FILENO; stream++)
        dup2(nowhere, stream);

    for (;;) {
        request next;
        const ssize_t received = recv(socket, &next, sizeof next, MSG_WAITALL);
        if (received < 0 && errno == EINTR) /* a library may have a timer of its own */
            continue;
        if (received != sizeof next)
            _exit(0);
        next.function(next.context, reply_of(sandbox));
        send(socket, "", 1, MSG_NOSIGNAL);
    }
}

void *hbs_shared_memory(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    hbs_require(memory == MAP_FAILED ? HBS_ERR_MEMORY : HBS_OK);
    return memory;
}

/* Forks, and returns true in the child. */
static bool split(hbs_sandbox *sandbox, size_t reply_bytes, hbs_timeout timeout) {
    *sandbox = (hbs_sandbox){.reply_bytes = reply_bytes, .timeout = timeout};
    sandbox->heartbeats = hbs_shared_memory(REPLY_OFFSET + reply_bytes);
    sandbox->complaints = tmpfile();
    int ends[2];
    fflush(stdout);
    const bool ready = sandbox->complaints && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0;
    sandbox->child = ready ? fork() : -1;
    if (sandbox->child < 0)
        hbs_fail(HBS_EXIT_USAGE, "cannot start another process; check the system's limits");
    close(ends[sandbox->child ? 1 : 0]);
    sandbox->socket = ends[sandbox->child ? 0 : 1];
    if (sandbox->child)
        return false;
#if defined(__linux__)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    hbs_fail_to(sandbox->complaints);
    heartbeats = sandbox->heartbeats;
    return true;
}

void hbs_sandbox_open(hbs_sandbox *sandbox, size_t reply_bytes, hbs_timeout timeout) {
    if (split(sandbox, reply_bytes, timeout))
        serve(sandbox);
}

static int reap(hbs_sandbox *sandbox) {
    int status = 0;
    kill(sandbox->child, SIGKILL);
    waitpid(sandbox->child, &status, 0);
    sandbox->child = 0;
    return status;
}

/* Returns the exit status of a child that ended well or by hbs_fail, and otherwise -1. */
static int explain_exit(hbs_sandbox *sandbox) {
    char *fault = sandbox->fault;
    const int status = reap(sandbox);
    if (fseek(sandbox->complaints, 0, SEEK_SET) == 0 &&
        fgets(fault, sizeof sandbox->fault, sandbox->complaints)) {
        fault[strcspn(fault, "\n")] = 0;
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }
    if (WIFSIGNALED(status))
        snprintf(fault, sizeof sandbox->fault, "crashed (%s)", strsignal(WTERMSIG(status)));
    else
        snprintf(fault, sizeof sandbox->fault, "exited with status %d", WEXITSTATUS(status));
    return status == 0 ? 0 : -1;
}

static double waited_seconds(const hbs_sandbox *sandbox) {
    return sandbox->waited_seconds ? *sandbox->waited_seconds : 0;
}

/* Waits for the child's answer. If the child hangs, this ends it and returns false. */
static bool await(hbs_sandbox *sandbox) {
    struct pollfd answer = {.fd = sandbox->socket, .events = POLLIN};
    for (double silence = 0; silence < sandbox->timeout.seconds;) {
        const uint64_t heard = *sandbox->heartbeats;
        const double waited = waited_seconds(sandbox);
        if (poll(&answer, 1, POLL_MILLISECONDS) > 0)
            return true;
        silence += (double)POLL_MILLISECONDS / 1e3 - (waited_seconds(sandbox) - waited);
        if (*sandbox->heartbeats != heard)
            silence = 0;
    }
    reap(sandbox);
    snprintf(sandbox->fault, sizeof sandbox->fault,
             "hung: one call took over %g seconds; if that is right, raise %s",
             sandbox->timeout.seconds, sandbox->timeout.flag);
    return false;
}

bool hbs_sandbox_call(hbs_sandbox *sandbox, hbs_sandbox_fn *function, void *context, void *reply,
                      size_t bytes) {
    if (!sandbox->child)
        return false;
    send(sandbox->socket, &(request){function, context}, sizeof(request), MSG_NOSIGNAL);
    char done;
    if (!await(sandbox))
        return false;
    if (recv(sandbox->socket, &done, 1, 0) != 1)
        explain_exit(sandbox);
    else if (bytes > 0)
        memcpy(reply, reply_of(sandbox), bytes);
    return sandbox->child != 0;
}

void hbs_sandbox_supervise(const char *preface, hbs_timeout timeout) {
    static hbs_sandbox sandbox;
    if (heartbeats != &unheard || split(&sandbox, 0, timeout))
        return;
    const int status = await(&sandbox) ? explain_exit(&sandbox) : -1;
    if (status == 0)
        _exit(0);
    if (status > 0)
        hbs_fail(status, "%s", sandbox.fault);
    hbs_fail(HBS_EXIT_CHECK_FAILED, "%s%s", preface, sandbox.fault);
}

void hbs_sandbox_close(hbs_sandbox *sandbox) {
    if (sandbox->child)
        reap(sandbox);
    close(sandbox->socket);
    fclose(sandbox->complaints);
    munmap((void *)sandbox->heartbeats, REPLY_OFFSET + sandbox->reply_bytes);
}
