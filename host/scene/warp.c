#include "scene/warp.h"

#include "geom/polygon.h"
#include "scene/finder.h"
#include "scene/frame.h"

/* Axes at its centre: z is its normal, and y is its node's +Y, or if that is the normal too, -Z. */
static pcz_transform axes_of(const gate *door) {
    const pcz_vec3 normal = door->way.plane.normal;
    pcz_vec3 right = vec_cross(vec_unit(door->placement.y), normal);
    if (vec_length2(right) < 1e-12) {
        right = vec_cross(normal, door->placement.z);
    }
    right = vec_unit(right);
    return (pcz_transform){right, vec_cross(normal, right), normal, door->way.center};
}

pcz_transform warp_change(const pcz_world *world, const gate *door) {
    const pcz_transform entry = axes_of(door);
    pcz_transform exit = axes_of(warp_exit(world, door));
    exit.z = vec_scale(exit.z, -1);
    if (!warp_is_mirror(door)) {
        exit.x = vec_scale(exit.x, -1);
    }
    const pcz_transform into_entry = affine_inverse(&entry);
    return affine_compose(&exit, &into_entry);
}

pcz_transform warp_in_world(const pcz_world *world, const gate *door) {
    const pcz_transform in = frame_change(world, WORLD_FRAME, world->zones.items[door->zone].frame);
    const pcz_transform change = warp_change(world, door);
    const pcz_transform through = affine_compose(&change, &in);
    return affine_compose(frame_world(world, world->zones.items[door->target].frame), &through);
}

typedef struct echo_search {
    finder find;
    echo next;
    pcz_transform change;
    uint32_t mask;
    bool (*take)(void *user, const echo *found);
    void *user;
    bool stopped;
} echo_search;

/* The floor and the walls touch a teleporter too, but are not going through it. */
static bool is_going_through(const node *item, const pcz_box *box, const opening *way) {
    return !(node_flags(item) & (PCZ_NODE_ANCHORED | PCZ_NODE_NO_VISITS)) &&
           plane_box_back(&way->plane, box) < -way->tolerance &&
           plane_box_front(&way->plane, box) >= 0 &&
           polygon_covers(way->corners, way->corner_count, way->plane.normal, box_center(box),
                          way->tolerance) &&
           opening_meets_box(way, box);
}

static bool take_slots(finder *find, const uint32_t *slots, uint32_t count) {
    echo_search *job = (echo_search *)find;
    const pcz_world *world = find->world;
    const uint32_t holder = world->sides.items[job->next.entry->side].mount.node;
    for (uint32_t i = 0; i < count && !job->stopped; i++) {
        const uint32_t index = find->place->seats.items[slots[i]].node;
        const node *item = &world->nodes.items[index];
        const pcz_box box = node_box_in(world, item, find->place->frame);
        if ((item->mask & job->mask) && index != holder &&
            is_going_through(item, &box, &job->next.entry->way)) {
            job->next.node = index;
            job->next.box = affine_box(&job->change, &box);
            job->stopped = !job->take(job->user, &job->next);
        }
    }
    return !job->stopped;
}

bool echoes_each(const pcz_world *world, const zone *place, uint32_t mask,
                 bool (*take)(void *user, const echo *found), void *user) {
    echo_search job;
    finder_init(&job.find, world, false, take_slots);
    job.mask = mask;
    job.take = take;
    job.user = user;
    job.stopped = false;
    EACH_WARP (world, place, exit) {
        if (warp_is_mirror(exit) || job.stopped) {
            continue;
        }
        const gate *entry = warp_exit(world, exit);
        const pcz_box bounds = opening_bounds(&entry->way);
        job.next = (echo){.entry = entry, .exit = exit};
        job.change = warp_change(world, entry);
        finder_set_region(&job.find, &world->zones.items[entry->zone], &bounds, mask);
        finder_cull(&job.find);
    }
    return !job.stopped;
}
