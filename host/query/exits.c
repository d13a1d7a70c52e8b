/* Listing the ways out of a zone, in the world's coordinates. */
#include "query/query.h"
#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/warp.h"

static bool add_exit(pcz_query *query, const pcz_world *world, const gate *door) {
    const opening *way = &door->way;
    if (!gate_leads_on(door)) {
        return true;
    }
    return array_push(&query->walk.allocator, &query->exit_gates,
                      (uint32_t)(door - world->gates.items)) &&
           array_push(&query->walk.allocator, &query->exits,
                      (pcz_exit){.portal = side_handle(world, door->side),
                                 .other_side = side_handle(world, door->twin),
                                 .target = zone_handle(world, door->target),
                                 .stops = door->stops,
                                 .kind = way->kind,
                                 .openness = door->openness,
                                 .center = way->center,
                                 .radius = way->radius,
                                 .plane = way->plane,
                                 .corners = opening_is_polygon(way) ? way->corners : NULL,
                                 .corner_count = way->corner_count,
                                 .inward = way->inward,
                                 .solid = opening_is_polygon(way) ? NULL : &way->body->from_unit});
}

static const pcz_transform *keep_transform(pcz_query *query, pcz_transform map) {
    array_put(&query->exit_transforms, map);
    return &query->exit_transforms.items[query->exit_transforms.count - 1];
}

static void move_exit(pcz_query *query, pcz_exit *way, const pcz_transform *to_world) {
    const pcz_vec3 *local = way->corners;
    way->center = affine_point(to_world, way->center);
    if (way->solid) {
        way->solid = keep_transform(query, affine_compose(to_world, way->solid));
        return;
    }
    way->plane = rigid_plane(to_world, way->plane);
    way->corners = &query->exit_corners.items[query->exit_corners.count];
    for (uint32_t i = 0; i < way->corner_count; i++) {
        array_put(&query->exit_corners, affine_point(to_world, local[i]));
    }
}

/* Most exits can point into the world as it is. This is for the rest. */
static bool work_out_exits(pcz_query *query, const pcz_world *world, uint32_t space) {
    uint64_t corner_count = 0;
    for (uint32_t i = 0; i < query->exits.count; i++) {
        corner_count += query->exits.items[i].corner_count;
    }
    query->exit_corners.count = query->exit_transforms.count = 0;
    if (!array_reserve(&query->walk.allocator, &query->exit_corners, corner_count) ||
        !array_reserve(&query->walk.allocator, &query->exit_transforms, query->exits.count)) {
        return false;
    }
    for (uint32_t i = 0; i < query->exits.count; i++) {
        const gate *door = &world->gates.items[query->exit_gates.items[i]];
        if (door->warp) {
            query->exits.items[i].warp = keep_transform(query, warp_in_world(world, door));
        }
        if (space != WORLD_FRAME) {
            move_exit(query, &query->exits.items[i], frame_world(world, space));
        }
    }
    return true;
}

static bool list_exits(pcz_query *query, const pcz_world *world, const zone *place,
                       const pcz_box *region) {
    query->exits.count = query->exit_gates.count = 0;
    EACH_GATE (world, place, box_test_box, region, door) {
        if (!add_exit(query, world, door)) {
            return false;
        }
    }
    EACH_WARP (world, place, door) {
        const pcz_box bounds = opening_bounds(&door->way);
        if (box_meets(&bounds, region) && !add_exit(query, world, door)) {
            return false;
        }
    }
    return (place->frame == WORLD_FRAME && place->warps.count == 0) ||
           work_out_exits(query, world, place->frame);
}

pcz_status pcz_query_exits(pcz_query *query, const pcz_world *world, pcz_zone handle,
                           const pcz_box *region, const pcz_exits **out) {
    uint32_t index;
    TRY(query_begin(query, world, &handle, out));
    TRY(zone_resolve(world, handle, &index, &query->error));
    const zone *place = &world->zones.items[index];
    pcz_box local = box_everything();
    if (region) {
        if (!box_is_ordered(region)) {
            return FAIL(&query->error, PCZ_ERROR_ARGUMENT, "the region " NOT_A_REGION);
        }
        local = frame_box(world, WORLD_FRAME, place->frame, box_intersection(*region, local));
    }
    if (!list_exits(query, world, place, &local)) {
        return FAIL_MEMORY(&query->error);
    }
    query->exit_answer = (pcz_exits){query->exits.items, query->exits.count};
    *out = &query->exit_answer;
    return PCZ_OK;
}
