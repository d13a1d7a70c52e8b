#include "trace/start.h"

#include "trace/locate.h"
#include "trace/segment.h"
#include "trace/warp.h"
#include "world/frame.h"

uint32_t start_from_node(const pcz_world *world, const node_record *node, pcz_vec3 point) {
    const uint32_t frame = node_frame(world, node);
    const pcz_vec3 local = frame_point(world, WORLD_FRAME, frame, point);
    if (vec_distance(local, node->position) <= 1e-13 * vec_magnitude(point)) {
        return node->home;
    }
    const uint32_t end = segment_end_zone(world, node->home, node->position, local, NONE);
    const zone_record *zone = &world->zones.items[end];
    /* A chase camera in a wall should see the room that it is chasing through, so only volumes that
     * overrule portals have a say. */
    const arrival step = {.zone = end,
                          .from = frame_point(world, frame, zone->frame, node->position),
                          .to = frame_point(world, WORLD_FRAME, zone->frame, point),
                          .traveller = NONE};
    return zone_is_exact(zone) ? locate_after(world, &step) : end;
}

bool start_is_in_wall(const pcz_world *world, uint32_t index, pcz_vec3 point) {
    const zone_record *zone = &world->zones.items[index];
    const pcz_transform speck = affine_of_box(box_around(point, vec_splat(1e-6 * zone->slop)));
    const pcz_vec3 local = frame_point(world, WORLD_FRAME, zone->frame, point);
    const bool is_box = zone->volume && zone->volume->desc.kind <= PCZ_VOLUME_ENCLOSURE;
    return zone->volume &&
           !(is_box ? zone_encloses_cube(world, zone, &speck) : zone_holds(zone, local));
}

line_end start_along_line(const pcz_world *world, uint32_t index, pcz_vec3 from, pcz_vec3 to,
                          bool through_teleporters) {
    const uint32_t frame = world->zones.items[index].frame;
    segment_trace trace = segment_between(index, frame_point(world, WORLD_FRAME, frame, from),
                                          frame_point(world, WORLD_FRAME, frame, to), NONE);
    trace.warps = through_teleporters ? TELEPORTERS : NO_WARPS;
    line_end end = {.warp = affine_identity()};
    bool crossed = false;
    double when = 0;
    for (const placed_portal *gate; trace.warp_count < PCZ_MAX_WARPS &&
                                    (gate = segment_next_gate(world, &trace, &when)) != NULL;
         crossed = true) {
        if (gate->warp) {
            const pcz_transform warp = warp_in_world(world, gate);
            end.warp = affine_compose(&warp, &end.warp);
            end.warped = true;
        }
        segment_cross(world, &trace, gate, when);
    }
    const arrival step = {.zone = trace.zone,
                          .from = trace.origin,
                          .to = vec_add(trace.origin, trace.step),
                          .traveller = NONE,
                          .crossed = crossed};
    end.by_portals = trace.zone;
    end.zone = locate_after(world, &step);
    return end;
}
