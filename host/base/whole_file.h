/* Writing a file so that it appears whole or not at all. */
#ifndef PCZ_BASE_WHOLE_FILE_H
#define PCZ_BASE_WHOLE_FILE_H

#include "base/message.h"

#include <stdio.h>

/* Need not check its writes. A failure of its own leaves a message in `error`. */
typedef pcz_status (*file_writer)(FILE *stream, void *user, pcz_error *error);

/* Writes beside `path`, then renames. What is not a plain file, such as a pipe or a link, is
 * written through instead of being replaced. */
pcz_status whole_file_write(const char *path, file_writer write, void *user, pcz_error *error);

#endif
