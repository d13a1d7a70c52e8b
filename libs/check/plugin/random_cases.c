#include "check/plugin/random_cases.h"

#include <math.h>

#define WORLD_REACH 100.0f

uint64_t mix_bits(uint64_t value) {
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

uint32_t random_below(random_cases *cases, uint32_t limit) {
    cases->state += 0x9E3779B97F4A7C15u;
    return (uint32_t)(mix_bits(cases->state) % limit);
}

static bool one_in(random_cases *cases, uint32_t count) {
    return random_below(cases, count) == 0;
}

static float between(random_cases *cases, float low, float high) {
    return low + (high - low) * (float)random_below(cases, 1u << 24) / (float)(1u << 24);
}

static float limited(float value) {
    return fminf(fmaxf(value, -PCZ_INDEX_HUGE), PCZ_INDEX_HUGE);
}

static uint32_t any_mask(random_cases *cases) {
    return one_in(cases, 3) ? 1u << (random_below(cases, 4) * 31 / 3) : UINT32_MAX;
}

/* Half are on whole numbers, where cells tend to meet. */
static pcz_index_box ordinary_box(random_cases *cases) {
    const bool whole = one_in(cases, 2);
    const float size = one_in(cases, 12) ? 60 : 4;
    pcz_index_box box;
    for (int axis = 0; axis < 3; axis++) {
        const float low = between(cases, -WORLD_REACH, WORLD_REACH);
        const float high = low + between(cases, 0.1f, size);
        box.min[axis] = whole ? floorf(low) : low;
        box.max[axis] = whole ? ceilf(high) : high;
    }
    return box;
}

static pcz_index_box extreme_box(random_cases *cases) {
    pcz_index_box box = ordinary_box(cases);
    const uint32_t kind = random_below(cases, 6);
    const float scale = powf(10, between(cases, -40, 29));
    for (int axis = 0; axis < 3; axis++) {
        float *low = &box.min[axis];
        float *high = &box.max[axis];
        if (kind == 0) { /* flat, a line or a point */
            *high = one_in(cases, 3) ? *high : *low;
        } else if (kind == 1) { /* unbounded on some sides */
            *low = one_in(cases, 2) ? *low : -PCZ_INDEX_HUGE;
            *high = one_in(cases, 2) ? *high : PCZ_INDEX_HUGE;
        } else if (kind == 2) { /* of any magnitude */
            *low = limited(*low * scale);
            *high = limited(*high * scale);
        } else if (kind == 3) { /* small and far */
            *low = *high = limited(*low * scale);
        } else if (kind == 4) { /* many in one place */
            *low = *high = 8;
        }
    }
    return box;
}

pcz_item random_item(random_cases *cases, uint32_t slot) {
    const uint32_t mask = any_mask(cases);
    return (pcz_item){slot, mask, cases->extreme ? extreme_box(cases) : ordinary_box(cases)};
}

pcz_item random_move(random_cases *cases, const pcz_item *item) {
    pcz_item moved = random_item(cases, item->slot);
    const uint32_t kind = random_below(cases, 4);
    for (int axis = 0; kind > 0 && axis < 3; axis++) {
        const float step = kind == 1 ? 0 : between(cases, -2, 2);
        moved.box.min[axis] = limited(item->box.min[axis] + step);
        moved.box.max[axis] = limited(item->box.max[axis] + step);
    }
    return moved;
}

static void any_corner(random_cases *cases, const pcz_index_box *box, float out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = one_in(cases, 2) ? box->min[axis] : box->max[axis];
    }
}

/* Often with components that are zero, of either sign. */
static void any_direction(random_cases *cases, float out[3]) {
    const uint32_t sure = random_below(cases, 3);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float size = axis == sure || !one_in(cases, 3) ? between(cases, 0.01f, 1) : 0;
        out[axis] = one_in(cases, 2) ? size : -size;
    }
    const float length = sqrtf(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
    for (int axis = 0; axis < 3; axis++) {
        out[axis] /= length;
    }
}

pcz_region random_region(random_cases *cases, const pcz_index_box *target,
                         float planes[PCZ_REGION_MAX_PLANES][4]) {
    pcz_region region = {
        .struct_size = sizeof region, .mask = any_mask(cases), .planes = (const float(*)[4])planes};
    float *const center = region.center;
    any_corner(cases, target, center);
    const float reach = between(cases, 1, WORLD_REACH);
    const bool unbounded = one_in(cases, 3);
    for (int axis = 0; axis < 3; axis++) {
        const float below = one_in(cases, 4) ? 0 : reach;
        const float above = one_in(cases, 4) ? 0 : reach;
        region.bounds.min[axis] = unbounded ? -PCZ_INDEX_HUGE : limited(center[axis] - below);
        region.bounds.max[axis] = unbounded ? PCZ_INDEX_HUGE : limited(center[axis] + above);
    }
    region.plane_count = random_below(cases, one_in(cases, 8) ? PCZ_REGION_MAX_PLANES + 1 : 7);
    for (uint32_t i = 0; i < region.plane_count; i++) {
        float *plane = planes[i];
        any_direction(cases, plane);
        const float margin = i == 0 ? 0 : between(cases, 0, 2 * reach);
        plane[3] =
            limited(margin - (plane[0] * center[0] + plane[1] * center[1] + plane[2] * center[2]));
    }
    region.radius = one_in(cases, 5) ? reach : 0;
    region.margin = region.plane_count == 0 ? reach / 4 : 0;
    return region;
}

pcz_index_ray random_ray(random_cases *cases, const pcz_index_box *target, float *max_distance) {
    pcz_index_ray ray = {.struct_size = sizeof ray, .mask = any_mask(cases)};
    ray.eager = one_in(cases, 2);
    ray.margin = one_in(cases, 3) ? 0 : one_in(cases, 2) ? 1e-4f : between(cases, 0, 5);
    any_direction(cases, ray.direction);
    any_corner(cases, target, ray.origin);
    const bool grazes = one_in(cases, 3);
    const float back = one_in(cases, 6) ? 0 : between(cases, 0, 2 * WORLD_REACH);
    for (int axis = 0; axis < 3; axis++) {
        const float aim = grazes ? ray.origin[axis] : (target->min[axis] + target->max[axis]) / 2;
        ray.origin[axis] = limited(aim - back * ray.direction[axis]);
    }
    *max_distance = one_in(cases, 3) ? PCZ_INDEX_HUGE : one_in(cases, 4) ? back : 2 * back;
    return ray;
}
