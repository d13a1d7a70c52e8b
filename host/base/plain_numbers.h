/* Makes this thread read and write numbers with a full stop, whatever the program's locale. */
#ifndef PCZ_BASE_PLAIN_NUMBERS_H
#define PCZ_BASE_PLAIN_NUMBERS_H

#include <locale.h>

#ifdef _WIN32

#include <stdlib.h>
#include <string.h>

typedef struct number_habits {
    int threading;
    char *name;
} number_habits;

static inline number_habits plain_numbers_begin(void) {
    number_habits theirs = {0};
    if (strcmp(localeconv()->decimal_point, ".") != 0) {
        theirs.threading = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    }
    /* The old C runtime has no locale for each thread, and that of the process is not ours. */
    if (theirs.threading > 0 && (theirs.name = _strdup(setlocale(LC_NUMERIC, NULL)))) {
        setlocale(LC_NUMERIC, "C");
    }
    return theirs;
}

static inline void plain_numbers_end(number_habits theirs) {
    if (theirs.name) {
        setlocale(LC_NUMERIC, theirs.name);
        free(theirs.name);
    }
    if (theirs.threading > 0) {
        _configthreadlocale(theirs.threading);
    }
}

#else

typedef struct number_habits {
    locale_t theirs, ours;
} number_habits;

/* glibc and musl keep the C locale ready made, so there this allocates nothing and cannot fail. */
static inline number_habits plain_numbers_begin(void) {
    const locale_t ours = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return (number_habits){uselocale(ours), ours};
}

static inline void plain_numbers_end(number_habits habits) {
    if (habits.ours) {
        uselocale(habits.theirs);
        freelocale(habits.ours);
    }
}

#endif

#endif
