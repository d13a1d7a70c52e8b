/* The space that each room fills: the hulls of its bounds, or else the hull of all that it has. */
#include "base/key_map.h"
#include "io/rooms/hull.h"
#include "io/rooms/survey.h"

enum {
    CONTENTS_CORNERS = 34,   /* which gives at most 64 planes */
    MAX_ROOM_POINTS = 100000 /* past these, a mesh counts as its box */
};

/* The vertices of a mesh that can be on a hull. */
typedef struct extremes {
    const pcz_vec3 *points;
    uint32_t count;
} extremes;

typedef struct measurer {
    room_survey *s;
    const pcz_allocator *allocator;
    hull *room_hull, *mesh_hull;
    ARRAY(extremes) meshes;
    key_map mesh_indices;
    ARRAY(pcz_plane) planes;
    id_array piece_sizes;
} measurer;

static bool add_point(const measurer *m, hull *h, pcz_vec3 point) {
    return array_push(m->allocator, &h->points, (hull_point){.at = point});
}

static bool add_used_vertices(const measurer *m, const pcz_surface *surface) {
    bool *seen = memory_allocate_zeroed(m->allocator, surface->vertex_count);
    bool done = seen != NULL;
    for (size_t i = 0; done && i < 3 * (size_t)surface->triangle_count; i++) {
        const uint32_t vertex = surface->indices[i];
        done = seen[vertex] || add_point(m, m->mesh_hull, surface_vertex(surface, vertex));
        seen[vertex] = true;
    }
    memory_release(m->allocator, seen, surface->vertex_count);
    return done;
}

static bool find_extremes(measurer *m, const pcz_mesh *mesh, extremes *out) {
    const uint32_t known = key_map_find(&m->mesh_indices, (uintptr_t)mesh);
    if (known < m->meshes.count) {
        *out = m->meshes.items[known];
        return true;
    }
    hull *h = m->mesh_hull;
    h->points.count = 0;
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        if (!add_used_vertices(m, &mesh->surfaces[i])) {
            return false;
        }
    }
    hull_wrap(h, CONTENTS_CORNERS);
    const uint32_t count = h->corner_count + h->points.count;
    pcz_vec3 *points = ARENA_NEW(&m->s->doc->scratch, pcz_vec3, count);
    for (uint32_t i = 0; points && i < count; i++) {
        points[i] = i < h->corner_count ? h->corners[i] : h->points.items[i - h->corner_count].at;
    }
    *out = (extremes){points, count};
    return points &&
           key_map_add(m->allocator, &m->mesh_indices, (uintptr_t)mesh, m->meshes.count) &&
           array_push(m->allocator, &m->meshes, *out);
}

static bool add_mesh(measurer *m, uint32_t node) {
    const doc_node *own = &m->s->doc->nodes.items[node];
    extremes known;
    if (!find_extremes(m, own->mesh, &known)) {
        return false;
    }
    const bool boxed =
        doc_node_deforms(own) || m->room_hull->points.count + known.count > MAX_ROOM_POINTS;
    bool done = true;
    for (uint32_t i = 0; done && i < (boxed ? 8 : known.count); i++) {
        const pcz_vec3 local = boxed ? box_corner(&own->desc.bounds, (int)i) : known.points[i];
        done = add_point(m, m->room_hull, affine_point(&m->s->nodes[node].transform, local));
    }
    return done;
}

/* Adds the hull of the gathered points to a room, unless they are flat. One that the room's own
 * meshes gave is cut down to their footprint. */
static bool add_piece(measurer *m, surveyed_room *room, bool is_bound) {
    hull *h = m->room_hull;
    const uint32_t count =
        hull_wrap(h, is_bound ? HULL_MAX_CORNERS : CONTENTS_CORNERS) ? hull_planes(h) : 0;
    h->points.count = 0;
    if (count == 0) {
        return true;
    }
    footprint plan;
    plan.part_count = 1;
    plan.sizes[0] = 0;
    if (!is_bound && box_is_empty(&room->ground)) {
        room_find_footprint(m->s, (uint32_t)(room - m->s->rooms.items), h, &plan);
    }
    for (uint32_t part = 0; part < plan.part_count; part++) {
        const uint32_t size = count + plan.sizes[part];
        if (!array_reserve(m->allocator, &m->planes, size) ||
            !array_push(m->allocator, &m->piece_sizes, size)) {
            return false;
        }
        for (uint32_t i = 0; i < size; i++) {
            array_put(&m->planes, i < count ? h->planes[i] : plan.planes[part][i - count]);
        }
    }
    room->box = box_union(room->box, h->box);
    return true;
}

static pcz_status measure_bounds(measurer *m, surveyed_room *room) {
    room_survey *s = m->s;
    for (uint32_t node = room->first_mesh; node != NONE; node = s->nodes[node].next_in_room) {
        const uint32_t before = m->piece_sizes.count;
        if (s->nodes[node].role != ROLE_BOUND) {
            continue;
        }
        if (!add_mesh(m, node) || !add_piece(m, room, true)) {
            return FAIL_MEMORY(s->doc->error);
        }
        if (m->piece_sizes.count == before) {
            TRY(WARN(s, "unusable-bound", s->doc->nodes.items[node].name,
                     "it is flat, so it encloses nothing and is ignored; give it depth"));
        }
    }
    return PCZ_OK;
}

/* How high a room that is only a floor and doors reaches: as high as it is wide, so that an eye
 * over its doors is still in it, but not past the next storey. */
static double headroom_over(const room_survey *s, const surveyed_room *room, pcz_box floor) {
    const pcz_vec3 half = box_half_size(&floor);
    const pcz_vec3 middle = box_center(&floor);
    double top = floor.min.y + 2 * greater(room->door_top - floor.min.y, lesser(half.x, half.z));
    tree_search search;
    tree_search_begin(
        &search, &s->mesh_boxes,
        (pcz_box){{floor.min.x, room->door_top, floor.min.z}, {floor.max.x, top, floor.max.z}});
    for (uint32_t node = 0; tree_search_next(&search, &node);) {
        const pcz_box *box = &s->nodes[node].box;
        const pcz_vec3 at = box_center(box);
        const bool is_over = box_holds(box, (pcz_vec3){middle.x, at.y, middle.z}) ||
                             box_holds(&floor, (pcz_vec3){at.x, middle.y, at.z});
        if (s->doc->nodes.items[node].mesh && s->nodes[node].room != NONE && is_over &&
            box->min.y >= room->door_top) {
            top = lesser(top, box->min.y);
        }
    }
    return top;
}

static bool raise_to(const measurer *m, double height) {
    hull *h = m->room_hull;
    bool done = true;
    for (uint32_t i = h->points.count; done && i-- > 0;) {
        done =
            add_point(m, h, (pcz_vec3){h->points.items[i].at.x, height, h->points.items[i].at.z});
    }
    return done;
}

static pcz_status measure_contents(measurer *m, surveyed_room *room, pcz_zone_desc *zone) {
    room_survey *s = m->s;
    pcz_box solid = room->ground;
    for (int i = 0; !box_is_empty(&room->ground) && i < 8; i++) {
        if (!add_point(m, m->room_hull, box_corner(&room->ground, i))) {
            return FAIL_MEMORY(s->doc->error);
        }
    }
    for (uint32_t node = room->first_mesh; node != NONE; node = s->nodes[node].next_in_room) {
        if (s->nodes[node].role == ROLE_BOUND || s->nodes[node].stray) {
            continue;
        }
        if (!add_mesh(m, node)) {
            return FAIL_MEMORY(s->doc->error);
        }
        if (s->nodes[node].role != ROLE_PORTAL) {
            solid = box_union(solid, s->nodes[node].box);
        }
    }
    const bool is_low = room->door_top - solid.max.y > 0.5 * (room->door_top - solid.min.y) &&
                        room->door_top > solid.max.y && !box_is_empty(&solid);
    room->is_open = is_low;
    zone->flags |= is_low ? PCZ_ZONE_ROUGH_VOLUME : 0;
    return (!is_low || raise_to(m, headroom_over(s, room, solid))) && add_piece(m, room, false)
               ? PCZ_OK
               : FAIL_MEMORY(s->doc->error);
}

/* The zone has it in the coordinates of the room's node, so that it moves with that. */
static pcz_status keep_volume(const measurer *m, surveyed_room *room, doc_zone *zone) {
    document *doc = m->s->doc;
    room->volume = (pcz_volume){.kind = PCZ_VOLUME_PIECES,
                                .planes = m->planes.items,
                                .piece_sizes = m->piece_sizes.items,
                                .piece_count = m->piece_sizes.count};
    pcz_plane *local = ARENA_NEW(&doc->scratch, pcz_plane, m->planes.count);
    if (!local || !volume_copy_arrays(&doc->scratch, &room->volume)) {
        return FAIL_MEMORY(doc->error);
    }
    for (uint32_t i = 0; i < m->planes.count; i++) {
        local[i] =
            plane_unit(affine_plane_back(&m->s->nodes[room->node].transform, m->planes.items[i]));
    }
    zone->volume_node = room->node;
    zone->desc.volume = room->volume;
    zone->desc.volume.planes = local;
    return PCZ_OK;
}

static pcz_status measure_room(measurer *m, uint32_t index) {
    room_survey *s = m->s;
    surveyed_room *room = &s->rooms.items[index];
    doc_zone *zone = &s->doc->zones.items[index];
    m->planes.count = m->piece_sizes.count = 0;
    TRY(measure_bounds(m, room));
    TRY(m->piece_sizes.count ? PCZ_OK : measure_contents(m, room, &zone->desc));
    if (m->piece_sizes.count == 0) {
        return WARN(s, "no-volume", zone->desc.name,
                    "the room encloses no space, so no point is found to be in it; give it walls, "
                    "or a child mesh named *-bound");
    }
    return keep_volume(m, room, zone);
}

static pcz_status find_door_tops(room_survey *s) {
    for (uint32_t node = 0; node < s->doc->nodes.count; node++) {
        if (s->nodes[node].role != ROLE_PORTAL) {
            continue;
        }
        bool named = false;
        uint32_t sides[2] = {s->nodes[node].room, NONE};
        TRY(survey_find_target(s, node, &named, &sides[1]));
        for (uint32_t i = 0; i < 2; i++) {
            surveyed_room *room = sides[i] == NONE ? NULL : &s->rooms.items[sides[i]];
            if (room) {
                room->door_top = greater(room->door_top, s->nodes[node].box.max.y);
            }
        }
    }
    return PCZ_OK;
}

static pcz_box room_box(const void *user, uint32_t index) {
    return ((const room_survey *)user)->rooms.items[index].box;
}

static pcz_status measure_rooms(measurer *m) {
    room_survey *s = m->s;
    TRY(find_door_tops(s));
    for (uint32_t i = 0; i < s->rooms.count; i++) {
        TRY(s->rooms.items[i].node == NONE ? PCZ_OK : measure_room(m, i));
        progress_report(&s->doc->progress, "measuring rooms", i + 1, s->rooms.count);
    }
    return arena_tree(&s->doc->scratch, s->rooms.count, room_box, s, &s->room_boxes)
               ? PCZ_OK
               : FAIL_MEMORY(s->doc->error);
}

pcz_status rooms_find_volumes(room_survey *s) {
    hull *hulls = ARENA_NEW(&s->doc->scratch, hull, 2);
    if (!hulls) {
        return FAIL_MEMORY(s->doc->error);
    }
    measurer m = {s, &s->doc->scratch.allocator, .room_hull = &hulls[0], .mesh_hull = &hulls[1]};
    const pcz_status status = measure_rooms(&m);
    array_release(m.allocator, &hulls[0].points);
    array_release(m.allocator, &hulls[1].points);
    array_release(m.allocator, &m.meshes);
    array_release(m.allocator, &m.planes);
    array_release(m.allocator, &m.piece_sizes);
    key_map_release(m.allocator, &m.mesh_indices);
    return status;
}

bool room_has_point(const room_survey *s, uint32_t index, pcz_vec3 point) {
    const surveyed_room *room = &s->rooms.items[index];
    const double tolerance = 1e-6 * box_diagonal(room->box);
    const pcz_plane *planes = room->volume.planes;
    for (uint32_t piece = 0; piece < room->volume.piece_count; piece++) {
        const uint32_t size = room->volume.piece_sizes[piece];
        uint32_t passed = 0;
        while (passed < size && plane_distance(&planes[passed], point) >= -tolerance) {
            passed++;
        }
        if (passed == size) {
            return true;
        }
        planes += size;
    }
    return false;
}

/* Whether the first wins where both hold a point, as in a world. The second may be NONE. */
static bool room_outranks(const room_survey *s, uint32_t index, uint32_t other) {
    if (other == NONE) {
        return true;
    }
    const int32_t priority = s->doc->zones.items[index].desc.priority;
    const int32_t other_priority = s->doc->zones.items[other].desc.priority;
    const double size = box_volume(s->rooms.items[index].box);
    const double other_size = box_volume(s->rooms.items[other].box);
    return priority != other_priority ? priority > other_priority
           : size != other_size       ? size < other_size
                                      : index < other;
}

uint32_t room_at(const room_survey *s, pcz_vec3 point, uint32_t except) {
    uint32_t best = NONE;
    tree_search search;
    tree_search_begin(&search, &s->room_boxes, (pcz_box){point, point});
    for (uint32_t index = 0; tree_search_next(&search, &index);) {
        if (index != except && room_has_point(s, index, point) && room_outranks(s, index, best)) {
            best = index;
        }
    }
    return best;
}
