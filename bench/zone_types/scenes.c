#include "scenes.h"

#include <math.h>

static const float TURN = 6.2831853f;

float random_between(uint64_t *seed, float low, float high) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93u;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93u;
    return low + (high - low) * (float)(bits >> 40) / (1 << 24);
}

static pcz_index_box box_near(uint64_t *seed, const float place[3], const float spread[3],
                              float size) {
    pcz_index_box box;
    for (int axis = 0; axis < 3; axis++) {
        const float center = place[axis] + random_between(seed, -spread[axis], spread[axis]);
        const float half = size * random_between(seed, 0.0625f, 0.5f);
        box.min[axis] = center - half;
        box.max[axis] = center + half;
    }
    return box;
}

/* Boxes of up to 4 m, spread evenly through a layer 64 m deep. */
static pcz_index_box even(uint64_t *seed, float reach) {
    return box_near(seed, (float[]){0, 32, 0}, (float[]){reach, 32, reach}, 4);
}

/* Poles of up to 60 m that stand on the ground. */
static pcz_index_box poles(uint64_t *seed, float reach) {
    pcz_index_box box = box_near(seed, (float[]){0, 0, 0}, (float[]){reach, 0, reach}, 1);
    box.min[1] = 0;
    box.max[1] = random_between(seed, 1, 60);
    return box;
}

/* Settlements far apart, each of houses that are full of small things, under roofs. */
static pcz_index_box towns(uint64_t *seed, float reach) {
    const float rank = random_between(seed, 0, 1);
    uint64_t town = (uint64_t)(64 * rank * rank * rank) << 32;
    uint64_t house = town + 1000 + (uint64_t)random_between(seed, 0, reach * reach / 10000 + 1);
    float place[3] = {0, 3, 0};
    for (int axis = 0; axis < 3; axis += 2) {
        place[axis] =
            random_between(&town, -8, 8) * reach + random_between(&house, -reach, reach) / 4;
    }
    const bool is_roof = random_between(seed, 0, 1) < 0.002f;
    return box_near(seed, place, (float[]){5, 3, 4}, is_roof ? 16 : 0.4f);
}

/* As `even`, but one box in a hundred is up to 200 m wide. */
static pcz_index_box mixed(uint64_t *seed, float reach) {
    const float size = random_between(seed, 0, 1) < 0.01f ? random_between(seed, 4, 200) : 4;
    return box_near(seed, (float[]){0, 32, 0}, (float[]){reach, 32, reach}, size);
}

/* Heaps of about a thousand boxes with one centre. */
static pcz_index_box heaps(uint64_t *seed, float reach) {
    uint64_t heap = (uint64_t)random_between(seed, 0, reach * reach / 1000 + 1) << 32;
    const pcz_index_box site = even(&heap, reach);
    return box_near(seed, site.min, (float[]){0, 0, 0}, 4);
}

const scene_kind scene_kinds[SCENE_KIND_COUNT] = {
    {"even", even}, {"poles", poles}, {"towns", towns}, {"mixed", mixed}, {"heaps", heaps}};

void scene_fill(const scene_kind *kind, pcz_item *items, uint32_t count) {
    uint64_t seed = 1;
    for (uint32_t slot = 0; slot < count; slot++) {
        items[slot] = (pcz_item){slot, 1, kind->make_box(&seed, sqrtf((float)count))};
    }
}

static void set_plane(float plane[4], const float eye[3], float yaw, float pitch, float offset) {
    plane[0] = cosf(yaw) * cosf(pitch);
    plane[1] = sinf(pitch);
    plane[2] = sinf(yaw) * cosf(pitch);
    plane[3] = offset - (plane[0] * eye[0] + plane[1] * eye[1] + plane[2] * eye[2]);
}

static pcz_region region_round(const float center[3], float half) {
    pcz_region region = {.struct_size = sizeof region, .mask = 1};
    for (int axis = 0; axis < 3; axis++) {
        region.bounds.min[axis] = center[axis] - half;
        region.bounds.max[axis] = center[axis] + half;
    }
    return region;
}

void probe_place(probe *out, uint64_t *seed, const pcz_item *items, uint32_t count) {
    const pcz_item *item = &items[(uint32_t)random_between(seed, 0, (float)count) % count];
    out->ray = (pcz_index_ray){.struct_size = sizeof out->ray, .mask = 1};
    float *eye = out->ray.origin;
    for (int axis = 0; axis < 3; axis++) {
        eye[axis] = item->box.max[axis] + random_between(seed, -4, 4);
    }
    const float yaw = random_between(seed, 0, TURN);
    float heading[4];
    set_plane(heading, eye, yaw, random_between(seed, -0.2f, 0.2f), 0);
    for (int axis = 0; axis < 3; axis++) {
        out->ray.direction[axis] = heading[axis];
    }
    out->box = region_round(eye, random_between(seed, 2, 8));
    out->view = region_round(eye, PCZ_INDEX_HUGE);
    out->view.planes = (const float(*)[4])out->planes;
    out->view.plane_count = 5;
    set_plane(out->planes[0], eye, yaw + TURN / 8, 0, 0);
    set_plane(out->planes[1], eye, yaw - TURN / 8, 0, 0);
    set_plane(out->planes[2], eye, yaw, TURN / 6, 0);
    set_plane(out->planes[3], eye, yaw, -TURN / 6, 0);
    set_plane(out->planes[4], eye, yaw + TURN / 2, 0, 100);
}
