/* Finding the zones that a node's bounds reach. */
#include "update/tracking.h"
#include "world/frame.h"
#include "world/gates.h"

bool visits_find(pcz_world *world, const node_record *next) {
    world->mark++;
    world->touched.count = 0;
    if (!visits_touch(world, next->home)) {
        return false;
    }
    if (!node_is_indexed(next)) {
        return true;
    }
    const uint32_t frame_index = node_frame(world, next);
    const pcz_box own = node_box(next);
    if ((node_flags(next) & NODE_BY_VOLUME_FLAGS) && !volume_visits_find(world, next)) {
        return false;
    }
    for (uint32_t i = 0; i < world->touched.count && !(node_flags(next) & PCZ_NODE_NO_VISITS);
         i++) {
        const zone_record *zone = &world->zones.items[world->touched.items[i]];
        const pcz_box box = frame_box(world, frame_index, zone->frame, own);
        if (gates_are_clear_of(zone, &box)) {
            continue;
        }
        /* Carriers come before outer portals, which may till then lead to a destroyed zone. */
        EACH_ENTRY (world, &zone->gates, &box, entry) {
            if (zone_is_alive(world, entry->target) &&
                world->zones.items[entry->target].mark != world->mark &&
                entry_meets_box(world, entry, &box) && !visits_touch(world, entry->target)) {
                return false;
            }
        }
    }
    return true;
}
