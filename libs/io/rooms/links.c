/* Which rooms a portal joins and which way it faces. Its name is believed only as far as the
 * rooms on either side of it agree. */
#include "io/rooms/survey.h"

/* How far from a portal's middle rooms are looked for, as fractions of its size. */
static const double probes[] = {0.005, 0.05, 0.2, 0.5, 1};
enum { PROBE_COUNT = sizeof probes / sizeof *probes, WALL_PROBE_COUNT = 4 };

enum { FRONT = 1, BACK = -1 };

static pcz_vec3 probe(const outline *shape, int side, uint32_t index) {
    return vec_along(shape->center, shape->normal, side * probes[index] * sqrt(shape->area));
}

static int probes_held(const room_survey *s, uint32_t index, const outline *shape, int side) {
    int count = 0;
    for (uint32_t i = 0; index != NONE && i < PROBE_COUNT; i++) {
        count += room_has_point(s, index, probe(shape, side, i));
    }
    return count;
}

/* Above zero if the room is more in front of the portal than behind it. */
static int leaning(const room_survey *s, uint32_t index, const outline *shape) {
    return probes_held(s, index, shape, FRONT) - probes_held(s, index, shape, BACK);
}

/* The nearest room on one side. One that lies all round the portal, as a yard round a house, also
 * fills the wall between two of the house's rooms, and so is only a second choice. */
static uint32_t room_beyond(const room_survey *s, const outline *shape, int side, uint32_t except) {
    uint32_t surrounding = NONE;
    for (uint32_t i = 0; i < (surrounding == NONE ? PROBE_COUNT : WALL_PROBE_COUNT); i++) {
        const uint32_t found = room_at(s, probe(shape, side, i), except);
        if (found != NONE && side * leaning(s, found, shape) > 0) {
            return found;
        }
        if (found != NONE && surrounding == NONE && leaning(s, found, shape) == 0) {
            surrounding = found;
        }
    }
    return surrounding;
}

static bool has_volume(const room_survey *s, uint32_t index) {
    return s->rooms.items[index].volume.piece_count > 0;
}

typedef struct guess {
    uint32_t to;
    int side; /* that it is on */
} guess;

static guess guess_by_position(const room_survey *s, const outline *shape, uint32_t from) {
    const int own = leaning(s, from, shape);
    const int side = own > 0 ? BACK : FRONT;
    const guess likely = {room_beyond(s, shape, side, from), side};
    const uint32_t behind = own == 0 ? room_beyond(s, shape, BACK, from) : NONE;
    const bool weak = likely.to == NONE || leaning(s, likely.to, shape) == 0;
    return weak && behind != NONE && behind != likely.to ? (guess){behind, BACK} : likely;
}

/* Returns no room if the named one is not there. */
static guess guess_by_name(const room_survey *s, const outline *shape, uint32_t from,
                           uint32_t named) {
    const int own = leaning(s, from, shape);
    const int side = (own ? -own : leaning(s, named, shape)) < 0 ? BACK : FRONT;
    const bool plausible = !has_volume(s, named) || probes_held(s, named, shape, side) > 0;
    return (guess){plausible ? named : NONE, side};
}

static pcz_status report_unlinked(room_survey *s, const char *name, bool names_own_room) {
    return document_report(s->doc, PCZ_LOG_ERROR, "unlinked-portal", name,
                           "%s, and no room lies beyond it, so it leads nowhere; name it after "
                           "the room that it leads to, or default-portal to lead outdoors",
                           names_own_room ? "it is named after its own room"
                                          : "no room has the name that it gives");
}

/* Whether a room has a -bound, and a wall or a floor that reaches from within that to a portal. */
static bool outgrows_its_bounds(const room_survey *s, const surveyed_room *room, pcz_box portal) {
    const pcz_box reach = box_grown(portal, 0.1 * box_diagonal(portal));
    bool has_bound = false, reaches = false;
    for (uint32_t node = room->first_mesh; node != NONE; node = s->nodes[node].next_in_room) {
        const surveyed_node *own = &s->nodes[node];
        has_bound = has_bound || own->role == ROLE_BOUND;
        reaches = reaches || (own->role == ROLE_PLAIN && box_meets(&own->box, &reach) &&
                              box_meets(&own->box, &room->box));
    }
    return has_bound && reaches;
}

static pcz_status report_short_bounds(room_survey *s, uint32_t index, const char *portal) {
    if (s->rooms.items[index].has_short_bounds) {
        return PCZ_OK;
    }
    s->rooms.items[index].has_short_bounds = true;
    return document_report(s->doc, PCZ_LOG_ERROR, "short-bound", room_name(s, index),
                           "its meshes are outside its bounds where the portal \"%s\" is; stretch "
                           "a -bound over that part of the room, or add another",
                           portal);
}

/* For a portal whose name is of no use, given what lies beyond it. */
static pcz_status overrule_name(room_survey *s, uint32_t node, uint32_t named, passage *joined) {
    const char *name = s->doc->nodes.items[node].name;
    const bool names_another = named != NONE && named != joined->from;
    if (joined->to == NONE && !names_another) {
        return report_unlinked(s, name, named != NONE);
    }
    if (joined->to == NONE) {
        joined->to = named;
        if (outgrows_its_bounds(s, &s->rooms.items[named], s->nodes[node].box)) {
            return report_short_bounds(s, named, name);
        }
        return document_report(s->doc, PCZ_LOG_ERROR, "misplaced-portal", name,
                               "it leads to \"%s\", which is not beyond it; move it to their "
                               "doorway, or name it default-portal to lead outdoors",
                               room_name(s, named));
    }
    const char *beyond = room_name(s, joined->to);
    if (named == NONE) {
        return WARN(s, "unknown-target", name,
                    "no room has the name that it gives, so it was linked by position to \"%s\"; "
                    "rename it %s-portal",
                    beyond, beyond);
    }
    return WARN(s, "stale-target", name,
                "it names \"%s\", but \"%s\" is beyond it, so it was linked to that; rename it "
                "%s-portal",
                room_name(s, named), beyond, beyond);
}

static pcz_status adopt(room_survey *s, uint32_t node, uint32_t found, passage *joined) {
    joined->from = found == NONE ? DEFAULT_ZONE : found;
    return WARN(s, "portal-in-no-room", s->doc->nodes.items[node].name,
                "it is under no room, so it was given to \"%s\" by its position; make it a child "
                "of its room",
                room_name(s, joined->from));
}

static pcz_status turn_round(room_survey *s, const char *name, outline *shape, uint32_t from) {
    outline_turn_round(shape);
    return WARN(s, "reversed-portal", name,
                "it faces into its own room \"%s\", so it was turned round; flip its normal to "
                "point out of that room",
                room_name(s, from));
}

pcz_status link_opening(room_survey *s, uint32_t node, outline *shape, passage *out) {
    const char *name = s->doc->nodes.items[node].name;
    bool has_name = false;
    uint32_t named = NONE;
    TRY(survey_find_target(s, node, &has_name, &named));
    out->from = s->nodes[node].room;
    if (out->from == NONE) {
        const uint32_t behind = room_beyond(s, shape, BACK, named);
        TRY(adopt(s, node, behind == NONE ? room_beyond(s, shape, FRONT, named) : behind, out));
    }
    guess found = {NONE, FRONT};
    if (named != NONE && named != out->from) {
        found = guess_by_name(s, shape, out->from, named);
    }
    const bool believed = found.to != NONE;
    found = believed ? found : guess_by_position(s, shape, out->from);
    out->to = found.to == NONE && !has_name && out->from != DEFAULT_ZONE ? DEFAULT_ZONE : found.to;
    TRY(!believed && (has_name || out->to == NONE) ? overrule_name(s, node, named, out) : PCZ_OK);
    return found.side == FRONT ? PCZ_OK : turn_round(s, name, shape, out->from);
}

pcz_status link_warp(room_survey *s, uint32_t node, outline *shape, passage *out) {
    const doc_node *own = &s->doc->nodes.items[node];
    *out = (passage){own->home == NONE ? DEFAULT_ZONE : own->home, NONE};
    const bool on_wall = probes_held(s, out->from, shape, FRONT) == PROBE_COUNT &&
                         probes_held(s, out->from, shape, BACK) <= 2;
    return on_wall ? turn_round(s, own->name, shape, out->from) : PCZ_OK;
}

/* How unlike the portal a room is in size. The inside is the room that is more like it. */
static double misfit(const room_survey *s, uint32_t index, pcz_box box) {
    return index == NONE || !has_volume(s, index)
               ? (index == DEFAULT_ZONE ? INFINITY : 0)
               : fabs(log(box_diagonal(s->rooms.items[index].box) / box_diagonal(box)));
}

pcz_status link_solid(room_survey *s, uint32_t node, passage *out, bool *inward) {
    const pcz_box box = s->nodes[node].box;
    bool has_name = false;
    uint32_t named = NONE;
    TRY(survey_find_target(s, node, &has_name, &named));
    out->from = s->nodes[node].room;
    TRY(out->from == NONE ? adopt(s, node, room_at(s, box_center(&box), named), out) : PCZ_OK);
    const bool believed = named != NONE && named != out->from;
    out->to = believed ? named : room_at(s, box_center(&box), out->from);
    out->to = out->to == NONE && !has_name && out->from != DEFAULT_ZONE ? DEFAULT_ZONE : out->to;
    *inward = misfit(s, out->from, box) < misfit(s, out->to, box);
    return !believed && (has_name || out->to == NONE) ? overrule_name(s, node, named, out) : PCZ_OK;
}
