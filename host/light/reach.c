/* Finding the zones that a light reaches: the same walk as a view's. */
#include "light/lighting.h"
#include "light/shafts.h"
#include "trace/locate.h"
#include "trace/start.h"
#include "walk/walk.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/jobs.h"
#include "world/zone_lights.h"

/* Scratch that a light among mirrors grew past this is given back. */
enum { MOST_KEPT_BEAMS = 128, MOST_KEPT_LENSES = 8 };

enum { LEAST_SHARE = 8 };

/* A sun has a budget for each shaft, so each is small. */
enum { SHAFT_BUDGET = DEFAULT_BUDGET / 8 };

static bool walk_sun(portal_walk *walk, const light_record *light, walk_lens *lens,
                     const pcz_transform *pose) {
    const pcz_world *world = walk->world;
    lens_of_sun(lens, vec_unit(vec_scale(pose->z, -1)));
    if (light->gate != NONE) {
        return walk_run_from_sky(walk, light->gate) && walk_follow_warps(walk);
    }
    for (uint32_t i = 0; i < world->skies.count; i++) {
        if (!walk_start(walk, world->skies.items[i])) {
            return false;
        }
    }
    return true;
}

static bool walk_lamp(portal_walk *walk, const light_record *light, walk_lens *lens,
                      const pcz_transform *pose) {
    const pcz_world *world = walk->world;
    const node_record *holder = &world->nodes.items[light->node];
    const uint32_t frame_index = node_frame(world, holder);
    const pcz_transform local = rigid_undo_after(frame_world(world, frame_index), pose);
    lens_of_point(lens, frame_index, local.origin,
                  light->desc.range > 0 ? light->desc.range : INFINITY);
    if (light->desc.kind == PCZ_LIGHT_SPOT) {
        lens_narrow(lens, vec_unit(vec_scale(local.z, -1)), light->desc.outer_angle);
    }
    const uint32_t start = start_from_node(world, holder, pose->origin);
    return walk_start(walk, start) &&
           walk_start(walk, locate_from(world, start, pose->origin, NONE)) &&
           walk_start_at_doorways(walk) && walk_run(walk) && walk_follow_warps(walk);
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
    const bool is_shaft = light->gate != NONE;
    if (!walk_begin(walk, world, PCZ_CHANNEL_LIGHT, is_shaft ? SHAFT_BUDGET : DEFAULT_BUDGET,
                    false)) {
        return false;
    }
    walk_lens *lens = walk_next_lens(walk);
    const pcz_transform pose = node_to_world(world, light->node);
    return lens &&
           (is_shaft || light->sun != NONE ? walk_sun : walk_lamp)(walk, light, lens, &pose);
}

static bool keep_beams(const pcz_world *world, light_record *light, const portal_walk *walk) {
    light->has_merged_paths = false;
    light->exact = !walk->widened && !walk->cut_short;
    if (walk->beams.count == first_own_path(light)) {
        return true;
    }
    if (light->paths.capacity > MOST_KEPT_BEAMS && light->paths.capacity / 4 > walk->beams.count) {
        array_release(&world->allocator, &light->paths);
        array_release(&world->allocator, &light->planes);
    }
    if (!array_reserve(&world->allocator, &light->paths, walk->beams.count) ||
        !array_reserve(&world->allocator, &light->planes, walk->planes.count)) {
        return false;
    }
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
    if (light->gate != NONE) {
        light_path *sky = &light->paths.items[0];
        sky->first_in_zone = false;
        if (sky->next_in_zone != NONE) {
            light->paths.items[sky->next_in_zone].first_in_zone = true;
        }
    }
    return true;
}

/* Lights that move are scattered in memory, and mostly go the ways that they last went. So what
 * those led to is asked for a light ahead, and the ways themselves two ahead. */
__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world,
                                                                 const uint32_t *queue) {
    const light_record *lights = world->lights.items;
    __builtin_prefetch(&lights[queue[3]].zones);
    const light_record *later = &lights[queue[2]];
    for (size_t at = 0; at < later->paths.count * sizeof(light_path); at += 64) {
        __builtin_prefetch((const char *)later->paths.items + at, 1);
    }
    const light_record *next = &lights[queue[1]];
    for (uint32_t i = 0; i < next->planes.count; i += 2) {
        __builtin_prefetch(&next->planes.items[i], 1);
    }
    for (uint32_t i = 0; i < next->paths.count; i++) {
        const light_path *path = &next->paths.items[i];
        if (path->gate != NONE) {
            gate_prefetch(world, path->gate, path->zone);
        }
    }
    const light_record *own = &lights[queue[0]];
    for (uint32_t i = 0; i < own->paths.count; i++) {
        const light_path *path = &own->paths.items[i];
        if (path->gate != NONE) {
            const char *corners = world->gates.items[path->gate].opening.storage;
            __builtin_prefetch(corners);
            prefetch_element(corners, 1, 64);
        }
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
        if (i + 3 < end) {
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

static bool publish_light(pcz_world *world, uint32_t index) {
    const light_record *light = &world->lights.items[index];
    if (!light->traced || !zone_lights_follow(world, index)) {
        return false;
    }
    if (light->gate != NONE && (light->head.state & ALIVE)) {
        const zone_record *sky = &world->zones.items[world->gates.items[light->gate].zone];
        if (!frames_watch(world, rig_of(world, light->node)->frame, sky->frame,
                          ref_make(REF_LIGHT, index))) {
            return false;
        }
        shaft_count_paths(world, light);
    }
    light_record *owner = &world->lights.items[light->owner];
    world->report.lights_touched += owner->last_counted_in != world->updates;
    world->report.light_paths_traced += light->paths.count;
    owner->last_counted_in = world->updates;
    return true;
}

pcz_status update_lights(pcz_world *world) {
    const pool_lists *lists = &world->lights.lists;
    for (uint32_t i = 0; i < lists->queue.count - lists->served; i++) {
        if (!shafts_follow_sun(world, lists->queue.items[lists->served + i])) {
            return FAIL_MEMORY(&world->error);
        }
    }
    const uint32_t count = lists->queue.count - lists->served;
    if (count > 0) {
        jobs_share(world, trace_share, count, count / LEAST_SHARE);
    }
    for (; pool_has_work(&world->lights); pool_served(&world->lights)) {
        if (!publish_light(world, pool_next(&world->lights))) {
            return FAIL_MEMORY(&world->error);
        }
    }
    return PCZ_OK;
}

void lighting_release(pcz_world *world) {
    for (uint32_t i = 0; i < world->suns.count; i++) {
        array_release(&world->allocator, &world->suns.items[i].shafts);
    }
    array_release(&world->allocator, &world->suns);
    array_release(&world->allocator, &world->skies);
    key_map_release(&world->allocator, &world->shaft_counts);
    for (uint32_t i = 0; i < world->workers.count; i++) {
        release_walk(world, &world->workers.items[i]);
    }
}
