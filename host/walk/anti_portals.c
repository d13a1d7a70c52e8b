/* Anti-portals. Each hides by itself: two that meet do not hide what is behind their seam. */
#include "walk/cone.h"
#include "world/gates.h"

enum { MOST_SHADOWS = 16 };

typedef struct occluder {
    const placed_portal *gate;
    double size; /* as it appears */
} occluder;

/* An object that is not drawn hides nothing. A mere pivot is never drawn, so it does not count. */
static bool is_masked_out(const portal_walk *walk, const placed_portal *gate) {
    const node_record *node = gate->node == NONE ? NULL : &walk->world->nodes.items[gate->node];
    return node && (node->head.state & NODE_BOUNDED) && !(node->mask & walk->mask);
}

static uint32_t find_largest(portal_walk *walk, const beam_cone *cone, occluder *largest) {
    const walk_lens *lens = cone_lens(walk, cone);
    uint32_t count = 0;
    EACH_GATE_WHERE (walk->world, &walk->world->zones.items[cone->beam.zone].anti_portals,
                     &cone->beam.bounds, cone_meets_box, cone, gate) {
        if ((gate->stops & walk->channels) || is_masked_out(walk, gate)) {
            continue;
        }
        const double distance = lens->parallel ? 1 : vec_distance(gate->opening.center, lens->eye);
        const occluder next = {gate, gate->opening.radius / (distance + gate->opening.tolerance)};
        uint32_t at = count;
        for (; at > 0 && largest[at - 1].size < next.size; at--) {
            largest[at] = largest[at - 1];
        }
        largest[at] = next;
        walk->widened = walk->widened || count == MOST_SHADOWS;
        count += count < MOST_SHADOWS;
    }
    return count;
}

/* Only the part that is drawn can hide anything: not what is before the entry or outside a cap. */
static bool drawn_part(const beam_cone *cone, const walk_lens *lens, const portal_opening *opening,
                       pcz_plane *cutters, polygon *part) {
    uint32_t count = 0;
    if (cone->beam.plane_count > cone->beam.side_count) {
        cutters[count] = cone->planes[cone->beam.side_count];
        cutters[count++].offset += opening->tolerance;
    }
    for (uint32_t i = 0; i < lens->cap_count; i++) {
        cutters[count++] = lens->caps[i];
    }
    polygon_set(part, opening->corners, opening->corner_count);
    for (uint32_t i = 0; i < count; i++) {
        if (!polygon_clip(part, &cutters[i], (int32_t)i)) {
            return false;
        }
    }
    return true;
}

static bool cast_shadow(portal_walk *walk, const beam_cone *cone, const placed_portal *gate) {
    const walk_lens *lens = cone_lens(walk, cone);
    const portal_opening *opening = &gate->opening;
    const double facing = lens_facing(lens, &opening->plane);
    pcz_plane cutters[1 + MOST_CAPS];
    polygon part;
    if (fabs(facing) <= (lens->parallel ? 1e-6 : opening->tolerance) ||
        !drawn_part(cone, lens, opening, cutters, &part)) {
        return true;
    }
    if (!array_reserve(&walk->allocator, &walk->planes, part.count + 1)) {
        return false;
    }
    const double turn = facing > 0 ? 1 : -1;
    const pcz_plane face = plane_scale(opening->plane, turn);
    pcz_plane *planes = &walk->planes.items[walk->planes.count];
    planes[0] = plane_scale(face, -1);
    planes[0].offset -= opening->tolerance;
    for (uint32_t i = 0; i < part.count; i++) {
        /* Here a missing plane would hide more, so the whole shadow goes instead. */
        if (!edge_plane(lens, opening, &face, turn, cutters, 0, part.edges[i], &planes[i + 1])) {
            return true;
        }
    }
    const occluder_volume cast = {(uint32_t)(gate - walk->world->gates.items), walk->planes.count,
                                  part.count + 1};
    walk->planes.count += cast.plane_count;
    return array_push(&walk->allocator, &walk->occluders, cast);
}

bool occluders_find(portal_walk *walk, beam_cone *cone) {
    occluder largest[MOST_SHADOWS + 1];
    const uint32_t count = find_largest(walk, cone, largest);
    cone->beam.first_occluder = walk->occluders.count;
    for (uint32_t i = 0; i < count; i++) {
        if (!cast_shadow(walk, cone, largest[i].gate)) {
            return false;
        }
    }
    cone->beam.occluder_count = walk->occluders.count - cone->beam.first_occluder;
    walk->beams.items[cone->index].first_occluder = cone->beam.first_occluder;
    walk->beams.items[cone->index].occluder_count = cone->beam.occluder_count;
    return true;
}

uint32_t occluders_hide(const portal_walk *walk, const walk_beam *beam, const pcz_vec3 *points,
                        uint32_t count) {
    for (uint32_t i = 0; i < beam->occluder_count; i++) {
        const occluder_volume *cast = &walk->occluders.items[beam->first_occluder + i];
        const pcz_plane *planes = &walk->planes.items[cast->first_plane];
        uint32_t passed = 0;
        while (passed < cast->plane_count &&
               points_interval(points, count, &planes[passed]).from >= 0) {
            passed++;
        }
        if (passed == cast->plane_count) {
            return cast->gate;
        }
    }
    return NONE;
}

uint32_t beam_occluder_of(const portal_walk *walk, const walk_beam *beam, const pcz_box *box,
                          uint32_t owner) {
    const pcz_world *world = walk->world;
    for (uint32_t i = 0; i < beam->occluder_count; i++) {
        const occluder_volume *cast = &walk->occluders.items[beam->first_occluder + i];
        const pcz_plane *planes = &walk->planes.items[cast->first_plane];
        uint32_t passed = 0;
        while (passed < cast->plane_count && plane_box_back(&planes[passed], box) >= 0) {
            passed++;
        }
        if (passed == cast->plane_count &&
            (owner == NONE || world->gates.items[cast->gate].node != owner)) {
            return cast->gate;
        }
    }
    return NONE;
}
