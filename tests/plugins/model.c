#include "model.h"

#include "harness.h"

#include <math.h>
#include <stdlib.h>

model model_make(uint64_t seed, layout shape, uint32_t capacity) {
    model scene = {.random = {seed}, .shape = shape, .capacity = capacity};
    scene.items = allocate_or_fail(capacity, sizeof *scene.items);
    scene.removed = allocate_or_fail(capacity, sizeof *scene.removed);
    scene.moved = allocate_or_fail(capacity, sizeof *scene.moved);
    scene.added = allocate_or_fail(capacity, sizeof *scene.added);
    return scene;
}

void model_release(const model *scene) {
    free(scene->items);
    free(scene->removed);
    free(scene->moved);
    free(scene->added);
}

static float in_range(double value) {
    return (float)fmax(-PCZ_INDEX_HUGE, fmin(value, PCZ_INDEX_HUGE));
}

static double any_scale(rng *random) {
    return pow(10, rng_between(random, -40, 31));
}

static pcz_index_box random_box(rng *random, layout shape) {
    shape = shape == LAYOUT_MIXED ? (layout)rng_below(random, LAYOUT_MIXED) : shape;
    const uint32_t cluster = rng_below(random, 5);
    const double scale = any_scale(random);
    pcz_index_box box;
    for (int axis = 0; axis < 3; axis++) {
        double center = rng_between(random, -50, 50);
        double half = rng_between(random, 0, 2);
        if (shape == LAYOUT_LATTICE) {
            center = round(center / 5);
            half = round(half);
        } else if (shape == LAYOUT_CLUSTERED) {
            center = pow(9, cluster) + center * pow(0.1, cluster);
            half *= rng_chance(random, 0.01) ? 100 : 0.01;
        } else if (shape == LAYOUT_COINCIDENT) {
            center = 7;
            half = cluster;
        } else if (shape == LAYOUT_FLAT && axis == 1) {
            center = half = 0;
        } else if (shape == LAYOUT_ALL_SCALES) {
            center *= scale;
            half *= cluster == 0 ? any_scale(random) : scale;
        }
        box.min[axis] = in_range(center - half);
        box.max[axis] = in_range(center + half);
    }
    return box;
}

static uint32_t random_mask(rng *random) {
    return rng_chance(random, 0.5) ? UINT32_MAX : 1u << rng_below(random, 32);
}

static pcz_item nudged(rng *random, pcz_item item) {
    for (int axis = 0; axis < 3; axis++) {
        const double step = rng_between(random, -0.25, 0.25);
        item.box.min[axis] = in_range(item.box.min[axis] + step);
        item.box.max[axis] = in_range(item.box.max[axis] + step);
    }
    item.mask = rng_chance(random, 0.1) ? random_mask(random) : item.mask;
    return item;
}

void model_begin(model *scene) {
    scene->changes =
        (pcz_changes){.struct_size = sizeof(pcz_changes), .slot_limit = scene->slot_limit};
}

/* Arrays with nothing in them stay null, as a host may leave them. */
void model_set(model *scene, pcz_item item) {
    pcz_changes *changes = &scene->changes;
    if (!item.mask) {
        changes->removed = scene->removed;
        scene->removed[changes->removed_count++] = item.slot;
    } else if (scene->items[item.slot].mask) {
        changes->moved = scene->moved;
        scene->moved[changes->moved_count++] = item;
    } else {
        changes->added = scene->added;
        scene->added[changes->added_count++] = item;
    }
    scene->items[item.slot] = item;
    if (item.slot >= scene->slot_limit) {
        changes->slot_limit = scene->slot_limit = item.slot + 1;
    }
}

const pcz_changes *model_edit(model *scene, edit_mix mix) {
    rng *random = &scene->random;
    model_begin(scene);
    for (uint32_t slot = 0; slot < scene->capacity; slot++) {
        const bool held = scene->items[slot].mask != 0;
        if (held && rng_chance(random, mix.remove)) {
            model_set(scene, (pcz_item){.slot = slot});
        } else if (held && rng_chance(random, mix.nudge)) {
            model_set(scene, nudged(random, scene->items[slot]));
        } else if (rng_chance(random, held ? mix.leap : mix.add)) {
            const uint32_t mask = random_mask(random);
            model_set(scene, (pcz_item){slot, mask, random_box(random, scene->shape)});
        }
    }
    return &scene->changes;
}

pcz_region region_of_everything(void) {
    return (pcz_region){.struct_size = sizeof(pcz_region),
                        .mask = UINT32_MAX,
                        .bounds = {{-PCZ_INDEX_HUGE, -PCZ_INDEX_HUGE, -PCZ_INDEX_HUGE},
                                   {PCZ_INDEX_HUGE, PCZ_INDEX_HUGE, PCZ_INDEX_HUGE}}};
}

/* Often along an axis, with zeros of either sign. */
static void random_direction(rng *random, float out[3]) {
    const pcz_vec3 any = rng_direction(random);
    const double components[3] = {any.x, any.y, any.z};
    const uint32_t only = rng_below(random, 8);
    for (uint32_t axis = 0; axis < 3; axis++) {
        out[axis] = (float)(only < 3 ? copysign(axis == only, components[axis]) : components[axis]);
    }
}

/* The first plane passes through the corner itself, where rounding decides the answer. */
static void add_planes(rng *random, const float corner[3], float reach, question *out) {
    out->region.planes = (const float(*)[4])out->planes;
    out->region.plane_count =
        rng_chance(random, 0.1) ? PCZ_REGION_MAX_PLANES : 1 + rng_below(random, 7);
    for (uint32_t i = 0; i < out->region.plane_count; i++) {
        float *plane = out->planes[i];
        random_direction(random, plane);
        const float at = plane[0] * corner[0] + plane[1] * corner[1] + plane[2] * corner[2];
        plane[3] = in_range((i == 0 ? 0 : reach) - at);
    }
}

void model_ask(model *scene, question *out) {
    rng *random = &scene->random;
    const pcz_index_box *near = &scene->items[rng_below(random, scene->capacity)].box;
    const float reach = (float)(1u << rng_below(random, 7));
    const bool bounded = rng_chance(random, 0.5);
    out->region = region_of_everything();
    out->ray = (pcz_index_ray){.struct_size = sizeof out->ray, .mask = random_mask(random)};
    out->region.mask = random_mask(random);
    for (int axis = 0; axis < 3; axis++) {
        const float corner = rng_chance(random, 0.5) ? near->min[axis] : near->max[axis];
        out->region.center[axis] = out->ray.origin[axis] = corner;
        if (bounded) {
            out->region.bounds.min[axis] = in_range(corner - reach);
            out->region.bounds.max[axis] = in_range(corner + reach);
        }
    }
    if (!bounded || rng_chance(random, 0.3)) {
        add_planes(random, out->region.center, reach, out);
    }
    out->region.radius = rng_chance(random, 0.25) ? reach : 0;
    random_direction(random, out->ray.direction);
    for (int axis = 0; axis < 3 && bounded; axis++) {
        out->ray.origin[axis] = in_range(out->ray.origin[axis] - reach * out->ray.direction[axis]);
    }
    out->ray.margin = rng_chance(random, 0.5) ? 0 : (float)rng_between(random, 0, 1);
    out->max_distance = rng_chance(random, 0.5) ? PCZ_INDEX_HUGE : reach;
}
