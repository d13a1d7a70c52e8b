#include "cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 0.3
#define SECONDS_BETWEEN 0.1

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void report(void *user, const char *stage, double done) {
    progress *meter = user;
    if (now() >= meter->next_showing) {
        fprintf(stderr, "\r\033[K%s: %.0f%%", stage, 100 * done);
        *meter = (progress){.next_showing = now() + SECONDS_BETWEEN, .showing = true};
    }
}

pcz_progress progress_begin(progress *meter) {
    *meter = (progress){.next_showing = now() + QUIET_SECONDS};
    return (pcz_progress){.report = isatty(STDERR_FILENO) ? report : NULL, .user = meter};
}

void progress_end(progress *meter) {
    if (meter->showing) {
        fputs("\r\033[K", stderr);
        meter->showing = false;
    }
}
