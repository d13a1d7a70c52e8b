/* Options as they are given, which may be the host's own, or an earlier plugin's. */
#ifndef PCZ_LOADER_UPGRADE_H
#define PCZ_LOADER_UPGRADE_H

#include "loader/zone_index.h"

/* Gives a new index its options and turns. `former` is as for zone_index_create. */
pcz_status options_take_over(zone_index *index, const pcz_option *options, uint32_t count,
                             const loaded_type *former, pcz_error *error);

#endif
