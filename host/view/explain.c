/* Why a view did or did not list a node. */
#include "view/view.h"
#include "walk/cone.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/handle.h"

static bool touches(const pcz_world *world, const node_record *node, uint32_t zone_number) {
    bool found = node->home == zone_number;
    for (uint32_t at = node->first_visit; at != NONE; at = world->visits.items[at].next) {
        found = found || world->visits.items[at].zone == zone_number;
    }
    return found;
}

static void blame(pcz_view *view, pcz_reason reason, uint32_t gate_index) {
    const pcz_world *world = view->walk.world;
    view->explanation.reason = reason;
    view->explanation.portal =
        side_handle(world, gate_index == NONE ? NONE : world->gates.items[gate_index].side);
}

static bool prepend_portal(pcz_view *view, pcz_portal portal) {
    if (!array_reserve(&view->walk.allocator, &view->path, 1)) {
        return false;
    }
    memmove(view->path.items + 1, view->path.items, view->path.count++ * sizeof portal);
    view->path.items[0] = portal;
    view->explanation.portals = view->path.items;
    view->explanation.portal_count = view->path.count;
    return true;
}

/* Puts the way to a beam of `walk`, which is the view's or a child's, before the portals listed. */
static bool prepend_path(pcz_view *view, const portal_walk *walk, const walk_beam *beam) {
    const uint32_t depth = beam->depth;
    if (depth == 0 || !array_reserve(&view->walk.allocator, &view->path, depth)) {
        return depth == 0;
    }
    memmove(view->path.items + depth, view->path.items, view->path.count * sizeof(pcz_portal));
    view->path.count += depth;
    view->explanation.portals = view->path.items;
    view->explanation.portal_count = view->path.count;
    for (; beam->depth > 0; beam = &walk->beams.items[beam->parent]) {
        view->path.items[beam->depth - 1] =
            side_handle(walk->world, walk->world->gates.items[beam->gate].side);
    }
    return true;
}

static bool list_path(pcz_view *view, const walk_beam *beam) {
    return prepend_path(view, &view->walk, beam);
}

static bool blame_plane(pcz_view *view, const node_record *node) {
    const walk_lens *lens = &view->walk.lenses.items[0];
    const pcz_box box = node_box_in(view->walk.world, node, WORLD_FRAME);
    /* Caps first, since "behind the camera" says more than "left of it". */
    for (uint32_t i = 0; i < lens->cap_count + lens->side_count; i++) {
        const bool cap = i < lens->cap_count;
        if (plane_box_front(cap ? &lens->caps[i] : &lens->sides[i - lens->cap_count], &box) < 0) {
            view->explanation.reason = PCZ_REASON_PLANE;
            view->explanation.plane = cap ? lens->cap_names[i] : i - lens->cap_count;
            return true;
        }
    }
    return false;
}

/* The beam into one of the node's zones that comes nearest to showing it, or null if there is none.
 */
static const walk_beam *best_beam(const pcz_view *view, uint32_t index, uint32_t *occluder) {
    const portal_walk *walk = &view->walk;
    const node_record *node = &walk->world->nodes.items[index];
    const walk_beam *best = NULL;
    double best_score = -INFINITY;
    *occluder = NONE;
    for (uint32_t i = 0; i < walk->beams.count; i++) {
        const walk_beam *beam = &walk->beams.items[i];
        if (!touches(walk->world, node, beam->zone)) {
            continue;
        }
        const pcz_box box = node_box_in(walk->world, node, walk->lenses.items[beam->lens].frame);
        double score = 0;
        for (uint32_t j = 0; j < beam->plane_count; j++) {
            score =
                lesser(score, plane_box_front(&walk->planes.items[beam->first_plane + j], &box));
        }
        const bool meets = beam_meets_box(walk, beam, &box);
        const uint32_t shadow = meets ? beam_occluder_of(walk, beam, &box, index) : NONE;
        score += meets ? (shadow == NONE ? 2 : 1) : 0;
        score += meets && !beam_is_blocked(&view->occlusion, i) ? 0.5 : 0;
        if (score > best_score) {
            best = beam;
            best_score = score;
            *occluder = shadow;
        }
    }
    return best;
}

/* Searches outwards from the zones that were seen, for the nearest zone that the node touches. */
static bool find_way(pcz_view *view, const node_record *node, uint32_t *end) {
    const portal_walk *walk = &view->walk;
    const pcz_world *world = walk->world;
    view->search.count = view->came_by.count = 0;
    if (!array_reserve(&walk->allocator, &view->search, world->zones.count) ||
        !array_reserve(&walk->allocator, &view->came_by, world->zones.count)) {
        return false;
    }
    uint32_t *came_by = memset(view->came_by.items, 0xFF, world->zones.count * sizeof *came_by);
    for (uint32_t i = 0; i < walk->reached.count; i++) {
        array_put(&view->search, walk->reached.items[i].zone);
    }
    *end = NONE;
    for (uint32_t i = 0; *end == NONE && i < view->search.count; i++) {
        EACH_GATE (world, &world->zones.items[view->search.items[i]].gates, &all_space, gate) {
            if (gate_leads_on(gate) && came_by[gate->target] == NONE &&
                !walk_reached(walk, gate->target)) {
                came_by[gate->target] = (uint32_t)(gate - world->gates.items);
                array_put(&view->search, gate->target);
                *end = *end == NONE && touches(world, node, gate->target) ? gate->target : *end;
            }
        }
    }
    return true;
}

static uint32_t occluder_of_gate(const portal_walk *walk, const walk_beam *beam,
                                 const placed_portal *gate) {
    beam_cone cone = {.beam = *beam};
    memcpy(cone.planes, &walk->planes.items[beam->first_plane],
           beam->plane_count * sizeof(pcz_plane));
    cone_add_caps(&cone, cone_lens(walk, &cone));
    if (!opening_is_polygon(&gate->opening)) {
        const pcz_box reach = gate_reach(gate);
        return beam_occluder_of(walk, beam, &reach, NONE);
    }
    polygon part;
    return cone_clip(&cone, cone_lens(walk, &cone), &gate->opening, &part)
               ? occluders_hide(walk, beam, part.points, part.count)
               : NONE;
}

static bool blame_way(pcz_view *view, const node_record *node) {
    const portal_walk *walk = &view->walk;
    const placed_portal *gates = walk->world->gates.items;
    uint32_t at;
    if (!find_way(view, node, &at)) {
        return false;
    }
    if (at == NONE) {
        blame(view, PCZ_REASON_UNCONNECTED, NONE);
        return true;
    }
    uint32_t first = NONE;
    uint32_t shut = NONE;
    for (; !walk_reached(walk, at); at = gates[first].zone) {
        first = view->came_by.items[at];
        shut = gates[first].stops & PCZ_CHANNEL_SIGHT ? first : shut;
    }
    const walk_beam *beam = &walk->beams.items[walk_reached(walk, at)->first_beam];
    const uint32_t occluder = occluder_of_gate(walk, beam, &gates[first]);
    if (shut != NONE) {
        blame(view, PCZ_REASON_PORTAL_SHUT, shut);
    } else if (occluder != NONE) {
        blame(view, PCZ_REASON_ANTI_PORTAL, occluder);
    } else {
        blame(view, PCZ_REASON_PORTAL_UNSEEN, first);
    }
    return list_path(view, beam);
}

static bool was_listed(const pcz_view *view, uint32_t index) {
    for (uint32_t i = 0; i < view->objects.count; i++) {
        if (handle_index(view->objects.items[i].node.bits) == index) {
            return true;
        }
    }
    return false;
}

static bool has_echo(const pcz_view *view, uint32_t index) {
    for (uint32_t i = 0; i < view->echoes.count; i++) {
        if (handle_index(view->echoes.items[i].object.node.bits) == index) {
            return true;
        }
    }
    return false;
}

static bool has_its_light(const pcz_view *view, uint32_t index) {
    for (uint32_t i = 0; i < view->lights.count; i++) {
        if (view->walk.world->lights.items[handle_index(view->lights.items[i].bits)].node ==
            index) {
            return true;
        }
    }
    return false;
}

/* A node with no bounds is shown if a light on it is. */
static bool shows(const pcz_view *view, uint32_t index) {
    const bool is_object = view->walk.world->nodes.items[index].head.state & NODE_BOUNDED;
    return is_object ? was_listed(view, index) || has_echo(view, index)
                     : has_its_light(view, index);
}

/* Lists the way from the eye, through each warp, to a node that a child shows. */
static bool list_warped_path(pcz_view *view, const pcz_child_view *child, uint32_t index) {
    uint32_t occluder;
    const walk_beam *beam = best_beam(child->view, index, &occluder);
    if (beam && !prepend_path(view, &child->view->walk, beam)) {
        return false;
    }
    while (child) {
        const pcz_child_view *parent =
            child->parent == PCZ_NO_PARENT ? NULL : &view->children.items[child->parent];
        const portal_walk *walk = parent ? &parent->view->walk : &view->walk;
        const placed_portal *gate =
            &walk->world->gates
                 .items[walk->world->sides.items[handle_index(child->portal.bits)].first_gate];
        const reached_zone *known = walk_reached(walk, gate->zone);
        if (!prepend_portal(view, child->portal) ||
            (known && !prepend_path(view, walk, &walk->beams.items[known->first_beam]))) {
            return false;
        }
        child = parent;
    }
    return true;
}

static bool carries_a_light(const pcz_world *world, uint32_t index) {
    for (uint32_t i = 0; i < world->lights.count; i++) {
        if ((world->lights.items[i].head.state & ALIVE) && world->lights.items[i].node == index) {
            return true;
        }
    }
    return false;
}

static bool explain(pcz_view *view, uint32_t index) {
    const node_record *node = &view->walk.world->nodes.items[index];
    const bool global = node->head.state & NODE_GLOBAL;
    uint32_t occluder = NONE;
    const walk_beam *beam = global ? NULL : best_beam(view, index, &occluder);
    if (was_listed(view, index)) {
        return !beam || list_path(view, beam);
    }
    if (shows(view, index)) {
        return true;
    }
    for (uint32_t i = 0; i < view->answer.child_count; i++) {
        if (shows(view->children.items[i].view, index)) {
            return list_warped_path(view, &view->children.items[i], index);
        }
    }
    if (!(node->head.state & NODE_BOUNDED) && carries_a_light(view->walk.world, index)) {
        blame(view, PCZ_REASON_LIGHT_UNSEEN, NONE);
        return true;
    }
    if (!(node->head.state & NODE_BOUNDED) || !(node->mask & view->mask)) {
        blame(view, node->head.state & NODE_BOUNDED ? PCZ_REASON_MASK : PCZ_REASON_NO_BOUNDS, NONE);
        return true;
    }
    if (blame_plane(view, node)) {
        return true;
    }
    if (!beam) {
        return blame_way(view, node);
    }
    const pcz_box box =
        node_box_in(view->walk.world, node, view->walk.lenses.items[beam->lens].frame);
    bool blocked = false;
    if (beam_lists_box(&view->walk, beam, &box, index) &&
        !occlusion_blame(view, beam, node, &blocked)) {
        return false;
    }
    if (blocked) {
        return list_path(view, beam);
    }
    if (occluder != NONE) {
        blame(view, PCZ_REASON_ANTI_PORTAL, occluder);
    } else if (beam->whole) {
        blame(view, PCZ_REASON_PLANE, NONE);
        view->explanation.plane = PCZ_PLANE_SEVERAL;
    } else {
        blame(view, PCZ_REASON_BESIDE_PORTAL, view->walk.beams.items[beam->shape].gate);
    }
    return list_path(view, beam);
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
    view->path.count = 0;
    *out = &view->explanation;
    return explain(view, index) ? PCZ_OK : FAIL_MEMORY(&view->error);
}
