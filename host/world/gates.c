#include "world/gates.h"

bool gates_reserve(pcz_world *world, zone_record *zone, bool warp) {
    if (warp) {
        return array_reserve(&world->allocator, &zone->warps, 1);
    }
    const uint32_t count = zone->gates.count + 1;
    const bool treed = zone->gate_tree.leaf_count > 0 || count > MOST_IN_LIST;
    return array_reserve(&world->allocator, &zone->gates, 1) &&
           (!treed || box_tree_reserve(&world->allocator, &zone->gate_tree,
                                       count - zone->gate_tree.leaf_count));
}

/* What is left of a box on the front of a gate, cut along the axis that the gate most faces. */
static pcz_box cut_off(pcz_box clear, const placed_portal *gate, const pcz_box *reach) {
    const pcz_vec3 normal = gate->opening.plane.normal;
    const double most = vec_magnitude(normal);
    pcz_box front = box_everything();
    if (fabs(normal.x) == most) {
        *(normal.x > 0 ? &front.min.x : &front.max.x) = normal.x > 0 ? reach->max.x : reach->min.x;
    } else if (fabs(normal.y) == most) {
        *(normal.y > 0 ? &front.min.y : &front.max.y) = normal.y > 0 ? reach->max.y : reach->min.y;
    } else {
        *(normal.z > 0 ? &front.min.z : &front.max.z) = normal.z > 0 ? reach->max.z : reach->min.z;
    }
    return box_intersection(clear, front);
}

void zone_set_origin(zone_record *zone, pcz_vec3 origin) {
    zone->origin = origin;
    zone->least_slack = (float)(0x1p-51 * vec_magnitude(origin));
    zone->clear_min = zone_floats(zone, zone->clear.min);
    zone->clear_max = zone_floats(zone, zone->clear.max);
}

void gates_find_clear_box(const pcz_world *world, zone_record *zone) {
    zone->clear = zone->gates.count > MOST_IN_LIST ? box_nothing() : box_everything();
    for (uint32_t i = 0; i < zone->gates.count && !box_is_empty(&zone->clear); i++) {
        const gate_entry *entry = &zone->gates.items[i];
        zone->clear = cut_off(zone->clear, &world->gates.items[entry->gate], &entry->box);
    }
    zone_set_origin(zone, zone->origin);
}

static int8_t facing_of(const portal_opening *opening) {
    const pcz_vec3 normal = opening->plane.normal;
    return (int8_t)(opening->upright ? lround(normal.x + 2 * normal.y + 3 * normal.z) : 0);
}

static gate_entry entry_of(const placed_portal *gate, uint32_t index) {
    return (gate_entry){.box = gate_reach(gate),
                        .gate = index,
                        .target = gate->target,
                        .tolerance = (float)gate->opening.tolerance,
                        .stops = gate->stops,
                        .facing = facing_of(&gate->opening)};
}

void gates_redirect(pcz_world *world, placed_portal *gate, uint32_t target, uint8_t stops) {
    gate->target = target;
    gate->stops = stops;
    if (!gate->warp) {
        gate_entry *entry = &world->zones.items[gate->zone].gates.items[gate->entry];
        entry->target = target;
        entry->stops = stops;
    }
}

void gates_add(pcz_world *world, uint32_t index) {
    placed_portal *gate = &world->gates.items[index];
    zone_record *zone = &world->zones.items[gate->zone];
    if (gate->warp) {
        array_put(&zone->warps, index);
        world->warp_count++;
        return;
    }
    gate->entry = zone->gates.count;
    gate->leaf = NONE;
    zone->anti_count += gate->anti;
    array_put(&zone->gates, entry_of(gate, index));

    gates_find_clear_box(world, zone);

    box_tree *tree = &zone->gate_tree;
    if (tree->leaf_count > 0 || zone->gates.count > MOST_IN_LIST) {
        while (tree->leaf_count < zone->gates.count) {
            const gate_entry *entry = &zone->gates.items[tree->leaf_count];
            world->gates.items[entry->gate].leaf = box_tree_insert(tree, &entry->box, entry->gate);
        }
    }
}

void gates_refit(pcz_world *world, uint32_t index) {
    const placed_portal *gate = &world->gates.items[index];
    zone_record *zone = &world->zones.items[gate->zone];
    if (gate->warp) {
        return;
    }
    zone->gates.items[gate->entry] = entry_of(gate, index);
    gates_find_clear_box(world, zone);
    if (gate->leaf != NONE) {
        box_tree_move(&zone->gate_tree, gate->leaf, &zone->gates.items[gate->entry].box);
    }
}

void gates_remove(pcz_world *world, uint32_t index) {
    const placed_portal *gate = &world->gates.items[index];
    zone_record *zone = &world->zones.items[gate->zone];
    if (gate->warp) {
        id_array_remove(&zone->warps, index);
        world->warp_count--;
        return;
    }
    zone->anti_count -= gate->anti;
    if (gate->leaf != NONE) {
        box_tree_remove(&zone->gate_tree, gate->leaf);
    }
    const gate_entry last = zone->gates.items[--zone->gates.count];
    zone->gates.items[gate->entry] = last;
    world->gates.items[last.gate].entry = gate->entry;
    gates_find_clear_box(world, zone);
}

pcz_box gates_bounds(const zone_record *zone) {
    if (zone->gate_tree.leaf_count > 0) {
        return zone->gate_tree.nodes.items[zone->gate_tree.root].box;
    }
    pcz_box bounds = box_nothing();
    for (uint32_t i = 0; i < zone->gates.count; i++) {
        bounds = box_union(bounds, zone->gates.items[i].box);
    }
    return bounds;
}
