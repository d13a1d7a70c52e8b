/* Running a view: start the walk, gather what it meets, and write the answer. */
#include "view/view.h"

#include "trace/locate.h"
#include "world/frame.h"
#include "world/handle.h"

/* Past this a view merges its beams. More is slower in an open plan, but lists less that is hidden.
 */
enum { MOST_REPEAT_PATHS = 40 };

pcz_status pcz_view_create(const pcz_allocator *allocator, pcz_view **out) {
    if (!out || !memory_allocator_is_whole(allocator)) {
        return PCZ_ERROR_ARGUMENT;
    }
    const pcz_allocator own = memory_allocator_or_default(allocator);
    *out = memory_allocate_zeroed(&own, sizeof **out);
    if (!*out) {
        return PCZ_ERROR_MEMORY;
    }
    (*out)->walk.allocator = own;
    return PCZ_OK;
}

static void release(pcz_view *view, bool is_top) {
    const pcz_allocator allocator = view->walk.allocator;
    occlusion_release(view, is_top);
    walk_release(&view->walk);
    array_release(&allocator, &view->objects);
    array_release(&allocator, &view->zones);
    array_release(&allocator, &view->lights);
    array_release(&allocator, &view->dead_ends);
    array_release(&allocator, &view->wanted);
    array_release(&allocator, &view->beams);
    array_release(&allocator, &view->beam_planes);
    array_release(&allocator, &view->echoes);
    array_release(&allocator, &view->children);
    array_release(&allocator, &view->helpers);
    array_release(&allocator, &view->outline);
    array_release(&allocator, &view->chunks);
    array_release(&allocator, &view->slot_stamps);
    array_release(&allocator, &view->marked);
    array_release(&allocator, &view->hidden);
    array_release(&allocator, &view->node_marks);
    array_release(&allocator, &view->light_marks);
    array_release(&allocator, &view->path);
    array_release(&allocator, &view->search);
    array_release(&allocator, &view->came_by);
    ranking_release(&allocator, &view->order);
    memory_release(&allocator, view, sizeof *view);
}

void pcz_view_destroy(pcz_view *view) {
    if (!view) {
        return;
    }
    for (uint32_t i = 0; i < view->helpers.count; i++) {
        release(view->helpers.items[i], false);
    }
    release(view, true);
}

const char *pcz_view_error(const pcz_view *view) {
    return view ? view->error.message : "the view is null";
}

pcz_status view_check_current(pcz_view *view, const pcz_world *world) {
    if (view->tag != world->tag || view->walk.world != world || view->pass != world->pass) {
        return FAIL(&view->error, PCZ_ERROR_ARGUMENT,
                    "run the view first: it has no answer for this world as it now is");
    }
    return PCZ_OK;
}

static pcz_status check_desc(const pcz_world *world, const pcz_view_desc *desc, pcz_error *error) {
    const uint32_t known = PCZ_VIEW_ALL_WHEN_LOST | PCZ_VIEW_NO_PORTALS | PCZ_VIEW_NO_ANTI_PORTALS |
                           PCZ_VIEW_BEAMS | PCZ_VIEW_NO_WARPS | PCZ_VIEW_OCCLUSION;
    CHECK_RESERVED(desc, error);
    if ((desc->flags & ~known) || desc->order > PCZ_ORDER_NEAR_FIRST) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the view has an unknown flag or order");
    }
    if (desc->plane_count > PCZ_MAX_VIEW_PLANES) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the view has %u planes; the limit is %u",
                    desc->plane_count, PCZ_MAX_VIEW_PLANES);
    }
    if (desc->warp_count > PCZ_MAX_CHILD_VIEWS) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the view allows %u children; the limit is %u",
                    desc->warp_count, PCZ_MAX_CHILD_VIEWS);
    }
    if ((desc->plane_count && !desc->planes) || (desc->zone_count && !desc->zones)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the view's planes or zones are counted but null");
    }
    for (uint32_t i = 0; i < desc->plane_count; i++) {
        if (!plane_is_valid(&desc->planes[i])) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "plane %u of the view " NOT_A_PLANE, i);
        }
    }
    for (uint32_t i = 0; i < desc->zone_count; i++) {
        uint32_t index;
        TRY(zone_resolve(world, desc->zones[i], &index, error));
        TRY(zone_resolve_start(world, desc->zones[i], &index, error));
    }
    return PCZ_OK;
}

static pcz_status run_camera(pcz_view *view, const pcz_view_desc *desc, const pcz_camera *camera) {
    const pcz_world *world = view->walk.world;
    walk_lens *lens = walk_next_lens(&view->walk);
    uint32_t start;
    TRY(lens ? lens_of_camera(world, camera, lens, &start, &view->error)
             : FAIL_MEMORY(&view->error));
    for (uint32_t i = 0; i < desc->plane_count; i++) {
        lens_add_cap(lens, plane_unit(desc->planes[i]), PCZ_PLANE_EXTRA + i);
    }
    const uint32_t found =
        start != NONE ? locate_from(world, start, lens->eye, NONE) : locate(world, lens->eye, NONE);
    const eye_zones eye = {
        .given = start, .found = found == NONE ? DEFAULT_ZONE : found, .lost = found == NONE};
    if (camera == &desc->camera) {
        view->answer.start = zone_handle(world, start != NONE ? start : eye.found);
        view->answer.lost = eye.lost;
    }
    return view_start(&view->walk, desc, eye) && walk_run(&view->walk) ? PCZ_OK
                                                                       : FAIL_MEMORY(&view->error);
}

static bool list_zones(pcz_view *view) {
    const portal_walk *walk = &view->walk;
    pcz_visible *answer = &view->answer;
    view->zones.count = view->dead_ends.count = view->wanted.count = 0;
    if (!array_reserve(&walk->allocator, &view->zones, walk->reached.count) ||
        !array_reserve(&walk->allocator, &view->dead_ends, walk->dead_ends.count)) {
        return false;
    }
    for (uint32_t i = 0; i < walk->reached.count; i++) {
        const reached_zone *known = &walk->reached.items[i];
        array_put(&view->zones,
                  (pcz_visible_zone){zone_handle(walk->world, known->zone), known->rect});
        const uint32_t flags = walk->world->zones.items[known->zone].flags;
        if ((flags & PCZ_ZONE_UNLOADED) &&
            !array_push(&walk->allocator, &view->wanted, view->zones.items[i].zone)) {
            return false;
        }
        if (flags & PCZ_ZONE_SKY) {
            answer->sky_scissor =
                answer->sky ? rect_union(answer->sky_scissor, known->rect) : known->rect;
            answer->sky = true;
        }
    }
    for (uint32_t i = 0; i < view->occlusion.blocked_zones.count; i++) {
        const pcz_zone blocked = view->occlusion.blocked_zones.items[i];
        if ((walk->world->zones.items[handle_index(blocked.bits)].flags & PCZ_ZONE_UNLOADED) &&
            !array_push(&walk->allocator, &view->wanted, blocked)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < walk->dead_ends.count; i++) {
        array_put(&view->dead_ends, side_handle(walk->world, walk->dead_ends.items[i]));
    }
    return true;
}

static bool list_beams(pcz_view *view) {
    const portal_walk *walk = &view->walk;
    const pcz_world *world = walk->world;
    view->beam_planes.count = 0;
    view->search.count = 0;
    if (!array_reserve(&walk->allocator, &view->beams, walk->beams.count) ||
        !array_reserve(&walk->allocator, &view->search, walk->beams.count) ||
        !array_reserve(&walk->allocator, &view->beam_planes,
                       walk->planes.count + (uint64_t)walk->beams.count * MOST_CAPS)) {
        return false;
    }
    uint32_t *listed_at = view->search.items;
    for (uint32_t i = 0; i < walk->beams.count; i++) {
        listed_at[i] = view->beams.count;
        if (beam_is_blocked(&view->occlusion, i)) {
            continue;
        }
        const walk_beam *beam = &walk->beams.items[i];
        const walk_lens *lens = &walk->lenses.items[beam->lens];
        const uint32_t through = beam->gate == NONE ? NONE : world->gates.items[beam->gate].side;
        const pcz_beam listed = {.zone = zone_handle(world, beam->zone),
                                 .portal = side_handle(world, through),
                                 .parent = listed_at[beam->parent == NONE ? i : beam->parent],
                                 .plane_count = beam->plane_count + lens->cap_count,
                                 .planes = &view->beam_planes.items[view->beam_planes.count],
                                 .merged = beam->merged};
        array_put(&view->beams, listed);
        for (uint32_t j = 0; j < listed.plane_count; j++) {
            const pcz_plane plane = j < beam->plane_count
                                        ? walk->planes.items[beam->first_plane + j]
                                        : lens->caps[j - beam->plane_count];
            array_put(&view->beam_planes, rigid_plane(frame_world(world, lens->frame), plane));
        }
    }
    return true;
}

static void point_at_lists(pcz_view *view) {
    pcz_visible *answer = &view->answer;
    answer->objects = view->objects.items;
    answer->object_count = view->objects.count;
    answer->zones = view->zones.items;
    answer->zone_count = view->zones.count;
    answer->lights = view->lights.items;
    answer->light_count = view->lights.count;
    answer->dead_ends = view->dead_ends.items;
    answer->dead_end_count = view->dead_ends.count;
    answer->wanted = view->wanted.items;
    answer->wanted_count = view->wanted.count;
    answer->echoes = view->echoes.items;
    answer->echo_count = view->echoes.count;
    answer->beams = view->beams.items;
    answer->beam_count = view->beams.count;
    answer->blocked_zones = view->occlusion.blocked_zones.items;
    answer->blocked_zone_count = view->occlusion.blocked_zones.count;
    answer->exact = !view->walk.widened;
    answer->portal_tests = view->walk.portal_tests;
}

bool view_begin(pcz_view *view, const pcz_world *world, const pcz_view_desc *desc) {
    view->tag = 0;
    view->answer = (pcz_visible){0};
    view->mask = desc->mask ? desc->mask : ~world->hidden_bits;
    view->beams.count = 0;
    view->occlusion.on = false;
    view->occlusion.eye_count = view->occlusion.exempt.count = view->occlusion.blocked_zones.count =
        0;
    const bool done = walk_begin(&view->walk, world, PCZ_CHANNEL_SIGHT,
                                 desc->budget ? desc->budget : DEFAULT_BUDGET,
                                 !(desc->flags & (PCZ_VIEW_NO_ANTI_PORTALS | PCZ_VIEW_NO_PORTALS)));
    view->walk.most_repeat_paths = desc->budget ? UINT32_MAX : MOST_REPEAT_PATHS;
    view->walk.mask = view->mask;
    view->walk.ignores_portals = desc->flags & PCZ_VIEW_NO_PORTALS;
    view->walk.ignores_warps = desc->flags & PCZ_VIEW_NO_WARPS;
    return done;
}

bool view_finish(pcz_view *view, const pcz_view_desc *desc) {
    if (((desc->flags & PCZ_VIEW_OCCLUSION) && !occlusion_run(view, desc)) ||
        !gather_objects(view, desc->order) || !list_zones(view) || !gather_lights(view) ||
        !gather_echoes(view) || ((desc->flags & PCZ_VIEW_BEAMS) && !list_beams(view))) {
        return false;
    }
    point_at_lists(view);
    view->tag = view->walk.world->tag;
    view->pass = view->walk.world->pass;
    return true;
}

static bool follow_warps(pcz_view *view, const pcz_view_desc *desc, uint32_t second_lens) {
    return gather_far_side(view, desc, &desc->camera, 0) &&
           (!desc->second_eye || gather_far_side(view, desc, desc->second_eye, second_lens)) &&
           gather_children(view, desc);
}

pcz_status pcz_view_cull(pcz_view *view, const pcz_world *world, const pcz_view_desc *desc,
                         const pcz_visible **out) {
    if (!view || !desc || !out) {
        return FAIL(view ? &view->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the descriptor, or the place for the answer, is null");
    }
    TRY(world_check_readable(world, &view->error));
    TRY(check_desc(world, desc, &view->error));
    TRY(desc->flags & PCZ_VIEW_OCCLUSION ? occlusion_prepare(view, world, desc) : PCZ_OK);
    TRY(view_begin(view, world, desc) ? PCZ_OK : FAIL_MEMORY(&view->error));
    TRY(run_camera(view, desc, &desc->camera));
    const uint32_t second_lens = view->walk.lenses.count;
    TRY(desc->second_eye ? run_camera(view, desc, desc->second_eye) : PCZ_OK);
    if (!view_finish(view, desc) ||
        (world->warp_count > 0 && !follow_warps(view, desc, second_lens))) {
        view->tag = 0;
        return FAIL_MEMORY(&view->error);
    }
    *out = &view->answer;
    return PCZ_OK;
}
