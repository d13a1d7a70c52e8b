#include "check/level/section.h"
#include "geom/affine.h"

enum { BEAM_CUTS = 9, SPHERE_STEPS = 32 };

#define FULL_TURN 6.283185307179586

page_point sheet_point(const sheet *page, pcz_vec3 world) {
    const pcz_vec3 offset = vec_scale(vec_sub(world, page->corner), page->scale);
    return (page_point){vec_dot(offset, page->right), vec_dot(offset, page->down)};
}

/* The page at one height, in some space: page point x, y is affine_point(&cut, {x, y, 0}). */
static pcz_transform cut_at(const sheet *page, double height) {
    return (pcz_transform){
        .x = vec_scale(page->right, 1 / page->scale),
        .y = vec_scale(page->down, 1 / page->scale),
        .origin = vec_along(page->corner, page->up, height),
    };
}

static pcz_vec3 undo_direction(const pcz_transform *map, pcz_vec3 direction) {
    const pcz_vec3 solved = {vec_dot(direction, vec_cross(map->y, map->z)),
                             vec_dot(direction, vec_cross(map->z, map->x)),
                             vec_dot(direction, vec_cross(map->x, map->y))};
    return vec_scale(solved, 1 / vec_dot(map->x, vec_cross(map->y, map->z)));
}

static pcz_transform cut_in_node(const pcz_world *world, pcz_node node, pcz_transform cut) {
    pcz_transform map;
    if (!node.bits || pcz_node_world_transform(world, node, &map) != PCZ_OK) {
        return cut;
    }
    return (pcz_transform){
        .x = undo_direction(&map, cut.x),
        .y = undo_direction(&map, cut.y),
        .origin = undo_direction(&map, vec_sub(cut.origin, map.origin)),
    };
}

static page_polygon whole_page(const sheet *page) {
    return (page_polygon){{{0, 0}, {page->size.x, 0}, page->size, {0, page->size.y}}, 4};
}

static void add_point(page_polygon *shape, page_point at) {
    if (shape->count < MAX_OUTLINE) {
        shape->points[shape->count++] = at;
    }
}

static double distance_from(pcz_plane plane, const pcz_transform *cut, page_point at) {
    return vec_dot(plane.normal, affine_point(cut, (pcz_vec3){at.x, at.y, 0})) + plane.offset;
}

/* Keeps what is strictly in front of the plane, or else the rest. */
static void clip(page_polygon *shape, const pcz_transform *cut, pcz_plane plane, bool front) {
    page_polygon kept;
    kept.count = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        const page_point a = shape->points[i], b = shape->points[(i + 1) % shape->count];
        const double at_a = distance_from(plane, cut, a), at_b = distance_from(plane, cut, b);
        if ((at_a > 0) == front) {
            add_point(&kept, a);
        }
        if ((at_a > 0) != (at_b > 0)) {
            const double share = at_a / (at_a - at_b);
            add_point(&kept, (page_point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)});
        }
    }
    *shape = kept;
}

static void clip_by_all(page_polygon *shape, const pcz_transform *cut, const pcz_plane *planes,
                        uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        clip(shape, cut, planes[i], true);
    }
}

static void clip_by_box(page_polygon *shape, const pcz_transform *cut, pcz_box box) {
    const pcz_plane planes[] = {{{1, 0, 0}, -box.min.x}, {{-1, 0, 0}, box.max.x},
                                {{0, 1, 0}, -box.min.y}, {{0, -1, 0}, box.max.y},
                                {{0, 0, 1}, -box.min.z}, {{0, 0, -1}, box.max.z}};
    clip_by_all(shape, cut, planes, 6);
}

typedef struct cutter {
    const pcz_volume *volume;
    pcz_transform cut; /* in the volume's coordinates */
    outline_sink sink;
    void *user;
} cutter;

static void emit(const cutter *tool, const page_polygon *shape) {
    if (shape->count >= 3) {
        tool->sink(tool->user, shape);
    }
}

/* Uses up `shape`. */
static void cut_tree(const cutter *tool, int32_t child, page_polygon *shape) {
    do {
        const pcz_branch *branch = &tool->volume->branches[child];
        page_polygon front = *shape;
        clip(&front, &tool->cut, branch->plane, true);
        if (branch->front > 0 && front.count >= 3) {
            cut_tree(tool, branch->front, &front);
        } else if (-1 - (int64_t)branch->front == tool->volume->label) {
            emit(tool, &front);
        }
        clip(shape, &tool->cut, branch->plane, false);
        child = branch->back;
    } while (child > 0 && shape->count >= 3);
    if (-1 - (int64_t)child == tool->volume->label) {
        emit(tool, shape);
    }
}

static void cut_pieces(const cutter *tool, const page_polygon *limit) {
    const pcz_plane *planes = tool->volume->planes;
    for (uint32_t i = 0; i < tool->volume->piece_count; i++) {
        page_polygon shape = *limit;
        clip_by_all(&shape, &tool->cut, planes, tool->volume->piece_sizes[i]);
        emit(tool, &shape);
        planes += tool->volume->piece_sizes[i];
    }
}

void section_of_room(const inventory *all, const sheet *page, const room_entry *room, double height,
                     outline_sink sink, void *user) {
    const pcz_volume *volume = &room->desc.volume;
    const pcz_node frame = volume->node.bits ? volume->node : room->desc.carrier;
    const pcz_transform in_world = cut_at(page, height);
    const cutter tool = {volume, cut_in_node(all->world, frame, in_world), sink, user};
    if (box_thickness(room->bounds) < 0) {
        return;
    }
    page_polygon shape = whole_page(page);
    clip_by_box(&shape, &in_world, room->bounds);
    pcz_node_desc enclosure;
    if (volume->kind == PCZ_VOLUME_PIECES) {
        cut_pieces(&tool, &shape);
    } else if (volume->kind == PCZ_VOLUME_TREE && volume->branch_count > 0) {
        cut_tree(&tool, 0, &shape);
    } else {
        if (volume->kind == PCZ_VOLUME_BOX) {
            clip_by_box(&shape, &tool.cut, volume->box);
        } else if (volume->kind == PCZ_VOLUME_ENCLOSURE &&
                   pcz_node_get(all->world, volume->node, &enclosure) == PCZ_OK) {
            clip_by_box(&shape, &tool.cut, enclosure.bounds);
        }
        emit(&tool, &shape);
    }
}

static double turn_of(page_point a, page_point b, page_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* By wrapping a string round them. Points within a hair of an edge are passed over. */
static page_polygon hull_of(const page_point *points, uint32_t count) {
    page_polygon hull = {.count = 0};
    uint32_t first = 0;
    for (uint32_t i = 1; i < count; i++) {
        first =
            points[i].x + 1e-3 * points[i].y < points[first].x + 1e-3 * points[first].y ? i : first;
    }
    for (uint32_t at = first; count > 0 && hull.count < MAX_OUTLINE;) {
        const page_point here = points[at];
        add_point(&hull, here);
        for (uint32_t i = 0; i < count; i++) {
            const double turn = turn_of(here, points[at], points[i]);
            const bool further = hypot(points[i].x - here.x, points[i].y - here.y) >
                                 hypot(points[at].x - here.x, points[at].y - here.y);
            at = turn < -1e-6 || (turn <= 1e-6 && further) ? i : at;
        }
        if (hypot(points[at].x - points[first].x, points[at].y - points[first].y) < 1e-3) {
            break;
        }
    }
    return hull;
}

page_polygon section_of_beam(const sheet *page, const pcz_beam *beam, height_range heights) {
    page_point points[BEAM_CUTS * MAX_OUTLINE];
    uint32_t count = 0;
    for (int i = 0; i < BEAM_CUTS; i++) {
        const pcz_transform cut =
            cut_at(page, heights.low + (heights.high - heights.low) * i / (BEAM_CUTS - 1));
        page_polygon shape = whole_page(page);
        clip_by_all(&shape, &cut, beam->planes, beam->plane_count);
        for (uint32_t k = 0; k < shape.count; k++) {
            points[count++] = shape.points[k];
        }
    }
    return hull_of(points, count);
}

/* The point of a box or sphere portal that lies furthest in a direction. */
static pcz_vec3 furthest_point(const pcz_portal_place *placement, pcz_vec3 direction) {
    const pcz_transform *solid = &placement->solid;
    const pcz_vec3 local = {vec_dot(solid->x, direction), vec_dot(solid->y, direction),
                            vec_dot(solid->z, direction)};
    const pcz_vec3 corner = {copysign(1, local.x), copysign(1, local.y), copysign(1, local.z)};
    return affine_point(solid, placement->kind == PCZ_SHAPE_BOX ? corner : vec_unit(local));
}

page_polygon section_of_portal(const sheet *page, const pcz_portal_place *placement) {
    const bool flat = placement->kind == PCZ_SHAPE_POLYGON;
    const uint32_t count = flat ? placement->corner_count : SPHERE_STEPS;
    page_point points[PCZ_MAX_CORNERS];
    for (uint32_t i = 0; i < count; i++) {
        const double angle = FULL_TURN * i / count;
        const pcz_vec3 outwards =
            vec_along(vec_scale(page->right, cos(angle)), page->down, sin(angle));
        points[i] =
            sheet_point(page, flat ? placement->corners[i] : furthest_point(placement, outwards));
    }
    return hull_of(points, count);
}

void section_of_triangle(const sheet *page, const pcz_vec3 corners[3], double height, FILE *out) {
    page_point ends[3];
    uint32_t count = 0;
    for (int i = 0; i < 3; i++) {
        const pcz_vec3 a = corners[i], b = corners[(i + 1) % 3];
        const double at_a = vec_dot(a, page->up) - height, at_b = vec_dot(b, page->up) - height;
        if ((at_a > 0) != (at_b > 0)) {
            ends[count++] = sheet_point(page, vec_along(a, vec_sub(b, a), at_a / (at_a - at_b)));
        }
    }
    svg_line(out, ends, count);
}

void section_of_object(const inventory *all, const sheet *page, const object_entry *item,
                       double height, FILE *out) {
    const pcz_mesh *mesh = pcz_level_mesh(all->level, item->node);
    pcz_transform map;
    if (!mesh || pcz_node_world_transform(all->world, item->node, &map) != PCZ_OK) {
        page_polygon shape = whole_page(page);
        const pcz_transform cut = cut_at(page, height);
        clip_by_box(&shape, &cut, item->bounds);
        svg_loop(out, shape.points, shape.count);
        return;
    }
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        const pcz_surface *surface = &mesh->surfaces[i];
        for (size_t triangle = 0; triangle < surface->triangle_count; triangle++) {
            pcz_vec3 corners[3];
            for (size_t k = 0; k < 3; k++) {
                const float *at =
                    &surface->positions[3 * (size_t)surface->indices[3 * triangle + k]];
                corners[k] = affine_point(&map, (pcz_vec3){at[0], at[1], at[2]});
            }
            section_of_triangle(page, corners, height, out);
        }
    }
}
