/* What a view sees by way of warps: child views, and objects that stick out of teleporters. */
#include "trace/warp.h"
#include "view/view.h"
#include "world/frame.h"
#include "world/handle.h"

enum { USUAL_DEPTH = 4, USUAL_COUNT = 16 };

typedef struct echo_gatherer {
    pcz_view *view;
    const reached_zone *known;
} echo_gatherer;

static bool take_echo(void *user, const echo *found) {
    const echo_gatherer *job = user;
    const portal_walk *walk = &job->view->walk;
    const pcz_world *world = walk->world;
    for (uint32_t at = job->known->first_beam; at != NONE;
         at = walk->beams.items[at].next_in_zone) {
        if (beam_meets_box(walk, &walk->beams.items[at], &found->box)) {
            return array_push(&walk->allocator, &job->view->echoes, echo_for_caller(world, found));
        }
    }
    return true;
}

bool gather_echoes(pcz_view *view) {
    const portal_walk *walk = &view->walk;
    view->echoes.count = 0;
    for (uint32_t i = 0; walk->world->warp_count > 0 && i < walk->reached.count; i++) {
        echo_gatherer job = {view, &walk->reached.items[i]};
        const pcz_box seen = reached_bounds(walk, job.known);
        if (!echoes_each(walk->world, &walk->world->zones.items[job.known->zone], &seen, view->mask,
                         take_echo, &job)) {
            return false;
        }
    }
    return true;
}

pcz_view *view_helper(pcz_view *top, uint32_t index) {
    const pcz_allocator *allocator = &top->walk.allocator;
    if (index == top->helpers.count) {
        pcz_view *made;
        if (!array_reserve(allocator, &top->helpers, 1) ||
            pcz_view_create(allocator, &made) != PCZ_OK) {
            return NULL;
        }
        array_put(&top->helpers, made);
    }
    top->helpers.items[index]->occlusion.tools = top->occlusion.tools;
    return top->helpers.items[index];
}

/* All sightings of a warp make one child: by both eyes, and from a cabin that is in it. */
static bool run_child(pcz_view *child, portal_walk *source, uint32_t sighting,
                      const pcz_view_desc *desc) {
    const uint32_t gate = source->sightings.items[sighting].gate;
    if (!view_begin(child, source->world, desc)) {
        return false;
    }
    for (uint32_t i = 0; i < source->sightings.count; i++) {
        const uint32_t other = source->sightings.items[i].gate;
        if (other != NONE &&
            source->world->gates.items[other].side == source->world->gates.items[gate].side &&
            !walk_follow_sighting(&child->walk, source, i)) {
            return false;
        }
    }
    child->answer.start = zone_handle(source->world, source->world->gates.items[gate].target);
    return view_finish(child, desc);
}

static bool add_child(pcz_view *top, uint32_t parent, portal_walk *source, uint32_t sighting,
                      const pcz_view_desc *desc) {
    const pcz_world *world = source->world;
    const placed_portal *gate = &world->gates.items[source->sightings.items[sighting].gate];
    pcz_view *child = view_helper(top, top->children.count);
    if (!child || !array_reserve(&top->walk.allocator, &top->children, 1) ||
        !run_child(child, source, sighting, desc) ||
        !array_reserve(&top->walk.allocator, &child->outline, gate->opening.corner_count)) {
        return false;
    }
    const warp_leg *leg = &child->walk.legs.items[0];
    const pcz_transform *exit_frame = frame_world(world, world->zones.items[gate->target].frame);
    pcz_child_view made = {.visible = &child->answer,
                           .view = child,
                           .parent = parent,
                           .depth = leg->depth,
                           .portal = side_handle(world, gate->side),
                           .transform = affine_inverse(&leg->warp),
                           .clip = rigid_plane(exit_frame, warp_exit(world, gate)->opening.plane),
                           .mirrored = affine_determinant(&leg->warp) < 0,
                           .corner_count = gate->opening.corner_count,
                           .corners = child->outline.items,
                           .scissor = {1, 1, -1, -1}};
    for (uint32_t i = 0; i < child->zones.count; i++) {
        made.scissor = rect_union(made.scissor, child->zones.items[i].scissor);
    }
    for (uint32_t i = 0; i < made.corner_count; i++) {
        child->outline.items[i] = frame_point(world, world->zones.items[gate->zone].frame,
                                              WORLD_FRAME, gate->opening.corners[i]);
    }
    array_put(&top->children, made);
    return true;
}

/* A warp that some view has sighted, and that has no child yet. */
typedef struct candidate {
    uint32_t parent, sighting;
    double area; /* on the screen */
} candidate;

static portal_walk *walk_of(pcz_view *top, uint32_t child) {
    return &(child == PCZ_NO_PARENT ? top : top->children.items[child].view)->walk;
}

static void offer_sightings(pcz_view *top, uint32_t parent, const pcz_view_desc *desc,
                            candidate *largest) {
    const portal_walk *source = walk_of(top, parent);
    const uint32_t depth = parent == PCZ_NO_PARENT ? 0 : top->children.items[parent].depth;
    for (uint32_t i = 0; i < source->sightings.count; i++) {
        const walk_beam *seen = &source->sightings.items[i];
        const double area =
            (double)(seen->rect.max_x - seen->rect.min_x) * (seen->rect.max_y - seen->rect.min_y);
        if (seen->gate == NONE) {
            continue;
        }
        if (depth >= (desc->warp_depth ? desc->warp_depth : USUAL_DEPTH)) {
            top->answer.warp_limits |= PCZ_WARP_DEPTH_MET;
        } else if (largest->sighting == NONE || area > largest->area) {
            *largest = (candidate){parent, i, area};
        }
    }
}

/* Children are made largest first, and listed shallowest first. Each is made after its parent, so
 * the last one has no children of its own to renumber when it moves forward. */
static void sort_last_child(pcz_view *top) {
    pcz_child_view *children = top->children.items;
    const pcz_child_view last = children[top->children.count - 1];
    uint32_t at = top->children.count - 1;
    for (; at > 0 && children[at - 1].depth > last.depth; at--) {
        children[at] = children[at - 1];
    }
    children[at] = last;
    for (uint32_t i = at + 1; i < top->children.count; i++) {
        children[i].parent += children[i].parent != PCZ_NO_PARENT && children[i].parent >= at;
    }
}

bool gather_children(pcz_view *view, const pcz_view_desc *desc) {
    view->children.count = 0;
    for (;;) {
        candidate largest = {.sighting = NONE};
        offer_sightings(view, PCZ_NO_PARENT, desc, &largest);
        for (uint32_t i = 0; i < view->children.count; i++) {
            offer_sightings(view, i, desc, &largest);
        }
        if (largest.sighting == NONE) {
            break;
        }
        if (view->children.count == (desc->warp_count ? desc->warp_count : USUAL_COUNT)) {
            view->answer.warp_limits |= PCZ_WARP_COUNT_MET;
            break;
        }
        if (!add_child(view, largest.parent, walk_of(view, largest.parent), largest.sighting,
                       desc)) {
            return false;
        }
        sort_last_child(view);
    }
    view->answer.children = view->children.items;
    view->answer.child_count = view->children.count;
    return true;
}
