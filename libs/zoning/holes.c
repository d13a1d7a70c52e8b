/* A cell that passes right through a doorway meets none of its wall, and so would not be cut there.
 * Each flat stretch of wall that has a hole or a notch is therefore given a guide that spans it. */
#include "base/key_map.h"
#include "geom/affine.h"
#include "zoning/finder.h"

#define LEAST_STRETCH 2.0 /* square metres, as is the next */
#define LEAST_HOLE 0.2
#define MOST_SPAN 3.0 /* of the stretch's own area */

typedef struct stretch {
    pcz_box box; /* along its plane's axes */
    double area;
} stretch;

static pcz_transform axes_of(const finder *f, const fragment *part) {
    const pcz_plane plane = f->planes.items[part->plane];
    const pcz_vec3 level = vec_cross(f->up, plane.normal);
    const pcz_vec3 across =
        vec_length2(level) > 0.01 ? vec_unit(level) : vec_perpendicular(plane.normal);
    return (pcz_transform){across, vec_cross(plane.normal, across), plane.normal,
                           vec_scale(plane.normal, -plane.offset)};
}

static bool join_at_corners(const finder *f, uint32_t *sets, key_map *first_users) {
    for (uint32_t i = 0; i < f->fragments.count; i++) {
        const fragment *part = &f->fragments.items[i];
        for (uint32_t k = 0; k < part->shape.count; k++) {
            const uint64_t key =
                corner_key(f, piece_corners(&f->fragment_pool, part->shape)[k], part->plane);
            if (!sets_join_by_key(f, sets, first_users, key, i)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_guide(finder *f, uint32_t index, const stretch *whole) {
    const fragment part = f->fragments.items[index];
    const pcz_transform axes = axes_of(f, &part);
    const pcz_vec3 half = box_half_size(&whole->box);
    const double area = 4 * half.x * half.y;
    if (area < whole->area + LEAST_HOLE || area > MOST_SPAN * whole->area) {
        return true;
    }
    pcz_vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        const pcz_vec3 corner = box_corner(&whole->box, i ^ i >> 1);
        corners[i] = affine_point(&axes, (pcz_vec3){corner.x, corner.y, 0});
    }
    const uint32_t added = f->fragments.count;
    const bool enough = fragment_add(f, corners, 4, FRAGMENT_GUIDE);
    if (f->fragments.count > added) {
        f->fragments.items[added].plane = part.plane;
    }
    return enough;
}

static pcz_status span(finder *f, block_list *scratch, key_map *first_users) {
    const uint32_t count = f->fragments.count;
    uint32_t *sets = sets_create(f, scratch, count);
    stretch *all = NEW_IN(scratch, f, stretch, count);
    NEED(f, sets && all && join_at_corners(f, sets, first_users));
    for (uint32_t i = 0; i < count; i++) {
        const fragment *part = &f->fragments.items[i];
        const pcz_transform axes = axes_of(f, part);
        stretch *whole = &all[set_root(sets, i)];
        whole->box = whole->area > 0 ? whole->box : box_nothing();
        whole->area += part->weight;
        for (uint32_t k = 0; k < part->shape.count; k++) {
            const pcz_vec3 corner = piece_corners(&f->fragment_pool, part->shape)[k];
            whole->box = box_with_point(whole->box, rigid_undo(&axes, corner));
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        NEED(f, all[i].area < LEAST_STRETCH || add_guide(f, i, &all[i]));
    }
    return PCZ_OK;
}

pcz_status holes_span(finder *f) {
    block_list scratch = {0};
    key_map first_users = {0};
    const pcz_status status = span(f, &scratch, &first_users);
    key_map_release(&f->allocator, &first_users);
    blocks_release(&scratch, &f->allocator);
    return status;
}
