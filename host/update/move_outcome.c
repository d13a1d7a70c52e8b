/* Where a move that passes near a gate, or near the edge of a volume, leaves a node. */
#include "trace/locate.h"
#include "update/tracking.h"
#include "world/frame.h"
#include "world/gates.h"

static inline bool may_cross(const pcz_world *world, const gate_entry *entry, const pcz_vec3 *to) {
    const placed_portal *gate = &world->gates.items[entry->gate];
    return entry->facing ? entry_side(entry, to) <= 0
                         : gate->motion != NONE || !opening_is_polygon(&gate->opening) ||
                               plane_distance(&gate->opening.plane, *to) <= gate->opening.tolerance;
}

/* Whether a move misses the surface of a box or sphere portal that is standing still. */
static bool passes_clear_of_solid(const pcz_world *world, const gate_entry *entry, pcz_vec3 from,
                                  pcz_vec3 to) {
    const placed_portal *gate = &world->gates.items[entry->gate];
    double when;
    return entry->facing == 0 && gate->motion == NONE && !opening_is_polygon(&gate->opening) &&
           !opening_crossing(&gate->opening, from, vec_sub(to, from), (interval){0, 1}, &when);
}

/* Whether a node that is at `to` in zone `index` visits no more than one other, in the same frame.
 * Unless its path has been followed, it must also cross nothing. It errs towards no. */
static bool find_only_visit(const pcz_world *world, const node_record *node, uint32_t index,
                            const pcz_vec3 *to, bool is_followed, uint32_t *out) {
    const zone_record *home = &world->zones.items[index];
    const pcz_box box = node_box_at(node, *to);
    pcz_box swept = box_union(box, box_between(node->position, *to));
    if (home->moving_count > 0) {
        swept = box_grown(swept, SWEEP_MARGIN * vec_distance(node->position, *to));
    }
    const bool visits = node_is_indexed(node) && !(node_flags(node) & PCZ_NODE_NO_VISITS);
    uint32_t visited = NONE;
    EACH_ENTRY (world, &home->gates, &swept, entry) {
        if (entry->target == NONE) {
            continue;
        }
        if (!is_followed && may_cross(world, entry, to) &&
            !passes_clear_of_solid(world, entry, node->position, *to)) {
            return false;
        }
        if (visits && entry_meets_box(world, entry, &box)) {
            if (visited != NONE && entry->target != visited) {
                return false;
            }
            visited = entry->target;
        }
    }
    *out = visited;
    if (world->warp_count > 0 && gate_list_meets(world, &home->warps, &swept)) {
        return false;
    }
    const zone_record *beyond = &world->zones.items[visited == NONE ? index : visited];
    if (visited == NONE || beyond->frame != home->frame || !(beyond->head.state & ALIVE)) {
        return visited == NONE;
    }
    EACH_ENTRY (world, &beyond->gates, &box, entry_beyond) {
        if (entry_beyond->target != index) {
            return false;
        }
    }
    return world->warp_count == 0 || !gate_list_meets(world, &beyond->warps, &box);
}

static bool keeps_home(const pcz_world *world, const node_record *node, const pcz_vec3 *to) {
    const arrival step = {.zone = node->home, .from = node->position, .to = *to, .traveller = NONE};
    return locate_after(world, &step) == node->home;
}

bool move_foresee(const pcz_world *world, const node_record *node, bool is_clear, bool is_safe,
                  move_outcome *out) {
    const pcz_vec3 to = node_target(world, node);
    *out = (move_outcome){node->home, NONE, NONE};
    if ((is_clear || find_only_visit(world, node, node->home, &to, false, &out->visited)) &&
        (is_safe || keeps_home(world, node, &to))) {
        return true;
    }
    return node->rig == NONE &&
           homing_foresee(world, (uint32_t)(node - world->nodes.items), &out->home, &out->door) &&
           find_only_visit(world, node, out->home, &to, true, &out->visited);
}
