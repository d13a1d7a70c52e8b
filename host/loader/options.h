/* A zone's options, checked against what its type declares. */
#ifndef PCZ_LOADER_OPTIONS_H
#define PCZ_LOADER_OPTIONS_H

#include "loader/zone_index.h"

/* Gives `index` a copy of the options, and of all that they point to, in one block. */
pcz_status options_copy(zone_index *index, const pcz_option *options, uint32_t count,
                        bool drop_unknown, pcz_error *error);

#endif
