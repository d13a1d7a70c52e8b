/* The lights that touch what a view sees. */
#include "scene/handle.h"
#include "scene/light_reach.h"
#include "vis/view.h"

static bool sphere_meets_planes(const pcz_plane *planes, uint32_t count, pcz_vec3 center,
                                double radius) {
    for (uint32_t i = 0; i < count; i++) {
        if (plane_distance(&planes[i], center) < -radius) {
            return false;
        }
    }
    return true;
}

static bool beam_meets_path(const walk *way, const beam *ray, const light *lamp,
                            const light_path *path) {
    const pcz_box both = box_intersection(ray->bounds, path->bounds);
    const lens *optic = &way->lenses.items[ray->lens];
    return !box_is_empty(&both) && beam_meets_box(way, ray, &both) &&
           light_path_meets_box(lamp, path, &both) &&
           sphere_meets_planes(&way->planes.items[ray->first_plane], ray->plane_count, path->origin,
                               lamp->range) &&
           sphere_meets_planes(optic->caps, optic->cap_count, path->origin, lamp->range);
}

/* Past this many pairs of a beam and a path, a light is listed unasked. */
enum { MOST_TESTS = 64 };

static bool touches(const walk *way, const reached_zone *known, zone_light entry) {
    const light *lamp = &way->world->lights.items[entry.light];
    uint32_t tests = 0;
    for (uint32_t p = entry.first_path; p != NONE; p = lamp->paths.items[p].next_in_zone) {
        for (uint32_t b = known->first_beam; b != NONE; b = way->beams.items[b].next_in_zone) {
            if (++tests > MOST_TESTS ||
                beam_meets_path(way, &way->beams.items[b], lamp, &lamp->paths.items[p])) {
                return true;
            }
        }
    }
    return false;
}

bool gather_lights(pcz_view *view) {
    const walk *way = &view->walk;
    view->lights.count = 0;
    if (way->world->lights.count == 0) {
        return true;
    }
    bool done = marks_fit(&way->allocator, &view->light_marks, way->world->lights.count);
    for (uint32_t i = 0; done && i < way->reached.count; i++) {
        const reached_zone *known = &way->reached.items[i];
        const zone *place = &way->world->zones.items[known->zone];
        done = array_reserve(&way->allocator, &view->lights, place->lights.count);
        for (uint32_t j = 0; done && j < place->lights.count; j++) {
            const zone_light entry = place->lights.items[j];
            if (!marks_has(&view->light_marks, entry.light) && touches(way, known, entry)) {
                marks_add(&view->light_marks, entry.light);
                array_put(&view->lights, light_handle(way->world, entry.light));
            }
        }
    }
    for (uint32_t i = 0; i < view->lights.count; i++) {
        marks_wipe(&view->light_marks, handle_index(view->lights.items[i].bits));
    }
    return done;
}
