/* A prop that was given to the wrong room would stretch that room's hull to where it stands. It is
 * left out of the hull, so that it can be found to be misfiled. */
#include "io/rooms/survey.h"

/* A mesh at least this fraction of the size of its room's largest is part of the building. */
#define FABRIC_FRACTION 0.25

/* How far out, as a fraction of the building's least width, a prop may stand and still be in it. */
#define OVERHANG 0.25

/* With more meshes than this outside the building, they are the room and not strays from it. */
enum { MOST_OUTSIDE = 64 };

static pcz_box fabric_of(const room_survey *s, const surveyed_room *room) {
    double largest = 0;
    for (uint32_t node = room->first_mesh; node != NONE; node = s->nodes[node].next_in_room) {
        largest = greater(largest, box_diagonal(s->nodes[node].box));
    }
    pcz_box fabric = box_nothing();
    for (uint32_t node = room->first_mesh; node != NONE; node = s->nodes[node].next_in_room) {
        if (s->nodes[node].role == ROLE_PORTAL ||
            box_diagonal(s->nodes[node].box) >= FABRIC_FRACTION * largest) {
            fabric = box_union(fabric, s->nodes[node].box);
        }
    }
    return fabric;
}

static pcz_box box_at(const void *boxes, uint32_t index) {
    return ((const pcz_box *)boxes)[index];
}

/* A room that holds the whole of the prop's own is no evidence: the prop may be a lamp above it. */
static bool is_stray(const static_tree *tree, const pcz_box *fabrics, uint32_t own, pcz_box prop) {
    if (box_meets(&prop, &fabrics[own])) {
        return false;
    }
    tree_search search;
    tree_search_begin(&search, tree, prop);
    for (uint32_t other = 0; tree_search_next(&search, &other);) {
        if (box_holds(&fabrics[other], box_center(&prop)) &&
            !box_encloses(&fabrics[other], &fabrics[own])) {
            return true;
        }
    }
    return false;
}

static bool is_beside(pcz_box fabric, pcz_box prop) {
    const pcz_vec3 half = box_half_size(&fabric);
    pcz_box column = box_grown(fabric, OVERHANG * 2 * lesser(half.x, half.z));
    column.min.y = -INFINITY;
    column.max.y = INFINITY;
    return !box_meets(&column, &prop);
}

/* Tiles and wall pieces are small too, but they touch each other. */
static bool stands_alone(const room_survey *s, const surveyed_room *room, uint32_t prop) {
    const pcz_box reach = box_grown(s->nodes[prop].box, 0.01 * box_diagonal(s->nodes[prop].box));
    for (uint32_t node = room->first_mesh; node != NONE; node = s->nodes[node].next_in_room) {
        if (node != prop && box_meets(&reach, &s->nodes[node].box)) {
            return false;
        }
    }
    return true;
}

static void find_props_outdoors(room_survey *s, const surveyed_room *room, pcz_box fabric) {
    uint32_t outside[MOST_OUTSIDE];
    uint32_t count = 0;
    for (uint32_t node = room->first_mesh; node != NONE; node = s->nodes[node].next_in_room) {
        if (is_beside(fabric, s->nodes[node].box)) {
            if (count == MOST_OUTSIDE) {
                return;
            }
            outside[count++] = node;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        s->nodes[outside[i]].stray =
            s->nodes[outside[i]].stray || stands_alone(s, room, outside[i]);
    }
}

/* Whether a room's meshes within a box, with a portal or more, shut its middle in at the sides and
 * above. */
static bool is_shut_in(const room_survey *s, uint32_t room, pcz_box box) {
    static const pcz_vec3 ways[] = {
        {1, 0, 0.1}, {-1, 0, 0.1}, {0.1, 0, 1}, {0.1, 0, -1}, {0, 1, 0}};
    const pcz_box roomy = box_grown(box, 0.05 * box_diagonal(box));
    const pcz_vec3 half = box_half_size(&box);
    const double least = lesser(lesser(half.x, half.y), half.z);
    if (least < 0.05 * vec_length(half)) {
        return false;
    }
    uint32_t by_walls = 0, by_portals = 0;
    bool has_portal = false;
    tree_search search;
    tree_search_begin(&search, &s->mesh_boxes, roomy);
    for (uint32_t node = 0; tree_search_next(&search, &node);) {
        const pcz_mesh *mesh = s->doc->nodes.items[node].mesh;
        const surveyed_node *own = &s->nodes[node];
        const bool is_portal = own->role == ROLE_PORTAL;
        if (!mesh || !box_encloses(&roomy, &own->box) || (!is_portal && own->room != room)) {
            continue;
        }
        has_portal = has_portal || is_portal;
        for (uint32_t i = 0; i < 5; i++) {
            if (mesh_cast_placed(mesh, &own->transform, box_center(&box), ways[i], least / 2,
                                 &(double){INFINITY})) {
                *(is_portal ? &by_portals : &by_walls) |= 1u << i;
            }
        }
    }
    return has_portal && (by_walls | by_portals) == 0x1f && __builtin_popcount(by_walls) >= 2;
}

/* The size from which a room's meshes are the ground or the shell of a whole house, because the
 * rest make a closed room with all its portals by themselves. Endless if there are none such. */
static double sprawling_size(const room_survey *s, uint32_t index) {
    const surveyed_room *room = &s->rooms.items[index];
    double largest = 0;
    for (uint32_t node = room->first_mesh; node != NONE; node = s->nodes[node].next_in_room) {
        if (s->nodes[node].role == ROLE_BOUND) {
            return INFINITY;
        }
        largest = greater(largest, box_diagonal(s->nodes[node].box));
    }
    pcz_box rest = box_nothing();
    for (uint32_t node = room->first_mesh; node != NONE; node = s->nodes[node].next_in_room) {
        if (s->nodes[node].role == ROLE_PORTAL || box_diagonal(s->nodes[node].box) < largest / 2) {
            rest = box_union(rest, s->nodes[node].box);
        }
    }
    return !box_is_empty(&rest) && box_diagonal(rest) < largest / 2 && is_shut_in(s, index, rest)
               ? largest / 2
               : INFINITY;
}

static pcz_status evict_sprawling_meshes(room_survey *s, uint32_t index) {
    const double size = sprawling_size(s, index);
    for (uint32_t *link = &s->rooms.items[index].first_mesh; size < INFINITY && *link != NONE;) {
        surveyed_node *own = &s->nodes[*link];
        if (box_diagonal(own->box) < size) {
            link = &own->next_in_room;
            continue;
        }
        TRY(WARN(s, "misfiled-object", s->doc->nodes.items[*link].name,
                 "it is under the room \"%s\" but reaches far outside that room's walls, so it was "
                 "taken as part of no room; move it out from under that",
                 room_name(s, index)));
        own->room = NONE;
        *link = own->next_in_room;
    }
    return PCZ_OK;
}

pcz_status rooms_find_strays(room_survey *s) {
    for (uint32_t i = DEFAULT_ZONE + 1; i < s->rooms.count; i++) {
        TRY(evict_sprawling_meshes(s, i));
    }
    pcz_box *fabrics = ARENA_NEW(&s->doc->scratch, pcz_box, s->rooms.count);
    for (uint32_t i = 0; fabrics && i < s->rooms.count; i++) {
        fabrics[i] = i == DEFAULT_ZONE ? box_nothing() : fabric_of(s, &s->rooms.items[i]);
    }
    static_tree tree;
    if (!fabrics || !arena_tree(&s->doc->scratch, s->rooms.count, box_at, fabrics, &tree)) {
        return FAIL_MEMORY(s->doc->error);
    }
    for (uint32_t i = DEFAULT_ZONE + 1; i < s->rooms.count; i++) {
        const surveyed_room *room = &s->rooms.items[i];
        for (uint32_t node = room->first_mesh; node != NONE; node = s->nodes[node].next_in_room) {
            s->nodes[node].stray = is_stray(&tree, fabrics, i, s->nodes[node].box);
        }
        find_props_outdoors(s, room, fabrics[i]);
    }
    return PCZ_OK;
}
