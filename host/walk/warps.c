/* Going on through the warps that a walk has sighted, each with a lens carried by the warp. */
#include "trace/warp.h"
#include "walk/cone.h"
#include "world/frame.h"

warp_leg walk_leg(const portal_walk *walk, const walk_lens *lens) {
    return lens->leg ? walk->legs.items[lens->leg - 1] : (warp_leg){affine_identity(), 0};
}

static bool start_beyond_exit(portal_walk *walk, walk_beam root, const pcz_plane *planes) {
    if (!walk->ignores_portals) {
        const placed_portal *gates = walk->world->gates.items;
        for (const placed_portal *exit = warp_exit(walk->world, &gates[root.gate]);;
             exit = &gates[exit->next]) {
            root.zone = exit->zone; /* its own, then each cabin that is partly through it */
            const bool added = walk_add_beam(walk, &root, planes);
            if (!added || exit->next == NONE) {
                return added;
            }
        }
    }
    for (root.zone = 0; root.zone < walk->world->zones.count; root.zone++) {
        if ((walk->world->zones.items[root.zone].head.state & PUBLISHED) &&
            !walk_add_beam(walk, &root, planes)) {
            return false;
        }
    }
    return true;
}

static bool start_sighting(portal_walk *walk, const portal_walk *source, walk_beam root,
                           const pcz_transform *change) {
    pcz_plane planes[MOST_BEAM_SIDES + 1];
    for (uint32_t i = 0; i < root.plane_count; i++) {
        planes[i] = rigid_plane(change, source->planes.items[root.first_plane + i]);
    }
    root.lens = walk->first_lens;
    root.parent = walk == source ? root.parent : NONE;
    root.depth = 0;
    root.bounds = affine_box(change, &root.bounds);
    return start_beyond_exit(walk, root, planes);
}

bool walk_follow_sighting(portal_walk *walk, portal_walk *source, uint32_t first) {
    const pcz_world *world = walk->world;
    const walk_beam seen = source->sightings.items[first];
    const placed_portal *gate = &world->gates.items[seen.gate];
    const pcz_transform warp = warp_in_world(world, gate);
    walk_lens moved = source->lenses.items[seen.lens];
    const pcz_transform change = affine_compose(&warp, frame_world(world, moved.frame));
    const warp_leg before = walk_leg(source, &moved);
    const warp_leg leg = {affine_compose(&warp, &before.warp), before.depth + 1};
    walk_lens *lens = array_push(&walk->allocator, &walk->legs, leg) ? walk_next_lens(walk) : NULL;
    if (!lens) {
        return false;
    }
    lens_move(&moved, &change);
    moved.frame = WORLD_FRAME;
    moved.leg = walk->legs.count;
    *lens = moved;
    for (uint32_t i = first; i < source->sightings.count; i++) {
        const walk_beam other = source->sightings.items[i];
        if (other.gate == seen.gate && other.lens == seen.lens) {
            source->sightings.items[i].gate = NONE;
            if (!start_sighting(walk, source, other, &change)) {
                return false;
            }
        }
    }
    return walk_run(walk);
}

bool walk_follow_warps(portal_walk *walk) {
    for (uint32_t i = 0; i < walk->sightings.count; i++) {
        const walk_beam *seen = &walk->sightings.items[i];
        if (seen->gate == NONE) {
            continue;
        }
        if (walk->legs.count == PCZ_MAX_WARPS ||
            walk_leg(walk, &walk->lenses.items[seen->lens]).depth == PCZ_MAX_WARP_DEPTH) {
            walk->cut_short = true;
        } else if (!walk_follow_sighting(walk, walk, i)) {
            return false;
        }
    }
    return true;
}
