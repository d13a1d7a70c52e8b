/* Portals, bounds, cells and the culling camera, drawn over the picture. */
#include "base/box.h"
#include "geom/polygon.h"
#include "render/passes.h"
#include "render/pen.h"

/* More would only be a smear. */
enum { MOST_CELLS = 4096 };

#define THICK 2.5
#define THIN 1.0
#define LEAF_THICKNESS 0.15 /* metres; a portal is still in sight when its door covers it */
#define FRUSTUM_LENGTH 30.0 /* metres */

static void add_polygon(pen *ink, const pcz_portal_place *place) {
    for (uint32_t i = 0; i < place->corner_count; i++) {
        const pcz_vec3 to = place->corners[(i + 1) % place->corner_count];
        pen_face(ink, place->center, place->corners[i], to);
        pen_line(ink, place->corners[i], to);
    }
}

static const float *color_of(const pcz_portal_info *info) {
    static const vec3 open = {0.2f, 1, 0.45f}, shut = {1, 0.2f, 0.15f};
    static const vec3 unlinked = {1, 0.2f, 1}, anti = {1, 0.65f, 0.1f};
    if (info->desc.flags & PCZ_PORTAL_ANTI) {
        return anti;
    }
    if (!info->desc.target.bits) {
        return unlinked;
    }
    return info->openness > 0 && !(info->desc.blocks & PCZ_CHANNEL_SIGHT) ? open : shut;
}

static bool is_visible(const pcz_visible *visible, pcz_zone zone) {
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        if (visible->zones[i].zone.bits == zone.bits) {
            return true;
        }
    }
    return false;
}

static bool meets_a_beam(const pcz_visible *visible, const pcz_portal_info *info,
                         const pcz_portal_place *place) {
    for (const pcz_beam *beam = visible->beams; beam < visible->beams + visible->beam_count;
         beam++) {
        if ((beam->zone.bits == info->desc.zone.bits ||
             beam->zone.bits == info->desc.target.bits) &&
            polygon_meets_planes(place->corners, place->corner_count, beam->planes,
                                 beam->plane_count, 0)) {
            return true;
        }
    }
    return false;
}

/* Asks the depth buffer whether any of it shows. */
static bool shows(const frame *picture, pcz_portal_place place) {
    const double gap = plane_distance(&place.plane, picture->lens.eye) / 2;
    const double most = LEAF_THICKNESS * picture->metre;
    for (uint32_t i = 0; i < place.corner_count; i++) {
        place.corners[i] = vec_along(place.corners[i], place.plane.normal, clamp(gap, -most, most));
    }
    GLuint query = 0, any = 0;
    frame_use_program(picture, picture->renderer->programs.depth);
    glDisable(GL_CULL_FACE);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_FALSE);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    draw_polygon(picture, place.corners, place.corner_count);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &any);
    glDeleteQueries(1, &query);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    return any;
}

/* The depths are not those of a culling camera, so its beams decide. */
static bool is_in_sight(const frame *picture, const pcz_portal_info *info,
                        const pcz_portal_place *place) {
    const pcz_draw_desc *desc = picture->desc;
    if (place->kind != PCZ_SHAPE_POLYGON || (desc->culling_camera && !desc->visible->beam_count)) {
        return true;
    }
    return desc->culling_camera ? meets_a_beam(desc->visible, info, place) : shows(picture, *place);
}

static void add_portal(pen *ink, pcz_portal portal) {
    const pcz_world *world = ink->picture->renderer->world;
    pcz_portal_info info;
    pcz_portal_place place;
    if (pcz_portal_get(world, portal, &info) != PCZ_OK ||
        pcz_portal_world_place(world, portal, &place) != PCZ_OK) {
        return;
    }
    if (info.other_side.bits && !info.is_first && !(info.desc.flags & PCZ_PORTAL_WARP) &&
        is_visible(ink->picture->desc->visible, info.desc.target)) {
        return; /* the other side draws it */
    }
    if (!is_in_sight(ink->picture, &info, &place)) {
        return;
    }
    pen_choose(ink, color_of(&info), THICK);
    if (place.kind == PCZ_SHAPE_POLYGON) {
        add_polygon(ink, &place);
    } else {
        (place.kind == PCZ_SHAPE_BOX ? pen_box : pen_sphere)(ink, &place.solid);
    }
}

static void add_portals_of(pen *ink, pcz_zone zone) {
    pcz_renderer *renderer = ink->picture->renderer;
    uint32_t count = 0;
    pcz_zone_portals(renderer->world, zone, NULL, 0, &count);
    if (!array_reserve(&renderer->allocator, &renderer->portals, count)) {
        ink->failed = true;
        return;
    }
    pcz_zone_portals(renderer->world, zone, renderer->portals.items, count, &count);
    for (uint32_t i = 0; i < count; i++) {
        add_portal(ink, renderer->portals.items[i]);
    }
}

static void add_bounds(pen *ink, pcz_box box) {
    const pcz_vec3 half = box_half_size(&box);
    if (vec_is_valid(half)) {
        pen_box(ink,
                &(pcz_transform){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}, box_center(&box)});
    }
}

static void add_all_bounds(pen *ink) {
    const pcz_draw_desc *desc = ink->picture->desc;
    pen_choose(ink, (vec3){1, 0.95f, 0.3f}, THIN);
    for (uint32_t i = 0; i < desc->visible->object_count; i++) {
        pcz_box box;
        if (pcz_node_world_bounds(ink->picture->renderer->world, desc->visible->objects[i].node,
                                  &box) == PCZ_OK) {
            add_bounds(ink, box);
        }
    }
    for (uint32_t i = 0; desc->chunks && i < desc->chunks->count; i++) {
        add_bounds(ink, desc->chunks->chunks[i].bounds);
    }
}

static void add_cells_of(pen *ink, pcz_zone zone) {
    static const vec3 colors[] = {{0.2f, 0.6f, 1}, {0.2f, 1, 1}, {0.7f, 0.5f, 1}};
    pcz_renderer *renderer = ink->picture->renderer;
    uint32_t count = 0;
    ink->failed |= !array_reserve(&renderer->allocator, &renderer->cells, MOST_CELLS);
    pcz_zone_cells(renderer->world, zone, renderer->cells.items, renderer->cells.capacity, &count);
    for (uint32_t i = 0; i < count && i < renderer->cells.capacity; i++) {
        pen_choose(ink, colors[renderer->cells.items[i].depth % 3], THIN);
        pen_box(ink, &renderer->cells.items[i].solid);
    }
}

static void add_culling_camera(pen *ink, const pcz_camera *camera) {
    const frame *picture = ink->picture;
    const pcz_world *world = picture->renderer->world;
    pcz_ray_desc rays[4] = {0};
    pcz_vec3 ends[4];
    pen_choose(ink, (vec3){1, 1, 1}, THICK);
    for (int i = 0; i < 4; i++) {
        pcz_camera_ray(world, camera, i == 1 || i == 2 ? 1 : -1, i < 2 ? -1 : 1, &rays[i]);
        ends[i] = vec_along(rays[i].origin, rays[i].direction, FRUSTUM_LENGTH * picture->metre);
    }
    for (int i = 0; i < 4; i++) {
        pen_line(ink, rays[i].origin, ends[i]);
        pen_line(ink, ends[i], ends[(i + 1) % 4]);
    }
    pen_choose(ink, (vec3){0.5f, 1, 1}, THIN);
    for (uint32_t i = 0; i < picture->visible->beam_count; i++) {
        pcz_portal_place place = {0};
        pcz_portal_world_place(world, picture->visible->beams[i].portal, &place);
        for (uint32_t k = 0; k < place.corner_count; k++) {
            pen_line(ink, rays[0].origin, place.corners[k]);
        }
    }
}

bool draw_overlay(const frame *picture) {
    const pcz_draw_desc *desc = picture->desc;
    pen ink = pen_begin(picture);
    for (uint32_t i = 0; i < desc->visible->zone_count; i++) {
        if (desc->flags & PCZ_DRAW_PORTALS) {
            add_portals_of(&ink, desc->visible->zones[i].zone);
        }
        if (desc->flags & PCZ_DRAW_CELLS) {
            add_cells_of(&ink, desc->visible->zones[i].zone);
        }
    }
    if (desc->flags & PCZ_DRAW_BOUNDS) {
        add_all_bounds(&ink);
    }
    if (desc->culling_camera) {
        add_culling_camera(&ink, desc->culling_camera);
    }
    return pen_finish(&ink);
}
