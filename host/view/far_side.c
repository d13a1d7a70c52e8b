/* An eye that has gone into a teleporter ahead of what it rides on, or is still behind one: a chase
 * camera, or a passenger at the front of a bus. The caller draws from where the eye would be with
 * no teleporter, so what is really round it is listed as echoes, which bring it there. */
#include "trace/segment.h"
#include "trace/start.h"
#include "trace/warp.h"
#include "view/view.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/handle.h"

static const placed_portal *passed_in_cabin(const pcz_world *world, uint32_t index, pcz_vec3 eye) {
    const zone_record *zone = &world->zones.items[index];
    if (!world->frames.items[zone->frame].in_teleporter) {
        return NULL;
    }
    const pcz_vec3 local = frame_point(world, WORLD_FRAME, zone->frame, eye);
    EACH_GATE (world, &zone->warps, &all_space, gate) {
        if (gate->secondary && plane_distance(&gate->opening.plane, local) < 0) {
            return gate;
        }
    }
    return NULL;
}

static const placed_portal *passed_from_node(const pcz_world *world, pcz_node rider, pcz_vec3 eye) {
    const node_record *node = &world->nodes.items[handle_index(rider.bits)];
    segment_trace trace =
        segment_between(node->home, node->position,
                        frame_point(world, WORLD_FRAME, node_frame(world, node), eye), NONE);
    trace.warps = TELEPORTERS;
    double when = 0;
    const placed_portal *gate;
    while ((gate = segment_next_gate(world, &trace, &when)) != NULL && !gate->warp) {
        segment_cross(world, &trace, gate, when);
    }
    return gate;
}

static bool look_from_far_side(pcz_view *far, const pcz_world *world, const pcz_view_desc *desc,
                               const walk_lens *near, const placed_portal *gate) {
    const pcz_transform warp = warp_in_world(world, gate);
    const placed_portal *exit = warp_exit(world, gate);
    const pcz_transform *exit_frame = frame_world(world, world->zones.items[exit->zone].frame);
    walk_lens *lens = view_begin(far, world, desc) ? walk_next_lens(&far->walk) : NULL;
    if (!lens) {
        return false;
    }
    *lens = *near;
    lens_move(lens, &warp);
    if (lens->cap_count < MOST_CAPS) {
        lens_add_cap(lens, rigid_plane(exit_frame, exit->opening.plane), PCZ_PLANE_EXTRA);
    }
    far->walk.ignores_warps = true;
    const uint32_t start =
        start_along_line(world, exit->zone, affine_point(exit_frame, exit->opening.center),
                         lens->eye, false)
            .zone;
    return walk_start(&far->walk, start) && walk_start_at_doorways(&far->walk) &&
           walk_run(&far->walk) && view_finish(far, desc);
}

bool gather_far_side(pcz_view *view, const pcz_view_desc *desc, const pcz_camera *camera,
                     uint32_t lens_index) {
    const pcz_world *world = view->walk.world;
    const walk_lens *lens = &view->walk.lenses.items[lens_index];
    const placed_portal *gate =
        passed_in_cabin(world, handle_index(view->answer.start.bits), lens->eye);
    gate = gate || !camera->node.bits ? gate : passed_from_node(world, camera->node, lens->eye);
    if (!gate || (gate->stops & PCZ_CHANNEL_SIGHT)) {
        return true;
    }
    pcz_view *far = view_helper(view, 0);
    if (!far || !look_from_far_side(far, world, desc, lens, gate) ||
        !array_reserve(&view->walk.allocator, &view->echoes, far->objects.count)) {
        return false;
    }
    const pcz_transform warp = warp_in_world(world, gate);
    const pcz_transform *frame = frame_world(world, world->zones.items[gate->zone].frame);
    pcz_echo listed = {.portal = side_handle(world, gate->side),
                       .transform = affine_inverse(&warp),
                       .clip = rigid_plane(frame, plane_scale(gate->opening.plane, -1))};
    for (uint32_t i = 0; i < far->objects.count; i++) {
        listed.object = far->objects.items[i];
        array_put(&view->echoes, listed);
    }
    view->answer.echoes = view->echoes.items;
    view->answer.echo_count = view->echoes.count;
    if (far->answer.sky) {
        view->answer.sky = true;
        view->answer.sky_scissor = (pcz_rect){-1, -1, 1, 1};
    }
    return true;
}
