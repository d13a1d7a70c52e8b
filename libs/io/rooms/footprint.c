/* The hull of an L-shaped room bridges the notch between its arms, and takes in whatever stands
 * there. This cuts such notches out again, as seen from above.
 *
 * A point just inside a side of the hull, with nothing of the room above or below it, is in a
 * notch. The notch is then fenced in by a plane at the nearest triangle, another at the nearest
 * that the first has not shut out, and so on. So nothing that is cut away has any of the room's
 * meshes in it. */
#include "io/rooms/survey.h"

enum { MOST_FENCES = 8, MOST_TRIANGLES = 1 << 22, FLOOR_GRID = 6, HEADINGS = 8 };

#define LEAST_NOTCH 0.02 /* of the room's width, from the point to the nearest triangle */
#define LEAST_FLOOR 0.3  /* of the hull's plan, for a room to count as having a floor */

typedef struct carver {
    const room_survey *s;
    uint32_t room;
    const hull *wrapped;
    double width;
    uint64_t triangles_left;
} carver;

typedef struct notch {
    pcz_vec3 seed;
    uint32_t count;
    pcz_plane fences[MOST_FENCES]; /* facing the seed */
    pcz_vec3 nearest;
} notch;

static bool is_fabric(const room_survey *s, uint32_t index, uint32_t node) {
    return s->doc->nodes.items[node].mesh && s->nodes[node].room == index &&
           s->nodes[node].role != ROLE_BOUND && !s->nodes[node].stray;
}

/* A doorway may be its neighbour's portal, and closes the room all the same. */
static bool meets_room(const carver *job, pcz_vec3 from, pcz_vec3 step, double start,
                       bool any_portal) {
    const room_survey *s = job->s;
    tree_search search;
    tree_search_begin_ray(&search, &s->mesh_boxes, from, step, start, 1);
    for (uint32_t node = 0; tree_search_next(&search, &node);) {
        double end = 1;
        const bool counts =
            is_fabric(s, job->room, node) || (any_portal && s->nodes[node].role == ROLE_PORTAL);
        if (counts && mesh_cast_placed(s->doc->nodes.items[node].mesh, &s->nodes[node].transform,
                                       from, step, start, &end)) {
            return true;
        }
    }
    return false;
}

static bool column_meets_room(const carver *job, pcz_vec3 point) {
    return meets_room(job, point, (pcz_vec3){0, box_diagonal(job->wrapped->box), 0}, -1, false);
}

static bool has_floor(const carver *job) {
    const pcz_box *box = &job->wrapped->box;
    uint32_t covered = 0;
    for (uint32_t i = 0; i < FLOOR_GRID * FLOOR_GRID; i++) {
        const uint32_t row = i / FLOOR_GRID;
        const pcz_vec3 share = {(i % FLOOR_GRID + 0.5) / FLOOR_GRID, 0.5, (row + 0.5) / FLOOR_GRID};
        covered +=
            column_meets_room(job, vec_add(box->min, vec_mul(vec_sub(box->max, box->min), share)));
    }
    return covered >= LEAST_FLOOR * FLOOR_GRID * FLOOR_GRID / 2;
}

static bool is_walled_in(const carver *job, pcz_vec3 point) {
    const double reach = box_diagonal(job->wrapped->box);
    for (int i = 0; i < HEADINGS; i++) {
        const double angle = 2 * PI * (i + 0.3) / HEADINGS;
        if (!meets_room(job, point, (pcz_vec3){reach * cos(angle), 0, reach * sin(angle)}, 0,
                        true)) {
            return false;
        }
    }
    return true;
}

static pcz_vec3 from_above(pcz_vec3 point) {
    return (pcz_vec3){point.x, 0, point.z};
}

static bool is_fenced_off(const notch *gap, const pcz_vec3 *points, uint32_t count,
                          double tolerance) {
    for (uint32_t i = 0; i < gap->count; i++) {
        if (points_interval(points, count, &gap->fences[i]).to <= tolerance) {
            return true;
        }
    }
    return false;
}

static void approach_triangle(const pcz_vec3 corners[3], pcz_vec3 seed, pcz_vec3 *nearest,
                              double *least) {
    for (uint32_t i = 0; i < 3; i++) {
        const pcz_vec3 edge = vec_sub(corners[(i + 1) % 3], corners[i]);
        const double along =
            vec_dot(vec_sub(seed, corners[i]), edge) / (vec_length2(edge) + 1e-300);
        const pcz_vec3 point = vec_along(corners[i], edge, clamp(along, 0, 1));
        if (vec_distance(point, seed) < *least) {
            *least = vec_distance(point, seed);
            *nearest = point;
        }
    }
}

static void approach_node(carver *job, const notch *gap, uint32_t node, pcz_vec3 *nearest,
                          double *least) {
    const pcz_mesh *mesh = job->s->doc->nodes.items[node].mesh;
    job->triangles_left -=
        job->triangles_left < mesh->triangle_count ? job->triangles_left : mesh->triangle_count;
    for (const pcz_surface *s = mesh->surfaces;
         job->triangles_left && s < mesh->surfaces + mesh->surface_count; s++) {
        for (uint32_t i = 0; i < s->triangle_count; i++) {
            pcz_vec3 corners[3];
            for (uint32_t k = 0; k < 3; k++) {
                corners[k] = from_above(
                    affine_point(&job->s->nodes[node].transform, surface_corner(s, i, k)));
            }
            if (!is_fenced_off(gap, corners, 3, 1e-5 * job->width)) {
                approach_triangle(corners, gap->seed, nearest, least);
            }
        }
    }
}

/* False if the notch is slight, or has too many sides to be worth cutting. */
static bool fence_in(carver *job, notch *gap) {
    const room_survey *s = job->s;
    for (;;) {
        pcz_vec3 nearest = gap->seed;
        double least = INFINITY;
        for (uint32_t node = s->rooms.items[job->room].first_mesh; node != NONE;
             node = s->nodes[node].next_in_room) {
            const pcz_box plan = {from_above(s->nodes[node].box.min),
                                  from_above(s->nodes[node].box.max)};
            if (is_fabric(s, job->room, node) && box_distance2(&plan, gap->seed) < least * least) {
                approach_node(job, gap, node, &nearest, &least);
            }
        }
        if (isinf(least) || job->triangles_left == 0) {
            return gap->count > 0 && job->triangles_left > 0;
        }
        if (gap->count == MOST_FENCES || least < LEAST_NOTCH * job->width) {
            return false;
        }
        gap->nearest = gap->count == 0 ? nearest : gap->nearest;
        gap->fences[gap->count++] = plane_through(nearest, vec_unit(vec_sub(gap->seed, nearest)));
    }
}

/* The hull from above, as a polygon in the plane y = 0. */
static void plan_of(const hull *wrapped, polygon *out) {
    const pcz_box *box = &wrapped->box;
    const pcz_vec3 corners[4] = {{box->min.x, 0, box->min.z},
                                 {box->min.x, 0, box->max.z},
                                 {box->max.x, 0, box->max.z},
                                 {box->max.x, 0, box->min.z}};
    polygon_set(out, corners, 4);
    const uint32_t count = wrapped->corner_count;
    for (uint32_t i = 0; count > 0 && i < count * count; i++) {
        const pcz_vec3 from = from_above(wrapped->corners[i / count]);
        const pcz_vec3 edge = vec_sub(from_above(wrapped->corners[i % count]), from);
        const pcz_plane side = plane_through(from, vec_unit((pcz_vec3){edge.z, 0, -edge.x}));
        const double tolerance = 1e-9 * box_diagonal(*box);
        if (!vec_is_zero(side.normal) &&
            points_interval(wrapped->corners, wrapped->corner_count, &side).from >= -tolerance &&
            points_interval(out->points, out->count, &side).from < -tolerance) {
            polygon_clip(out, &side, 0);
        }
    }
}

static bool part_has_area(const carver *job, const pcz_plane *planes, uint32_t count) {
    polygon plan;
    plan_of(job->wrapped, &plan);
    return polygon_meets_planes(plan.points, plan.count, planes, count, -1e-3 * job->width);
}

/* Each part gives way to what of it is behind each fence. Those overlap, which does no harm. */
static void cut_out(const carver *job, const notch *gap, footprint *plan) {
    footprint next = {0};
    for (uint32_t part = 0; part < plan->part_count; part++) {
        const uint32_t size = plan->sizes[part];
        pcz_plane planes[MOST_PART_PLANES + MOST_FENCES];
        memcpy(planes, plan->planes[part], size * sizeof *planes);
        memcpy(planes + size, gap->fences, gap->count * sizeof *planes);
        const bool is_cut = part_has_area(job, planes, size + gap->count);
        for (uint32_t i = 0; i < (is_cut ? gap->count : 1); i++) {
            planes[size] = plane_scale(gap->fences[i], -1);
            if (is_cut && !part_has_area(job, planes, size + 1)) {
                continue;
            }
            if (next.part_count == MOST_FOOTPRINT_PARTS || size == MOST_PART_PLANES) {
                return;
            }
            next.sizes[next.part_count] = size + is_cut;
            memcpy(next.planes[next.part_count++], planes, (size + is_cut) * sizeof *planes);
        }
    }
    *plan = next.part_count > 0 ? next : *plan;
}

static bool footprint_holds(const footprint *plan, pcz_vec3 point) {
    for (uint32_t part = 0; part < plan->part_count; part++) {
        if (planes_meet_box(plan->planes[part], plan->sizes[part], &(pcz_box){point, point})) {
            return true;
        }
    }
    return false;
}

/* The open side of a room that has no floor looks just like a notch, so there must be a sign that
 * the room is behind the fence: a floor, or walls all round. */
static bool room_is_behind(const carver *job, const notch *gap, double height) {
    pcz_vec3 behind = vec_along(gap->nearest, gap->fences[0].normal, -0.1 * job->width);
    behind.y = height;
    return is_walled_in(job, behind) || (has_floor(job) && column_meets_room(job, behind));
}

void room_find_footprint(const room_survey *s, uint32_t index, const hull *wrapped,
                         footprint *out) {
    const pcz_vec3 half = box_half_size(&wrapped->box);
    carver job = {s, index, wrapped, 2 * lesser(half.x, half.z), MOST_TRIANGLES};
    out->part_count = 1;
    out->sizes[0] = 0;
    for (const hull_face *face = wrapped->faces; face < wrapped->faces + wrapped->face_count;
         face++) {
        if (!face->live || fabs(face->plane.normal.y) > 0.5) {
            continue;
        }
        const pcz_vec3 *corners = wrapped->corners;
        const pcz_vec3 middle =
            vec_scale(vec_add(vec_add(corners[face->corners[0]], corners[face->corners[1]]),
                              corners[face->corners[2]]),
                      1.0 / 3);
        const pcz_vec3 inside = vec_along(middle, face->plane.normal, -0.005 * job.width);
        notch gap = {.seed = from_above(inside)};
        if (footprint_holds(out, gap.seed) && !column_meets_room(&job, inside) &&
            fence_in(&job, &gap) && room_is_behind(&job, &gap, box_center(&wrapped->box).y)) {
            cut_out(&job, &gap, out);
        }
    }
}
