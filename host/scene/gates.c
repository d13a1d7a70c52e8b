#include "scene/gates.h"

bool gates_reserve(pcz_world *world, zone *place) {
    const uint32_t count = place->gates.count + 1;
    const bool treed = place->gate_tree.leaf_count > 0 || count > MOST_IN_LIST;
    return array_reserve(&world->allocator, &place->gates, 1) &&
           (!treed || box_tree_reserve(&world->allocator, &place->gate_tree,
                                       count - place->gate_tree.leaf_count));
}

void gates_add(pcz_world *world, uint32_t index) {
    gate *door = &world->gates.items[index];
    zone *place = &world->zones.items[door->zone];
    door->place = place->gates.count;
    door->leaf = NONE;
    place->anti_count += door->anti;
    array_put(&place->gates, (gate_entry){gate_reach(door), index});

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
    place->gates.items[door->place].box = gate_reach(door);
    if (door->leaf != NONE) {
        box_tree_move(&place->gate_tree, door->leaf, &place->gates.items[door->place].box);
    }
}

void gates_remove(pcz_world *world, uint32_t index) {
    const gate *door = &world->gates.items[index];
    zone *place = &world->zones.items[door->zone];
    place->anti_count -= door->anti;
    if (door->leaf != NONE) {
        box_tree_remove(&place->gate_tree, door->leaf);
    }
    const gate_entry last = place->gates.items[--place->gates.count];
    place->gates.items[door->place] = last;
    world->gates.items[last.gate].place = door->place;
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
