#include "walk/cone.h"
#include "world/frame.h"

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
    walk->most_repeat_paths = UINT32_MAX;
    walk->uses_anti_portals = uses_anti_portals;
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

uint32_t walk_lens_in(portal_walk *walk, uint32_t frame_index) {
    if (walk->lenses.items[walk->first_lens].frame == frame_index) {
        return walk->first_lens;
    }
    if (!array_fit_zeroed(&walk->allocator, &walk->frame_lenses, walk->world->frames.count)) {
        return NONE;
    }
    uint32_t *known = &walk->frame_lenses.items[frame_index];
    if (*known > walk->first_lens && *known < walk->lenses.count &&
        walk->lenses.items[*known].frame == frame_index) {
        return *known;
    }
    if (!array_reserve(&walk->allocator, &walk->lenses, 1)) {
        return NONE;
    }
    *known = walk->lenses.count;
    walk_lens *moved = &walk->lenses.items[walk->lenses.count];
    *moved = walk->lenses.items[walk->first_lens];
    const pcz_transform change = frame_change(walk->world, moved->frame, frame_index);
    lens_move(moved, &change);
    moved->frame = frame_index;
    return walk->lenses.count++;
}

reached_zone *walk_reach(portal_walk *walk, uint32_t index) {
    if (!walk->places.items[index]) {
        const reached_zone fresh = {.zone = index,
                                    .first_beam = NONE,
                                    .rect = {1, 1, -1, -1},
                                    .shape = NONE,
                                    .merge = NONE};
        if (!array_push(&walk->allocator, &walk->reached, fresh)) {
            return NULL;
        }
        walk->places.items[index] = walk->reached.count;
    }
    return &walk->reached.items[walk->places.items[index] - 1];
}

/* The beam and its planes are in the frame of its lens, which need not be its zone's yet. */
bool walk_add_beam(portal_walk *walk, const walk_beam *beam, const pcz_plane *planes) {
    const uint32_t from = walk->lenses.items[beam->lens].frame;
    const uint32_t to = walk->world->zones.items[beam->zone].frame;
    const uint32_t lens_index = from == to ? beam->lens : walk_lens_in(walk, to);
    if (lens_index == NONE ||
        !array_reserve(&walk->allocator, &walk->planes, beam->plane_count + 1) ||
        !array_reserve(&walk->allocator, &walk->beams, 1)) {
        return false;
    }
    reached_zone *known = walk_reach(walk, beam->zone);
    if (!known) {
        return false;
    }
    const uint32_t index = walk->beams.count++;
    walk_beam *added = &walk->beams.items[index];
    *added = *beam;
    added->lens = lens_index;
    added->shape = beam->shape == NONE ? index : beam->shape;
    added->first_plane = walk->planes.count;
    added->occluder_count = 0;
    added->next_in_zone = NONE;
    added->repeat = known->beam_count++ >= 2;
    walk->repeat_paths += beam->repeat && added->repeat;
    for (uint32_t i = 0; i < beam->plane_count; i++) {
        array_put(&walk->planes, planes[i]);
    }
    if (from != to) {
        const pcz_transform change = frame_change(walk->world, from, to);
        added->bounds = affine_box(&change, &beam->bounds);
        for (uint32_t i = 0; i < beam->plane_count; i++) {
            walk->planes.items[added->first_plane + i] = rigid_plane(&change, planes[i]);
        }
    }
    *(known->first_beam == NONE ? &known->first_beam
                                : &walk->beams.items[known->last_beam].next_in_zone) = index;
    known->last_beam = index;
    known->rect = rect_union(known->rect, beam->rect);
    /* Another way in could see round an anti-portal that the whole beam does not. */
    known->whole =
        known->whole || (beam->whole && !(walk->uses_anti_portals &&
                                          walk->world->zones.items[beam->zone].anti_portals.count));
    return true;
}

static bool expand_beam(portal_walk *walk, uint32_t index) {
    beam_cone cone;
    cone.beam = walk->beams.items[index];
    cone.index = index;
    for (uint32_t i = 0; i < cone.beam.plane_count; i++) {
        cone.planes[i] = walk->planes.items[cone.beam.first_plane + i];
    }
    cone_add_caps(&cone, cone_lens(walk, &cone));
    return walk_expand(walk, &cone);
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

bool beam_meets_box(const portal_walk *walk, const walk_beam *beam, const pcz_box *box) {
    const walk_lens *lens = &walk->lenses.items[beam->lens];
    return box_meets(&beam->bounds, box) &&
           planes_meet_box(&walk->planes.items[beam->first_plane], beam->plane_count, box) &&
           planes_meet_box(lens->caps, lens->cap_count, box);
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
