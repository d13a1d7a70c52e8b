/* Holds each portal against the volumes on its two sides, by probing points along its normal. A
 * polygon may reach into walls or past other rooms, so one good spot on it is enough. */
#include "check/level/faults.h"

enum { SPOTS = 400, STEPS = 12, HALVINGS = 20 };

/* As fractions of a portal's size. */
#define FURTHEST_PROBE 0.75
#define HARMLESS_GAP 0.01
#define THICK_WALL 0.2

typedef struct opening {
    const survey *all;
    pcz_portal side;
    pcz_portal_info info;
    pcz_portal_place place;
    const room *own, *target; /* the target may be null */
    double size;              /* from its centre to its furthest corner */
} opening;

static pcz_vec3 spot_on(const opening *door, uint32_t index) {
    const pcz_portal_place *place = &door->place;
    const pcz_vec3 spread = spread_point(index);
    const uint32_t edge = (uint32_t)(spread.x * place->corner_count);
    const pcz_vec3 from = place->corners[edge];
    const pcz_vec3 to = place->corners[edge + 1 < place->corner_count ? edge + 1 : 0];
    const pcz_vec3 rim = vec_along(from, vec_sub(to, from), spread.y);
    return vec_along(place->center, vec_sub(rim, place->center), index ? sqrt(spread.z) : 0);
}

/* Each is twice the last, from nearly touching. */
static double step_length(const opening *door, int step) {
    return ldexp(FURTHEST_PROBE * door->size, step + 1 - STEPS);
}

/* Whether the room holds the point so far in front of a spot. */
static bool holds_at(const opening *door, const room *place, pcz_vec3 spot, double distance) {
    return room_contains(door->all, place, vec_along(spot, door->place.plane.normal, distance));
}

/* Above zero if its own room is in front and its target behind; below if the other way round. */
static int facing_at(const opening *door, pcz_vec3 spot, double distance) {
    return holds_at(door, door->own, spot, distance) - holds_at(door, door->own, spot, -distance) +
           holds_at(door, door->target, spot, -distance) -
           holds_at(door, door->target, spot, distance);
}

/* The nearest evidence decides. Zero if there is none. */
static int facing_of(const opening *door) {
    for (int step = 0; step < STEPS; step++) {
        int worst = 0;
        for (uint32_t i = 0; i < SPOTS; i++) {
            const int facing = facing_at(door, spot_on(door, i), step_length(door, step));
            if (facing > 0) {
                return facing;
            }
            worst = facing < worst ? facing : worst;
        }
        if (worst < 0) {
            return worst;
        }
    }
    return 0;
}

static double first_inside(const opening *door, const room *place, pcz_vec3 spot, double inside) {
    double outside = 0;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (inside + outside) / 2;
        *(holds_at(door, place, spot, middle) ? &inside : &outside) = middle;
    }
    return fabs(inside);
}

/* How far a room stops short of the portal: in front for a `way` of 1, and behind for -1. */
static double distance_to(const opening *door, const room *place, double way) {
    for (int step = 0; step < STEPS && room_has_volume(place); step++) {
        const double distance = way * step_length(door, step);
        for (uint32_t i = 0; i < SPOTS; i++) {
            if (holds_at(door, place, spot_on(door, i), distance)) {
                return first_inside(door, place, spot_on(door, i), distance);
            }
        }
    }
    return room_has_volume(place) ? INFINITY : 0;
}

/* The first room but its own on one side of it, else the default zone. */
static const room *room_beside(const opening *door, double way) {
    const survey *all = door->all;
    for (int step = 0; step < STEPS; step++) {
        const room *found =
            survey_room_at(all, vec_along(door->place.center, door->place.plane.normal,
                                          way * step_length(door, step)));
        if (found != door->own && !room_is_outdoors(all, found)) {
            return found;
        }
    }
    return survey_room(all, pcz_world_default_zone(all->world));
}

/* A portal of another room that lies where this one does, and faces the same way. */
static pcz_portal twin_in(const opening *door, const room *place) {
    for (uint32_t i = 0; place != door->own && i < place->side_count; i++) {
        const pcz_portal side = door->all->sides.items[place->first_side + i];
        pcz_portal_place other;
        if (pcz_portal_world_place(door->all->world, side, &other) == PCZ_OK &&
            other.kind == PCZ_SHAPE_POLYGON &&
            vec_length(vec_sub(other.center, door->place.center)) < door->size / 4 &&
            vec_dot(other.plane.normal, door->place.plane.normal) > 0.9) {
            return side;
        }
    }
    return (pcz_portal){0};
}

static words name_of(const opening *door, const room *place) {
    return zone_words(door->all->world, place->zone);
}

#define FAULT(door, faults, severity, kind, ...)                                                   \
    faults_add(faults, severity, kind, portal_words((door)->all->world, (door)->side).text,        \
               __VA_ARGS__)

static pcz_status report_reversed(const opening *door, pcz_faults *faults) {
    const room *other = door->target ? door->target : room_beside(door, 1);
    const pcz_portal twin = twin_in(door, other);
    if (twin.bits) {
        return FAULT(door, faults, PCZ_LOG_ERROR, "reversed-portal",
                     "it faces the wrong way: the same way as '%s', its twin in '%s'. Flip it",
                     portal_words(door->all->world, twin).text, name_of(door, other).text);
    }
    return FAULT(door, faults, PCZ_LOG_ERROR, "reversed-portal",
                 "it faces the wrong way, so nothing shows through it from '%s'. Flip it",
                 name_of(door, door->own).text);
}

static pcz_status report_unlinked(const opening *door, pcz_faults *faults) {
    const room *beyond = door->place.kind == PCZ_SHAPE_POLYGON ? room_beside(door, -1) : NULL;
    if (beyond && !room_is_outdoors(door->all, beyond)) {
        return FAULT(door, faults, PCZ_LOG_ERROR, "unlinked-portal",
                     "it leads nowhere from '%s', and acts as a wall. Link it to '%s', which lies "
                     "beyond it",
                     name_of(door, door->own).text, name_of(door, beyond).text);
    }
    return FAULT(door, faults, PCZ_LOG_ERROR, "unlinked-portal",
                 "it leads nowhere from '%s', and acts as a wall. Link it to a room, or to "
                 "'default' for the outdoors, or remove it",
                 name_of(door, door->own).text);
}

static pcz_status report_apart(const opening *door, const room *missed, pcz_faults *faults) {
    const words at = point_words(door->place.center, door->size);
    const room *beyond = door->place.kind == PCZ_SHAPE_POLYGON ? room_beside(door, -1) : NULL;
    if (missed == door->target && beyond && !room_is_outdoors(door->all, beyond)) {
        return FAULT(door, faults, PCZ_LOG_ERROR, "misplaced-portal",
                     "it leads to '%s', but what lies beyond it at %s is '%s'. Link it to that, or "
                     "move it",
                     name_of(door, missed).text, at.text, name_of(door, beyond).text);
    }
    return FAULT(door, faults, PCZ_LOG_ERROR, "misplaced-portal",
                 "at %s it is nowhere near '%s'. Move it into the opening between '%s' and '%s'",
                 at.text, name_of(door, missed).text, name_of(door, door->own).text,
                 name_of(door, door->target).text);
}

/* A window may look on to an alley, so only a room that is right behind it counts. */
static bool has_room_for_outdoors(const opening *door) {
    if (!room_is_outdoors(door->all, door->target) || room_has_volume(door->target)) {
        return false;
    }
    const room *found =
        survey_room_at(door->all, vec_along(door->place.center, door->place.plane.normal,
                                            -THICK_WALL * door->size));
    return found != door->own && found != door->target;
}

static pcz_status check_linked_polygon(const opening *door, int facing, pcz_faults *faults) {
    if (has_room_for_outdoors(door)) {
        return report_apart(door, door->target, faults);
    }
    const double to_own = distance_to(door, door->own, 1);
    const double to_target = distance_to(door, door->target, -1);
    if (isinf(to_own) || isinf(to_target)) {
        return report_apart(door, isinf(to_own) ? door->own : door->target, faults);
    }
    if (facing == 0) {
        return FAULT(door, faults, PCZ_LOG_ERROR, "misplaced-portal",
                     "at %s it is well inside a room. Move it into the opening between '%s' and "
                     "'%s'",
                     point_words(door->place.center, door->size).text,
                     name_of(door, door->own).text, name_of(door, door->target).text);
    }
    if (to_own + to_target > HARMLESS_GAP * door->size) {
        return FAULT(door, faults, PCZ_LOG_WARNING, "gap",
                     "there is a gap of %s between '%s' and '%s'. Stretch the bounds of '%s' to "
                     "the portal",
                     number_words(to_own + to_target, door->size).text,
                     name_of(door, door->own).text, name_of(door, door->target).text,
                     name_of(door, to_own > to_target ? door->own : door->target).text);
    }
    return PCZ_OK;
}

static pcz_status check_polygon(const opening *door, pcz_faults *faults) {
    if (!room_has_volume(door->own) && !room_has_volume(door->target)) {
        return PCZ_OK;
    }
    const int facing = facing_of(door);
    if (facing < 0) {
        return report_reversed(door, faults);
    }
    return door->target ? check_linked_polygon(door, facing, faults) : PCZ_OK;
}

/* The zone that is inside a box or a sphere should hold some of it. */
static pcz_status check_solid(const opening *door, pcz_faults *faults) {
    const room *inner = door->info.desc.shape.inward ? door->own : door->target;
    if (!door->target || !room_has_volume(inner)) {
        return PCZ_OK;
    }
    for (uint32_t i = 0; i < SPOTS; i++) {
        if (room_contains(door->all, inner, box_point(door->place.bounds, spread_point(i)))) {
            return PCZ_OK;
        }
    }
    return report_apart(door, inner, faults);
}

static pcz_status check_side(const survey *all, pcz_portal side, pcz_faults *faults) {
    opening door = {.all = all, .side = side};
    if (pcz_portal_get(all->world, side, &door.info) != PCZ_OK ||
        pcz_portal_world_place(all->world, side, &door.place) != PCZ_OK ||
        (door.info.desc.flags & (PCZ_PORTAL_ANTI | PCZ_PORTAL_MIRROR | PCZ_PORTAL_WARP)) ||
        (door.info.other_side.bits && !door.info.is_first)) {
        return PCZ_OK;
    }
    door.own = survey_room(all, door.info.desc.zone);
    door.target = survey_room(all, door.info.desc.target);
    if (door.place.kind != PCZ_SHAPE_POLYGON) {
        door.size = box_diagonal(door.place.bounds) / 2;
    }
    for (uint32_t i = 0; i < door.place.corner_count; i++) {
        door.size = fmax(door.size, vec_length(vec_sub(door.place.corners[i], door.place.center)));
    }
    if (!door.target) {
        TRY(report_unlinked(&door, faults));
    }
    return (door.place.kind == PCZ_SHAPE_POLYGON ? check_polygon : check_solid)(&door, faults);
}

pcz_status check_portals(const survey *all, pcz_faults *faults) {
    for (uint32_t i = 0; i < all->sides.count; i++) {
        TRY(check_side(all, all->sides.items[i], faults));
    }
    return PCZ_OK;
}
