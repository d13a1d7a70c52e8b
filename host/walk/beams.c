/* Recording what a walk finds. */
#include "walk/cone.h"
#include "world/frame.h"
#include "world/gates.h"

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
        zone_prefetch(&walk->world->zones.items[index]);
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
    memcpy(&walk->planes.items[added->first_plane], planes, beam->plane_count * sizeof *planes);
    walk->planes.count += beam->plane_count;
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

bool walk_note_sighting(portal_walk *walk, const walk_beam *beam, const pcz_plane *planes) {
    if (!array_reserve(&walk->allocator, &walk->planes, beam->plane_count) ||
        !array_push(&walk->allocator, &walk->sightings, *beam)) {
        return false;
    }
    walk->sightings.items[walk->sightings.count - 1].first_plane = walk->planes.count;
    for (uint32_t i = 0; i < beam->plane_count; i++) {
        array_put(&walk->planes, planes[i]);
    }
    return true;
}

bool beam_meets_box(const portal_walk *walk, const walk_beam *beam, const pcz_box *box) {
    const walk_lens *lens = &walk->lenses.items[beam->lens];
    return box_meets(&beam->bounds, box) &&
           planes_meet_box(&walk->planes.items[beam->first_plane], beam->plane_count, box) &&
           planes_meet_box(lens->caps, lens->cap_count, box);
}
