/* Whole files. The message of a failed read gives the cause; the caller adds the file's name. */
#ifndef PCZ_IO_SUPPORT_FILE_H
#define PCZ_IO_SUPPORT_FILE_H

#include "io/support/text.h"

/* PCZ_ERROR_NOT_FOUND if there is no such file. */
pcz_status file_read(arena *memory, const char *path, span *out, pcz_error *error);

/* As file_read, for a name relative to the folder of `beside`. It refuses one that leads out of
 * that folder, by links too. */
pcz_status file_read_within(arena *memory, const char *beside, const char *name, span *out,
                            pcz_error *error);

/* A path that still leads to the file after the working folder has changed. `name` is relative to
 * the folder of `beside`, unless that is null. Null if memory ran out. */
const char *file_real_path(arena *memory, const char *beside, const char *name);

bool file_is_same(const char *first, const char *second);

#endif
