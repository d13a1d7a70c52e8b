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

/* Writes the pieces one after another. Readers see the old file or the new, never a part. A link
 * is followed, and the old file's permissions are kept. */
pcz_status file_replace(const char *path, const span *pieces, size_t count, pcz_error *error);

#endif
