#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for pipe2 and MAP_ANONYMOUS
#include "check/plugin/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT 10.0

typedef struct watch {
    trial_board *board;
    double timeout;
    int wait_status;
    bool hung;
    char output[200]; /* the start of what it printed */
    size_t output_size;
} watch;

static void leave_at_once(void) {
    _exit(EXIT_FAILURE);
}

/* The caller's signal and exit handlers must not run, and a crash is no cause for a core file. */
static void cut_loose(int output) {
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGSYS, SIGTRAP};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) {
        signal(crashes[i], SIG_DFL);
    }
    atexit(leave_at_once);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
}

static _Noreturn void run_child(trial *t, const rule *tried) {
    pcz_error error;
    trial_enter(t, "pcz_plugin_entry");
    if (subject_open(t->desc, &t->subject, &error) != PCZ_OK) {
        trial_fail(t, "%s", error.message);
    }
    if (tried->try_plugin) {
        tried->try_plugin(t);
    }
    for (uint32_t i = 0; tried->try_type && i < t->subject.own.count; i++) {
        t->type = &t->subject.own.items[i];
        snprintf(t->board->type, sizeof t->board->type, "%s", t->type->table.name);
        tried->try_type(t);
    }
    fflush(NULL);
    t->board->finished = true;
    _exit(EXIT_SUCCESS);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Waits a moment for output. The descriptor becomes -1 at its end. */
static void listen_to(watch *w, struct pollfd *output) {
    if (poll(output, 1, output->fd < 0 ? 1 : 20) <= 0) {
        return;
    }
    char text[4096];
    const ssize_t size = read(output->fd, text, sizeof text);
    if (size == 0) {
        output->fd = -1;
    }
    for (ssize_t i = 0; i < size && w->output_size + 1 < sizeof w->output; i++) {
        w->output[w->output_size++] = (char)(text[i] == '\n' ? ' ' : text[i]);
    }
}

static void wait_for(watch *w, pid_t child, int output) {
    struct pollfd source = {.fd = output, .events = POLLIN};
    unsigned progress = 0;
    double deadline = seconds_now() + w->timeout;
    while (waitpid(child, &w->wait_status, WNOHANG) == 0) {
        listen_to(w, &source);
        if (progress != w->board->progress) {
            progress = w->board->progress;
            deadline = seconds_now() + w->timeout;
        } else if (!w->hung && seconds_now() > deadline) {
            w->hung = true;
            kill(child, SIGKILL);
        }
    }
    listen_to(w, &source);
    while (w->output_size && w->output[w->output_size - 1] == ' ') {
        w->output[--w->output_size] = '\0';
    }
}

static void describe_failure(const watch *w, pcz_error *out) {
    const trial_board *board = w->board;
    const char *call = board->call ? board->call : "loading";
    const int signal_number = WIFSIGNALED(w->wait_status) ? WTERMSIG(w->wait_status) : 0;
    if (board->failed) {
        message_set(out, "%.700s", board->finding.message);
    } else if (board->finished) {
        message_set(out, "it printed \"%s\"", w->output);
    } else if (w->hung) {
        message_set(out, "`%s` had not returned after %.0f ms", call, w->timeout * 1000);
    } else if (signal_number == SIGSEGV && board->guarded) {
        message_set(out, "`%s` wrote to %s", call, board->guarded);
    } else if (signal_number) {
        message_set(out, "`%s` crashed (%s)", call, strsignal(signal_number));
    } else {
        message_set(out, "`%s` ended the process", call);
    }
    if (!board->failed && !board->finished && w->output_size) {
        message_append(out, ", having printed \"%s\"", w->output);
    }
    if (!board->finished && board->type[0]) {
        message_prepend(out, "zone type '%.127s': ", board->type);
    }
}

static void give_verdict(const watch *w, const rule *tried, child_result *out) {
    out->hung = w->hung;
    out->failed = !w->board->finished || (w->output_size && (tried->faults & FAULT_OUTPUT));
    if (out->failed) {
        describe_failure(w, &out->message);
        message_append(&out->message, ". %s", tried->remedy);
    } else {
        message_set(&out->message, "%s%.700s", tried->demand, w->board->finding.message);
    }
}

static bool run_and_watch(const pcz_plugin_check_desc *desc, const rule *tried, watch *w) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    fflush(NULL); /* or the child would write the caller's buffers a second time */
    const pid_t child = fork();
    if (child == 0) {
        cut_loose(ends[1]);
        run_child(&(trial){.desc = desc, .faults = tried->faults, .board = w->board}, tried);
    }
    close(ends[1]);
    if (child > 0) {
        wait_for(w, child, ends[0]);
    }
    close(ends[0]);
    return child > 0;
}

pcz_status child_try_rule(const pcz_plugin_check_desc *desc, const rule *tried, child_result *out,
                          pcz_error *error) {
    watch w = {.timeout = desc->timeout > 0 ? desc->timeout : DEFAULT_TIMEOUT};
    w.board =
        mmap(NULL, sizeof *w.board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (w.board == MAP_FAILED) {
        return FAIL_MEMORY(error);
    }
    pcz_status status = PCZ_OK;
    if (run_and_watch(desc, tried, &w)) {
        give_verdict(&w, tried, out);
    } else {
        status = FAIL(error, PCZ_ERROR_IO, "cannot start a process: %s", strerror(errno));
    }
    munmap(w.board, sizeof *w.board);
    return status;
}
