/* Rules for living in another's process: globals, threads, output and later hosts. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dl_iterate_phdr
#include "check/plugin/rule.h"
#include "check/plugin/workout.h"

#include <dirent.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 4, THREAD_QUESTIONS = 32, CROWD = 2000, GRACE_MILLISECONDS = 500 };

static void try_two_indexes(trial *t) {
    strict_host *first = strict_host_open(t, (host_settings){.variant = 1});
    strict_host *second = strict_host_open(t, (host_settings){.variant = 2});
    workout_totals totals = {0};
    for (uint32_t step = 0; workout_step(first, (workout){0}, step, &totals) &&
                            workout_step(second, (workout){.brief = true}, step, &totals);) {
        step++;
    }
    strict_host_close(first);
    strict_host_close(second);
}

/* A plain loop, unseen by sanitizers, since it also reads the padding that they put round data. */
__attribute__((no_sanitize("address"))) static bool holds_text(const char *bytes, size_t size,
                                                               const char *text) {
    size_t matched = 0;
    for (size_t i = 0; i < size && text[matched]; i++) {
        matched = bytes[i] == text[matched] ? matched + 1 : bytes[i] == text[0];
    }
    return !text[matched];
}

/* Whether the image counts its own lines for a coverage report, which it does in globals. */
static bool has_coverage_counters(const struct dl_phdr_info *image) {
    for (size_t i = 0; i < image->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &image->dlpi_phdr[i];
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the dynamic linker gives addresses as numbers
        const void *start = (const void *)(image->dlpi_addr + part->p_vaddr);
        if (part->p_type == PT_LOAD && !(part->p_flags & PF_W) &&
            holds_text(start, part->p_filesz, ".gcda")) {
            return true;
        }
    }
    return false;
}

static int protect_globals_of_subject(struct dl_phdr_info *image, size_t size, void *context) {
    (void)size;
    trial *t = context;
    if (strcmp(image->dlpi_name, t->subject.path) != 0) {
        return 0;
    }
    if (has_coverage_counters(image)) {
        trial_remark(t, "not watched, as it is built to measure coverage");
        return 1;
    }
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < image->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &image->dlpi_phdr[i];
        const uintptr_t start = image->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_LOAD && (part->p_flags & PF_W) &&
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            mprotect((void *)(start - start % page), start % page + part->p_memsz, PROT_READ)) {
            return 0;
        }
    }
    t->board->guarded = "a global or static variable";
    return 1;
}

static void protect_globals(trial *t) {
    if (!dl_iterate_phdr(protect_globals_of_subject, t)) {
        trial_fail(t, "the checker cannot protect its globals");
    }
    t->subject.entry(PCZ_ABI);
}

typedef struct asker {
    strict_host *host;
    question questions[THREAD_QUESTIONS];
    uint64_t alone[THREAD_QUESTIONS]; /* the answers with no other thread about */
    uint32_t interruptions;
} asker;

static void expect_as_alone(const asker *a, uint32_t which, const question *q) {
    if (question_ask(a->host, q).order_hash != a->alone[which]) {
        trial_fail(a->host->trial, "`%s` gave another answer while a second thread was asking",
                   q->call->name);
    }
}

static void *ask_all(void *context) {
    const asker *a = context;
    for (uint32_t i = 0; i < THREAD_QUESTIONS; i++) {
        expect_as_alone(a, i, &a->questions[i]);
    }
    return NULL;
}

static void run_on_threads(asker *a, uint32_t count) {
    pthread_t threads[THREADS];
    for (uint32_t i = 0; i < count; i++) {
        if (pthread_create(&threads[i], NULL, ask_all, a) != 0) {
            trial_fail(a->host->trial, "the checker cannot start a thread");
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
}

static void interrupt(void *context) {
    asker *a = context;
    if (a->interruptions > 0) {
        a->interruptions--;
        run_on_threads(a, 1);
    }
}

static void try_threads(trial *t) {
    asker a = {.host = strict_host_open(t, (host_settings){0}), .interruptions = THREADS};
    strict_host_apply(a.host, (batch_plan){.added = CROWD});
    for (uint32_t i = 0; i < THREAD_QUESTIONS; i++) {
        const bool casts = t->type->table.cast && i % 2;
        question_pick(a.host, casts ? &cast_call : &cull_call, &a.questions[i]);
        a.alone[i] = question_ask(a.host, &a.questions[i]).order_hash;
    }
    /* Holding one query in a flush while others run makes sure that some overlap. */
    for (uint32_t i = 0; i < THREAD_QUESTIONS; i++) {
        question held = a.questions[i];
        held.during_flush = interrupt;
        held.context = &a;
        expect_as_alone(&a, i, &held);
    }
    run_on_threads(&a, THREADS);
    strict_host_close(a.host);
}

static uint32_t count_threads(trial *t) {
    DIR *threads = opendir("/proc/self/task");
    if (!threads) {
        trial_fail(t, "the checker cannot list threads without /proc");
    }
    uint32_t count = 0;
    for (const struct dirent *entry; (entry = readdir(threads));) {
        count += entry->d_name[0] != '.';
    }
    closedir(threads);
    return count;
}

/* A thread that has been joined may still be listed for a moment. */
static void try_leaving_threads(trial *t) {
    const uint32_t before = count_threads(t);
    workout_run(t, (workout){.brief = true});
    for (uint32_t waited = 0; count_threads(t) > before; waited++) {
        if (waited == GRACE_MILLISECONDS) {
            trial_fail(t, "a thread is still running after the last `destroy`");
        }
        trial_enter(t, "destroy");
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

static void try_newer_host(trial *t) {
    workout_run(t, (workout){.settings.newer_host = true});
}

const rule conduct_rules[] = {
    {
        .name = "independent",
        .demand = "two indexes do not disturb each other",
        .remedy = "Keep all state in the pcz_index, and the host that it was given with it",
        .try_type = try_two_indexes,
        .faults = FAULT_WRONG_ANSWER | FAULT_BAD_REQUEST,
    },
    {
        .name = "no-globals",
        .demand = "it writes to no global variable",
        .remedy = "Move it into the pcz_index, or make it const",
        .try_plugin = protect_globals,
        .try_type = workout_run_usual,
    },
    {
        .name = "concurrent",
        .demand = "threads that query at once get the same answers",
        .remedy = "Keep a query's scratch on its own stack, and take no lock",
        .try_type = try_threads,
    },
    {
        .name = "no-threads-left",
        .demand = "no thread outlives its indexes",
        .remedy = "Join your threads in `destroy`, since the code may be unloaded next",
        .try_type = try_leaving_threads,
    },
    {
        .name = "silent",
        .demand = "it prints nothing",
        .remedy = "Use the host's `log`",
        .try_type = workout_run_usual,
        .faults = FAULT_OUTPUT,
    },
    {
        .name = "newer-host",
        .demand = "it works with a host whose structs have grown",
        .remedy = "Accept any struct_size that covers the fields you read, and any minor version",
        .try_type = try_newer_host,
        .faults = FAULT_WRONG_ANSWER,
    },
    {0},
};
