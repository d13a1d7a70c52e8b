/* Holds each portal against the volumes on its two sides, by probing points along its normal. A
 * polygon may reach into walls or past other rooms, so one good spot on it is enough. */
#include "check/level/faults.h"
#include "geom/polygon.h"

enum { SPOTS = 400, STEPS = 12, FINER_STEPS = 8, HALVINGS = 20 };

/* As fractions of a portal's size. */
#define FURTHEST_PROBE 0.75
#define HARMLESS_GAP 0.01
#define THICK_WALL 0.2
#define CRACK 0.1

#define PINHOLE 1e-3 /* of the size of a room */

typedef struct checked_portal {
    const inventory *all;
    pcz_portal side;
    pcz_portal_info info;
    pcz_portal_place placement;
    const room_entry *own, *target; /* the target may be null */
    double size;                    /* from its centre to its furthest corner */
    bool *short_rooms;              /* for each room, whether its bounds have been reported */
} checked_portal;

static pcz_vec3 spot_on(const checked_portal *portal, uint32_t index) {
    const pcz_portal_place *placement = &portal->placement;
    const pcz_vec3 spread = spread_point(index);
    const uint32_t edge = (uint32_t)(spread.x * placement->corner_count);
    const pcz_vec3 from = placement->corners[edge];
    const pcz_vec3 to = placement->corners[edge + 1 < placement->corner_count ? edge + 1 : 0];
    const pcz_vec3 rim = vec_along(from, vec_sub(to, from), spread.y);
    return vec_along(placement->center, vec_sub(rim, placement->center),
                     index ? sqrt(spread.z) : 0);
}

/* Each is twice the last, from nearly touching. */
static double step_length(const checked_portal *portal, int step) {
    return ldexp(FURTHEST_PROBE * portal->size, step + 1 - STEPS);
}

/* Whether the room holds the point so far in front of a spot. */
static bool holds_at(const checked_portal *portal, const room_entry *room, pcz_vec3 spot,
                     double distance) {
    return room_contains(portal->all, room,
                         vec_along(spot, portal->placement.plane.normal, distance));
}

/* Above zero if its own room is in front and its target behind; below if the other way round. */
static int facing_at(const checked_portal *portal, pcz_vec3 spot, double distance) {
    return holds_at(portal, portal->own, spot, distance) -
           holds_at(portal, portal->own, spot, -distance) +
           holds_at(portal, portal->target, spot, -distance) -
           holds_at(portal, portal->target, spot, distance);
}

static bool is_exact(const room_entry *room) {
    return room && room->desc.volume.kind == PCZ_VOLUME_TREE;
}

/* The nearest evidence decides. Zero if there is none. */
static int facing_of(const checked_portal *portal) {
    int worst = 0;
    for (int step = 0; step < STEPS && worst == 0; step++) {
        for (uint32_t i = 0; i < SPOTS; i++) {
            const int facing = facing_at(portal, spot_on(portal, i), step_length(portal, step));
            if (facing > 0) {
                return facing;
            }
            worst = facing < worst ? facing : worst;
        }
    }
    return worst;
}

/* A plane tree may wind round a portal, or meet it only in a sliver. So any evidence in its favour
 * decides, however near or far, and only that of many spots counts against it. */
static int facing_in_tree(const checked_portal *portal) {
    uint32_t against = 0;
    for (int step = -FINER_STEPS; step < STEPS; step++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < SPOTS; i++) {
            const int facing = facing_at(portal, spot_on(portal, i), step_length(portal, step));
            if (facing > 0) {
                return facing;
            }
            count += facing < 0;
        }
        against = count > against ? count : against;
    }
    return against > SPOTS / 4 ? -1 : 0;
}

static double first_inside(const checked_portal *portal, const room_entry *room, pcz_vec3 spot,
                           double inside) {
    double outside = 0;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (inside + outside) / 2;
        *(holds_at(portal, room, spot, middle) ? &inside : &outside) = middle;
    }
    return fabs(inside);
}

/* How far a room stops short of the portal: in front for a `way` of 1, and behind for -1. */
static double distance_to(const checked_portal *portal, const room_entry *room, double way) {
    for (int step = 0; step < STEPS && room_has_volume(room); step++) {
        const double distance = way * step_length(portal, step);
        for (uint32_t i = 0; i < SPOTS; i++) {
            if (holds_at(portal, room, spot_on(portal, i), distance)) {
                return first_inside(portal, room, spot_on(portal, i), distance);
            }
        }
    }
    return room_has_volume(room) ? INFINITY : 0;
}

/* The first room but its own on one side of it, else the default zone. */
static const room_entry *room_beside(const checked_portal *portal, double way) {
    const inventory *all = portal->all;
    for (int step = 0; step < STEPS; step++) {
        const room_entry *found = inventory_room_at(
            all, vec_along(portal->placement.center, portal->placement.plane.normal,
                           way * step_length(portal, step)));
        if (found != portal->own && !room_is_outdoors(all, found)) {
            return found;
        }
    }
    return inventory_room(all, pcz_world_default_zone(all->world));
}

/* A portal of another room that lies where this one does, and faces the same way. */
static pcz_portal twin_in(const checked_portal *portal, const room_entry *room) {
    for (uint32_t i = 0; room != portal->own && i < room->side_count; i++) {
        const pcz_portal side = portal->all->sides.items[room->first_side + i];
        pcz_portal_place other;
        if (pcz_portal_world_place(portal->all->world, side, &other) == PCZ_OK &&
            other.kind == PCZ_SHAPE_POLYGON &&
            vec_length(vec_sub(other.center, portal->placement.center)) < portal->size / 4 &&
            vec_dot(other.plane.normal, portal->placement.plane.normal) > 0.9) {
            return side;
        }
    }
    return (pcz_portal){0};
}

static words name_of(const checked_portal *portal, const room_entry *room) {
    return zone_words(portal->all->world, room->zone);
}

#define FAULT(portal, faults, severity, kind, ...)                                                 \
    faults_add(faults, severity, kind, portal_words((portal)->all->world, (portal)->side).text,    \
               __VA_ARGS__)

static pcz_status report_reversed(const checked_portal *portal, pcz_faults *faults) {
    const room_entry *other = portal->target ? portal->target : room_beside(portal, 1);
    const pcz_portal twin = twin_in(portal, other);
    if (twin.bits) {
        return FAULT(portal, faults, PCZ_LOG_ERROR, "reversed-portal",
                     "it faces the wrong way: the same way as '%s', its twin in '%s'. Flip it",
                     portal_words(portal->all->world, twin).text, name_of(portal, other).text);
    }
    return FAULT(portal, faults, PCZ_LOG_ERROR, "reversed-portal",
                 "it faces the wrong way, so nothing shows through it from '%s'. Flip it",
                 name_of(portal, portal->own).text);
}

static pcz_status report_unlinked(const checked_portal *portal, pcz_faults *faults) {
    const room_entry *beyond =
        portal->placement.kind == PCZ_SHAPE_POLYGON ? room_beside(portal, -1) : NULL;
    if (beyond && !room_is_outdoors(portal->all, beyond)) {
        return FAULT(portal, faults, PCZ_LOG_ERROR, "unlinked-portal",
                     "it leads nowhere from '%s', and acts as a wall. Link it to '%s', which lies "
                     "beyond it",
                     name_of(portal, portal->own).text, name_of(portal, beyond).text);
    }
    return FAULT(portal, faults, PCZ_LOG_ERROR, "unlinked-portal",
                 "it leads nowhere from '%s', and acts as a wall. Link it to a room, or to "
                 "'default' for the outdoors, or remove it",
                 name_of(portal, portal->own).text);
}

/* Whether a wall or a floor of the room comes up to the portal, though its volume does not. */
static bool has_meshes_at(const checked_portal *portal, const room_entry *room) {
    const inventory *all = portal->all;
    const pcz_box reach = box_grown(portal->placement.bounds, THICK_WALL * portal->size);
    for (uint32_t i = 0; room->bounded && i < all->objects.count; i++) {
        const object_entry *object = &all->objects.items[i];
        if (object->home == room && box_meets(&object->bounds, &reach) &&
            box_diagonal(object->bounds) > 2 * portal->size &&
            box_meets(&object->bounds, &room->bounds)) {
            return true;
        }
    }
    return false;
}

static pcz_status report_short_bounds(const checked_portal *portal, const room_entry *room,
                                      pcz_faults *faults) {
    bool *is_reported = &portal->short_rooms[room - portal->all->rooms.items];
    if (*is_reported) {
        return PCZ_OK;
    }
    *is_reported = true;
    return faults_add(faults, PCZ_LOG_ERROR, "short-bound", name_of(portal, room).text,
                      "its meshes are outside its bounds at %s, where the portal '%s' is. Stretch "
                      "a -bound over that part of the room, or add another",
                      point_words(portal->placement.center, portal->size).text,
                      portal_words(portal->all->world, portal->side).text);
}

static pcz_status report_apart(const checked_portal *portal, const room_entry *missed,
                               pcz_faults *faults) {
    const words at = point_words(portal->placement.center, portal->size);
    const room_entry *beyond =
        portal->placement.kind == PCZ_SHAPE_POLYGON ? room_beside(portal, -1) : NULL;
    if (missed == portal->target && beyond && !room_is_outdoors(portal->all, beyond)) {
        return FAULT(portal, faults, PCZ_LOG_ERROR, "misplaced-portal",
                     "it leads to '%s', but what lies beyond it at %s is '%s'. Link it to that, or "
                     "move it",
                     name_of(portal, missed).text, at.text, name_of(portal, beyond).text);
    }
    return FAULT(portal, faults, PCZ_LOG_ERROR, "misplaced-portal",
                 "at %s it is nowhere near '%s'. Move it into the opening between '%s' and '%s'",
                 at.text, name_of(portal, missed).text, name_of(portal, portal->own).text,
                 name_of(portal, portal->target).text);
}

/* A window may look on to an alley, so only a room that is right behind it counts. */
static bool has_room_for_outdoors(const checked_portal *portal) {
    if (!room_is_outdoors(portal->all, portal->target) || room_has_volume(portal->target)) {
        return false;
    }
    const room_entry *found = inventory_room_at(
        portal->all, vec_along(portal->placement.center, portal->placement.plane.normal,
                               -THICK_WALL * portal->size));
    return found != portal->own && found != portal->target && !is_exact(found);
}

static pcz_status check_linked_polygon(const checked_portal *portal, int facing,
                                       pcz_faults *faults) {
    if (has_room_for_outdoors(portal)) {
        return report_apart(portal, portal->target, faults);
    }
    const double to_own = distance_to(portal, portal->own, 1);
    const double to_target = distance_to(portal, portal->target, -1);
    if (isinf(to_own) || isinf(to_target)) {
        const room_entry *missed = isinf(to_own) ? portal->own : portal->target;
        const room_entry *beside = room_beside(portal, isinf(to_own) ? 1 : -1);
        const bool is_unclaimed = beside == missed || room_is_outdoors(portal->all, beside);
        return (isfinite(to_own) || isfinite(to_target)) && is_unclaimed &&
                       has_meshes_at(portal, missed)
                   ? report_short_bounds(portal, missed, faults)
                   : report_apart(portal, missed, faults);
    }
    if (facing == 0) {
        return FAULT(portal, faults, PCZ_LOG_ERROR, "misplaced-portal",
                     "at %s it is well inside a room. Move it into the opening between '%s' and "
                     "'%s'",
                     point_words(portal->placement.center, portal->size).text,
                     name_of(portal, portal->own).text, name_of(portal, portal->target).text);
    }
    if (to_own + to_target > HARMLESS_GAP * portal->size) {
        return FAULT(portal, faults, PCZ_LOG_WARNING, "gap",
                     "there is a gap of %s between '%s' and '%s'. Stretch the bounds of '%s' to "
                     "the portal",
                     number_words(to_own + to_target, portal->size).text,
                     name_of(portal, portal->own).text, name_of(portal, portal->target).text,
                     name_of(portal, to_own > to_target ? portal->own : portal->target).text);
    }
    return PCZ_OK;
}

static bool is_pinhole_in(const checked_portal *portal, const room_entry *room) {
    return room && is_exact(room) && room->bounded &&
           portal->size < PINHOLE * box_diagonal(room->bounds);
}

/* The zones on the two sides of a mere crack may be thinner than any probe. */
static bool is_crack(const checked_portal *portal) {
    const pcz_portal_place *place = &portal->placement;
    const double area = vec_length(polygon_area_normal(place->corners, place->corner_count)) / 2;
    return area < CRACK * portal->size * portal->size || is_pinhole_in(portal, portal->own) ||
           is_pinhole_in(portal, portal->target);
}

static pcz_status check_polygon(const checked_portal *portal, pcz_faults *faults) {
    if (!room_has_volume(portal->own) && !room_has_volume(portal->target)) {
        return PCZ_OK;
    }
    if (is_crack(portal)) {
        return PCZ_OK;
    }
    const bool in_tree = is_exact(portal->own) || is_exact(portal->target);
    const int facing = in_tree ? facing_in_tree(portal) : facing_of(portal);
    if (facing < 0) {
        return report_reversed(portal, faults);
    }
    return portal->target ? check_linked_polygon(portal, facing, faults) : PCZ_OK;
}

/* The zone that is inside a box or a sphere should hold some of it. */
static pcz_status check_solid(const checked_portal *portal, pcz_faults *faults) {
    const room_entry *inner = portal->info.desc.shape.inward ? portal->own : portal->target;
    if (!portal->target || !room_has_volume(inner)) {
        return PCZ_OK;
    }
    for (uint32_t i = 0; i < SPOTS; i++) {
        if (room_contains(portal->all, inner,
                          box_point(portal->placement.bounds, spread_point(i)))) {
            return PCZ_OK;
        }
    }
    return report_apart(portal, inner, faults);
}

static pcz_status check_side(const inventory *all, pcz_portal side, bool *short_rooms,
                             pcz_faults *faults) {
    checked_portal portal = {.all = all, .side = side};
    portal.short_rooms = short_rooms;
    if (pcz_portal_get(all->world, side, &portal.info) != PCZ_OK ||
        pcz_portal_world_place(all->world, side, &portal.placement) != PCZ_OK ||
        (portal.info.desc.flags & (PCZ_PORTAL_ANTI | PCZ_PORTAL_MIRROR | PCZ_PORTAL_WARP)) ||
        (portal.info.other_side.bits && !portal.info.is_first)) {
        return PCZ_OK;
    }
    portal.own = inventory_room(all, portal.info.desc.zone);
    portal.target = inventory_room(all, portal.info.desc.target);
    if (portal.placement.kind != PCZ_SHAPE_POLYGON) {
        portal.size = box_diagonal(portal.placement.bounds) / 2;
    }
    for (uint32_t i = 0; i < portal.placement.corner_count; i++) {
        portal.size = fmax(
            portal.size, vec_length(vec_sub(portal.placement.corners[i], portal.placement.center)));
    }
    if (!portal.target) {
        TRY(report_unlinked(&portal, faults));
    }
    return (portal.placement.kind == PCZ_SHAPE_POLYGON ? check_polygon : check_solid)(&portal,
                                                                                      faults);
}

pcz_status check_portals(const inventory *all, pcz_faults *faults) {
    bool *short_rooms = memory_allocate_zeroed(&all->allocator, all->rooms.count);
    pcz_status status = short_rooms ? PCZ_OK : PCZ_ERROR_MEMORY;
    for (uint32_t i = 0; status == PCZ_OK && i < all->sides.count; i++) {
        status = check_side(all, all->sides.items[i], short_rooms, faults);
    }
    memory_release(&all->allocator, short_rooms, all->rooms.count);
    return status;
}
