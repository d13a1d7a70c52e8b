/* Holds a view's answer against rays: some over the whole screen, and some aimed at what it left
 * out, since a small object falls between the others. */
#include "check/measure/measurer.h"

enum { AIMS_AT_EACH = 4 };

/* Of the screen's half size, so that rounding puts no ray outside the view. */
#define SCREEN_EDGE 0.9999

typedef struct sighting {
    measurer *job;
    uint32_t view; /* counted from one */
    const pcz_camera *camera;
    const pcz_visible *plain, *occluded;
    pcz_vec3 ahead, right, up; /* to the screen's middle at a depth of one, and on to its edges */
    uint32_t first_miss;
} sighting;

static bool lists_zone(const pcz_visible *visible, pcz_zone zone) {
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        if (visible->zones[i].zone.bits == zone.bits) {
            return true;
        }
    }
    return false;
}

/* A surface is meant to be unseen where it runs through another zone, as under a house. */
static bool is_missed_surface(const sighting *seen, pcz_zone zone, pcz_vec3 point) {
    const measurement *result = seen->job->result;
    for (uint32_t i = seen->first_miss; i < result->misses.count; i++) {
        if (!result->misses.items[i].node.bits && result->misses.items[i].zone.bits == zone.bits) {
            return false;
        }
    }
    return !lists_zone(seen->occluded, zone) &&
           inventory_room_at(&seen->job->all, point)->zone.bits == zone.bits;
}

static pcz_status note_back_miss(const sighting *seen, object_state *state, const pcz_miss *miss) {
    const bool is_known = state->behind_back_in == seen->view;
    state->behind_back_in = seen->view;
    return is_known || array_push(&seen->job->all.allocator, &seen->job->result->back_misses, *miss)
               ? PCZ_OK
               : PCZ_ERROR_MEMORY;
}

/* `x` and `y` are on the screen, from -1 to 1. */
static pcz_status try_ray(const sighting *seen, double x, double y) {
    measurer *job = seen->job;
    const pcz_camera *camera = seen->camera;
    const pcz_vec3 step = vec_along(vec_along(seen->ahead, seen->right, x), seen->up, y);
    const double stretch = vec_length(step);
    const pcz_ray_part ray = {camera->eye, vec_unit(step), stretch * greater(camera->z_near, 0),
                              camera->z_far > 0 ? stretch * camera->z_far : PCZ_MAX_COORDINATE};
    target_hit hit = targets_cast(job, &ray, seen->view);
    job->result->facts.ray_count++;
    const bool met_back = !hit.is_drawn && hit.face && hit.face->object != NO_OBJECT;
    hit = met_back ? targets_cast_through_backs(job, &ray, seen->view) : hit;
    if (!hit.is_drawn || (hit.face ? hit.face->object == NO_OBJECT : met_back)) {
        return PCZ_OK;
    }
    pcz_miss miss = {.camera = *camera,
                     .view = seen->view - 1,
                     .zone = hit.surface,
                     .point = vec_along(ray.origin, ray.direction, hit.distance)};
    if (hit.face) {
        object_state *state = &job->objects.items[hit.face->object];
        if (state->listed_in == seen->view) {
            return PCZ_OK;
        }
        miss.only_with_occlusion = state->plainly_listed_in == seen->view;
        miss.node = job->all.objects.items[hit.face->object].node;
        miss.zone = job->all.objects.items[hit.face->object].home->zone;
        if (met_back && !miss.only_with_occlusion) {
            return note_back_miss(seen, state, &miss);
        }
        state->listed_in = seen->view;
    } else if (is_missed_surface(seen, hit.surface, miss.point)) {
        miss.only_with_occlusion = lists_zone(seen->plain, hit.surface);
    } else {
        return PCZ_OK;
    }
    return array_push(&job->all.allocator, &job->result->misses, miss) ? PCZ_OK : PCZ_ERROR_MEMORY;
}

static pcz_status try_screen(const sighting *seen) {
    const uint32_t count = seen->job->desc.ray_count;
    const double shift = measurer_random(seen->job);
    for (uint32_t i = 0; i < count; i++) {
        const double across = (i + measurer_random(seen->job)) / count;
        const double down = fmod(shift + 0.6180339887498949 * i, 1); /* a Fibonacci lattice */
        TRY(try_ray(seen, SCREEN_EDGE * (2 * across - 1), SCREEN_EDGE * (2 * down - 1)));
    }
    return PCZ_OK;
}

/* As many rays as went over the screen, starting from a different object in each view. */
static pcz_status try_culled(const sighting *seen) {
    measurer *job = seen->job;
    const uint32_t count = job->all.objects.count;
    const uint32_t start = (uint32_t)(measurer_random(job) * count);
    uint32_t left = job->desc.ray_count;
    for (uint64_t i = 0; i < (uint64_t)AIMS_AT_EACH * count && left > 0; i++) {
        const object_state *state = &job->objects.items[(start + i) % count];
        if (state->listed_in == seen->view || state->face_count == 0) {
            continue;
        }
        const uint32_t face =
            state->first_face + (uint32_t)(measurer_random(job) * state->face_count);
        const pcz_vec3 offset =
            vec_sub(targets_point_on(job, &job->faces.items[face]), seen->camera->eye);
        const double depth = vec_dot(offset, seen->ahead);
        const double x = vec_dot(offset, seen->right) / vec_length2(seen->right) / depth;
        const double y = vec_dot(offset, seen->up) / vec_length2(seen->up) / depth;
        if (depth > 0 && fabs(x) < SCREEN_EDGE && fabs(y) < SCREEN_EDGE) {
            TRY(try_ray(seen, x, y));
            left--;
        }
    }
    return PCZ_OK;
}

static pcz_vec3 way_through(const sighting *seen, double x, double y) {
    pcz_ray_desc ray = {0};
    pcz_camera_ray(seen->job->all.world, seen->camera, x, y, &ray);
    return ray.direction;
}

static pcz_vec3 to_edge(const sighting *seen, double x, double y) {
    const pcz_vec3 way = way_through(seen, x, y);
    return vec_sub(vec_scale(way, 1 / vec_dot(way, seen->ahead)), seen->ahead);
}

pcz_status misses_find(measurer *job, uint32_t view, const pcz_visible *plain,
                       const pcz_visible *occluded) {
    sighting seen = {job,   view + 1, &job->cameras.items[view],
                     plain, occluded, .first_miss = job->result->misses.count};
    seen.ahead = way_through(&seen, 0, 0);
    seen.right = to_edge(&seen, 1, 0);
    seen.up = to_edge(&seen, 0, 1);
    for (uint32_t i = 0; i < plain->object_count + occluded->object_count; i++) {
        const bool is_plain = i < plain->object_count;
        object_state *state =
            targets_object(job, is_plain ? plain->objects[i].node
                                         : occluded->objects[i - plain->object_count].node);
        if (state) {
            *(is_plain ? &state->plainly_listed_in : &state->listed_in) = seen.view;
        }
    }
    TRY(try_screen(&seen));
    return try_culled(&seen);
}
