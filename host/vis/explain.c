/* Why a view did or did not list a node. */
#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/handle.h"
#include "vis/cone.h"
#include "vis/view.h"

static bool touches(const pcz_world *world, const node *item, uint32_t place) {
    bool found = item->home == place;
    for (uint32_t at = item->first_visit; at != NONE; at = world->visits.items[at].next) {
        found = found || world->visits.items[at].zone == place;
    }
    return found;
}

static void blame(pcz_view *view, pcz_reason reason, uint32_t gate_index) {
    const pcz_world *world = view->walk.world;
    view->explanation.reason = reason;
    view->explanation.portal =
        side_handle(world, gate_index == NONE ? NONE : world->gates.items[gate_index].side);
}

static bool list_path(pcz_view *view, const beam *ray) {
    const walk *way = &view->walk;
    if (!array_reserve(&way->allocator, &view->path, ray->depth)) {
        return false;
    }
    view->explanation.portals = view->path.items;
    view->explanation.portal_count = ray->depth;
    for (; ray->depth > 0; ray = &way->beams.items[ray->parent]) {
        view->path.items[ray->depth - 1] =
            side_handle(way->world, way->world->gates.items[ray->gate].side);
    }
    return true;
}

static bool blame_plane(pcz_view *view, const node *item) {
    const lens *optic = &view->walk.lenses.items[0];
    const pcz_box box = node_box_in(view->walk.world, item, WORLD_FRAME);
    /* Caps first, since "behind the camera" says more than "left of it". */
    for (uint32_t i = 0; i < optic->cap_count + optic->side_count; i++) {
        const bool cap = i < optic->cap_count;
        if (plane_box_front(cap ? &optic->caps[i] : &optic->sides[i - optic->cap_count], &box) <
            0) {
            view->explanation.reason = PCZ_REASON_PLANE;
            view->explanation.plane = cap ? optic->cap_names[i] : i - optic->cap_count;
            return true;
        }
    }
    return false;
}

/* The beam into one of the node's zones that comes nearest to showing it, or null if there is none.
 */
static const beam *best_beam(const walk *way, uint32_t index, uint32_t *occluder) {
    const node *item = &way->world->nodes.items[index];
    const beam *best = NULL;
    double best_score = -INFINITY;
    *occluder = NONE;
    for (uint32_t i = 0; i < way->beams.count; i++) {
        const beam *ray = &way->beams.items[i];
        if (!touches(way->world, item, ray->zone)) {
            continue;
        }
        const pcz_box box = node_box_in(way->world, item, way->lenses.items[ray->lens].frame);
        double score = 0;
        for (uint32_t j = 0; j < ray->plane_count; j++) {
            score = lesser(score, plane_box_front(&way->planes.items[ray->first_plane + j], &box));
        }
        const bool meets = beam_meets_box(way, ray, &box);
        const uint32_t hider = meets ? beam_shadow_on(way, ray, &box, index) : NONE;
        score += meets ? (hider == NONE ? 2 : 1) : 0;
        if (score > best_score) {
            best = ray;
            best_score = score;
            *occluder = hider;
        }
    }
    return best;
}

/* Searches outwards from the zones that were seen, for the nearest zone that the node touches. */
static bool find_way(pcz_view *view, const node *item, uint32_t *end) {
    const walk *way = &view->walk;
    const pcz_world *world = way->world;
    view->search.count = view->came_by.count = 0;
    if (!array_reserve(&way->allocator, &view->search, world->zones.count) ||
        !array_reserve(&way->allocator, &view->came_by, world->zones.count)) {
        return false;
    }
    uint32_t *came_by = memset(view->came_by.items, 0xFF, world->zones.count * sizeof *came_by);
    for (uint32_t i = 0; i < way->reached.count; i++) {
        array_put(&view->search, way->reached.items[i].zone);
    }
    *end = NONE;
    for (uint32_t i = 0; *end == NONE && i < view->search.count; i++) {
        EACH_GATE (world, &world->zones.items[view->search.items[i]], box_test_any, NULL, door) {
            if (gate_leads_on(door) && came_by[door->target] == NONE &&
                !walk_reached(way, door->target)) {
                came_by[door->target] = (uint32_t)(door - world->gates.items);
                array_put(&view->search, door->target);
                *end = *end == NONE && touches(world, item, door->target) ? door->target : *end;
            }
        }
    }
    return true;
}

static uint32_t occluder_of_gate(const walk *way, const beam *ray, const gate *door) {
    cone sight = {.ray = *ray};
    memcpy(sight.planes, &way->planes.items[ray->first_plane],
           ray->plane_count * sizeof(pcz_plane));
    cone_add_caps(&sight, cone_lens(way, &sight));
    if (!opening_is_polygon(&door->way)) {
        const pcz_box reach = gate_reach(door);
        return beam_shadow_on(way, ray, &reach, NONE);
    }
    polygon part;
    return cone_clip(&sight, cone_lens(way, &sight), &door->way, &part)
               ? shadows_hide(way, ray, part.points, part.count)
               : NONE;
}

static bool blame_way(pcz_view *view, const node *item) {
    const walk *way = &view->walk;
    const gate *gates = way->world->gates.items;
    uint32_t at;
    if (!find_way(view, item, &at)) {
        return false;
    }
    if (at == NONE) {
        blame(view, PCZ_REASON_UNCONNECTED, NONE);
        return true;
    }
    uint32_t first = NONE;
    uint32_t shut = NONE;
    for (; !walk_reached(way, at); at = gates[first].zone) {
        first = view->came_by.items[at];
        shut = gates[first].stops & PCZ_CHANNEL_SIGHT ? first : shut;
    }
    const beam *ray = &way->beams.items[walk_reached(way, at)->first_beam];
    const uint32_t occluder = occluder_of_gate(way, ray, &gates[first]);
    if (shut != NONE) {
        blame(view, PCZ_REASON_PORTAL_SHUT, shut);
    } else if (occluder != NONE) {
        blame(view, PCZ_REASON_ANTI_PORTAL, occluder);
    } else {
        blame(view, PCZ_REASON_PORTAL_UNSEEN, first);
    }
    return list_path(view, ray);
}

static bool was_listed(const pcz_view *view, uint32_t index) {
    for (uint32_t i = 0; i < view->objects.count; i++) {
        if (handle_index(view->objects.items[i].node.bits) == index) {
            return true;
        }
    }
    return false;
}

static bool explain(pcz_view *view, uint32_t index) {
    const node *item = &view->walk.world->nodes.items[index];
    const bool global = item->head.state & NODE_GLOBAL;
    uint32_t occluder = NONE;
    const beam *ray = global ? NULL : best_beam(&view->walk, index, &occluder);
    if (was_listed(view, index)) {
        return !ray || list_path(view, ray);
    }
    if (!(item->head.state & NODE_BOUNDED) || !(item->mask & view->mask)) {
        blame(view, item->head.state & NODE_BOUNDED ? PCZ_REASON_MASK : PCZ_REASON_NO_BOUNDS, NONE);
        return true;
    }
    if (blame_plane(view, item)) {
        return true;
    }
    if (!ray) {
        return blame_way(view, item);
    }
    if (occluder != NONE) {
        blame(view, PCZ_REASON_ANTI_PORTAL, occluder);
    } else if (ray->whole) {
        blame(view, PCZ_REASON_PLANE, NONE);
        view->explanation.plane = PCZ_PLANE_SEVERAL;
    } else {
        blame(view, PCZ_REASON_BESIDE_PORTAL, view->walk.beams.items[ray->shape].gate);
    }
    return list_path(view, ray);
}

pcz_status pcz_view_explain(pcz_view *view, const pcz_world *world, pcz_node handle,
                            const pcz_explanation **out) {
    if (!view || !out) {
        return FAIL(view ? &view->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the place for the answer is null");
    }
    uint32_t index;
    TRY(world_check_readable(world, &view->error));
    TRY(node_resolve(world, handle, &index, &view->error));
    TRY(view_check_current(view, world));
    if (!(world->nodes.items[index].head.state & PUBLISHED)) {
        return FAIL(&view->error, PCZ_ERROR_UNFINISHED,
                    "call pcz_world_update first: the node is new");
    }
    view->explanation = (pcz_explanation){.reason = PCZ_REASON_VISIBLE};
    *out = &view->explanation;
    return explain(view, index) ? PCZ_OK : FAIL_MEMORY(&view->error);
}
