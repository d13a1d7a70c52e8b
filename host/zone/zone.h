/* What other records, and the update, need to do to zones. */
#ifndef PCZ_ZONE_ZONE_H
#define PCZ_ZONE_ZONE_H

#include "world/world.h"

/* Ends its life for the caller, and leaves the rest to the next update. */
void zone_kill(pcz_world *world, uint32_t index);
void zone_drop_volume(pcz_world *world, uint32_t index);

/* Gives a zone an index that is filled already, and returns its old one. */
zone_index *zone_take_index(pcz_world *world, zone_record *zone, zone_index *index);

/* Destroys the objects that came with the content of zones that have been destroyed. */
void contents_follow_zones(pcz_world *world);

/* The registry's calls: see registry_client. */
pcz_status zones_prepare_types(registry_client *client, const type_change *change,
                               pcz_error *error);
void zones_finish_types(registry_client *client, bool commit);

#endif
