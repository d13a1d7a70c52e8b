/* What pcz_zone_patch has done to a zone's surface. An unloaded zone loses its grids, so it keeps
 * the edited cells here, and writes them again when the surface comes back. */
#ifndef PCZ_ZONE_PATCHES_H
#define PCZ_ZONE_PATCHES_H

#include "world/world.h"

typedef struct patched_grid patched_grid;

/* Makes the edits to an index that no zone has yet, where it has a grid of that name and size. */
pcz_status patches_replay(const patched_grid *patches, zone_index *index, pcz_error *error);

/* For a zone that is given new options: forgets the edits unless those have them too. */
void patches_keep_if_present(const pcz_allocator *allocator, patched_grid **patches,
                             const zone_index *old, const zone_index *next);

void patches_forget(const pcz_allocator *allocator, patched_grid **patches);

#endif
