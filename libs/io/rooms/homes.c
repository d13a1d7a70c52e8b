/* Which zone each node starts in, and which must be seen from more than their portals allow. */
#include "io/rooms/survey.h"

/* How much of a prop's box must be indoors, so that a barrel sunk in the floor still is. */
#define INDOOR_FRACTION 0.5

static bool meets_a_room(const room_survey *s, pcz_box box) {
    tree_search search;
    tree_search_begin(&search, &s->room_boxes, box);
    for (uint32_t index = 0; tree_search_next(&search, &index);) {
        if (box_meets(&box, &s->rooms.items[index].box)) {
            return true;
        }
    }
    return false;
}

static bool is_nested(const room_survey *s, uint32_t index) {
    const pcz_box box = s->rooms.items[index].box;
    const uint32_t outer = box_is_empty(&box) ? NONE : room_at(s, box_center(&box), index);
    if (outer == NONE) {
        return false;
    }
    const pcz_box roomy = box_grown(s->rooms.items[outer].box, 0.1 * box_diagonal(box));
    return box_encloses(&roomy, &box) && box_volume(s->rooms.items[outer].box) > box_volume(box);
}

/* A shell wraps a room, and the ground runs out from under it. */
static bool surrounds(pcz_box prop, pcz_box room) {
    const double margin = 1e-4 * box_diagonal(room);
    uint32_t passed_axes = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        passed_axes += vec_axis(prop.min, axis) < vec_axis(room.min, axis) - margin &&
                       vec_axis(prop.max, axis) > vec_axis(room.max, axis) + margin;
    }
    const pcz_box roomy = box_grown(prop, margin);
    return passed_axes >= 2 || box_encloses(&roomy, &room);
}

static bool is_indoors(const room_survey *s, pcz_box box) {
    const pcz_box core =
        box_around(box_center(&box), vec_scale(box_half_size(&box), INDOOR_FRACTION));
    for (int i = 0; i < 8; i++) {
        if (room_at(s, box_corner(&core, i), NONE) == NONE) {
            return false;
        }
    }
    return true;
}

/* For a node that is under no room. */
static void find_home_by_position(const room_survey *s, uint32_t index) {
    doc_node *node = &s->doc->nodes.items[index];
    const pcz_box box = s->nodes[index].box;
    const uint32_t inner = room_at(s, box_center(&box), NONE);
    const bool is_shell = inner != NONE && surrounds(box, s->rooms.items[inner].box);
    const uint32_t home = is_shell ? room_at(s, box_center(&box), inner) : inner;
    const bool fits = home != NONE && box_encloses(&s->rooms.items[home].box, &box);
    node->home = fits || (home != NONE && !is_shell && is_indoors(s, box)) ? home : DEFAULT_ZONE;
    if (node->mesh && (is_shell || !fits) && meets_a_room(s, box)) {
        node->desc.flags |= PCZ_NODE_VISITS_BY_VOLUME;
    }
}

/* The walls and roof of a room within a room are seen from outside it too. What merely stands on
 * its floor is not. */
static bool is_outer_wall(const room_survey *s, uint32_t index) {
    const surveyed_room *room = &s->rooms.items[s->nodes[index].room];
    if (!room->nested || !s->doc->nodes.items[index].mesh) {
        return false;
    }
    pcz_box inside = box_grown(room->box, -1e-4 * box_diagonal(room->box));
    inside.min.y = -INFINITY;
    return !box_encloses(&inside, &s->nodes[index].box);
}

/* Instances are scattered from one node, so that node's room says little about each of them. */
static bool stands_elsewhere(const room_survey *s, uint32_t index) {
    const surveyed_node *own = &s->nodes[index];
    const pcz_vec3 middle = box_center(&own->box);
    return !room_has_point(s, own->room, middle) &&
           (room_at(s, middle, NONE) != NONE ||
            !box_meets(&own->box, &s->rooms.items[own->room].box));
}

void rooms_find_homes(room_survey *s) {
    for (uint32_t i = 0; i < s->rooms.count; i++) {
        s->rooms.items[i].nested = is_nested(s, i);
    }
    /* With no rooms of its own, the file leaves its nodes to the world's. */
    for (uint32_t i = 0; s->has_rooms && i < s->doc->nodes.count; i++) {
        doc_node *node = &s->doc->nodes.items[i];
        if (node->settled) {
            continue;
        }
        if (s->nodes[i].room == NONE || (node->is_instance && stands_elsewhere(s, i))) {
            find_home_by_position(s, i);
        } else {
            node->home = s->nodes[i].room;
            node->desc.flags |= is_outer_wall(s, i) ? PCZ_NODE_VISITS_BY_VOLUME : 0;
        }
    }
}
