#include "io/rooms/outline.h"

#include <pcz/portal.h>

#include <stdlib.h>

/* As fractions of the outline's size. */
#define BEND_TOLERANCE 2e-3
#define CORNER_TOLERANCE 1e-5

typedef struct triangle {
    pcz_vec3 corners[3];
    pcz_vec3 normal; /* as long as its area */
} triangle;

typedef struct flat_point {
    double u, v;
} flat_point;

static triangle *list_triangles(arena *memory, const pcz_mesh *mesh,
                                const pcz_transform *transform) {
    triangle *all = ARENA_NEW(memory, triangle, mesh->triangle_count), *next = all;
    const double facing = affine_determinant(transform) < 0 ? -0.5 : 0.5;
    for (uint32_t s = 0; all && s < mesh->surface_count; s++) {
        for (uint32_t t = 0; t < mesh->surfaces[s].triangle_count; t++, next++) {
            pcz_vec3 *corners = next->corners;
            for (uint32_t i = 0; i < 3; i++) {
                corners[i] = affine_point(transform, surface_corner(&mesh->surfaces[s], t, i));
            }
            next->normal = vec_scale(triangle_normal(corners[0], corners[1], corners[2]), facing);
        }
    }
    return all;
}

static triangle largest_of(const triangle *all, uint32_t count) {
    const triangle *largest = all;
    for (const triangle *next = all; next < all + count; next++) {
        largest = vec_length(next->normal) > 1.001 * vec_length(largest->normal) ? next : largest;
    }
    return *largest;
}

static int compare_points(const void *first, const void *second) {
    const flat_point *a = first, *b = second;
    return a->u != b->u ? (a->u > b->u) - (a->u < b->u) : (a->v > b->v) - (a->v < b->v);
}

/* Twice the area of the triangle, and positive if it turns left. */
static double turn(flat_point a, flat_point b, flat_point c) {
    return (b.u - a.u) * (c.v - a.v) - (b.v - a.v) * (c.u - a.u);
}

/* Andrew's monotone chain. `ring` has room for twice the count. */
static size_t wrap(flat_point *points, size_t count, flat_point *ring) {
    qsort(points, count, sizeof *points, compare_points);
    size_t size = 0;
    for (size_t half = 0; half < 2; half++, size--) {
        const size_t start = size;
        for (size_t i = 0; i < count; i++) {
            const flat_point next = points[half ? count - 1 - i : i];
            while (size >= start + 2 && turn(ring[size - 2], ring[size - 1], next) <= 0) {
                size--;
            }
            ring[size++] = next;
        }
    }
    return size;
}

/* Drops corners that are only rounding along a straight edge. */
static size_t straighten(flat_point *ring, size_t count, double tolerance) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const flat_point before = ring[kept ? kept - 1 : count - 1], after = ring[(i + 1) % count];
        const double base = hypot(after.u - before.u, after.v - before.v);
        if (turn(before, ring[i], after) > tolerance * base) {
            ring[kept++] = ring[i];
        }
    }
    return kept;
}

/* Replaces a ring that has too many corners with the crossings of tangents all round it. */
static void circumscribe(flat_point *ring, size_t count) {
    const double step = 2 * PI / PCZ_MAX_CORNERS;
    double reach[PCZ_MAX_CORNERS];
    for (uint32_t side = 0; side < PCZ_MAX_CORNERS; side++) {
        reach[side] = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            reach[side] =
                greater(reach[side], ring[i].u * cos(side * step) + ring[i].v * sin(side * step));
        }
    }
    for (uint32_t side = 0; side < PCZ_MAX_CORNERS; side++) {
        const double cosine = cos(side * step), sine = sin(side * step);
        const double along =
            (reach[(side + 1) % PCZ_MAX_CORNERS] - reach[side] * cos(step)) / sin(step);
        ring[side] =
            (flat_point){reach[side] * cosine - along * sine, reach[side] * sine + along * cosine};
    }
}

static size_t fit_corner_limit(flat_point *ring, size_t count, bool outward, double tolerance) {
    if (count <= PCZ_MAX_CORNERS) {
        return count;
    }
    if (outward) {
        circumscribe(ring, count);
    }
    for (size_t i = 0; !outward && i < PCZ_MAX_CORNERS; i++) {
        ring[i] = ring[i * count / PCZ_MAX_CORNERS];
    }
    return straighten(ring, PCZ_MAX_CORNERS, tolerance);
}

/* The mean facing. Triangles that face away count as turned, so a thin slab works too. */
static pcz_vec3 facing_of(const triangle *all, uint32_t count) {
    const pcz_vec3 leading = vec_unit(largest_of(all, count).normal);
    pcz_vec3 sum = {0};
    for (const triangle *next = all; next < all + count; next++) {
        const double agreement = vec_dot(vec_unit(next->normal), leading);
        sum = vec_along(sum, next->normal, agreement > 0.1 ? 1 : agreement < -0.1 ? -1 : 0);
    }
    return vec_unit(sum);
}

static bool flatten(arena *memory, const triangle *all, uint32_t count, bool outward,
                    outline *out) {
    const size_t point_count = 3 * (size_t)count;
    flat_point *points = ARENA_NEW(memory, flat_point, 3 * point_count);
    if (!points) {
        return false;
    }
    *out = (outline){.normal = facing_of(all, count)};
    const pcz_vec3 origin = all[0].corners[0];
    const pcz_vec3 u = vec_scale(vec_perpendicular(out->normal), -1);
    const pcz_vec3 v = vec_cross(out->normal, u);
    pcz_box extent = box_nothing();
    double front_area = 0;
    for (size_t i = 0; i < point_count; i++) {
        const pcz_vec3 offset = vec_sub(all[i / 3].corners[i % 3], origin);
        points[i] = (flat_point){vec_dot(offset, u), vec_dot(offset, v)};
        extent = box_with_point(extent,
                                (pcz_vec3){points[i].u, points[i].v, vec_dot(offset, out->normal)});
        front_area += greater(0, vec_dot(all[i / 3].normal, out->normal)) / 3;
    }
    const double size = box_diagonal(extent), tolerance = CORNER_TOLERANCE * size;
    if (!(size > 0 && isfinite(size))) {
        return true;
    }
    flat_point *ring = points + point_count;
    size_t corner_count = straighten(ring, wrap(points, point_count, ring), tolerance);
    for (size_t i = 2; i < corner_count; i++) {
        out->area += turn(ring[0], ring[i - 1], ring[i]) / 2;
    }
    corner_count = fit_corner_limit(ring, corner_count, outward, tolerance);
    out->count = corner_count < 3 ? 0 : (uint32_t)corner_count;
    out->bent = extent.max.z - extent.min.z > BEND_TOLERANCE * size;
    out->concave = front_area < (outward ? 0.98 : 1 - 1e-4) * out->area;
    const pcz_vec3 base = vec_along(origin, out->normal, box_center(&extent).z);
    out->corners = ARENA_NEW(memory, pcz_vec3, out->count);
    for (uint32_t i = 0; out->corners && i < out->count; i++) {
        out->corners[i] = vec_along(vec_along(base, u, ring[i].u), v, ring[i].v);
        out->center = vec_along(out->center, out->corners[i], 1.0 / out->count);
    }
    return out->corners != NULL;
}

static bool find_around(arena *memory, const pcz_mesh *mesh, const pcz_transform *transform,
                        outline *out) {
    const triangle *all = list_triangles(memory, mesh, transform);
    return all && flatten(memory, all, mesh->triangle_count, true, out);
}

static bool lies_level_with(const triangle *other, const triangle *face) {
    const pcz_vec3 normal = vec_unit(face->normal);
    bool level = vec_dot(other->normal, normal) > 0;
    for (uint32_t i = 0; level && i < 3; i++) {
        const double height = vec_dot(vec_sub(other->corners[i], face->corners[0]), normal);
        level = fabs(height) <= 1e-4 * sqrt(vec_length(face->normal));
    }
    return level;
}

static bool find_within(arena *memory, const pcz_mesh *mesh, const pcz_transform *transform,
                        outline *out) {
    triangle *all = list_triangles(memory, mesh, transform);
    if (!all) {
        return false;
    }
    const triangle largest = largest_of(all, mesh->triangle_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        if (lies_level_with(&all[i], &largest)) {
            all[count++] = all[i];
        }
    }
    if (!flatten(memory, count ? all : &largest, count ? count : 1, false, out)) {
        return false;
    }
    const bool concave = out->concave;
    const bool done = !concave || flatten(memory, &largest, 1, false, out);
    out->concave = concave;
    return done;
}

/* Many nodes may share one large mesh, so only the corners outlast the call. */
bool outline_find(arena *memory, const pcz_mesh *mesh, const pcz_transform *transform,
                  outline_fit fit, outline *out) {
    arena work = {.allocator = memory->allocator};
    const bool found =
        (fit == OUTLINE_AROUND ? find_around : find_within)(&work, mesh, transform, out);
    out->corners = found ? ARENA_COPY(memory, out->corners, out->count) : NULL;
    arena_clear(&work);
    return out->corners != NULL;
}

void outline_turn_round(outline *shape) {
    corners_reverse(shape->corners, shape->count);
    shape->normal = vec_scale(shape->normal, -1);
}
