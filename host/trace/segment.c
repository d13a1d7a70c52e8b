#include "trace/segment.h"

#include "trace/locate.h"
#include "trace/warp.h"
#include "world/frame.h"
#include "world/gates.h"

/* Crossings that make no headway. Only portals that contradict each other come near it. */
enum { MOST_STALLS = 64 };

/* How far past a portal to ask the volumes, as a share of its radius. */
#define JUST_BEYOND 1e-4

typedef struct stretch {
    line3 path;
    interval part;
} stretch;

static inline bool stretch_meets(const void *shape, const pcz_box *box) {
    const stretch *part = shape;
    const interval inside = line_within_box(&part->path, part->part, box);
    return inside.from <= inside.to;
}

static pcz_box stretch_bounds(const stretch *part) {
    const line3 *path = &part->path;
    return box_grown(box_between(vec_along(path->origin, path->step, part->part.from),
                                 vec_along(path->origin, path->step, part->part.to)),
                     1e-15 * vec_magnitude(path->origin));
}

typedef struct choice {
    const placed_portal *gate;
    double when;
} choice;

static bool holds_beyond(const pcz_world *world, const segment_trace *trace,
                         const placed_portal *gate, double when, uint32_t asked) {
    const pcz_vec3 beyond =
        vec_along(vec_along(trace->origin, trace->step, when), gate->opening.plane.normal,
                  -JUST_BEYOND * gate->opening.radius);
    return asked != NONE && zone_holds(&world->zones.items[asked],
                                       frame_point(world, world->zones.items[trace->zone].frame,
                                                   world->zones.items[asked].frame, beyond));
}

static bool is_still_polygon(const segment_trace *trace, const placed_portal *gate) {
    return opening_is_polygon(&gate->opening) && !(trace->with_motion && gate->motion != NONE);
}

static double glancing(const segment_trace *trace, choice way) {
    return opening_glancing(&way.gate->opening, vec_along(trace->origin, trace->step, way.when),
                            trace->step);
}

/* Compiled levels repeat one polygon for each pair of zones that it parts, so where two gates tie,
 * the volumes say which is meant. Failing that, it is the one that is passed more squarely. */
static bool beats(const pcz_world *world, const segment_trace *trace, choice next, choice best) {
    if (!best.gate) {
        return true;
    }
    const double apart = (next.when - best.when) * vec_length(trace->step);
    if (fabs(apart) <= best.gate->opening.tolerance) {
        const int next_rank = gate_leads_on(next.gate) +
                              holds_beyond(world, trace, next.gate, next.when, next.gate->target);
        const int best_rank = gate_leads_on(best.gate) +
                              holds_beyond(world, trace, best.gate, best.when, best.gate->target);
        if (next_rank != best_rank) {
            return next_rank > best_rank;
        }
        if (is_still_polygon(trace, next.gate) && is_still_polygon(trace, best.gate)) {
            const double more = glancing(trace, next) - glancing(trace, best);
            return more != 0 ? more < 0 : next.when < best.when;
        }
    }
    return next.when < best.when;
}

static bool makes_no_headway(const segment_trace *trace, choice next) {
    const double gone = next.when - trace->left.from;
    return gone * gone * vec_length2(trace->step) <=
           next.gate->opening.tolerance * next.gate->opening.tolerance;
}

/* A portal back that was wound like the one just passed would hand the path to and fro. */
static bool undoes_last(const segment_trace *trace, choice next) {
    const placed_portal *last = trace->came_through;
    return last && next.gate->target == last->zone && next.when <= trace->left.from &&
           vec_dot(next.gate->opening.plane.normal, last->opening.plane.normal) > 0.999;
}

/* Where portals meet at an edge, a path through that edge passes several at once, each more
 * squarely than the last. Any other would lead it round the edge and back. */
static bool goes_round_edge(const segment_trace *trace, choice next) {
    return trace->came_through && is_still_polygon(trace, next.gate) &&
           makes_no_headway(trace, next) &&
           glancing(trace, next) > trace->glancing + 1e-12 * vec_length2(trace->step);
}

/* A warp that lies in a doorway goes before it. */
static void consider_warp(const pcz_world *world, const segment_trace *trace, choice next,
                          choice *best) {
    const placed_portal *gate = next.gate;
    if (trace->warps >= (warp_is_mirror(gate) ? MIRRORS_TOO : TELEPORTERS) &&
        gate->side != trace->came_by && !(gate->secondary && trace->traveller != NONE) &&
        zone_admits(world, gate->target, trace->traveller) &&
        (!best->gate || (next.when - best->when) * vec_length(trace->step) <=
                            (best->gate->warp ? 0 : gate->opening.tolerance))) {
        *best = next;
    }
}

static void consider(const pcz_world *world, const segment_trace *trace, choice next,
                     choice *best) {
    const placed_portal *gate = next.gate;
    if (gate->warp) {
        consider_warp(world, trace, next, best);
        return;
    }
    if (gate->secondary || (gate->side == trace->came_by) || undoes_last(trace, next) ||
        goes_round_edge(trace, next) ||
        !(gate_leads_on(gate) ? zone_admits(world, gate->target, trace->traveller)
                              : trace->stops_at_dead_ends)) {
        return;
    }
    /* Such a polygon may also run on through the middle of its own zone. */
    if (zone_is_exact(&world->zones.items[trace->zone]) && opening_is_polygon(&gate->opening) &&
        holds_beyond(world, trace, gate, next.when, trace->zone)) {
        return;
    }
    if (beats(world, trace, next, *best)) {
        *best = next;
    }
}

/* Seen from the portal, the path bends. Each piece of it is tested where the portal ends up. */
static bool moving_crossing(const segment_trace *trace, const placed_portal *gate,
                            const motion *move, double *when) {
    pcz_vec3 from = motion_carry(move, trace->origin, 0);
    for (uint32_t i = 0; i < move->steps; i++) {
        const double time = (i + 1.0) / move->steps;
        const pcz_vec3 to = motion_carry(move, vec_along(trace->origin, trace->step, time), time);
        const interval part = {greater(0, trace->left.from * move->steps - i), 1};
        if (part.from <= 1 &&
            opening_crossing(&gate->opening, from, vec_sub(to, from), part, when)) {
            *when = greater(trace->left.from, (i + *when) / move->steps);
            return true;
        }
        from = to;
    }
    return false;
}

/* Whether the path keeps closer to a turning portal than to where it began. It is then taken as
 * straight as seen from the portal, since a chord would cut across what it goes round with. */
static bool goes_round_with(const segment_trace *trace, const motion *move) {
    return move->steps > 1 &&
           vec_distance(affine_point(&move->whole, trace->origin),
                        vec_add(trace->origin, trace->step)) < vec_length(trace->step) / 2;
}

static bool crosses_moving(const segment_trace *trace, const gate_motion *moved,
                           const pcz_box *bounds, choice *next) {
    const portal_opening *opening = &next->gate->opening;
    if (goes_round_with(trace, &moved->move)) {
        const pcz_vec3 from = affine_point(&moved->move.whole, trace->origin);
        const pcz_vec3 step = vec_sub(vec_add(trace->origin, trace->step), from);
        return opening_crossing(opening, from, step, trace->left, &next->when);
    }
    return (opening->inward || box_meets(&moved->sweep, bounds)) &&
           moving_crossing(trace, next->gate, &moved->move, &next->when);
}

static void consider_moving(const pcz_world *world, const segment_trace *trace,
                            const gate_list *list, choice *best) {
    const pcz_box bounds = box_between(trace->origin, vec_add(trace->origin, trace->step));
    const pcz_box near = box_grown(bounds, SWEEP_MARGIN * vec_length(trace->step));
    EACH_GATE (world, list, &near, gate) {
        choice next = {.gate = gate};
        if (gate->motion != NONE &&
            crosses_moving(trace, &world->motions.items[gate->motion], &bounds, &next)) {
            consider(world, trace, next, best);
        }
    }
}

static inline void consider_still(const pcz_world *world, const segment_trace *trace,
                                  const placed_portal *gate, choice *best) {
    choice next = {.gate = gate};
    if (!(trace->with_motion && gate->motion != NONE) &&
        opening_crossing(&gate->opening, trace->origin, trace->step, trace->left, &next.when)) {
        consider(world, trace, next, best);
    }
}

const placed_portal *segment_next_gate(const pcz_world *world, const segment_trace *trace,
                                       double *when) {
    const zone_record *zone = &world->zones.items[trace->zone];
    choice best = {0};
    if (trace->stalls > MOST_STALLS || (zone->gates.count == 0 && zone->warps.count == 0)) {
        return NULL;
    }
    if (!vec_is_zero(trace->step)) {
        const stretch part = {line_make(trace->origin, trace->step), trace->left};
        const bool has_tree = zone->gates.count > MOST_IN_LIST || zone->warps.count > MOST_IN_LIST;
        const pcz_box bounds = has_tree ? stretch_bounds(&part) : all_space;
        EACH_GATE_WHERE (world, &zone->gates, &bounds, stretch_meets, &part, gate) {
            consider_still(world, trace, gate, &best);
        }
        if (trace->warps != NO_WARPS) {
            EACH_GATE_WHERE (world, &zone->warps, &bounds, stretch_meets, &part, warp) {
                consider_still(world, trace, warp, &best);
            }
        }
    }
    if (trace->with_motion && zone->moving_count > 0) {
        consider_moving(world, trace, &zone->gates, &best);
        consider_moving(world, trace, &zone->warps, &best);
    }
    *when = best.when;
    return best.gate;
}

bool segment_clear_sills(const pcz_world *world, segment_trace *trace, pcz_vec3 knee) {
    double when = 0;
    if (vec_is_zero(knee) || segment_next_gate(world, trace, &when)) {
        return false;
    }
    segment_trace raised = *trace;
    raised.origin = vec_add(trace->origin, knee);
    const placed_portal *gate = segment_next_gate(world, &raised, &when);
    const bool upright = gate && opening_is_polygon(&gate->opening) &&
                         fabs(vec_dot(gate->opening.plane.normal, knee)) <= 1e-6 * vec_length(knee);
    trace->origin = upright ? raised.origin : trace->origin;
    return upright;
}

static void enter_zone(const pcz_world *world, segment_trace *trace, uint32_t target) {
    const uint32_t from = world->zones.items[trace->zone].frame;
    const uint32_t to = world->zones.items[target].frame;
    trace->zone = target;
    if (from == to) {
        return;
    }
    if (trace->with_motion) {
        const pcz_vec3 end = frame_point(world, from, to, vec_add(trace->origin, trace->step));
        trace->origin = frame_previous_point(world, from, to, trace->origin);
        trace->step = vec_sub(end, trace->origin);
    } else {
        const pcz_transform change = frame_change(world, from, to);
        trace->origin = affine_point(&change, trace->origin);
        trace->step = affine_vector(&change, trace->step);
    }
}

static void step_through(const pcz_world *world, segment_trace *trace, const placed_portal *gate,
                         double when) {
    /* A still node has no way to make, but time passes for the portals that sweep it. */
    const bool waited = trace->with_motion && when - trace->left.from > 1e-6;
    trace->stalls =
        !waited && makes_no_headway(trace, (choice){gate, when}) ? trace->stalls + 1 : 0;
    trace->left.from = when;
    trace->came_by = opening_is_polygon(&gate->opening) ? gate->twin : NONE;
    trace->came_through = gate;
    trace->glancing =
        is_still_polygon(trace, gate) ? glancing(trace, (choice){gate, when}) : INFINITY;
    enter_zone(world, trace, gate->target);
}

/* An outer portal that lies across several zones leads to the one at its centre. The zone at
 * another of its points is found by going there from the centre. */
static uint32_t zone_outside(const pcz_world *world, const placed_portal *gate, pcz_vec3 point) {
    const uint32_t inside = world->zones.items[gate->zone].frame;
    const uint32_t outside = world->zones.items[gate->target].frame;
    segment_trace across = segment_between(
        gate->target, frame_point(world, inside, outside, gate->opening.center),
        frame_point(world, inside, outside, point), world->frames.items[inside].carrier);
    double when = 0;
    for (const placed_portal *next; (next = segment_next_gate(world, &across, &when)) != NULL;) {
        step_through(world, &across, next, when);
    }
    return across.zone;
}

static void step_through_warp(const pcz_world *world, segment_trace *trace,
                              const placed_portal *gate, double when) {
    const pcz_transform change = warp_change(world, gate);
    trace->zone = gate->target;
    trace->origin = affine_point(&change, trace->origin);
    trace->step = affine_vector(&change, trace->step);
    trace->left.from = when;
    trace->came_by = warp_exit(world, gate)->side;
    trace->came_through = NULL;
    trace->warp_count++;
}

void segment_cross(const pcz_world *world, segment_trace *trace, const placed_portal *gate,
                   double when) {
    if (gate->warp) {
        step_through_warp(world, trace, gate, when);
        return;
    }
    const pcz_vec3 point = vec_along(trace->origin, trace->step, when);
    /* What is outside an outer portal is only known for where it ends up, so the rest of the way is
     * taken from there. */
    const portal_side *side = &world->sides.items[gate->side];
    if (trace->with_motion && (side->flags & PCZ_PORTAL_OUTER) && (side->head.state & SIDE_LEADS)) {
        trace->with_motion = false;
    }
    step_through(world, trace, gate, when);
    if (gate->split) {
        /* That was traced for the door's carrier, and may be a zone that the traveller carries. */
        const uint32_t beyond = zone_outside(world, gate, point);
        enter_zone(world, trace,
                   zone_admits(world, beyond, trace->traveller) ? beyond : trace->zone);
    }
}

uint32_t segment_end_zone(const pcz_world *world, uint32_t start, pcz_vec3 from, pcz_vec3 to,
                          uint32_t traveller) {
    segment_trace trace = segment_between(start, from, to, traveller);
    double when = 0;
    for (const placed_portal *gate; (gate = segment_next_gate(world, &trace, &when)) != NULL;) {
        segment_cross(world, &trace, gate, when);
    }
    return trace.zone;
}
