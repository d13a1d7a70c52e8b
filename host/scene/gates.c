#include "scene/gates.h"

#include "scene/items.h"

bool gates_reserve(pcz_world *world, zone *place, bool warp) {
    if (warp) {
        return array_reserve(&world->allocator, &place->warps, 1);
    }
    const uint32_t count = place->gates.count + 1;
    const bool treed = place->gate_tree.leaf_count > 0 || count > MOST_IN_LIST;
    return array_reserve(&world->allocator, &place->gates, 1) &&
           (!treed || box_tree_reserve(&world->allocator, &place->gate_tree,
                                       count - place->gate_tree.leaf_count));
}

/* What is left of a box on the front of a gate, cut along the axis that the gate most faces. */
static pcz_box cut_off(pcz_box clear, const gate *door, const pcz_box *reach) {
    const pcz_vec3 normal = door->way.plane.normal;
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

void gates_find_clear_box(const pcz_world *world, zone *place) {
    place->clear = place->gates.count > MOST_IN_LIST ? box_nothing() : box_everything();
    for (uint32_t i = 0; i < place->gates.count && !box_is_empty(&place->clear); i++) {
        const gate_entry *entry = &place->gates.items[i];
        place->clear = cut_off(place->clear, &world->gates.items[entry->gate], &entry->box);
    }
    zone_set_origin(place, place->origin);
}

static int8_t facing_of(const opening *way) {
    const pcz_vec3 normal = way->plane.normal;
    return (int8_t)(way->upright ? lround(normal.x + 2 * normal.y + 3 * normal.z) : 0);
}

static gate_entry entry_of(const gate *door, uint32_t index) {
    return (gate_entry){.box = gate_reach(door),
                        .gate = index,
                        .target = door->target,
                        .tolerance = (float)door->way.tolerance,
                        .stops = door->stops,
                        .facing = facing_of(&door->way)};
}

void gates_redirect(pcz_world *world, gate *door, uint32_t target, uint8_t stops) {
    door->target = target;
    door->stops = stops;
    if (!door->warp) {
        gate_entry *entry = &world->zones.items[door->zone].gates.items[door->place];
        entry->target = target;
        entry->stops = stops;
    }
}

void gates_add(pcz_world *world, uint32_t index) {
    gate *door = &world->gates.items[index];
    zone *place = &world->zones.items[door->zone];
    if (door->warp) {
        array_put(&place->warps, index);
        world->warp_count++;
        return;
    }
    door->place = place->gates.count;
    door->leaf = NONE;
    place->anti_count += door->anti;
    array_put(&place->gates, entry_of(door, index));

    gates_find_clear_box(world, place);

    box_tree *tree = &place->gate_tree;
    if (tree->leaf_count > 0 || place->gates.count > MOST_IN_LIST) {
        while (tree->leaf_count < place->gates.count) {
            const gate_entry *entry = &place->gates.items[tree->leaf_count];
            world->gates.items[entry->gate].leaf = box_tree_insert(tree, &entry->box, entry->gate);
        }
    }
}

void gates_refit(pcz_world *world, uint32_t index) {
    const gate *door = &world->gates.items[index];
    zone *place = &world->zones.items[door->zone];
    if (door->warp) {
        return;
    }
    place->gates.items[door->place] = entry_of(door, index);
    gates_find_clear_box(world, place);
    if (door->leaf != NONE) {
        box_tree_move(&place->gate_tree, door->leaf, &place->gates.items[door->place].box);
    }
}

void gates_remove(pcz_world *world, uint32_t index) {
    const gate *door = &world->gates.items[index];
    zone *place = &world->zones.items[door->zone];
    if (door->warp) {
        id_array_remove(&place->warps, index);
        world->warp_count--;
        return;
    }
    place->anti_count -= door->anti;
    if (door->leaf != NONE) {
        box_tree_remove(&place->gate_tree, door->leaf);
    }
    const gate_entry last = place->gates.items[--place->gates.count];
    place->gates.items[door->place] = last;
    world->gates.items[last.gate].place = door->place;
    gates_find_clear_box(world, place);
}

pcz_box gates_bounds(const zone *place) {
    if (place->gate_tree.leaf_count > 0) {
        return place->gate_tree.nodes.items[place->gate_tree.root].box;
    }
    pcz_box bounds = box_nothing();
    for (uint32_t i = 0; i < place->gates.count; i++) {
        bounds = box_union(bounds, place->gates.items[i].box);
    }
    return bounds;
}
