/* The URIs of a level, each of which holds data or names a file in or under the level's folder. */
#ifndef PCZ_IO_SUPPORT_URI_H
#define PCZ_IO_SUPPORT_URI_H

#include "io/support/text.h"

bool uri_is_data(const char *uri);
pcz_status uri_decode_data(arena *memory, const char *uri, span *out, pcz_error *error);

/* Null if memory ran out. */
char *uri_file_name(arena *memory, const char *uri);

/* Refuses one that names a host or leaves the folder. `name` is its file name. */
pcz_status uri_check_file(const char *uri, const char *name, pcz_error *error);

#endif
