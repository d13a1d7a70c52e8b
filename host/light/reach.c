/* Finding the zones that a light reaches: the same walk as a view's. */
#include "light/lighting.h"
#include "scene/frame.h"
#include "scene/jobs.h"
#include "scene/journey.h"
#include "vis/walk.h"

/* Scratch that a light among mirrors grew past this is given back. */
enum { MOST_KEPT_BEAMS = 128, MOST_KEPT_LENSES = 8 };

enum { LEAST_SHARE = 8 };

static bool start_sun(walk *way, const pcz_transform *pose, lens *optic) {
    const pcz_world *world = way->world;
    lens_of_sun(optic, vec_unit(vec_scale(pose->z, -1)));
    for (uint32_t i = 0; i < world->zones.count; i++) {
        if (zone_is_alive(world, i) && (world->zones.items[i].flags & PCZ_ZONE_SKY) &&
            !walk_start(way, i)) {
            return false;
        }
    }
    return true;
}

static bool start_lamp(walk *way, const light *lamp, const pcz_transform *pose, lens *optic) {
    const pcz_world *world = way->world;
    const node *holder = &world->nodes.items[lamp->node];
    const uint32_t space = node_frame(world, holder);
    const pcz_transform local = rigid_undo_after(frame_world(world, space), pose);
    lens_of_point(optic, space, local.origin, lamp->desc.range > 0 ? lamp->desc.range : INFINITY);
    if (lamp->desc.kind == PCZ_LIGHT_SPOT) {
        lens_narrow(optic, vec_unit(vec_scale(local.z, -1)), lamp->desc.outer_angle);
    }
    const bool offset = !vec_is_zero(rig_of(world, lamp->node)->tracking_point);
    const uint32_t start =
        offset ? journey_end(world, holder->home, holder->position, local.origin, NONE)
               : holder->home;
    return walk_start(way, start) && walk_start_at_doorways(way);
}

static bool walk_light(const pcz_world *world, worker *own, const light *lamp) {
    if (!own->walk) {
        own->walk = memory_allocate_zeroed(&world->allocator, sizeof *own->walk);
        if (!own->walk) {
            return false;
        }
        own->walk->allocator = world->allocator;
    }
    walk *way = own->walk;
    lens *optic = walk_begin(way, world, PCZ_CHANNEL_LIGHT, DEFAULT_BUDGET, false)
                      ? walk_next_lens(way)
                      : NULL;
    const pcz_transform pose = node_to_world(world, lamp->node);
    return optic &&
           (lamp->desc.kind == PCZ_LIGHT_SUN ? start_sun(way, &pose, optic)
                                             : start_lamp(way, lamp, &pose, optic)) &&
           walk_run_through_warps(way);
}

static void leave_zones(pcz_world *world, uint32_t index) {
    light *lamp = &world->lights.items[index];
    for (; lamp->zones.count > 0; lamp->zones.count--) {
        zone *place = &world->zones.items[lamp->zones.items[lamp->zones.count - 1]];
        const uint32_t at = zone_find_light(place, index);
        if (at < place->lights.count) {
            place->lights.items[at] = place->lights.items[--place->lights.count];
        }
    }
}

static bool keep_beams(const pcz_world *world, light *lamp, const walk *way) {
    if (lamp->paths.capacity > MOST_KEPT_BEAMS && lamp->paths.capacity / 4 > way->beams.count) {
        array_release(&world->allocator, &lamp->paths);
        array_release(&world->allocator, &lamp->planes);
    }
    if (!array_reserve(&world->allocator, &lamp->paths, way->beams.count) ||
        !array_reserve(&world->allocator, &lamp->planes, way->planes.count)) {
        return false;
    }
    for (uint32_t i = 0; i < way->beams.count; i++) {
        const beam *ray = &way->beams.items[i];
        const lens *optic = &way->lenses.items[ray->lens];
        array_put(&lamp->paths,
                  (light_path){.zone = ray->zone,
                               .next_in_zone = ray->next_in_zone,
                               .parent = ray->parent,
                               .gate = ray->gate,
                               .first_plane = ray->first_plane,
                               .plane_count = ray->plane_count,
                               .first_in_zone = walk_reached(way, ray->zone)->first_beam == i,
                               .warped = optic->leg != 0,
                               .merged = ray->merged,
                               .origin = optic->eye,
                               .direction = optic->forward,
                               .bounds = ray->bounds});
    }
    lamp->planes.count = way->planes.count;
    if (way->planes.count > 0) {
        memcpy(lamp->planes.items, way->planes.items,
               way->planes.count * sizeof *way->planes.items);
    }
    lamp->range = way->lenses.items[0].range;
    lamp->exact = !way->widened && !way->cut_short;
    return true;
}

static bool join_zones(pcz_world *world, uint32_t index) {
    light *lamp = &world->lights.items[index];
    for (uint32_t i = 0; i < lamp->paths.count; i++) {
        const light_path *path = &lamp->paths.items[i];
        zone *place = &world->zones.items[path->zone];
        if (path->first_in_zone &&
            !(frames_watch(world, rig_of(world, lamp->node)->space, place->frame,
                           ref_make(REF_LIGHT, index)) &&
              array_push(&world->allocator, &lamp->zones, path->zone) &&
              array_push(&world->allocator, &place->lights, (zone_light){index, i}))) {
            return false;
        }
    }
    return true;
}

/* Lights that move are scattered in memory, so what the next will write is asked for meanwhile. */
__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world,
                                                                 const uint32_t *queue) {
    const light *next = &world->lights.items[queue[1]];
    __builtin_prefetch(&world->lights.items[queue[2]].zones);
    for (size_t at = 0; at < next->paths.count * sizeof(light_path); at += 64) {
        __builtin_prefetch((const char *)next->paths.items + at, 1);
    }
    for (uint32_t i = 0; i < next->planes.count; i += 2) {
        __builtin_prefetch(&next->planes.items[i], 1);
    }
}

static void release_walk(const pcz_world *world, worker *own) {
    if (own->walk) {
        walk_release(own->walk);
        memory_release(&world->allocator, own->walk, sizeof *own->walk);
        own->walk = NULL;
    }
}

static void trace_share(pcz_world *world, worker *own, uint32_t first, uint32_t end) {
    const uint32_t *queue = &pool_next(&world->lights);
    for (uint32_t i = first; i < end; i++) {
        if (i + 2 < end) {
            prefetch_ahead(world, &queue[i]);
        }
        light *lamp = &world->lights.items[queue[i]];
        lamp->paths.count = lamp->planes.count = 0;
        lamp->traced = !(lamp->head.state & ALIVE) ||
                       (walk_light(world, own, lamp) && keep_beams(world, lamp, own->walk));
    }
    if (own->walk && (own->walk->beams.capacity > MOST_KEPT_BEAMS ||
                      own->walk->lenses.capacity > MOST_KEPT_LENSES)) {
        release_walk(world, own);
    }
}

pcz_status update_lights(pcz_world *world) {
    const uint32_t count = world->lights.lists.queue.count - world->lights.lists.served;
    if (count > 0) {
        jobs_share(world, trace_share, count, count / LEAST_SHARE);
    }
    for (; pool_has_work(&world->lights); pool_served(&world->lights)) {
        const uint32_t index = pool_next(&world->lights);
        leave_zones(world, index);
        if (!world->lights.items[index].traced || !join_zones(world, index)) {
            return FAIL_MEMORY(&world->error);
        }
        world->report.lights_touched++;
    }
    return PCZ_OK;
}

void lights_note_zone(pcz_world *world, const zone *place) {
    for (uint32_t i = 0; i < place->lights.count; i++) {
        ref_queue(world, ref_make(REF_LIGHT, place->lights.items[i].light));
    }
}

void lights_note_gate(pcz_world *world, const gate *door, uint32_t stops) {
    if ((door->stops ^ stops) & PCZ_CHANNEL_LIGHT) {
        lights_note_zone(world, &world->zones.items[door->zone]);
    }
}

void lights_note_sky(pcz_world *world) {
    for (uint32_t i = 0; i < world->lights.count; i++) {
        if (world->lights.items[i].desc.kind == PCZ_LIGHT_SUN) {
            ref_queue(world, ref_make(REF_LIGHT, i));
        }
    }
}

void lighting_release(pcz_world *world) {
    for (uint32_t i = 0; i < world->workers.count; i++) {
        release_walk(world, &world->workers.items[i]);
    }
}
