#include "scene/journey.h"

#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/locate.h"
#include "scene/warp.h"

/* Crossings that make no headway. Only portals that contradict each other come near it. */
enum { MOST_STALLS = 64 };

/* How far past a portal to ask the volumes, as a share of its radius. */
#define JUST_BEYOND 1e-4

typedef struct stretch {
    line path;
    span part;
} stretch;

static inline bool stretch_meets(const void *shape, const pcz_box *box) {
    const stretch *way = shape;
    const span inside = line_within_box(&way->path, way->part, box);
    return inside.from <= inside.to;
}

typedef struct choice {
    const gate *door;
    double when;
} choice;

static bool holds_beyond(const pcz_world *world, const journey *trip, const gate *door, double when,
                         uint32_t asked) {
    const pcz_vec3 beyond = vec_along(vec_along(trip->origin, trip->step, when),
                                      door->way.plane.normal, -JUST_BEYOND * door->way.radius);
    return asked != NONE && zone_holds(&world->zones.items[asked],
                                       frame_point(world, world->zones.items[trip->zone].frame,
                                                   world->zones.items[asked].frame, beyond));
}

static bool is_still_polygon(const journey *trip, const gate *door) {
    return opening_is_polygon(&door->way) && !(trip->with_motion && door->motion != NONE);
}

static double glancing(const journey *trip, choice way) {
    return opening_glancing(&way.door->way, vec_along(trip->origin, trip->step, way.when),
                            trip->step);
}

/* Compiled levels repeat one polygon for each pair of zones that it parts, so where two gates tie,
 * the volumes say which is meant. Failing that, it is the one that is passed more squarely. */
static bool beats(const pcz_world *world, const journey *trip, choice next, choice best) {
    if (!best.door) {
        return true;
    }
    const double apart = (next.when - best.when) * vec_length(trip->step);
    if (fabs(apart) <= best.door->way.tolerance) {
        const int next_rank = gate_leads_on(next.door) +
                              holds_beyond(world, trip, next.door, next.when, next.door->target);
        const int best_rank = gate_leads_on(best.door) +
                              holds_beyond(world, trip, best.door, best.when, best.door->target);
        if (next_rank != best_rank) {
            return next_rank > best_rank;
        }
        if (is_still_polygon(trip, next.door) && is_still_polygon(trip, best.door)) {
            const double more = glancing(trip, next) - glancing(trip, best);
            return more != 0 ? more < 0 : next.when < best.when;
        }
    }
    return next.when < best.when;
}

static bool makes_no_headway(const journey *trip, choice next) {
    const double gone = next.when - trip->left.from;
    return gone * gone * vec_length2(trip->step) <=
           next.door->way.tolerance * next.door->way.tolerance;
}

/* A portal back that was wound like the one just passed would hand the path to and fro. */
static bool undoes_last(const journey *trip, choice next) {
    const gate *last = trip->came_through;
    return last && next.door->target == last->zone && next.when <= trip->left.from &&
           vec_dot(next.door->way.plane.normal, last->way.plane.normal) > 0.999;
}

/* Where portals meet at an edge, a path through that edge passes several at once, each more
 * squarely than the last. Any other would lead it round the edge and back. */
static bool goes_round_edge(const journey *trip, choice next) {
    return trip->came_through && is_still_polygon(trip, next.door) &&
           makes_no_headway(trip, next) &&
           glancing(trip, next) > trip->glancing + 1e-12 * vec_length2(trip->step);
}

/* A warp that lies in a doorway goes before it. */
static void consider_warp(const pcz_world *world, const journey *trip, choice next, choice *best) {
    const gate *door = next.door;
    if (trip->warps >= (warp_is_mirror(door) ? MIRRORS_TOO : TELEPORTERS) &&
        door->side != trip->came_by && zone_admits(world, door->target, trip->traveller) &&
        (!best->door || (next.when - best->when) * vec_length(trip->step) <=
                            (best->door->warp ? 0 : door->way.tolerance))) {
        *best = next;
    }
}

static void consider(const pcz_world *world, const journey *trip, choice next, choice *best) {
    const gate *door = next.door;
    if (door->warp) {
        consider_warp(world, trip, next, best);
        return;
    }
    if (door->anti || door->secondary || (door->side == trip->came_by) || undoes_last(trip, next) ||
        goes_round_edge(trip, next) ||
        !(gate_leads_on(door) ? zone_admits(world, door->target, trip->traveller)
                              : trip->stops_at_dead_ends)) {
        return;
    }
    /* Such a polygon may also run on through the middle of its own zone. */
    if (zone_is_exact(&world->zones.items[trip->zone]) && opening_is_polygon(&door->way) &&
        holds_beyond(world, trip, door, next.when, trip->zone)) {
        return;
    }
    if (beats(world, trip, next, *best)) {
        *best = next;
    }
}

/* Seen from the portal, the path bends. Each piece of it is tested where the portal ends up. */
static bool moving_crossing(const journey *trip, const gate *door, const motion *move,
                            double *when) {
    pcz_vec3 from = motion_carry(move, trip->origin, 0);
    for (uint32_t i = 0; i < move->steps; i++) {
        const double time = (i + 1.0) / move->steps;
        const pcz_vec3 to = motion_carry(move, vec_along(trip->origin, trip->step, time), time);
        const span part = {greater(0, trip->left.from * move->steps - i), 1};
        if (part.from <= 1 && opening_crossing(&door->way, from, vec_sub(to, from), part, when)) {
            *when = greater(trip->left.from, (i + *when) / move->steps);
            return true;
        }
        from = to;
    }
    return false;
}

/* Whether the path keeps closer to a turning portal than to where it began. It is then taken as
 * straight as seen from the portal, since a chord would cut across what it goes round with. */
static bool goes_round_with(const journey *trip, const motion *move) {
    return move->steps > 1 &&
           vec_distance(affine_point(&move->whole, trip->origin),
                        vec_add(trip->origin, trip->step)) < vec_length(trip->step) / 2;
}

static bool crosses_moving(const journey *trip, const gate_motion *moved, const pcz_box *bounds,
                           choice *next) {
    const opening *way = &next->door->way;
    if (goes_round_with(trip, &moved->move)) {
        const pcz_vec3 from = affine_point(&moved->move.whole, trip->origin);
        const pcz_vec3 step = vec_sub(vec_add(trip->origin, trip->step), from);
        return opening_crossing(way, from, step, trip->left, &next->when);
    }
    return (way->inward || box_meets(&moved->sweep, bounds)) &&
           moving_crossing(trip, next->door, &moved->move, &next->when);
}

static void consider_moving(const pcz_world *world, const journey *trip, choice *best) {
    const pcz_box bounds = box_between(trip->origin, vec_add(trip->origin, trip->step));
    for (uint32_t at = world->zones.items[trip->zone].first_motion; at != NONE;
         at = world->motions.items[at].next) {
        const gate_motion *moved = &world->motions.items[at];
        choice next = {.door = &world->gates.items[moved->gate]};
        if (next.door->motion == at && crosses_moving(trip, moved, &bounds, &next)) {
            consider(world, trip, next, best);
        }
    }
}

static inline void consider_still(const pcz_world *world, const journey *trip, const gate *door,
                                  choice *best) {
    choice next = {.door = door};
    if (!(trip->with_motion && door->motion != NONE) &&
        opening_crossing(&door->way, trip->origin, trip->step, trip->left, &next.when)) {
        consider(world, trip, next, best);
    }
}

const gate *journey_next(const pcz_world *world, const journey *trip, double *when) {
    const zone *place = &world->zones.items[trip->zone];
    choice best = {0};
    if (trip->stalls > MOST_STALLS) {
        return NULL;
    }
    if (!vec_is_zero(trip->step)) {
        const stretch way = {line_make(trip->origin, trip->step), trip->left};
        EACH_GATE (world, place, stretch_meets, &way, door) {
            consider_still(world, trip, door, &best);
        }
        if (trip->warps != NO_WARPS) {
            EACH_WARP (world, place, door) {
                consider_still(world, trip, door, &best);
            }
        }
    }
    if (trip->with_motion) {
        consider_moving(world, trip, &best);
    }
    *when = best.when;
    return best.door;
}

static void enter_zone(const pcz_world *world, journey *trip, uint32_t target) {
    const uint32_t from = world->zones.items[trip->zone].frame;
    const uint32_t to = world->zones.items[target].frame;
    trip->zone = target;
    if (from == to) {
        return;
    }
    if (trip->with_motion) {
        const pcz_vec3 end = frame_point(world, from, to, vec_add(trip->origin, trip->step));
        trip->origin = frame_previous_point(world, from, to, trip->origin);
        trip->step = vec_sub(end, trip->origin);
    } else {
        const pcz_transform change = frame_change(world, from, to);
        trip->origin = affine_point(&change, trip->origin);
        trip->step = affine_vector(&change, trip->step);
    }
}

static void step_through(const pcz_world *world, journey *trip, const gate *door, double when) {
    /* A still node has no way to make, but time passes for the portals that sweep it. */
    const bool waited = trip->with_motion && when - trip->left.from > 1e-6;
    trip->stalls = !waited && makes_no_headway(trip, (choice){door, when}) ? trip->stalls + 1 : 0;
    trip->left.from = when;
    trip->came_by = opening_is_polygon(&door->way) ? door->twin : NONE;
    trip->came_through = door;
    trip->glancing = is_still_polygon(trip, door) ? glancing(trip, (choice){door, when}) : INFINITY;
    enter_zone(world, trip, door->target);
}

/* An outer portal that lies across several zones leads to the one at its centre. The zone at
 * another of its points is found by going there from the centre. */
static uint32_t zone_outside(const pcz_world *world, const gate *door, pcz_vec3 point) {
    const uint32_t inside = world->zones.items[door->zone].frame;
    const uint32_t outside = world->zones.items[door->target].frame;
    journey across = journey_between(
        door->target, frame_point(world, inside, outside, door->way.center),
        frame_point(world, inside, outside, point), world->frames.items[inside].carrier);
    double when = 0;
    for (const gate *next; (next = journey_next(world, &across, &when)) != NULL;) {
        step_through(world, &across, next, when);
    }
    return across.zone;
}

static void step_through_warp(const pcz_world *world, journey *trip, const gate *door,
                              double when) {
    const pcz_transform change = warp_change(world, door);
    trip->zone = door->target;
    trip->origin = affine_point(&change, trip->origin);
    trip->step = affine_vector(&change, trip->step);
    trip->left.from = when;
    trip->came_by = warp_exit(world, door)->side;
    trip->came_through = NULL;
    trip->warp_count++;
}

void journey_cross(const pcz_world *world, journey *trip, const gate *door, double when) {
    if (door->warp) {
        step_through_warp(world, trip, door, when);
        return;
    }
    const pcz_vec3 point = vec_along(trip->origin, trip->step, when);
    /* What is outside an outer portal is only known for where it ends up, so the rest of the way is
     * taken from there. */
    const side *half = &world->sides.items[door->side];
    if (trip->with_motion && (half->flags & PCZ_PORTAL_OUTER) && (half->head.state & SIDE_LEADS)) {
        trip->with_motion = false;
    }
    step_through(world, trip, door, when);
    if (door->split) {
        /* That was traced for the door's carrier, and may be a zone that the traveller carries. */
        const uint32_t beyond = zone_outside(world, door, point);
        enter_zone(world, trip, zone_admits(world, beyond, trip->traveller) ? beyond : trip->zone);
    }
}

uint32_t journey_end(const pcz_world *world, uint32_t start, pcz_vec3 from, pcz_vec3 to,
                     uint32_t traveller) {
    journey trip = journey_between(start, from, to, traveller);
    double when = 0;
    for (const gate *door; (door = journey_next(world, &trip, &when)) != NULL;) {
        journey_cross(world, &trip, door, when);
    }
    return trip.zone;
}
