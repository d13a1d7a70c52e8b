#include "walk/cone.h"

bool walk_begin(portal_walk *walk, const pcz_world *world, pcz_channels channels, uint32_t budget,
                bool uses_anti_portals) {
    for (uint32_t i = 0; i < walk->reached.count; i++) {
        walk->places.items[walk->reached.items[i].zone] = 0;
    }
    for (uint32_t i = 0; i < walk->dead_ends.count; i++) {
        marks_wipe(&walk->dead_end_marks, walk->dead_ends.items[i]);
    }
    walk->lenses.count = walk->beams.count = walk->planes.count = walk->occluders.count = 0;
    walk->reached.count = walk->dead_ends.count = walk->portal_tests = 0;
    walk->world = world;
    walk->channels = channels;
    walk->budget = budget;
    walk->sky_gate = NONE;
    walk->most_repeat_paths = walk->mask = UINT32_MAX;
    walk->uses_anti_portals = uses_anti_portals && world->anti_count > 0;
    walk->sightings.count = walk->legs.count = 0;
    walk->widened = walk->cut_short = walk->ignores_portals = walk->ignores_warps = false;
    return array_fit_zeroed(&walk->allocator, &walk->places, world->zones.count) &&
           marks_fit(&walk->allocator, &walk->dead_end_marks, world->sides.count);
}

walk_lens *walk_next_lens(portal_walk *walk) {
    for (uint32_t i = 0; i < walk->reached.count; i++) {
        reached_zone *known = &walk->reached.items[i];
        known->started = known->whole = false;
        known->merge = NONE;
        known->beam_count = 0;
    }
    walk->merges.count = walk->merge_queue.count = walk->repeat_paths = 0;
    walk->first_lens = walk->lenses.count;
    walk->first_beam = walk->beams.count;
    return array_reserve(&walk->allocator, &walk->lenses, 1)
               ? &walk->lenses.items[walk->lenses.count++]
               : NULL;
}

static bool expand_beam(portal_walk *walk, uint32_t index) {
    beam_cone cone;
    cone.beam = walk->beams.items[index];
    cone.index = index;
    memcpy(cone.planes, &walk->planes.items[cone.beam.first_plane],
           cone.beam.plane_count * sizeof *cone.planes);
    cone_add_caps(&cone, cone_lens(walk, &cone));
    return walk_expand(walk, &cone);
}

/* Follows merged beams until none grows, then adds each to the walk's beams. */
static bool merges_run(portal_walk *walk) {
    beam_cone cone;
    for (uint32_t i = 0; i < walk->merge_queue.count; i++) {
        merged_beam *merge = &walk->merges.items[walk->merge_queue.items[i]];
        merge->queued = false;
        if (!cone_of_merge(walk, merge, &cone)) {
            return false;
        }
        cone_add_caps(&cone, cone_lens(walk, &cone));
        if (!walk_expand(walk, &cone)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < walk->merges.count; i++) {
        if (!cone_of_merge(walk, &walk->merges.items[i], &cone) ||
            !walk_add_beam(walk, &cone.beam, cone.planes)) {
            return false;
        }
    }
    return true;
}

bool walk_run(portal_walk *walk) {
    for (uint32_t i = walk->first_beam; i < walk->beams.count; i++) {
        if (walk->beams.items[i].shape != i) {
            continue;
        }
        /* All that share its planes go at once, so a zone need only remember the last that it took.
         */
        walk->reached.items[walk->places.items[walk->beams.items[i].zone] - 1].shape = i;
        uint32_t next = walk->beams.count;
        if (!expand_beam(walk, i)) {
            return false;
        }
        for (; next < walk->beams.count; next++) {
            if (walk->beams.items[next].shape == i && !expand_beam(walk, next)) {
                return false;
            }
        }
    }
    return walk->merges.count == 0 || merges_run(walk);
}

bool walk_run_from_sky(portal_walk *walk, uint32_t gate_index) {
    walk->sky_gate = gate_index;
    const bool done = walk_start(walk, walk->world->gates.items[gate_index].zone) && walk_run(walk);
    walk->sky_gate = NONE;
    return done;
}

void walk_release(portal_walk *walk) {
    const pcz_allocator *allocator = &walk->allocator;
    array_release(allocator, &walk->lenses);
    array_release(allocator, &walk->beams);
    array_release(allocator, &walk->planes);
    array_release(allocator, &walk->occluders);
    array_release(allocator, &walk->reached);
    array_release(allocator, &walk->dead_ends);
    array_release(allocator, &walk->sightings);
    array_release(allocator, &walk->legs);
    array_release(allocator, &walk->places);
    array_release(allocator, &walk->frame_lenses);
    array_release(allocator, &walk->dead_end_marks);
    array_release(allocator, &walk->merges);
    array_release(allocator, &walk->merge_queue);
}
