/* A line on the terminal for work that takes long enough to need one. */
#ifndef PCZ_CLI_PROGRESS_H
#define PCZ_CLI_PROGRESS_H

#include <pcz/level.h>

typedef struct progress {
    double next_showing; /* seconds */
    bool showing;
} progress;

/* What it returns points to `meter`, and is silent unless standard error is a terminal. */
pcz_progress progress_begin(progress *meter);

/* Wipes the line. */
void progress_end(progress *meter);

#endif
