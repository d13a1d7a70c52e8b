#ifndef TESTS_FUZZ_LEVEL_H
#define TESTS_FUZZ_LEVEL_H

#include "target.h"

#include <pcz/level.h>

/* Whatever loads must be a sound world that can be checked, viewed, animated, placed, copied and
 * saved, and what is saved must load. Whatever does not must change nothing. */
void fuzz_level(const char *path, pcz_load_desc desc);

#endif
