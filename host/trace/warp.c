#include "trace/warp.h"

#include "geom/polygon.h"
#include "index/search.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/handle.h"

/* Axes at its centre: z is its normal, and y is its node's +Y, or if that is the normal too, -Z. */
static pcz_transform axes_of(const placed_portal *gate) {
    const pcz_vec3 normal = gate->opening.plane.normal;
    pcz_vec3 right = vec_cross(vec_unit(gate->placement.y), normal);
    if (vec_length2(right) < 1e-12) {
        right = vec_cross(normal, gate->placement.z);
    }
    right = vec_unit(right);
    return (pcz_transform){right, vec_cross(normal, right), normal, gate->opening.center};
}

const placed_portal *warp_of_side(const pcz_world *world, uint32_t side) {
    const uint32_t near = side == NONE ? NONE : world->sides.items[side].first_gate;
    const placed_portal *gate = near == NONE ? NULL : &world->gates.items[near];
    if (!gate || !gate->warp || gate->twin == NONE) {
        return NULL;
    }
    const uint32_t far = world->sides.items[gate->twin].first_gate;
    return far != NONE && world->gates.items[far].warp ? gate : NULL;
}

pcz_transform warp_change(const pcz_world *world, const placed_portal *gate) {
    const pcz_transform entry = axes_of(gate);
    pcz_transform exit = axes_of(warp_exit(world, gate));
    exit.z = vec_scale(exit.z, -1);
    if (!warp_is_mirror(gate)) {
        exit.x = vec_scale(exit.x, -1);
    }
    const pcz_transform into_entry = affine_inverse(&entry);
    return affine_compose(&exit, &into_entry);
}

pcz_transform warp_in_world(const pcz_world *world, const placed_portal *gate) {
    const pcz_transform in = frame_change(world, WORLD_FRAME, world->zones.items[gate->zone].frame);
    const pcz_transform change = warp_change(world, gate);
    const pcz_transform through = affine_compose(&change, &in);
    return affine_compose(frame_world(world, world->zones.items[gate->target].frame), &through);
}

pcz_echo echo_for_caller(const pcz_world *world, const echo *found) {
    const pcz_transform *to_world = frame_world(world, world->zones.items[found->exit->zone].frame);
    return (pcz_echo){node_object(world, found->node), side_handle(world, found->exit->side),
                      warp_in_world(world, found->entry),
                      rigid_plane(to_world, found->exit->opening.plane)};
}

typedef struct echo_search {
    index_search search;
    echo next;
    pcz_transform change;
    uint32_t mask;
    bool (*take)(void *user, const echo *found);
    void *user;
    bool stopped;
} echo_search;

bool warp_is_entered_by(const placed_portal *gate, const pcz_box *box) {
    const portal_opening *opening = &gate->opening;
    return plane_box_back(&opening->plane, box) < -opening->tolerance &&
           plane_box_front(&opening->plane, box) >= 0 &&
           polygon_covers(opening->corners, opening->corner_count, opening->plane.normal,
                          box_center(box), opening->tolerance) &&
           opening_meets_box(opening, box);
}

/* All that a cabin has taken past the plane has gone through, and is found from there alone. */
static bool is_going_through(const pcz_world *world, const node_record *node, const pcz_box *box,
                             const placed_portal *entry) {
    if (entry->secondary) {
        return node->home == entry->zone &&
               plane_box_back(&entry->opening.plane, box) < -entry->opening.tolerance;
    }
    return node_may_echo(node) && warp_is_entered_by(entry, box) &&
           !id_array_has(&world->sides.items[entry->side].cabins, node->home);
}

static bool take_slots(index_search *search, const uint32_t *slots, uint32_t count) {
    echo_search *job = (echo_search *)search;
    const pcz_world *world = search->world;
    const uint32_t holder = job->next.entry->node;
    for (uint32_t i = 0; i < count && !job->stopped; i++) {
        const uint32_t index = search->zone->slots.items[slots[i]].node;
        const node_record *node = &world->nodes.items[index];
        const pcz_box box = node_box_in(world, node, search->zone->frame);
        if ((node->mask & job->mask) && index != holder &&
            is_going_through(world, node, &box, job->next.entry)) {
            job->next.node = index;
            job->next.box = affine_box(&job->change, &box);
            job->stopped = !job->take(job->user, &job->next);
        }
    }
    return !job->stopped;
}

static void search_entry(echo_search *job, const placed_portal *entry) {
    const pcz_world *world = job->search.world;
    const pcz_box bounds = entry->secondary ? box_everything() : opening_bounds(&entry->opening);
    job->next.entry = entry;
    job->change = warp_change(world, entry);
    search_set_region(&job->search, &world->zones.items[entry->zone], &bounds, job->mask);
    search_cull(&job->search);
}

bool echoes_each(const pcz_world *world, const zone_record *zone, const pcz_box *near,
                 uint32_t mask, bool (*take)(void *user, const echo *found), void *user) {
    if (zone->echo_reach == 0) {
        return true;
    }
    echo_search job;
    search_init(&job.search, world, false, take_slots);
    job.mask = mask;
    job.take = take;
    job.user = user;
    job.stopped = false;
    const pcz_box reach = box_grown(*near, zone->echo_reach);
    EACH_GATE (world, &zone->warps, &reach, exit) {
        const bool leads_out = !warp_is_mirror(exit) && !exit->secondary;
        job.next.exit = exit;
        for (uint32_t at = leads_out ? world->sides.items[exit->twin].first_gate : NONE;
             at != NONE && !job.stopped; at = world->gates.items[at].next) {
            search_entry(&job, &world->gates.items[at]);
        }
    }
    return !job.stopped;
}
