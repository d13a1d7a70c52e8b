/* A compiled map has faces between its rooms and its solid space that are never drawn, as at the
 * sky. Most show nothing. If one shows another room, the solid is open space like any other. */
#include "zoning/sight_lines.h"

#define PROBE 0.01 /* off an opening: past any sliver that was given to the wrong side */

enum { LINES_PER_GAP = 768 };

/* Where slivers are stacked, an opening may have the same zone on both sides, or have them the
 * wrong way round. Another in the stack then has them right. */
static bool parts_volumes_at(const finder *f, const opening *way, pcz_vec3 point) {
    const pcz_vec3 normal = f->planes.items[way->plane].normal;
    pcz_zone sides[2] = {{0}, {0}};
    for (int i = 0; i < 2; i++) {
        const pcz_vec3 probe = vec_along(point, normal, i ? -PROBE : PROBE);
        pcz_world_locate(f->desc->world, world_point(f, probe), &sides[i]);
    }
    return sides[0].bits != sides[1].bits &&
           (sides[0].bits != f->kept.items[opening_label(f, way, 1)].zone.bits ||
            sides[1].bits != f->kept.items[opening_label(f, way, 0)].zone.bits);
}

static bool parts_volumes(const finder *f, const opening *way) {
    for (uint32_t i = 0; i < way->piece_count; i++) {
        const piece shape = f->open_pieces.items[way->first_piece + i];
        const pcz_vec3 center = piece_center(&f->open_pool, shape);
        for (uint32_t k = 0; k <= shape.count; k++) {
            const pcz_vec3 corner = piece_corners(&f->open_pool, shape)[k % shape.count];
            if (parts_volumes_at(f, way, vec_lerp(center, corner, k ? 0.8 : 0))) {
                return true;
            }
        }
    }
    return false;
}

void undrawn_mark_slivers(finder *f) {
    for (opening *way = f->openings.items; way < f->openings.items + f->openings.count; way++) {
        way->is_idle = opening_is_border(f, way) && !parts_volumes(f, way);
    }
}

static pcz_vec3 point_in_portal(const finder *f, const found_portal *gap, uint64_t *random) {
    const pcz_vec3 *corners = piece_corners(&f->portal_pool, gap->shape);
    const uint32_t k = 1 + (uint32_t)(random_share(random) * (gap->shape.count - 2));
    return triangle_point((pcz_vec3[]){corners[0], corners[k], corners[k + 1]}, random);
}

/* At another gap, or at a triangle, which may stand in the solid. */
static pcz_vec3 draw_aim(const finder *f, uint64_t *random) {
    const double share = 2 * random_share(random);
    if (share < 1) {
        return point_in_portal(f, &f->portals.items[(uint32_t)(share * f->portals.count)], random);
    }
    pcz_vec3 corners[3];
    triangle_get(f, (uint32_t)((share - 1) * f->desc->triangle_count), corners);
    return triangle_point(corners, random);
}

static bool shows_something(const finder *f, const found_portal *gap) {
    const uint32_t room = gap->labels[0] ^ gap->labels[1] ^ OUTDOORS;
    const pcz_vec3 normal =
        vec_unit(polygon_area_normal(piece_corners(&f->portal_pool, gap->shape), gap->shape.count));
    uint64_t random = room;
    for (uint32_t i = 0; i < LINES_PER_GAP; i++) {
        const pcz_vec3 point = point_in_portal(f, gap, &random);
        const pcz_vec3 step = vec_unit(vec_sub(draw_aim(f, &random), point));
        const pcz_vec3 eye = vec_along(point, step, -PROBE);
        if (f->cells[tree_locate(f, 0, eye)].label != room) {
            continue;
        }
        double t = REACH;
        const uint32_t hit = triangles_cast(f, eye, step, &t);
        /* What is met right at the gap is its cover, too small to be taken for a wall. */
        if (hit != NONE && (t - PROBE) * fabs(vec_dot(step, normal)) > PROBE &&
            triangle_faces(f, hit, step) &&
            sight_line_strays(f, eye, vec_along(eye, step, t - 2 * f->tolerance))) {
            return true;
        }
    }
    return false;
}

/* The leaks are the gaps that show something. If there is one, all the gaps get portals, since
 * sampled lines cannot prove that any of the rest is blind. */
pcz_status undrawn_sift(finder *f) {
    bool *is_blind = FINDER_NEW(f, bool, f->portals.count);
    NEED(f, is_blind);
    for (uint32_t i = 0; i < f->portals.count; i++) {
        TRY(finder_report(f, "looking through gaps", (double)i / f->portals.count));
        const found_portal *gap = &f->portals.items[i];
        is_blind[i] = leads_to_solid(f, gap) && !shows_something(f, gap);
        if (leads_to_solid(f, gap) && !is_blind[i] && !f->only_leaks) {
            return PCZ_OK;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < f->portals.count; i++) {
        f->portals.items[kept] = f->portals.items[i];
        kept += !is_blind[i];
    }
    f->portals.count = kept;
    for (cell *each = f->cells; !f->has_ways_out && each < f->cells + f->cell_count; each++) {
        each->label = each->label == OUTDOORS ? SOLID : each->label;
    }
    return PCZ_OK;
}
