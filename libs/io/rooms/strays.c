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

pcz_status rooms_find_strays(room_survey *s) {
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
