/* The short way for a plain node whose move changes none of its zones. */
#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/items.h"
#include "scene/locate.h"
#include "world/tracking.h"

/* Whether the node crosses nothing on its way, and then touches just its home and `visited`, which
 * may be NONE. It errs towards no. */
__attribute__((noinline)) static bool keeps_zones(const pcz_world *world, const node *item,
                                                  pcz_vec3 to, const pcz_box *box,
                                                  uint32_t visited) {
    const zone *home = &world->zones.items[item->home];
    const pcz_box swept = box_with_point(*box, item->position);
    bool visits = false;
    EACH_GATE (world, home, box_test_box, &swept, door) {
        double when;
        if (!gate_leads_on(door)) {
            continue;
        }
        if (opening_crossing(&door->way, item->position, vec_sub(to, item->position), (span){0, 1},
                             &when)) {
            return false;
        }
        if (opening_meets_box(&door->way, box)) {
            if (door->target != visited) {
                return false;
            }
            visits = true;
        }
    }
    if (!visits || world->zones.items[visited].frame != home->frame) {
        return visited == NONE;
    }
    EACH_GATE (world, &world->zones.items[visited], box_test_box, box, beyond) {
        if (beyond->target != item->home) {
            return false;
        }
    }
    return true;
}

bool slide_node(pcz_world *world, uint32_t index) {
    node *item = &world->nodes.items[index];
    if ((item->head.state & (ALIVE | NODE_PENDING)) != (ALIVE | NODE_MOVED) ||
        (item->flags & ~(uint32_t)PCZ_NODE_QUIET) || world->resuming) {
        return false;
    }
    const zone *home = &world->zones.items[item->home];
    const visit stay = item->first_visit == NONE ? (visit){NONE, NONE, NONE}
                                                 : world->visits.items[item->first_visit];
    if (!(home->head.state & ALIVE) || home->first_motion != NONE || stay.next != NONE) {
        return false;
    }
    const pcz_vec3 to =
        frame_point(world, WORLD_FRAME, home->frame, world->moves.items[item->extra]);
    const pcz_box extent = box_of_floats(&item->extent);
    const pcz_box box = {vec_add(to, extent.min), vec_add(to, extent.max)};
    const pcz_box swept = box_with_point(box, item->position);
    const bool in_the_clear = stay.zone == NONE && gates_are_clear_of(home, &swept);
    if (!(in_the_clear || keeps_zones(world, item, to, &box, stay.zone)) ||
        !items_reserve_slides(world, 2)) {
        return false;
    }
    if (world->volumes.leaf_count > 0) {
        const arrival way = {
            .zone = item->home, .from = item->position, .to = to, .traveller = NONE};
        if (locate_after(world, &way) != item->home) {
            return false;
        }
    }
    item->position = to;
    state_clear(&item->head, NODE_MOVED);
    items_note_slide(world, item->home, item->seat, item->mask, box);
    if (stay.zone != NONE) {
        items_note_slide(world, stay.zone, stay.seat, item->mask, box);
    }
    world->report.nodes_touched++;
    return true;
}
