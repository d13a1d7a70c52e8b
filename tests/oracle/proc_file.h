/* Reads the portals and the plane tree of an id Tech 4 level, and trusts the file. */
#ifndef TESTS_ORACLE_PROC_FILE_H
#define TESTS_ORACLE_PROC_FILE_H

#include "model.h"

/* Area N becomes zone N + 1. Null if the file cannot be opened. */
model *read_proc_file(const char *path);

#endif
