/* Going on through the warps that a walk has sighted, each with a lens carried by the warp. */
#include "scene/frame.h"
#include "scene/warp.h"
#include "vis/cone.h"

bool walk_note_sighting(walk *job, const beam *ray, const pcz_plane *planes) {
    if (!array_reserve(&job->allocator, &job->planes, ray->plane_count) ||
        !array_push(&job->allocator, &job->sightings, *ray)) {
        return false;
    }
    job->sightings.items[job->sightings.count - 1].first_plane = job->planes.count;
    for (uint32_t i = 0; i < ray->plane_count; i++) {
        array_put(&job->planes, planes[i]);
    }
    return true;
}

warp_leg walk_leg(const walk *job, const lens *optic) {
    return optic->leg ? job->legs.items[optic->leg - 1] : (warp_leg){affine_identity(), 0};
}

static bool start_beyond_exit(walk *job, beam root, const pcz_plane *planes) {
    if (!job->ignores_portals) {
        return walk_add_beam(job, &root, planes);
    }
    for (root.zone = 0; root.zone < job->world->zones.count; root.zone++) {
        if ((job->world->zones.items[root.zone].head.state & PUBLISHED) &&
            !walk_add_beam(job, &root, planes)) {
            return false;
        }
    }
    return true;
}

static bool start_sighting(walk *job, const walk *source, beam root, const pcz_transform *change) {
    pcz_plane planes[MOST_BEAM_SIDES + 1];
    for (uint32_t i = 0; i < root.plane_count; i++) {
        planes[i] = rigid_plane(change, source->planes.items[root.first_plane + i]);
    }
    root.lens = job->first_lens;
    root.parent = job == source ? root.parent : NONE;
    root.depth = 0;
    root.bounds = affine_box(change, &root.bounds);
    return start_beyond_exit(job, root, planes);
}

bool walk_follow_sighting(walk *job, walk *source, uint32_t first) {
    const pcz_world *world = job->world;
    const beam seen = source->sightings.items[first];
    const gate *door = &world->gates.items[seen.gate];
    const pcz_transform warp = warp_in_world(world, door);
    lens moved = source->lenses.items[seen.lens];
    const pcz_transform change = affine_compose(&warp, frame_world(world, moved.frame));
    const warp_leg before = walk_leg(source, &moved);
    const warp_leg leg = {affine_compose(&warp, &before.warp), before.depth + 1};
    lens *optic = array_push(&job->allocator, &job->legs, leg) ? walk_next_lens(job) : NULL;
    if (!optic) {
        return false;
    }
    lens_move(&moved, &change);
    moved.frame = WORLD_FRAME;
    moved.leg = job->legs.count;
    *optic = moved;
    for (uint32_t i = first; i < source->sightings.count; i++) {
        const beam other = source->sightings.items[i];
        if (other.gate == seen.gate && other.lens == seen.lens) {
            source->sightings.items[i].gate = NONE;
            if (!start_sighting(job, source, other, &change)) {
                return false;
            }
        }
    }
    return walk_run(job);
}

bool walk_run_through_warps(walk *job) {
    if (!walk_run(job)) {
        return false;
    }
    for (uint32_t i = 0; i < job->sightings.count; i++) {
        const beam *seen = &job->sightings.items[i];
        if (seen->gate == NONE) {
            continue;
        }
        if (job->legs.count == PCZ_MAX_WARPS ||
            walk_leg(job, &job->lenses.items[seen->lens]).depth == PCZ_MAX_WARP_DEPTH) {
            job->cut_short = true;
        } else if (!walk_follow_sighting(job, job, i)) {
            return false;
        }
    }
    return true;
}
