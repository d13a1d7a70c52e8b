/* The lights that touch what a view sees. */
#include "view/view.h"
#include "world/handle.h"
#include "world/light_paths.h"
#include "world/zone_lights.h"

static bool sphere_meets_planes(const pcz_plane *planes, uint32_t count, pcz_vec3 center,
                                double radius) {
    for (uint32_t i = 0; i < count; i++) {
        if (plane_distance(&planes[i], center) < -radius) {
            return false;
        }
    }
    return true;
}

static bool beam_meets_path(const portal_walk *walk, const walk_beam *beam,
                            const light_record *light, const light_path *path) {
    const pcz_box both = box_intersection(beam->bounds, path->bounds);
    const walk_lens *lens = &walk->lenses.items[beam->lens];
    return !box_is_empty(&both) && beam_meets_box(walk, beam, &both) &&
           light_path_meets_box(light, path, &both) &&
           sphere_meets_planes(&walk->planes.items[beam->first_plane], beam->plane_count,
                               path->origin, light->range) &&
           sphere_meets_planes(lens->caps, lens->cap_count, path->origin, light->range);
}

/* Past this many pairs of a beam and a path, a light is listed unasked. */
enum { MOST_TESTS = 64 };

static bool touches(const portal_walk *walk, const reached_zone *known, zone_light entry) {
    const light_record *light = &walk->world->lights.items[entry.light];
    uint32_t tests = 0;
    for (uint32_t p = entry.first_path; p != NONE; p = light->paths.items[p].next_in_zone) {
        for (uint32_t b = known->first_beam; b != NONE; b = walk->beams.items[b].next_in_zone) {
            if (++tests > MOST_TESTS ||
                beam_meets_path(walk, &walk->beams.items[b], light, &light->paths.items[p])) {
                return true;
            }
        }
    }
    return false;
}

typedef struct seen_part {
    const portal_walk *walk;
    const walk_beam *only_beam; /* or null */
} seen_part;

static bool part_meets_box(const void *shape, const pcz_box *box) {
    const seen_part *part = shape;
    return !part->only_beam || beam_meets_box(part->walk, part->only_beam, box);
}

static bool gather_in(pcz_view *view, const reached_zone *known, const zone_record *zone) {
    const portal_walk *walk = &view->walk;
    const seen_part part = {
        walk, known->first_beam == known->last_beam ? &walk->beams.items[known->first_beam] : NULL};
    const pcz_box bounds = reached_bounds(walk, known);
    EACH_ZONE_LIGHT (zone, &bounds, part_meets_box, &part, entry) {
        const uint32_t owner = walk->world->lights.items[entry->light].owner;
        if (!marks_has(&view->light_marks, owner) && touches(walk, known, *entry)) {
            if (!array_push(&walk->allocator, &view->lights, light_handle(walk->world, owner))) {
                return false;
            }
            marks_add(&view->light_marks, owner);
        }
    }
    return true;
}

bool gather_lights(pcz_view *view) {
    const portal_walk *walk = &view->walk;
    view->lights.count = 0;
    if (walk->world->lights.count == 0) {
        return true;
    }
    bool done = marks_fit(&walk->allocator, &view->light_marks, walk->world->lights.count);
    for (uint32_t i = 0; done && i < walk->reached.count; i++) {
        const reached_zone *known = &walk->reached.items[i];
        const zone_record *zone = &walk->world->zones.items[known->zone];
        done = zone->lights.count == 0 || known->first_beam == NONE || gather_in(view, known, zone);
    }
    for (uint32_t i = 0; i < view->lights.count; i++) {
        marks_wipe(&view->light_marks, handle_index(view->lights.items[i].bits));
    }
    return done;
}
