/* Finding the zones that a node's bounds reach. */
#include "trace/locate.h"
#include "update/tracking.h"
#include "world/frame.h"
#include "world/gates.h"

static bool touch(pcz_world *world, uint32_t index) {
    world->zones.items[index].mark = world->mark;
    return array_push(&world->allocator, &world->touched, index);
}

static bool touch_by_volume(pcz_world *world, uint32_t space, const pcz_box *box) {
    const pcz_transform own = affine_make(box_center(box), QUAT_IDENTITY, box_half_size(box));
    const pcz_transform cube = affine_compose(frame_world(world, space), &own);
    const pcz_box bounds = frame_box(world, space, WORLD_FRAME, *box);
    box_tree_cursor cursor;
    box_tree_begin(&cursor, &world->volumes);
    for (uint32_t index; (index = box_tree_next(&cursor, box_test_box, &bounds)) != NONE;) {
        const zone_record *zone = &world->zones.items[index];
        if (zone->mark != world->mark && zone_meets_cube(world, zone, &cube) &&
            !touch(world, index)) {
            return false;
        }
    }
    return true;
}

bool visits_find(pcz_world *world, const node_record *next) {
    world->mark++;
    world->touched.count = 0;
    if (!touch(world, next->home)) {
        return false;
    }
    if (!node_is_indexed(next)) {
        return true;
    }
    const uint32_t space = node_frame(world, next);
    const pcz_box own = node_box(next);
    if ((node_flags(next) & PCZ_NODE_VISITS_BY_VOLUME) && !touch_by_volume(world, space, &own)) {
        return false;
    }
    for (uint32_t i = 0; i < world->touched.count && !(node_flags(next) & PCZ_NODE_NO_VISITS);
         i++) {
        const zone_record *zone = &world->zones.items[world->touched.items[i]];
        const pcz_box box = frame_box(world, space, zone->frame, own);
        if (gates_are_clear_of(zone, &box)) {
            continue;
        }
        /* Carriers come before outer portals, which may till then lead to a destroyed zone. */
        EACH_ENTRY (world, zone, box_test_box, &box, entry) {
            if (zone_is_alive(world, entry->target) &&
                world->zones.items[entry->target].mark != world->mark &&
                entry_meets_box(world, entry, &box) && !touch(world, entry->target)) {
                return false;
            }
        }
    }
    return true;
}
