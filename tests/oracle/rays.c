#include "route.h"
#include "sight.h"

#include <string.h>

void sighting_clear(sighting *seen) {
    memset(seen, 0, sizeof *seen);
    for (uint32_t i = 0; i < MAX_ZONES; i++) {
        seen->screen[i] = box_empty();
    }
}

void sighting_add_zone(sighting *seen, uint32_t zone, pcz_vec3 screen_point) {
    seen->zones.has[zone] = true;
    seen->screen[zone] = box_with(seen->screen[zone], screen_point);
}

line lens_ray(const lens *view, pcz_vec3 screen_point) {
    const double x = view->low.x + (view->high.x - view->low.x) * (screen_point.x + 1) / 2;
    const double y = view->low.y + (view->high.y - view->low.y) * (screen_point.y + 1) / 2;
    if (view->orthographic) {
        return (line){v3_add(view->eye, v3_turn(view->rotation, v3(x, y, 0))),
                      v3_turn(view->rotation, v3(0, 0, -1)), view->z_near, view->z_far};
    }
    return (line){view->eye, v3_turn(view->rotation, v3(x, y, -1)), 0, view->z_far};
}

bool lens_project(const lens *view, pcz_vec3 point, pcz_vec3 *screen_point) {
    const pcz_vec3 local = v3_turn(quat_inverse(view->rotation), v3_sub(point, view->eye));
    const double depth = view->orthographic ? 1 : -local.z;
    if (depth <= 0) {
        return false;
    }
    *screen_point = v3(2 * (local.x / depth - view->low.x) / (view->high.x - view->low.x) - 1,
                       2 * (local.y / depth - view->low.y) / (view->high.y - view->low.y) - 1, 0);
    return true;
}

static pcz_vec3 just_within_something(const model *m, rng *random) {
    if (m->portal_count > 0 && rng_chance(random, 0.4)) {
        const model_portal *portal = &m->portals[rng_below(random, m->portal_count)];
        if (portal->kind == PCZ_SHAPE_POLYGON) {
            const polygon *outline = &portal->outline;
            const pcz_vec3 corner = outline->corners[rng_below(random, outline->count)];
            return v3_mix(corner, polygon_center(outline), pow(rng_between(random, 0.1, 1), 3));
        }
    }
    const pcz_box box = m->nodes[rng_below(random, m->node_count)].box;
    const pcz_vec3 corner = box_corner(box, rng_below(random, 8));
    return v3_mix(corner, box_center(box), pow(rng_between(random, 0.1, 1), 3));
}

pcz_vec3 lens_aim(const model *m, const lens *view, rng *random) {
    const uint32_t attempts = rng_chance(random, 0.2) ? 0 : 12;
    for (uint32_t i = 0; i < attempts; i++) {
        pcz_vec3 point;
        if (lens_project(view, just_within_something(m, random), &point) &&
            fabs(point.x) < 0.9999 && fabs(point.y) < 0.9999) {
            return point;
        }
    }
    return rng_in_box(random, box_round(v3(0, 0, 0), v3(0.9999, 0.9999, 0)));
}

static void see_along_leg(const model *m, const lens *view, line ray, const leg *part,
                          sighting *seen) {
    ray.from = fmax(part->from, view->z_near) + m->margin;
    ray.to = part->to - m->margin;
    for (uint32_t i = 0; i < m->node_count; i++) {
        if (model_findable(&m->nodes[i], part->zone, view->mask) && !seen->nodes[i]) {
            line within = ray;
            seen->nodes[i] = box_cuts_line(m->nodes[i].box, &within);
        }
    }
}

static bool is_well_within(const model *m, pcz_vec3 point, uint32_t zone) {
    const double margin = 300 * m->margin;
    for (uint32_t i = 0; i < 8; i++) {
        if (model_zone_at(m, box_corner(box_round(point, v3(margin, margin, margin)), i)) != zone) {
            return false;
        }
    }
    return zone == OUTSIDE || m->zones[zone].cell_count > 0;
}

static bool has_cut_a_wall(const model *m, const lens *view, pcz_vec3 start) {
    const uint32_t zone = model_zone_at(m, start);
    return !m->tree && zone != view->zone && is_well_within(m, start, zone) &&
           is_well_within(m, view->eye, view->zone) &&
           follow_segment(m, view->zone, view->eye, start, 0).leg_count == 1;
}

void see_by_rays(const model *m, const lens *view, uint32_t ray_count, rng *random,
                 sighting *seen) {
    for (uint32_t i = 0; i < ray_count; i++) {
        const pcz_vec3 screen_point = lens_aim(m, view, random);
        line ray = lens_ray(view, screen_point);
        /* What is nearer than the near plane is not drawn, walls included. */
        const pcz_vec3 start = v3_step(ray.origin, ray.direction, view->z_near);
        const bool from_near_plane = view->orthographic || has_cut_a_wall(m, view, start);
        const uint32_t zone = from_near_plane ? model_zone_at(m, start) : view->zone;
        ray.from = from_near_plane ? view->z_near : 0;
        const route way =
            m->tree ? follow_tree(m, ray) : follow_line(m, zone, ray, PCZ_CHANNEL_SIGHT);
        for (uint32_t k = 0; k < way.leg_count && way.legs[k].from < view->z_far - m->margin; k++) {
            sighting_add_zone(seen, way.legs[k].zone, screen_point);
            see_along_leg(m, view, ray, &way.legs[k], seen);
        }
    }
}
