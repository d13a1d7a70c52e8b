/* Places where a player could stand: on a floor that is more than a ledge, with room all round. */
#include "check/measure/measurer.h"
#include "geom/affine.h"

/* In metres. */
#define EYE_HEIGHT 1.6
#define HEADROOM 1.75
#define ELBOW_ROOM 0.2
#define SOLE 0.01
#define STEP 0.5

#define LEVEL_ENOUGH 0.7   /* the cosine of the steepest floor's slope */
#define MOST_PITCH 0.4     /* radians */
#define SHARE_BY_AREA 0.35 /* of the views; the rest are shared evenly among the zones */

enum { HEADINGS = 8, TRIES_FOR_EACH = 50 };

typedef struct floor_patch {
    const target_face *face; /* null for the surface of the room */
    uint32_t room;
    double weight; /* its area, and later the sum of the chances of all up to it */
} floor_patch;

typedef struct floor_plan {
    ARRAY(floor_patch) patches;
    ARRAY(double) room_areas;
} floor_plan;

static bool add_patch(const measurer *job, floor_plan *plan, floor_patch patch) {
    plan->room_areas.items[patch.room] += patch.weight;
    return !(patch.weight > 0) || array_push(&job->all.allocator, &plan->patches, patch);
}

static bool find_floors(const measurer *job, floor_plan *plan) {
    const inventory *all = &job->all;
    const pcz_vec3 up = pcz_level_up(all->level);
    bool done = array_fit_zeroed(&all->allocator, &plan->room_areas, all->rooms.count) &&
                plan->room_areas.items;
    for (uint32_t i = 0; done && i < job->faces.count; i++) {
        const target_face *face = &job->faces.items[i];
        const pcz_vec3 normal =
            triangle_normal(face->corners[0], face->corners[1], face->corners[2]);
        const double rise = face->is_two_sided ? fabs(vec_dot(normal, up)) : vec_dot(normal, up);
        if (face->object != NO_OBJECT && !face->is_clear &&
            rise > LEVEL_ENOUGH * vec_length(normal)) {
            const ptrdiff_t room = all->objects.items[face->object].home - all->rooms.items;
            done = add_patch(job, plan, (floor_patch){face, (uint32_t)room, rise / 2});
        }
    }
    for (uint32_t i = 0; done && i < all->rooms.count; i++) {
        pcz_box box;
        if (pcz_zone_geometry_bounds(all->world, all->rooms.items[i].zone, &box) == PCZ_OK) {
            const pcz_vec3 size = vec_sub(box.max, box.min);
            done =
                add_patch(job, plan, (floor_patch){NULL, i, size.x * (up.z > 0 ? size.y : size.z)});
        }
    }
    return done;
}

/* By area alone, a wide landscape would leave none for the rooms in it. */
static void weigh_floors(floor_plan *plan) {
    double area = 0, room_count = 0, sum = 0;
    for (uint32_t i = 0; i < plan->room_areas.count; i++) {
        area += plan->room_areas.items[i];
        room_count += plan->room_areas.items[i] > 0;
    }
    for (uint32_t i = 0; i < plan->patches.count; i++) {
        floor_patch *patch = &plan->patches.items[i];
        const double evenly =
            (1 - SHARE_BY_AREA) / room_count / plan->room_areas.items[patch->room];
        patch->weight = sum += patch->weight * (SHARE_BY_AREA / area + evenly);
    }
}

static bool pick_foothold(measurer *job, const floor_plan *plan, pcz_vec3 *out) {
    const double chosen = measurer_random(job);
    uint32_t low = 0;
    for (uint32_t high = plan->patches.count - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const bool is_later = plan->patches.items[middle].weight < chosen;
        low = is_later ? middle + 1 : low;
        high = is_later ? high : middle;
    }
    const floor_patch *patch = &plan->patches.items[low];
    if (patch->face) {
        *out = targets_point_on(job, patch->face);
        return true;
    }
    const pcz_zone zone = job->all.rooms.items[patch->room].zone;
    const double x = measurer_random(job), y = measurer_random(job), z = measurer_random(job);
    pcz_box box;
    pcz_ground ground = {0};
    pcz_zone_geometry_bounds(job->all.world, zone, &box);
    const pcz_vec3 point = box_point(box, (pcz_vec3){x, y, z});
    const pcz_status status = pcz_zone_ground(job->all.world, zone, point, &ground);
    if (status != PCZ_ERROR_UNSUPPORTED) {
        *out = ground.position;
        return status == PCZ_OK;
    }
    const pcz_ray_part drop = {point, vec_scale(pcz_level_up(job->all.level), -1), 0,
                               box_diagonal(box)};
    const target_hit hit = targets_cast(job, &drop, 0);
    *out = vec_along(point, drop.direction, hit.distance);
    return hit.is_drawn;
}

static pcz_vec3 heading_of(pcz_vec3 up, double yaw, double pitch) {
    const pcz_vec3 east = {1, 0, 0};
    const pcz_vec3 level = vec_along(vec_scale(east, cos(yaw)), vec_cross(up, east), sin(yaw));
    return vec_along(vec_scale(level, cos(pitch)), up, sin(pitch));
}

/* Seeing mostly the backs of faces means being inside a solid, or outside the level. */
static bool can_stand(measurer *job, pcz_vec3 foot, pcz_vec3 eye) {
    const double metre = job->desc.units_per_meter;
    const pcz_vec3 up = pcz_level_up(job->all.level);
    const room_entry *room = inventory_room_at(&job->all, eye);
    const bool is_in_void = room_is_outdoors(&job->all, room) && job->all.rooms.count > 1 &&
                            !(room->desc.flags & PCZ_ZONE_SKY) && room->side_count == 0;
    const pcz_ray_part body = {foot, up, SOLE * metre, HEADROOM * metre};
    if (is_in_void || isfinite(targets_cast(job, &body, 0).distance)) {
        return false;
    }
    uint32_t backs = 0;
    for (int i = 0; i < HEADINGS; i++) {
        const pcz_ray_part look = {eye, heading_of(up, 2 * PI * (i + 0.3) / HEADINGS, 0), 0,
                                   PCZ_MAX_COORDINATE};
        const target_hit hit = targets_cast(job, &look, 0);
        const pcz_ray_part drop = {vec_along(eye, look.direction, ELBOW_ROOM * metre),
                                   vec_scale(up, -1), 0, (EYE_HEIGHT + STEP) * metre};
        if (hit.distance < ELBOW_ROOM * metre || isinf(targets_cast(job, &drop, 0).distance)) {
            return false;
        }
        backs +=
            isfinite(hit.distance) && !hit.is_drawn && !(hit.face && hit.face->object == NO_OBJECT);
    }
    return 2 * backs <= HEADINGS;
}

/* To a few decimals, so that a miss's camera is short to write down. */
static pcz_vec3 rounded(pcz_vec3 v, double scale) {
    return (pcz_vec3){round(v.x * scale) / scale + 0, round(v.y * scale) / scale + 0,
                      round(v.z * scale) / scale + 0};
}

static void add_camera(measurer *job, pcz_vec3 eye) {
    const pcz_vec3 up = pcz_level_up(job->all.level);
    const double yaw = 2 * PI * measurer_random(job);
    const double pitch = MOST_PITCH * (2 * measurer_random(job) - 1);
    array_put(
        &job->cameras,
        (pcz_camera){.eye = eye, .forward = rounded(heading_of(up, yaw, pitch), 1000), .up = up});
}

/* A level with nowhere to stand is looked round from where it starts. */
static pcz_status pick_among(measurer *job, const floor_plan *plan) {
    const double metre = job->desc.units_per_meter;
    const double decimals = pow(10, ceil(log10(100 / metre)));
    const uint32_t wanted = job->desc.view_count;
    for (uint32_t i = 0;
         plan->patches.count > 0 && i < TRIES_FOR_EACH * wanted && job->cameras.count < wanted;
         i++) {
        pcz_vec3 foot;
        if (!pick_foothold(job, plan, &foot)) {
            continue;
        }
        const pcz_vec3 eye =
            rounded(vec_along(foot, pcz_level_up(job->all.level), EYE_HEIGHT * metre), decimals);
        if (can_stand(job, foot, eye)) {
            add_camera(job, eye);
        }
    }
    if (job->cameras.count == 0) {
        pcz_camera start;
        TRY(pcz_level_start(job->all.level, &start));
        while (job->cameras.count < wanted) {
            add_camera(job, start.eye);
        }
    }
    return PCZ_OK;
}

pcz_status viewpoints_pick(measurer *job) {
    const pcz_allocator *allocator = &job->all.allocator;
    floor_plan plan = {0};
    pcz_status status = PCZ_ERROR_MEMORY;
    if (array_reserve(allocator, &job->cameras, job->desc.view_count) && find_floors(job, &plan)) {
        weigh_floors(&plan);
        status = pick_among(job, &plan);
    }
    array_release(allocator, &plan.patches);
    array_release(allocator, &plan.room_areas);
    return status;
}
