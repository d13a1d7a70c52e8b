/* Drops the openings between kept zones that are no fault of the level's. */
#include "zoning/finder.h"

#define LEAST_WIDTH 0.005
#define NEAR_PORTAL 0.05 /* of its size: a portal may stand this far before its opening */
#define SMALL_AREA 0.1
#define PLUG_DEPTH 0.25

enum { PLUG_SAMPLES = 64 };

static bool has_exact_side(const finder *f, const found_portal *leak) {
    return f->kept.items[leak->labels[0]].exact || f->kept.items[leak->labels[1]].exact;
}

/* It may stand a little off the portal's plane, but not beside its outline. An exact volume was cut
 * by other planes than these, so a scrap of its boundary may. */
static bool hugs(const finder *f, const found_portal *leak, const pcz_portal_place *place) {
    const double depth = NEAR_PORTAL * box_diagonal(place->bounds);
    const bool is_scrap = leak->open_area < SMALL_AREA && has_exact_side(f, leak);
    const double rim = is_scrap ? depth : (LEAST_WIDTH + 2 * f->tolerance) * f->metre;
    for (uint32_t i = 0; i < leak->shape.count; i++) {
        const pcz_vec3 corner = world_point(f, piece_corners(&f->portal_pool, leak->shape)[i]);
        const double height = plane_distance(&place->plane, corner);
        if (fabs(height) > depth ||
            polygon_point_distance2(place->corners, place->corner_count, place->plane.normal,
                                    vec_along(corner, place->plane.normal, -height)) > rim * rim) {
            return false;
        }
    }
    return true;
}

/* By a box or a sphere round one zone, or by a polygon that stands a little way off. */
static pcz_status find_cover(finder *f, const found_portal *leak, bool *covered) {
    const pcz_world *world = f->desc->world;
    const int own = leak->labels[0] == OUTDOORS;
    const pcz_zone zone = f->kept.items[leak->labels[own]].zone;
    uint32_t count = 0;
    pcz_zone_portals(world, zone, NULL, 0, &count);
    const size_t size = count * sizeof(pcz_portal);
    pcz_portal *sides = memory_allocate(&f->allocator, size);
    NEED(f, sides);
    pcz_zone_portals(world, zone, sides, count, &count);
    for (uint32_t i = 0; i < count && !*covered; i++) {
        pcz_portal_info info;
        pcz_portal_place place;
        *covered = pcz_portal_get(world, sides[i], &info) == PCZ_OK &&
                   info.desc.target.bits == f->kept.items[leak->labels[!own]].zone.bits &&
                   pcz_portal_world_place(world, sides[i], &place) == PCZ_OK &&
                   (place.kind != PCZ_SHAPE_POLYGON || hugs(f, leak, &place));
    }
    memory_release(&f->allocator, sides, size);
    return PCZ_OK;
}

/* By something too small to have been taken for a wall. */
static bool is_plugged(const finder *f, const found_portal *leak) {
    const pcz_vec3 *corners = piece_corners(&f->portal_pool, leak->shape);
    const pcz_vec3 step =
        vec_scale(vec_unit(polygon_area_normal(corners, leak->shape.count)), PLUG_DEPTH);
    uint64_t random = 0;
    for (uint32_t i = 0; i < PLUG_SAMPLES; i++) {
        const uint32_t k = 1 + i * (leak->shape.count - 2) / PLUG_SAMPLES;
        const pcz_vec3 point =
            triangle_point((pcz_vec3[]){corners[0], corners[k], corners[k + 1]}, &random);
        double t = 2;
        if (triangles_cast(f, vec_sub(point, step), step, &t) == NONE) {
            return false;
        }
    }
    return true;
}

/* An exact volume ends at its openings. Behind the walls, where its claim is weak, a cut may stray
 * from there to some crack that has the same zone on both sides. */
static bool is_off_exact_volume(const finder *f, const found_portal *leak) {
    const pcz_vec3 center = piece_center(&f->portal_pool, leak->shape);
    const pcz_vec3 normal = vec_unit(
        polygon_area_normal(piece_corners(&f->portal_pool, leak->shape), leak->shape.count));
    pcz_zone sides[2] = {{0}, {0}};
    for (int i = 0; i < 2; i++) {
        const pcz_vec3 point = vec_along(center, normal, (i ? -4 : 4) * f->tolerance);
        pcz_world_locate(f->desc->world, world_point(f, point), &sides[i]);
    }
    return has_exact_side(f, leak) && leak->open_area < SMALL_AREA &&
           sides[0].bits == sides[1].bits;
}

static pcz_status judge(finder *f, const found_portal *leak, bool *harmless) {
    const uint32_t *labels = leak->labels;
    if (labels[0] >= f->kept.count || labels[1] >= f->kept.count ||
        (leads_to_solid(f, leak) && outdoors_is_sealed(f) && !f->only_leaks)) {
        return PCZ_OK;
    }
    const double length = box_diagonal(piece_bounds(&f->portal_pool, leak->shape));
    *harmless = leak->open_area < greater(LEAST_WIDTH, 2 * f->tolerance) * length ||
                f->kept.items[labels[0]].ignored || f->kept.items[labels[1]].ignored ||
                is_plugged(f, leak) || is_off_exact_volume(f, leak);
    return *harmless ? PCZ_OK : find_cover(f, leak, harmless);
}

pcz_status leaks_sift(finder *f) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < f->portals.count; i++) {
        bool harmless = false;
        TRY(judge(f, &f->portals.items[i], &harmless));
        f->portals.items[kept] = f->portals.items[i];
        kept += !harmless;
    }
    f->portals.count = kept;
    return PCZ_OK;
}
