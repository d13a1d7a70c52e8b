#include "cli/bench/measure.h"

#include "base/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FEWEST_PASSES = 3, MOST_PASSES = 25, ENOUGH_US = 250000, TOO_LONG_US = 8000000 };

static double clock_us(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

double measure_thread_us(void) {
    return clock_us(CLOCK_THREAD_CPUTIME_ID);
}

double measure_wall_us(void) {
    return clock_us(CLOCK_MONOTONIC);
}

static int compare_values(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double measure_median(double *values, size_t count) {
    if (count == 0) {
        return 0;
    }
    qsort(values, count, sizeof *values, compare_values);
    return values[count / 2];
}

pcz_status measure_passes(pcz_status (*pass)(void *user), void *user, double *us) {
    double times[MOST_PASSES];
    double total = 0;
    size_t count = 0;
    while (count < MOST_PASSES && total < (count < FEWEST_PASSES ? TOO_LONG_US : ENOUGH_US)) {
        const double start = measure_thread_us();
        TRY(pass(user));
        times[count] = measure_thread_us() - start;
        total += times[count++];
    }
    *us = measure_median(times, count);
    return PCZ_OK;
}

static double process_bytes(const char *key) {
    FILE *file = fopen("/proc/self/status", "r");
    if (!file) {
        return 0;
    }
    double kibibytes = 0;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0) {
            kibibytes = strtod(line + strlen(key), NULL);
        }
    }
    fclose(file);
    return kibibytes * 1024;
}

double measure_resident(void) {
    return process_bytes("VmRSS:");
}

double measure_peak_resident(void) {
    return process_bytes("VmHWM:");
}
