/* Listing the ways out of a zone, in the world's coordinates. */
#include "query/query.h"
#include "trace/warp.h"
#include "world/frame.h"
#include "world/gates.h"

static bool add_exit(pcz_query *query, const pcz_world *world, const placed_portal *gate) {
    const portal_opening *opening = &gate->opening;
    if (!gate_leads_on(gate)) {
        return true;
    }
    return array_push(&query->walk.allocator, &query->exit_gates,
                      (uint32_t)(gate - world->gates.items)) &&
           array_push(
               &query->walk.allocator, &query->exits,
               (pcz_exit){.portal = side_handle(world, gate->side),
                          .other_side = side_handle(world, gate->twin),
                          .target = zone_handle(world, gate->target),
                          .stops = gate->stops,
                          .kind = opening->kind,
                          .openness = gate->openness,
                          .center = opening->center,
                          .radius = opening->radius,
                          .plane = opening->plane,
                          .corners = opening_is_polygon(opening) ? opening->corners : NULL,
                          .corner_count = opening->corner_count,
                          .inward = opening->inward,
                          .solid = opening_is_polygon(opening) ? NULL : &opening->body->from_unit});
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
static bool work_out_exits(pcz_query *query, const pcz_world *world, uint32_t frame_index) {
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
        const placed_portal *gate = &world->gates.items[query->exit_gates.items[i]];
        if (gate->warp) {
            query->exits.items[i].warp = keep_transform(query, warp_in_world(world, gate));
        }
        if (frame_index != WORLD_FRAME) {
            move_exit(query, &query->exits.items[i], frame_world(world, frame_index));
        }
    }
    return true;
}

static bool list_exits(pcz_query *query, const pcz_world *world, const zone_record *zone,
                       const pcz_box *region) {
    query->exits.count = query->exit_gates.count = 0;
    EACH_GATE (world, &zone->gates, region, gate) {
        if (!add_exit(query, world, gate)) {
            return false;
        }
    }
    EACH_GATE (world, &zone->warps, region, warp) {
        if (!warp->secondary && !add_exit(query, world, warp)) {
            return false;
        }
    }
    return (zone->frame == WORLD_FRAME && zone->warps.count == 0) ||
           work_out_exits(query, world, zone->frame);
}

pcz_status pcz_query_exits(pcz_query *query, const pcz_world *world, pcz_zone handle,
                           const pcz_box *region, const pcz_exits **out) {
    uint32_t index;
    TRY(query_begin(query, world, &handle, out));
    TRY(zone_resolve(world, handle, &index, &query->error));
    const zone_record *zone = &world->zones.items[index];
    pcz_box local = box_everything();
    if (region) {
        if (!box_is_ordered(region)) {
            return FAIL(&query->error, PCZ_ERROR_ARGUMENT, "the region " NOT_A_REGION);
        }
        local = frame_box(world, WORLD_FRAME, zone->frame, box_intersection(*region, local));
    }
    if (!list_exits(query, world, zone, &local)) {
        return FAIL_MEMORY(&query->error);
    }
    query->exit_answer = (pcz_exits){query->exits.items, query->exits.count};
    *out = &query->exit_answer;
    return PCZ_OK;
}
