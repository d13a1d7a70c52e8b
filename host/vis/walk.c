#include "scene/frame.h"
#include "vis/cone.h"

bool walk_begin(walk *job, const pcz_world *world, pcz_channels channels, uint32_t budget,
                bool uses_anti_portals) {
    for (uint32_t i = 0; i < job->reached.count; i++) {
        job->places.items[job->reached.items[i].zone] = 0;
    }
    for (uint32_t i = 0; i < job->dead_ends.count; i++) {
        marks_wipe(&job->dead_end_marks, job->dead_ends.items[i]);
    }
    job->lenses.count = job->beams.count = job->planes.count = job->shadows.count = 0;
    job->reached.count = job->dead_ends.count = job->portal_tests = 0;
    job->world = world;
    job->channels = channels;
    job->budget = budget;
    job->most_tangles = UINT32_MAX;
    job->uses_anti_portals = uses_anti_portals;
    job->sightings.count = job->legs.count = 0;
    job->widened = job->cut_short = job->ignores_portals = job->ignores_warps = false;
    return array_fit_zeroed(&job->allocator, &job->places, world->zones.count) &&
           marks_fit(&job->allocator, &job->dead_end_marks, world->sides.count);
}

lens *walk_next_lens(walk *job) {
    for (uint32_t i = 0; i < job->reached.count; i++) {
        reached_zone *known = &job->reached.items[i];
        known->started = known->whole = false;
        known->merge = NONE;
        known->beam_count = 0;
    }
    job->merges.count = job->merge_queue.count = job->tangles = 0;
    job->first_lens = job->lenses.count;
    job->first_beam = job->beams.count;
    return array_reserve(&job->allocator, &job->lenses, 1) ? &job->lenses.items[job->lenses.count++]
                                                           : NULL;
}

uint32_t walk_lens_in(walk *job, uint32_t frame_index) {
    if (job->lenses.items[job->first_lens].frame == frame_index) {
        return job->first_lens;
    }
    if (!array_fit_zeroed(&job->allocator, &job->frame_lenses, job->world->frames.count)) {
        return NONE;
    }
    uint32_t *known = &job->frame_lenses.items[frame_index];
    if (*known > job->first_lens && *known < job->lenses.count &&
        job->lenses.items[*known].frame == frame_index) {
        return *known;
    }
    if (!array_reserve(&job->allocator, &job->lenses, 1)) {
        return NONE;
    }
    *known = job->lenses.count;
    lens *moved = &job->lenses.items[job->lenses.count];
    *moved = job->lenses.items[job->first_lens];
    const pcz_transform change = frame_change(job->world, moved->frame, frame_index);
    lens_move(moved, &change);
    moved->frame = frame_index;
    return job->lenses.count++;
}

reached_zone *walk_reach(walk *job, uint32_t index) {
    if (!job->places.items[index]) {
        const reached_zone fresh = {.zone = index,
                                    .first_beam = NONE,
                                    .rect = {1, 1, -1, -1},
                                    .shape = NONE,
                                    .merge = NONE};
        if (!array_push(&job->allocator, &job->reached, fresh)) {
            return NULL;
        }
        job->places.items[index] = job->reached.count;
    }
    return &job->reached.items[job->places.items[index] - 1];
}

/* The beam and its planes are in the frame of its lens, which need not be its zone's yet. */
bool walk_add_beam(walk *job, const beam *ray, const pcz_plane *planes) {
    const uint32_t from = job->lenses.items[ray->lens].frame;
    const uint32_t to = job->world->zones.items[ray->zone].frame;
    const uint32_t optic = from == to ? ray->lens : walk_lens_in(job, to);
    if (optic == NONE || !array_reserve(&job->allocator, &job->planes, ray->plane_count + 1) ||
        !array_reserve(&job->allocator, &job->beams, 1)) {
        return false;
    }
    reached_zone *known = walk_reach(job, ray->zone);
    if (!known) {
        return false;
    }
    const uint32_t index = job->beams.count++;
    beam *added = &job->beams.items[index];
    *added = *ray;
    added->lens = optic;
    added->shape = ray->shape == NONE ? index : ray->shape;
    added->first_plane = job->planes.count;
    added->shadow_count = 0;
    added->next_in_zone = NONE;
    added->repeat = known->beam_count++ >= 2;
    job->tangles += ray->repeat && added->repeat;
    for (uint32_t i = 0; i < ray->plane_count; i++) {
        array_put(&job->planes, planes[i]);
    }
    if (from != to) {
        const pcz_transform change = frame_change(job->world, from, to);
        added->bounds = affine_box(&change, &ray->bounds);
        for (uint32_t i = 0; i < ray->plane_count; i++) {
            job->planes.items[added->first_plane + i] = rigid_plane(&change, planes[i]);
        }
    }
    *(known->first_beam == NONE ? &known->first_beam
                                : &job->beams.items[known->last_beam].next_in_zone) = index;
    known->last_beam = index;
    known->rect = rect_union(known->rect, ray->rect);
    /* Another way in could see round an anti-portal that the whole beam does not. */
    known->whole =
        known->whole ||
        (ray->whole && !(job->uses_anti_portals && job->world->zones.items[ray->zone].anti_count));
    return true;
}

static bool expand_beam(walk *job, uint32_t index) {
    cone sight;
    sight.ray = job->beams.items[index];
    sight.index = index;
    for (uint32_t i = 0; i < sight.ray.plane_count; i++) {
        sight.planes[i] = job->planes.items[sight.ray.first_plane + i];
    }
    cone_add_caps(&sight, cone_lens(job, &sight));
    return walk_expand(job, &sight);
}

bool walk_run(walk *job) {
    for (uint32_t i = job->first_beam; i < job->beams.count; i++) {
        if (job->beams.items[i].shape != i) {
            continue;
        }
        /* All that share its planes go at once, so a zone need only remember the last that it took.
         */
        job->reached.items[job->places.items[job->beams.items[i].zone] - 1].shape = i;
        uint32_t next = job->beams.count;
        if (!expand_beam(job, i)) {
            return false;
        }
        for (; next < job->beams.count; next++) {
            if (job->beams.items[next].shape == i && !expand_beam(job, next)) {
                return false;
            }
        }
    }
    return job->merges.count == 0 || merges_run(job);
}

bool beam_meets_box(const walk *job, const beam *ray, const pcz_box *box) {
    const lens *optic = &job->lenses.items[ray->lens];
    return box_meets(&ray->bounds, box) &&
           planes_meet_box(&job->planes.items[ray->first_plane], ray->plane_count, box) &&
           planes_meet_box(optic->caps, optic->cap_count, box);
}

void walk_release(walk *job) {
    const pcz_allocator *allocator = &job->allocator;
    array_release(allocator, &job->lenses);
    array_release(allocator, &job->beams);
    array_release(allocator, &job->planes);
    array_release(allocator, &job->shadows);
    array_release(allocator, &job->reached);
    array_release(allocator, &job->dead_ends);
    array_release(allocator, &job->sightings);
    array_release(allocator, &job->legs);
    array_release(allocator, &job->places);
    array_release(allocator, &job->frame_lenses);
    array_release(allocator, &job->dead_end_marks);
    array_release(allocator, &job->merges);
    array_release(allocator, &job->merge_queue);
}
