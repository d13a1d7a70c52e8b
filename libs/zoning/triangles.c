/* The caller's triangles: where they are, how exact they are, and rays at them. */
#include "zoning/finder.h"

#include <float.h>

enum { ORIGIN_SAMPLES = 255 };

#define MILLIMETRE 1e-3
#define LEAST_TOLERANCE 1e-5
#define MOST_TOLERANCE 0.02
#define MOST_FLOOR 100.0 /* square metres that one triangle counts for */

void triangle_get(const finder *f, uint32_t index, pcz_vec3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = finder_point(f, f->desc->triangles[index].corners[i]);
    }
}

void doorway_get(const finder *f, uint32_t index, pcz_vec3 corners[4]) {
    for (int i = 0; i < 4; i++) {
        corners[i] = finder_point(f, f->desc->doorways[index].corners[i]);
    }
}

pcz_vec3 triangle_point(const pcz_vec3 corners[3], uint64_t *random) {
    const pcz_vec3 on_edge = vec_lerp(corners[1], corners[2], random_share(random));
    return vec_lerp(corners[0], on_edge, sqrt(random_share(random)));
}

static pcz_vec3 area_normal(const finder *f, uint32_t index) {
    pcz_vec3 c[3];
    triangle_get(f, index, c);
    return triangle_normal(c[0], c[1], c[2]);
}

bool triangle_faces(const finder *f, uint32_t index, pcz_vec3 direction) {
    return triangle_has(f, index, PCZ_TRIANGLE_DOUBLE_SIDED) ||
           vec_dot(area_normal(f, index), direction) < 0;
}

static pcz_box triangle_box(const void *user, uint32_t index) {
    const finder *f = user;
    const pcz_box box = points_bounds(f->desc->triangles[index].corners, 3);
    return (pcz_box){vec_sub(box.min, f->origin), vec_sub(box.max, f->origin)};
}

uint32_t triangles_cast(const finder *f, pcz_vec3 from, pcz_vec3 step, double *t) {
    tree_search search;
    tree_search_begin_ray(&search, &f->triangle_tree, vec_scale(from, f->metre),
                          vec_scale(step, f->metre), 0, *t);
    uint32_t hit = NONE;
    for (uint32_t index = 0; tree_search_next(&search, &index);) {
        pcz_vec3 c[3];
        triangle_get(f, index, c);
        const pcz_vec3 normal = vec_unit(triangle_normal(c[0], c[1], c[2]));
        const double at = vec_dot(normal, vec_sub(c[0], from)) / vec_dot(normal, step);
        if (at > 0 && at < search.to && !triangle_has(f, index, PCZ_TRIANGLE_NO_WALL) &&
            polygon_covers(c, 3, normal, vec_along(from, step, at), HAIR)) {
            *t = search.to = at;
            hit = index;
        }
    }
    return hit;
}

/* Takes the weights in `sums`. None may count for much of the whole, or a plain that is made of two
 * triangles would draw all the samples away from the house on it. */
static void sampler_finish(sampler *made, double most) {
    uint32_t used = 0;
    for (uint32_t i = 0; i < made->count; i++) {
        used += made->sums[i] > 0;
    }
    for (int round = 0; round < 12; round++) {
        double sum = 0;
        for (uint32_t i = 0; i < made->count; i++) {
            sum += lesser(made->sums[i], most);
        }
        most = lesser(most, sum / clamp(used / 8.0, 1, 100));
    }
    for (uint32_t i = 0; i < made->count; i++) {
        made->sums[i] = lesser(made->sums[i], most) + (i ? made->sums[i - 1] : 0);
    }
}

uint32_t sampler_draw(const sampler *from, uint64_t *random) {
    if (from->count == 0 || !(from->sums[from->count - 1] > 0)) {
        return NONE;
    }
    const double wanted = random_share(random) * from->sums[from->count - 1];
    uint32_t low = 0;
    for (uint32_t high = from->count - 1; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (from->sums[middle] > wanted) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

void triangles_weigh(finder *f, bool only_floors, double most) {
    for (uint32_t i = 0; i < f->floors.count; i++) {
        const uint32_t index = f->triangle_tree.items[i];
        const pcz_vec3 normal = area_normal(f, index);
        const double area = vec_length(normal), rise = vec_dot(normal, f->up);
        const bool is_floor =
            (triangle_has(f, index, PCZ_TRIANGLE_DOUBLE_SIDED) ? fabs(rise) : rise) >
            LEAST_UPWARD * area;
        const bool wanted = !triangle_has(f, index, PCZ_TRIANGLE_NO_WALL);
        f->floors.sums[i] = !wanted ? 0 : !only_floors ? cbrt(area) : is_floor ? area : 0;
    }
    sampler_finish(&f->floors, most);
}

void floors_list(finder *f) {
    triangles_weigh(f, true, 2 * MOST_FLOOR);
}

/* The median, so that a stray triangle far away costs the rest no precision. */
static pcz_vec3 find_origin(const pcz_zoning_desc *desc) {
    double middle[3];
    for (int axis = 0; axis < 3; axis++) {
        ranked values[ORIGIN_SAMPLES];
        for (uint32_t i = 0; i < ORIGIN_SAMPLES; i++) {
            const uint64_t index = (uint64_t)i * desc->triangle_count / ORIGIN_SAMPLES;
            values[i] = (ranked){vec_axis(desc->triangles[index].corners[i % 3], axis), i};
        }
        ranked_sort(values, ORIGIN_SAMPLES);
        middle[axis] = values[ORIGIN_SAMPLES / 2].rank;
    }
    return (pcz_vec3){middle[0], middle[1], middle[2]};
}

/* Corners that were floats are no more exact than the spacing of floats where they are. */
static double rounding_of(const finder *f) {
    for (uint32_t i = 0; i < f->desc->triangle_count; i++) {
        for (int k = 0; k < 9; k++) {
            const double value = vec_axis(f->desc->triangles[i].corners[k / 3], k % 3);
            if (value != (float)value && !triangle_has(f, i, PCZ_TRIANGLE_NO_WALL)) {
                return 4 * DBL_EPSILON * vec_magnitude(f->origin);
            }
        }
    }
    return 2 * FLT_EPSILON * vec_magnitude(f->origin);
}

pcz_status triangles_measure(finder *f) {
    const pcz_zoning_options *options = &f->desc->options;
    const uint32_t count = f->desc->triangle_count;
    f->origin = find_origin(f->desc);
    f->floors = (sampler){FINDER_NEW(f, double, count), count};
    NEED(f, f->floors.sums && finder_tree(f, count, triangle_box, &f->triangle_tree));
    TRY(options->metre > 0 ? PCZ_OK : metre_judge(f));
    f->metre = options->metre > 0 ? options->metre : f->metre;
    f->tolerance = options->tolerance > 0
                       ? clamp(options->tolerance / f->metre, LEAST_TOLERANCE, MOST_TOLERANCE)
                       : clamp(rounding_of(f) / f->metre, MILLIMETRE, MOST_TOLERANCE);
    return PCZ_OK;
}
