#include "geom/polygon.h"

bool polygon_clip(polygon *shape, const pcz_plane *plane, int32_t label) {
    const uint32_t count = shape->count;
    double distances[POLYGON_CAPACITY];
    uint32_t behind = 0;
    for (uint32_t i = 0; i < count; i++) {
        distances[i] = plane_distance(plane, shape->points[i]);
        behind += distances[i] < 0;
    }
    if (behind == 0 || behind == count) {
        shape->count -= behind;
        return shape->count > 0;
    }

    polygon kept;
    kept.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (kept.count + 2 > POLYGON_CAPACITY) {
            return true;
        }
        const uint32_t next = i + 1 < count ? i + 1 : 0;
        const bool inside = distances[i] >= 0;
        if (inside) {
            kept.points[kept.count] = shape->points[i];
            kept.edges[kept.count++] = shape->edges[i];
        }
        if (inside != (distances[next] >= 0)) {
            const double t = distances[i] / (distances[i] - distances[next]);
            kept.points[kept.count] = vec_lerp(shape->points[i], shape->points[next], t);
            kept.edges[kept.count++] = inside ? label : shape->edges[i];
        }
    }
    shape->count = kept.count;
    for (uint32_t i = 0; i < kept.count; i++) {
        shape->points[i] = kept.points[i];
        shape->edges[i] = kept.edges[i];
    }
    return true;
}

pcz_vec3 polygon_area_normal(const pcz_vec3 *corners, uint32_t count) {
    pcz_vec3 sum = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++) {
        sum = vec_add(
            sum, vec_cross(vec_sub(corners[i - 1], corners[0]), vec_sub(corners[i], corners[0])));
    }
    return sum;
}

pcz_vec3 polygon_center(const pcz_vec3 *corners, uint32_t count) {
    pcz_vec3 sum = {0, 0, 0};
    for (uint32_t i = 1; i < count; i++) {
        sum = vec_add(sum, vec_sub(corners[i], corners[0]));
    }
    return vec_along(corners[0], sum, 1.0 / count);
}

bool polygon_covers(const pcz_vec3 *corners, uint32_t count, pcz_vec3 normal, pcz_vec3 point,
                    double margin) {
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        const pcz_vec3 edge = vec_sub(corners[i], corners[last]);
        const double inward = vec_dot(vec_cross(edge, vec_sub(point, corners[last])), normal);
        if (inward < 0 && inward * inward > margin * margin * vec_length2(edge)) {
            return false;
        }
    }
    return true;
}

static double segment_point_distance2(pcz_vec3 from, pcz_vec3 to, pcz_vec3 point) {
    const pcz_vec3 step = vec_sub(to, from);
    const pcz_vec3 offset = vec_sub(point, from);
    const double length2 = vec_length2(step);
    const double t = length2 > 0 ? clamp(vec_dot(offset, step) / length2, 0, 1) : 0;
    return vec_length2(vec_along(offset, step, -t));
}

double polygon_point_distance2(const pcz_vec3 *corners, uint32_t count, pcz_vec3 normal,
                               pcz_vec3 point) {
    if (polygon_covers(corners, count, normal, point, 0)) {
        const double height = vec_dot(vec_sub(point, corners[0]), normal);
        return height * height;
    }
    double least = INFINITY;
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        least = lesser(least, segment_point_distance2(corners[last], corners[i], point));
    }
    return least;
}

/* Leaves out the ends of the first segment, which the caller measures against the whole polygon. */
static double segment_edge_distance2(pcz_vec3 from, pcz_vec3 to, pcz_vec3 a, pcz_vec3 b) {
    const pcz_vec3 step = vec_sub(to, from);
    const pcz_vec3 edge = vec_sub(b, a);
    const pcz_vec3 across = vec_cross(step, edge);
    const double across2 = vec_length2(across);
    const double at_corner = segment_point_distance2(from, to, a);
    if (across2 <= 0) {
        return at_corner;
    }
    const double t = vec_dot(vec_cross(vec_sub(a, from), edge), across) / across2;
    return lesser(at_corner, segment_point_distance2(a, b, vec_along(from, step, clamp(t, 0, 1))));
}

double polygon_segment_distance2(const pcz_vec3 *corners, uint32_t count, pcz_vec3 normal,
                                 pcz_vec3 from, pcz_vec3 to) {
    const double start = vec_dot(vec_sub(from, corners[0]), normal);
    const double end = vec_dot(vec_sub(to, corners[0]), normal);
    if ((start < 0) != (end < 0) &&
        polygon_covers(corners, count, normal, vec_lerp(from, to, start / (start - end)), 0)) {
        return 0;
    }
    double least = lesser(polygon_point_distance2(corners, count, normal, from),
                          polygon_point_distance2(corners, count, normal, to));
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        least = lesser(least, segment_edge_distance2(from, to, corners[last], corners[i]));
    }
    return least;
}

bool polygon_meets_planes(const pcz_vec3 *corners, uint32_t count, const pcz_plane *planes,
                          uint32_t plane_count, double margin) {
    polygon left;
    polygon_set(&left, corners, count);
    for (uint32_t i = 0; i < plane_count; i++) {
        if (!polygon_clip(&left, &(pcz_plane){planes[i].normal, planes[i].offset + margin}, 0)) {
            return false;
        }
    }
    return true;
}

void box_planes(const pcz_box *box, pcz_plane planes[6]) {
    planes[0] = (pcz_plane){{1, 0, 0}, -box->min.x};
    planes[1] = (pcz_plane){{0, 1, 0}, -box->min.y};
    planes[2] = (pcz_plane){{0, 0, 1}, -box->min.z};
    planes[3] = (pcz_plane){{-1, 0, 0}, box->max.x};
    planes[4] = (pcz_plane){{0, -1, 0}, box->max.y};
    planes[5] = (pcz_plane){{0, 0, -1}, box->max.z};
}

void corners_reverse(pcz_vec3 *corners, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const pcz_vec3 kept = corners[i];
        corners[i] = corners[count - 1 - i];
        corners[count - 1 - i] = kept;
    }
}
