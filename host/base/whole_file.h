/* Writing a file so that it appears whole or not at all. */
#ifndef PCZ_BASE_WHOLE_FILE_H
#define PCZ_BASE_WHOLE_FILE_H

#include "base/message.h"

#include <stdio.h>

/* Need not check its writes. A failure of its own leaves a message in `error`. */
typedef pcz_status (*file_writer)(FILE *stream, void *user, pcz_error *error);

/* Writes beside the file that `path` leads to, through any links, then renames. The old file's mode
 * is kept. A pipe or a device is written to instead of being replaced. */
pcz_status whole_file_write(const char *path, file_writer fill, void *user, pcz_error *error);

#endif
