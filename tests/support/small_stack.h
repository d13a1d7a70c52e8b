/* Runs a program's tests on a stack that has under three bytes for each of VERY_MANY things, so
 * that any recursion over them overflows it. */
#ifndef TESTS_SUPPORT_SMALL_STACK_H
#define TESTS_SUPPORT_SMALL_STACK_H

#include <pthread.h>

enum { VERY_MANY = 100000, SMALL_STACK = 256 * 1024 };

/* `run` stores the exit status in the int that it is given. */
static inline int run_on_small_stack(void *(*run)(void *status)) {
    pthread_attr_t attributes;
    pthread_t thread;
    int status = 1;
    if (pthread_attr_init(&attributes) != 0) {
        return status;
    }
    if (pthread_attr_setstacksize(&attributes, SMALL_STACK) == 0 &&
        pthread_create(&thread, &attributes, run, &status) == 0) {
        pthread_join(thread, NULL);
    }
    pthread_attr_destroy(&attributes);
    return status;
}

#endif
