/* Finding the zones that a light reaches: the same walk as a view's. */
#include "light/lighting.h"
#include "trace/locate.h"
#include "trace/start.h"
#include "walk/walk.h"
#include "world/frame.h"
#include "world/jobs.h"

/* Scratch that a light among mirrors grew past this is given back. */
enum { MOST_KEPT_BEAMS = 128, MOST_KEPT_LENSES = 8 };

enum { LEAST_SHARE = 8 };

static bool start_sun(portal_walk *walk, const pcz_transform *pose, walk_lens *lens) {
    const pcz_world *world = walk->world;
    lens_of_sun(lens, vec_unit(vec_scale(pose->z, -1)));
    for (uint32_t i = 0; i < world->zones.count; i++) {
        if (zone_is_alive(world, i) && (world->zones.items[i].flags & PCZ_ZONE_SKY) &&
            !walk_start(walk, i)) {
            return false;
        }
    }
    return true;
}

static bool start_lamp(portal_walk *walk, const light_record *light, const pcz_transform *pose,
                       walk_lens *lens) {
    const pcz_world *world = walk->world;
    const node_record *holder = &world->nodes.items[light->node];
    const uint32_t space = node_frame(world, holder);
    const pcz_transform local = rigid_undo_after(frame_world(world, space), pose);
    lens_of_point(lens, space, local.origin, light->desc.range > 0 ? light->desc.range : INFINITY);
    if (light->desc.kind == PCZ_LIGHT_SPOT) {
        lens_narrow(lens, vec_unit(vec_scale(local.z, -1)), light->desc.outer_angle);
    }
    const uint32_t start = start_from_node(world, holder, pose->origin);
    return walk_start(walk, start) &&
           walk_start(walk, locate_from(world, start, pose->origin, NONE)) &&
           walk_start_at_doorways(walk);
}

static bool walk_light(const pcz_world *world, update_worker *worker, const light_record *light) {
    if (!worker->walk) {
        worker->walk = memory_allocate_zeroed(&world->allocator, sizeof *worker->walk);
        if (!worker->walk) {
            return false;
        }
        worker->walk->allocator = world->allocator;
    }
    portal_walk *walk = worker->walk;
    walk_lens *lens = walk_begin(walk, world, PCZ_CHANNEL_LIGHT, DEFAULT_BUDGET, false)
                          ? walk_next_lens(walk)
                          : NULL;
    const pcz_transform pose = node_to_world(world, light->node);
    return lens &&
           (light->desc.kind == PCZ_LIGHT_SUN ? start_sun(walk, &pose, lens)
                                              : start_lamp(walk, light, &pose, lens)) &&
           walk_run_through_warps(walk);
}

static void leave_zones(pcz_world *world, uint32_t index) {
    light_record *light = &world->lights.items[index];
    for (; light->zones.count > 0; light->zones.count--) {
        zone_record *zone = &world->zones.items[light->zones.items[light->zones.count - 1]];
        const uint32_t at = zone_find_light(zone, index);
        if (at < zone->lights.count) {
            zone->lights.items[at] = zone->lights.items[--zone->lights.count];
        }
    }
}

static bool keep_beams(const pcz_world *world, light_record *light, const portal_walk *walk) {
    if (light->paths.capacity > MOST_KEPT_BEAMS && light->paths.capacity / 4 > walk->beams.count) {
        array_release(&world->allocator, &light->paths);
        array_release(&world->allocator, &light->planes);
    }
    if (!array_reserve(&world->allocator, &light->paths, walk->beams.count) ||
        !array_reserve(&world->allocator, &light->planes, walk->planes.count)) {
        return false;
    }
    light->has_merged_paths = false;
    for (uint32_t i = 0; i < walk->beams.count; i++) {
        const walk_beam *beam = &walk->beams.items[i];
        const walk_lens *lens = &walk->lenses.items[beam->lens];
        array_put(&light->paths,
                  (light_path){.zone = beam->zone,
                               .next_in_zone = beam->next_in_zone,
                               .parent = beam->parent,
                               .gate = beam->gate,
                               .first_plane = beam->first_plane,
                               .plane_count = beam->plane_count,
                               .first_in_zone = walk_reached(walk, beam->zone)->first_beam == i,
                               .warped = lens->leg != 0,
                               .merged = beam->merged,
                               .origin = lens->eye,
                               .direction = lens->forward,
                               .bounds = beam->bounds,
                               .share = beam->share});
        light->has_merged_paths = light->has_merged_paths || beam->merged;
    }
    light->planes.count = walk->planes.count;
    if (walk->planes.count > 0) {
        memcpy(light->planes.items, walk->planes.items,
               walk->planes.count * sizeof *walk->planes.items);
    }
    light->range = walk->lenses.items[0].range;
    light->parallel = walk->lenses.items[0].parallel;
    light->exact = !walk->widened && !walk->cut_short;
    return true;
}

static bool join_zones(pcz_world *world, uint32_t index) {
    light_record *light = &world->lights.items[index];
    for (uint32_t i = 0; i < light->paths.count; i++) {
        const light_path *path = &light->paths.items[i];
        zone_record *zone = &world->zones.items[path->zone];
        if (path->first_in_zone &&
            !(frames_watch(world, rig_of(world, light->node)->frame, zone->frame,
                           ref_make(REF_LIGHT, index)) &&
              array_push(&world->allocator, &light->zones, path->zone) &&
              array_push(&world->allocator, &zone->lights, (zone_light){index, i}))) {
            return false;
        }
    }
    return true;
}

/* Lights that move are scattered in memory, so what the next will write is asked for meanwhile. */
__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world,
                                                                 const uint32_t *queue) {
    const light_record *next = &world->lights.items[queue[1]];
    __builtin_prefetch(&world->lights.items[queue[2]].zones);
    for (size_t at = 0; at < next->paths.count * sizeof(light_path); at += 64) {
        __builtin_prefetch((const char *)next->paths.items + at, 1);
    }
    for (uint32_t i = 0; i < next->planes.count; i += 2) {
        __builtin_prefetch(&next->planes.items[i], 1);
    }
}

static void release_walk(const pcz_world *world, update_worker *worker) {
    if (worker->walk) {
        walk_release(worker->walk);
        memory_release(&world->allocator, worker->walk, sizeof *worker->walk);
        worker->walk = NULL;
    }
}

static void trace_share(pcz_world *world, update_worker *worker, uint32_t first, uint32_t end) {
    const uint32_t *queue = &pool_next(&world->lights);
    for (uint32_t i = first; i < end; i++) {
        if (i + 2 < end) {
            prefetch_ahead(world, &queue[i]);
        }
        light_record *light = &world->lights.items[queue[i]];
        light->paths.count = light->planes.count = 0;
        light->traced = !(light->head.state & ALIVE) || (walk_light(world, worker, light) &&
                                                         keep_beams(world, light, worker->walk));
    }
    if (worker->walk && (worker->walk->beams.capacity > MOST_KEPT_BEAMS ||
                         worker->walk->lenses.capacity > MOST_KEPT_LENSES)) {
        release_walk(world, worker);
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

void lights_note_zone(pcz_world *world, const zone_record *zone) {
    for (uint32_t i = 0; i < zone->lights.count; i++) {
        ref_queue(world, ref_make(REF_LIGHT, zone->lights.items[i].light));
    }
}

void lights_note_gate(pcz_world *world, const placed_portal *gate, uint32_t stops,
                      double openness) {
    const zone_record *zone = &world->zones.items[gate->zone];
    if ((gate->stops ^ stops) & PCZ_CHANNEL_LIGHT) {
        lights_note_zone(world, zone);
        return;
    }
    /* A merged path names no doors, so its share cannot be worked out when it is asked for. */
    for (uint32_t i = 0; gate->openness != openness && i < zone->lights.count; i++) {
        if (world->lights.items[zone->lights.items[i].light].has_merged_paths) {
            ref_queue(world, ref_make(REF_LIGHT, zone->lights.items[i].light));
        }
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
