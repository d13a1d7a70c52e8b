/* A beam here is every plane met on its way: nothing is ever dropped, merged or reused. */
#include "route.h"
#include "sight.h"

#include <stdlib.h>

enum { MAX_BEAM_PLANES = 2048 };

typedef struct flood {
    const model *m;
    const lens *view; /* null for a radiance */
    radiance source;
    pcz_vec3 backwards; /* against a view's direction */
    double margin;
    sighting *seen;
    bool on_path[MAX_PORTALS];
    uint32_t plane_count;
    pcz_plane planes[MAX_BEAM_PLANES]; /* a view's first is its near plane, which spares portals */
} flood;

/* How a beam came into a zone. */
typedef struct entry {
    const pcz_plane *plane; /* null at the start */
    pcz_vec3 witness;       /* a point within the beam */
    pcz_box screen;
} entry;

static bool is_parallel(const flood *walk) {
    return walk->view && walk->view->orthographic;
}

static pcz_vec3 towards_eye(const flood *walk, pcz_vec3 point) {
    return is_parallel(walk) ? walk->backwards : v3_sub(walk->source.center, point);
}

/* The planes round all that is behind a polygon, its own plane last. Returns how many. */
static uint32_t planes_behind(const flood *walk, const model_portal *portal, pcz_plane *out) {
    const polygon *outline = &portal->outline;
    const pcz_vec3 middle = polygon_center(outline);
    for (uint32_t i = 0; i < outline->count; i++) {
        const pcz_vec3 corner = outline->corners[i];
        const pcz_vec3 edge = v3_sub(outline->corners[(i + 1) % outline->count], corner);
        const pcz_plane side = plane_through(corner, v3_cross(edge, towards_eye(walk, corner)));
        out[i] = plane_distance(side, middle) < 0 ? plane_reversed(side) : side;
    }
    const bool faces_eye = v3_dot(portal->plane.normal, towards_eye(walk, middle)) > 0;
    out[outline->count] = faces_eye ? plane_reversed(portal->plane) : portal->plane;
    return outline->count + 1;
}

static bool all_within(const pcz_plane *planes, uint32_t plane_count, const pcz_vec3 *points,
                       uint32_t point_count, double margin) {
    for (uint32_t i = 0; i < point_count; i++) {
        if (!planes_hold(planes, plane_count, points[i], margin)) {
            return false;
        }
    }
    return true;
}

/* A generous flood counts an anti-portal only if it is all beyond where the beam came in. */
static bool is_occluder(const flood *walk, const model_portal *anti, uint32_t zone,
                        const entry *from) {
    if (!walk->view || !anti->alive || !(anti->flags & PCZ_PORTAL_ANTI) || anti->zone != zone ||
        !model_passes(anti, PCZ_CHANNEL_SIGHT)) {
        return false;
    }
    const pcz_plane *start = from->plane ? from->plane : &walk->planes[0];
    return walk->margin < 0 ||
           all_within(start, 1, anti->outline.corners, anti->outline.count, -walk->margin);
}

static bool is_hidden(const flood *walk, uint32_t zone, const entry *from, const pcz_vec3 *points,
                      uint32_t count) {
    for (uint32_t i = 0; i < walk->m->portal_count; i++) {
        if (is_occluder(walk, &walk->m->portals[i], zone, from)) {
            pcz_plane shadow[PCZ_MAX_CORNERS + 1];
            const uint32_t sides = planes_behind(walk, &walk->m->portals[i], shadow);
            if (all_within(shadow, sides, points, count, -walk->margin)) {
                return true;
            }
        }
    }
    return false;
}

static bool box_is_hidden(const flood *walk, uint32_t zone, const entry *from, pcz_box box) {
    pcz_vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++) {
        corners[i] = box_corner(box, i);
    }
    return is_hidden(walk, zone, from, corners, 8);
}

static void see_objects(flood *walk, uint32_t zone, const entry *from) {
    for (uint32_t i = 0; i < walk->m->node_count; i++) {
        const model_node *node = &walk->m->nodes[i];
        if (!walk->seen->nodes[i] &&
            model_findable(node, zone, walk->view ? walk->view->mask : 0) &&
            planes_admit_box(walk->planes, walk->plane_count, node->box, walk->margin)) {
            walk->seen->nodes[i] =
                region_meets_solid(walk->planes, walk->plane_count, from->witness,
                                   transform_onto(node->box), walk->margin) &&
                !box_is_hidden(walk, zone, from, node->box);
        }
    }
}

static pcz_box screen_box(const flood *walk, const polygon *opening) {
    pcz_box screen = box_empty();
    for (uint32_t i = 0; i < opening->count; i++) {
        pcz_vec3 point;
        if (!walk->view || !lens_project(walk->view, opening->corners[i], &point)) {
            return cube_of(1);
        }
        screen = box_with(screen, v3(fmin(fmax(point.x, -1), 1), fmin(fmax(point.y, -1), 1), 0));
    }
    return screen;
}

static void enter(flood *walk, uint32_t zone, const entry *from, zone_set *entered);

static void pass_polygon(flood *walk, uint32_t index, uint32_t zone, uint32_t beyond,
                         const entry *from) {
    const model_portal *portal = &walk->m->portals[index];
    const double facing =
        v3_dot(portal->plane.normal, towards_eye(walk, portal->outline.corners[0]));
    if (walk->on_path[index] ||
        (portal->zone == zone ? facing : -facing) <= fmax(-walk->margin, 0)) {
        return;
    }
    const uint32_t spared = walk->view && !is_parallel(walk) ? 1 : 0;
    polygon opening;
    polygon_set(&opening, portal->outline.corners, portal->outline.count);
    if (!polygon_clip(&opening, walk->planes + spared, walk->plane_count - spared, walk->margin) ||
        polygon_distance(&opening, portal->plane.normal, walk->source.center) >
            walk->source.range + walk->margin) {
        return;
    }
    const polygon *hideable = walk->margin < 0 ? &opening : &portal->outline;
    if (is_hidden(walk, zone, from, hideable->corners, hideable->count)) {
        return;
    }
    const uint32_t kept = walk->plane_count;
    if (kept + PCZ_MAX_CORNERS + 1 > MAX_BEAM_PLANES) {
        abort(); /* an oracle must not guess */
    }
    walk->plane_count += planes_behind(walk, portal, walk->planes + kept);
    walk->on_path[index] = true;
    const entry next = {&walk->planes[walk->plane_count - 1], polygon_center(&opening),
                        screen_box(walk, &opening)};
    enter(walk, beyond, &next, &(zone_set){0});
    walk->on_path[index] = false;
    walk->plane_count = kept;
}

/* A sphere is bracketed by the cubes within it and round it. */
static bool beam_meets_solid(const flood *walk, const model_portal *portal, uint32_t zone,
                             const entry *from) {
    const bool strict = walk->margin < 0;
    const double size = portal->kind == PCZ_SHAPE_SPHERE && strict ? 1 / sqrt(3) : 1;
    const pcz_transform solid = transform_then(transform_onto(cube_of(size)), portal->solid);
    const double distance = strict ? v3_distance(solid.origin, walk->source.center)
                                   : box_distance(portal->bounds, walk->source.center);
    const uint32_t spared = walk->view && !strict ? 1 : 0;
    return distance <= walk->source.range &&
           region_meets_solid(walk->planes + spared, walk->plane_count - spared, from->witness,
                              solid, walk->margin) &&
           !(strict && is_hidden(walk, zone, from, &solid.origin, 1));
}

/* Solids narrow nothing, so `entered` lists the zones that this same beam has been in. */
static void enter(flood *walk, uint32_t zone, const entry *from, zone_set *entered) {
    entered->has[zone] = true;
    sighting_add_zone(walk->seen, zone, from->screen.min);
    sighting_add_zone(walk->seen, zone, from->screen.max);
    see_objects(walk, zone, from);
    for (uint32_t i = 0; i < walk->m->portal_count; i++) {
        const model_portal *portal = &walk->m->portals[i];
        uint32_t beyond = NONE;
        if (!model_side(portal, zone, &beyond) || beyond == NONE ||
            !model_passes(portal, walk->source.channels)) {
            continue;
        }
        if (portal->kind == PCZ_SHAPE_POLYGON) {
            pass_polygon(walk, i, zone, beyond, from);
        } else if (!entered->has[beyond] &&
                   (zone == portal->zone ? beam_meets_solid(walk, portal, zone, from)
                                         : walk->view || walk->margin > 0)) {
            enter(walk, beyond, from, entered);
        }
    }
}

static void add_frustum(flood *walk, const lens *view, polygon *near_rectangle) {
    static const pcz_vec3 screen[4] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    const pcz_vec3 forward = v3_turn(view->rotation, v3(0, 0, -1));
    walk->planes[walk->plane_count++] =
        plane_through(v3_step(view->eye, forward, view->z_near), forward);
    near_rectangle->count = 4;
    for (uint32_t i = 0; i < 4; i++) {
        const line a = lens_ray(view, screen[i]);
        const line b = lens_ray(view, screen[(i + 1) % 4]);
        const pcz_vec3 edge = v3_add(v3_sub(b.origin, a.origin), v3_sub(b.direction, a.direction));
        walk->planes[walk->plane_count++] = plane_through(a.origin, v3_cross(edge, a.direction));
        near_rectangle->corners[i] = v3_step(a.origin, a.direction, view->z_near);
    }
    if (view->z_far < HUGE_VAL) {
        walk->planes[walk->plane_count++] =
            plane_through(v3_step(view->eye, forward, view->z_far), v3_scale(forward, -1));
    }
}

/* For a strict flood, only the eye's zone. The outside is spared by a convex room alone. */
static zone_set parallel_starts(const flood *walk, const polygon *rectangle) {
    const model *m = walk->m;
    zone_set starts = {0};
    bool enclosed = false;
    for (uint32_t zone = 0; zone < m->zone_count && walk->margin > 0; zone++) {
        for (uint32_t cell = 0; m->zones[zone].alive && cell < m->zones[zone].cell_count; cell++) {
            pcz_plane sides[6];
            solid_planes(model_cell(m, zone, cell), sides);
            polygon rest = *rectangle;
            starts.has[zone] |= polygon_clip(&rest, sides, 6, walk->margin);
            enclosed |= m->zones[zone].cell_count == 1 &&
                        all_within(sides, 6, rectangle->corners, 4, -walk->margin);
        }
    }
    starts.has[OUTSIDE] |= !enclosed && walk->margin > 0;
    starts.has[model_zone_at(m, polygon_center(rectangle))] = true;
    return starts;
}

/* A generous flood also starts wherever the near plane is, if it has cut through a wall or a shut
 * door on the way there. */
static zone_set near_plane_starts(const flood *walk, const polygon *rectangle) {
    const model *m = walk->m;
    const lens *view = walk->view;
    const pcz_vec3 *corners = rectangle->corners;
    bool cuts = false;
    bool is_outside = false;
    for (uint32_t i = 0; i < 81 && walk->margin > 0; i++) {
        const uint32_t row = i / 9;
        const pcz_vec3 point = v3_mix(v3_mix(corners[0], corners[1], i % 9 / 8.0),
                                      v3_mix(corners[3], corners[2], i % 9 / 8.0), row / 8.0);
        const route way = follow_segment(m, view->zone, view->eye, point, PCZ_CHANNEL_SIGHT);
        cuts |= last_leg(&way)->zone != model_zone_at(m, point);
        is_outside |= model_zone_at(m, point) == OUTSIDE;
    }
    zone_set starts = cuts ? parallel_starts(walk, rectangle) : (zone_set){0};
    starts.has[OUTSIDE] = starts.has[OUTSIDE] && is_outside;
    starts.has[view->zone] = true;
    return starts;
}

void see_by_beams(const model *m, const lens *view, double margin, sighting *seen) {
    flood walk = {.m = m, .view = view, .margin = margin, .seen = seen};
    walk.source = (radiance){.center = view->eye, .channels = PCZ_CHANNEL_SIGHT, .range = HUGE_VAL};
    walk.backwards = v3_turn(view->rotation, v3(0, 0, 1));
    polygon rectangle;
    add_frustum(&walk, view, &rectangle);
    zone_set starts = {0};
    if (view->orthographic) {
        starts = parallel_starts(&walk, &rectangle);
    } else {
        starts = near_plane_starts(&walk, &rectangle);
    }
    const entry start = {NULL, polygon_center(&rectangle), cube_of(1)};
    for (uint32_t zone = 0; zone < m->zone_count; zone++) {
        if (starts.has[zone]) {
            enter(&walk, zone, &start, &(zone_set){0});
        }
    }
}

void radiate_by_beams(const model *m, const radiance *source, double margin, sighting *seen) {
    flood walk = {.m = m, .source = *source, .margin = margin, .seen = seen};
    for (uint32_t i = 0; i < source->plane_count; i++) {
        walk.planes[walk.plane_count++] = source->planes[i];
    }
    enter(&walk, source->zone, &(entry){NULL, source->center, cube_of(1)}, &(zone_set){0});
}
