/* The short way for a plain node whose move leaves it in its home, and in one other zone at most.
 */
#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/items.h"
#include "scene/locate.h"
#include "world/tracking.h"
#include "world/update.h"

enum { PREFETCH_DISTANCE = 8 };

/* Whether the node crosses nothing on its way, and then visits no more than one zone, in the same
 * frame. It errs towards no. */
__attribute__((noinline)) static bool find_only_visit(const pcz_world *world, const node *item,
                                                      const pcz_vec3 *to, uint32_t *out) {
    uint32_t visited = NONE;
    const pcz_box box = node_box_at(item, *to);
    const zone *home = &world->zones.items[item->home];
    const pcz_box swept = box_with_point(box, item->position);
    EACH_GATE (world, home, box_test_box, &swept, door) {
        double when;
        if (!gate_leads_on(door)) {
            continue;
        }
        if (opening_crossing(&door->way, item->position, vec_sub(*to, item->position), (span){0, 1},
                             &when)) {
            return false;
        }
        if (opening_meets_box(&door->way, &box)) {
            if (visited != NONE && door->target != visited) {
                return false;
            }
            visited = door->target;
        }
    }
    *out = visited;
    if (visited == NONE || world->zones.items[visited].frame != home->frame) {
        return visited == NONE;
    }
    EACH_GATE (world, &world->zones.items[visited], box_test_box, &box, beyond) {
        if (beyond->target != item->home) {
            return false;
        }
    }
    return true;
}

__attribute__((noinline)) static bool keeps_home(const pcz_world *world, const node *item,
                                                 const pcz_vec3 *to) {
    const arrival way = {.zone = item->home, .from = item->position, .to = *to, .traveller = NONE};
    return locate_after(world, &way) == item->home;
}

/* False if memory ran out, which the long way then reports. */
__attribute__((noinline)) static bool change_visit(pcz_world *world, uint32_t index,
                                                   uint32_t visited) {
    world->touched.count = 0;
    if (!array_reserve(&world->allocator, &world->touched, 2)) {
        return false;
    }
    array_put(&world->touched, world->nodes.items[index].home);
    if (visited != NONE) {
        array_put(&world->touched, visited);
    }
    if (!seats_reserve(world, index)) {
        return false;
    }
    seats_move(world, index);
    return true;
}

/* Returns whether it was such a move; if not, nothing has changed. */
static inline bool slide_node(pcz_world *world, node *item) {
    if ((item->head.state & (ALIVE | NODE_PENDING)) != (ALIVE | NODE_MOVED) ||
        (item->flags & ~(uint32_t)PCZ_NODE_QUIET)) {
        return false;
    }
    const zone *home = &world->zones.items[item->home];
    if (!(home->head.state & ALIVE) || home->first_motion != NONE) {
        return false;
    }
    const pcz_vec3 *to = &world->moves.items[item->extra];
    pcz_vec3 in_frame;
    if (home->frame != WORLD_FRAME) {
        in_frame = frame_point(world, WORLD_FRAME, home->frame, *to);
        to = &in_frame;
    }
    const pcz_box swept = box_with_point(node_box_at(item, *to), item->position);
    const bool in_the_clear = item->first_visit == NONE && gates_are_clear_of(home, &swept);
    uint32_t visited = NONE;
    if (!(in_the_clear || find_only_visit(world, item, to, &visited)) ||
        (world->volumes.leaf_count > 0 && !keeps_home(world, item, to))) {
        return false;
    }
    const visit stay = item->first_visit == NONE ? (visit){NONE, NONE, NONE}
                                                 : world->visits.items[item->first_visit];
    if (stay.zone != visited || stay.next != NONE) {
        if (!change_visit(world, (uint32_t)(item - world->nodes.items), visited)) {
            return false;
        }
    } else {
        items_slide(world, item->home, item->seat, item, *to);
        if (visited != NONE) {
            items_slide(world, visited, stay.seat, item, *to);
        }
    }
    item->position = *to;
    state_clear(&item->head, NODE_MOVED | DIRTY | LISTED);
    return true;
}

/* Nodes that move are scattered in memory, so each is asked for well before its turn, and its home
 * once the node is there to name it. */
__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world,
                                                                 const uint32_t *queue) {
    node_prefetch(&world->nodes.items[queue[PREFETCH_DISTANCE]]);
    const uint32_t home = world->nodes.items[queue[PREFETCH_DISTANCE / 2]].home;
    if (home != NONE) {
        __builtin_prefetch(&world->zones.items[home]);
        __builtin_prefetch(&world->zones.items[home].origin);
        __builtin_prefetch(&world->zones.items[home].clear.max);
    }
    const uint32_t sooner = world->nodes.items[queue[PREFETCH_DISTANCE / 4]].home;
    if (sooner != NONE) {
        __builtin_prefetch(&world->zones.items[sooner].index->state);
    }
}

pcz_status update_slides(pcz_world *world) {
    if (world->moves.count == 0 || world->resuming) {
        return PCZ_OK;
    }
    if (!array_reserve(&world->allocator, &world->slides, 2 * (uint64_t)world->moves.count)) {
        return FAIL_MEMORY(&world->error);
    }
    pool_lists *lists = &world->nodes.lists;
    node *nodes = world->nodes.items;
    const uint32_t *end = lists->queue.items + lists->queue.count;
    uint32_t *kept = lists->queue.items + lists->served;
    for (const uint32_t *at = kept; at < end; at++) {
        if (end - at > PREFETCH_DISTANCE) {
            prefetch_ahead(world, at);
        }
        if (!slide_node(world, &nodes[*at])) {
            *kept++ = *at;
        }
    }
    world->report.nodes_touched += (uint32_t)(end - kept);
    lists->queue.count -= (uint32_t)(end - kept);
    return PCZ_OK;
}
