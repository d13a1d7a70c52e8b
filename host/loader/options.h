/* A zone's options, checked against what its type declares. */
#ifndef PCZ_LOADER_OPTIONS_H
#define PCZ_LOADER_OPTIONS_H

#include "loader/zone_index.h"

/* That it has a name, and a value that can be read. */
pcz_status option_check(const pcz_option *option, uint32_t position, pcz_error *error);

/* Whether it is one of those in <pcz/zone.h>. */
bool option_is_hosts(const pcz_option *option);
bool option_fits(const pcz_type_info *type, const pcz_option *option);

/* Gives `index` a copy of its type's options, of all that they point to, and of its turns, in one
 * block. */
pcz_status options_copy(zone_index *index, const pcz_option *options, uint32_t count,
                        bool drop_unknown, pcz_error *error);

#endif
