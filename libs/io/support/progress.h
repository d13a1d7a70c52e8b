#ifndef PCZ_IO_SUPPORT_PROGRESS_H
#define PCZ_IO_SUPPORT_PROGRESS_H

#include <pcz/level.h>

static inline void progress_report(const pcz_progress *progress, const char *stage, size_t done,
                                   size_t total) {
    if (progress->report) {
        progress->report(progress->user, stage, total ? (double)done / (double)total : 1);
    }
}

/* For a loop over many small things: reports on a few of its steps, and on the last. */
static inline void progress_step(const pcz_progress *progress, const char *stage, size_t step,
                                 size_t total) {
    if (step % 4096 == 0 || step + 1 == total) {
        progress_report(progress, stage, step + 1, total);
    }
}

#endif
