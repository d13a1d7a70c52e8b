#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

/* Aborts if an input shows a fault. It writes files in the working directory. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
