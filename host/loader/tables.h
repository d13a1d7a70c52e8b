/* Reading a plugin's tables, which may be older, newer or wrong. */
#ifndef PCZ_LOADER_TABLES_H
#define PCZ_LOADER_TABLES_H

#include "loader/zone_index.h"

enum { MAX_TABLE_ENTRIES = 256 }; /* needs, types, or options of one type */

/* Agrees on the ABI, and copies the plugin's table at this host's size. */
pcz_status tables_read_plugin(pcz_plugin_entry_fn entry, pcz_plugin *out, pcz_error *error);

/* Fills in all but `plugin` and its version. */
pcz_status tables_read_type(const pcz_zone_type *origin, const pcz_log *log, loaded_type *out,
                            pcz_error *error);

#endif
