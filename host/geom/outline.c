#include "geom/outline.h"

#include "base/memory.h"
#include "base/message.h"
#include "geom/polygon.h"

/* As shares of a polygon's size. */
#define SAME_CORNER 1e-7
#define MOST_BEND 1e-3
#define MOST_DENT 1e-5

static uint32_t drop_repeats(const pcz_shape *shape, double size, pcz_vec3 *kept) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        if (count == 0 || vec_distance(shape->corners[i], kept[count - 1]) > SAME_CORNER * size) {
            kept[count++] = shape->corners[i];
        }
    }
    while (count > 1 && vec_distance(kept[0], kept[count - 1]) <= SAME_CORNER * size) {
        count--;
    }
    return count;
}

static pcz_status check_form(const pcz_vec3 *corners, uint32_t count, double size,
                             pcz_error *error) {
    const pcz_vec3 area = polygon_area_normal(corners, count);
    if (count < 3 || vec_length(area) <= SAME_CORNER * size * size || size < PCZ_MIN_PORTAL_SIZE) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the polygon has no area: its corners are in a line, or its edges are crossed");
    }
    const pcz_plane plane = plane_through(polygon_center(corners, count), vec_unit(area));
    double turned = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_vec3 at = corners[i];
        const double bend = fabs(plane_distance(&plane, at));
        if (bend > MOST_BEND * size) {
            return FAIL(error, PCZ_ERROR_ARGUMENT,
                        "the polygon is bent: corner (%g, %g, %g) is %g off its plane", at.x, at.y,
                        at.z, bend);
        }
        if (!polygon_covers(corners, count, plane.normal, at, MOST_DENT * size)) {
            return FAIL(error, PCZ_ERROR_ARGUMENT,
                        "the polygon is concave or crossed: corner (%g, %g, %g) is outside one of "
                        "its edges",
                        at.x, at.y, at.z);
        }
        const pcz_vec3 in = vec_sub(at, corners[(i + count - 1) % count]);
        const pcz_vec3 out = vec_sub(corners[(i + 1) % count], at);
        turned += atan2(vec_dot(vec_cross(in, out), plane.normal), vec_dot(in, out));
    }
    if (turned > 3 * PI) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the polygon is crossed: it goes round twice");
    }
    return PCZ_OK;
}

static pcz_status copy_polygon(const pcz_allocator *allocator, const pcz_shape *shape,
                               pcz_shape *out, pcz_error *error) {
    if (shape->corner_count > PCZ_MAX_CORNERS) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the polygon has %u corners; the limit is %u",
                    shape->corner_count, PCZ_MAX_CORNERS);
    }
    if (shape->corner_count < 3 || !shape->corners) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a polygon needs at least 3 corners");
    }
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        if (!vec_is_valid(shape->corners[i])) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "corner %u " NOT_A_COORDINATE, i);
        }
    }
    double size = 0;
    const pcz_vec3 center = polygon_center(shape->corners, shape->corner_count);
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        size = greater(size, 2 * vec_distance(shape->corners[i], center));
    }
    pcz_vec3 kept[PCZ_MAX_CORNERS];
    const uint32_t count = drop_repeats(shape, size, kept);
    TRY(check_form(kept, count, size, error));

    *out = (pcz_shape){.corner_count = count,
                       .corners = memory_copy(allocator, kept, count * sizeof *kept)};
    return out->corners ? PCZ_OK : FAIL_MEMORY(error);
}

static bool is_size(double length) {
    return length >= PCZ_MIN_PORTAL_SIZE && length <= PCZ_MAX_COORDINATE;
}

static pcz_status copy_solid(const pcz_shape *shape, pcz_shape *out, pcz_error *error) {
    *out = (pcz_shape){.kind = shape->kind, .center = shape->center, .inward = shape->inward};
    if (!vec_is_valid(shape->center)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the centre " NOT_A_COORDINATE);
    }
    if (shape->kind == PCZ_SHAPE_SPHERE) {
        out->radius = shape->radius;
        return is_size(shape->radius)
                   ? PCZ_OK
                   : FAIL(error, PCZ_ERROR_ARGUMENT,
                          "the radius is %g; it must be finite and above zero", shape->radius);
    }
    const pcz_vec3 half = out->half_size = shape->half_size;
    if (!is_size(half.x) || !is_size(half.y) || !is_size(half.z)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the half size is (%g, %g, %g); each must be finite and above zero", half.x,
                    half.y, half.z);
    }
    out->rotation = shape->rotation;
    return quat_normalize(&out->rotation)
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_ARGUMENT, "the rotation " NOT_A_ROTATION);
}

pcz_status outline_copy(const pcz_allocator *allocator, const pcz_shape *shape, pcz_shape *out,
                        pcz_error *error) {
    CHECK_RESERVED(shape, error);
    if (shape->kind > PCZ_SHAPE_SPHERE) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "%u is not a kind of shape", shape->kind);
    }
    return shape->kind == PCZ_SHAPE_POLYGON ? copy_polygon(allocator, shape, out, error)
                                            : copy_solid(shape, out, error);
}

bool outline_copy_reversed(const pcz_allocator *allocator, const pcz_shape *shape, pcz_shape *out) {
    *out = *shape;
    if (shape->kind != PCZ_SHAPE_POLYGON) {
        out->inward = !shape->inward;
        return true;
    }
    pcz_vec3 *corners = memory_allocate(allocator, shape->corner_count * sizeof *corners);
    for (uint32_t i = 0; corners && i < shape->corner_count; i++) {
        corners[i] = shape->corners[shape->corner_count - 1 - i];
    }
    out->corners = corners;
    return corners != NULL;
}

void outline_release(const pcz_allocator *allocator, pcz_shape *owned) {
    memory_release(allocator, owned->corners, owned->corner_count * sizeof *owned->corners);
    *owned = (pcz_shape){0};
}

pcz_vec3 outline_center(const pcz_shape *shape) {
    return shape->kind == PCZ_SHAPE_POLYGON ? polygon_center(shape->corners, shape->corner_count)
                                            : shape->center;
}

pcz_transform outline_solid(const pcz_shape *shape) {
    return shape->kind == PCZ_SHAPE_BOX
               ? affine_make(shape->center, shape->rotation, shape->half_size)
               : affine_make(shape->center, QUAT_IDENTITY, vec_splat(shape->radius));
}
