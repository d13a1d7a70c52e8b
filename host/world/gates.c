#include "world/gates.h"

bool gates_reserve(pcz_world *world, const placed_portal *gate) {
    gate_list *list = gate_list_of(world, gate);
    const uint32_t count = list->count + 1;
    const bool treed = list->tree.leaf_count > 0 || count > MOST_IN_LIST;
    return array_reserve(&world->allocator, list, 1) &&
           (!treed ||
            box_tree_reserve(&world->allocator, &list->tree, count - list->tree.leaf_count));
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
    zone->safe_min = zone_floats(zone, zone->safe.min);
    zone->safe_max = zone_floats(zone, zone->safe.max);
}

static void keep_clear_of(const pcz_world *world, const gate_list *list, pcz_box *clear) {
    *clear = list->count > MOST_IN_LIST ? box_nothing() : *clear;
    for (uint32_t i = 0; i < list->count && !box_is_empty(clear); i++) {
        *clear = cut_off(*clear, &world->gates.items[list->items[i].gate], &list->items[i].box);
    }
}

void gates_find_clear_box(const pcz_world *world, zone_record *zone) {
    zone->clear = zone->moving_count > 0 ? box_nothing() : box_everything();
    keep_clear_of(world, &zone->gates, &zone->clear);
    keep_clear_of(world, &zone->warps, &zone->clear);
    zone_set_origin(zone, zone->origin);
}

static int8_t facing_of(const portal_opening *opening) {
    const pcz_vec3 normal = opening->plane.normal;
    return (int8_t)(opening->upright ? lround(normal.x + 2 * normal.y + 3 * normal.z) : 0);
}

static void set_entry(const pcz_world *world, gate_list *list, uint32_t index) {
    const placed_portal *gate = &world->gates.items[index];
    gate_entry entry = {.box = gate_reach(gate),
                        .gate = index,
                        .target = gate->target,
                        .tolerance = (float)gate->opening.tolerance,
                        .stops = gate->stops,
                        .facing = facing_of(&gate->opening)};
    if (gate->motion != NONE) {
        entry.box = box_union(entry.box, world->motions.items[gate->motion].sweep);
        entry.facing = 0;
    }
    list->items[gate->entry] = entry;
    list->longest_side =
        greater(list->longest_side, vec_magnitude(vec_sub(entry.box.max, entry.box.min)));
}

void gates_redirect(pcz_world *world, placed_portal *gate, uint32_t target, uint8_t stops) {
    gate_entry *entry = &gate_list_of(world, gate)->items[gate->entry];
    entry->target = gate->target = target;
    entry->stops = gate->stops = stops;
}

void gates_add(pcz_world *world, uint32_t index) {
    placed_portal *gate = &world->gates.items[index];
    gate_list *list = gate_list_of(world, gate);
    gate->entry = list->count;
    gate->leaf = NONE;
    world->warp_count += gate->warp && !gate->secondary;
    world->anti_count += gate->anti;
    list->count++;
    set_entry(world, list, index);
    gates_find_clear_box(world, &world->zones.items[gate->zone]);
    if (list->tree.leaf_count > 0 || list->count > MOST_IN_LIST) {
        for (uint32_t at = list->tree.leaf_count; at < list->count; at++) {
            const gate_entry *entry = &list->items[at];
            world->gates.items[entry->gate].leaf = box_tree_insert(&list->tree, &entry->box, at);
        }
    }
}

void gates_refit(pcz_world *world, uint32_t index) {
    const placed_portal *gate = &world->gates.items[index];
    gate_list *list = gate_list_of(world, gate);
    set_entry(world, list, index);
    gates_find_clear_box(world, &world->zones.items[gate->zone]);
    if (gate->leaf != NONE) {
        box_tree_move(&list->tree, gate->leaf, &list->items[gate->entry].box);
    }
}

void gates_remove(pcz_world *world, uint32_t index) {
    const placed_portal *gate = &world->gates.items[index];
    gate_list *list = gate_list_of(world, gate);
    const gate_entry last = list->items[--list->count];
    world->warp_count -= gate->warp && !gate->secondary;
    world->anti_count -= gate->anti;
    list->items[gate->entry] = last;
    world->gates.items[last.gate].entry = gate->entry;
    if (gate->leaf != NONE) {
        box_tree_set_value(&list->tree, world->gates.items[last.gate].leaf, gate->entry);
        box_tree_remove(&list->tree, gate->leaf);
    }
    gates_find_clear_box(world, &world->zones.items[gate->zone]);
}

void gates_end_motions(pcz_world *world) {
    for (uint32_t i = 0; i < world->motions.count; i++) {
        const gate_motion *moved = &world->motions.items[i];
        zone_record *zone = &world->zones.items[moved->zone];
        zone->moving_count--;
        if (world->gates.items[moved->gate].motion == i) {
            world->gates.items[moved->gate].motion = NONE;
            gates_refit(world, moved->gate);
        } else {
            gates_find_clear_box(world, zone);
        }
    }
    world->motions.count = 0;
}

pcz_box gates_bounds(const zone_record *zone) {
    const box_tree *tree = &zone->gates.tree;
    pcz_box bounds = box_tree_bounds(tree);
    for (uint32_t i = tree->leaf_count; i < zone->gates.count; i++) {
        bounds = box_union(bounds, zone->gates.items[i].box);
    }
    return bounds;
}

uint32_t gates_next_outdoors(const pcz_world *world, const zone_record *zone, uint32_t *at) {
    const uint32_t default_count = world->zones.items[DEFAULT_ZONE].volume ? 0 : 1;
    const bool only_default = world->boundless_zones.count <= default_count;
    while (!only_default && *at < zone->gates.count) {
        const uint32_t target = zone->gates.items[(*at)++].target;
        if (target != DEFAULT_ZONE && target != NONE && !world->zones.items[target].volume) {
            return target;
        }
    }
    return NONE;
}

static void release_list(const pcz_allocator *allocator, gate_list *list) {
    array_release(allocator, list);
    box_tree_release(allocator, &list->tree);
}

void gates_release(const pcz_allocator *allocator, zone_record *zone) {
    release_list(allocator, &zone->gates);
    release_list(allocator, &zone->warps);
    release_list(allocator, &zone->anti_portals);
}
