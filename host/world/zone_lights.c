#include "world/zone_lights.h"

#include "world/frame.h"

/* Up to this many, a scan is faster than a tree. */
enum { MOST_WITHOUT_TREE = 32 };

static pcz_box bounds_of(const pcz_world *world, const zone_light *entry) {
    const light_path *paths = world->lights.items[entry->light].paths.items;
    pcz_box bounds = box_nothing();
    for (uint32_t at = entry->first_path; at != NONE; at = paths[at].next_in_zone) {
        bounds = box_union(bounds, paths[at].bounds);
    }
    return bounds;
}

static void count_shaft(pcz_world *world, const light_record *light, uint32_t zone_number,
                        bool joins) {
    if (light->gate == NONE) {
        return;
    }
    const uint64_t key = sunlit_key(light->owner, zone_number);
    const uint32_t before = key_map_find(&world->shaft_counts, key);
    if (joins || before > 1) {
        key_map_put(&world->shaft_counts, key,
                    !joins           ? before - 1
                    : before == NONE ? 1
                                     : before + 1);
    } else {
        key_map_remove(&world->shaft_counts, key);
    }
}

static void leave(pcz_world *world, lit_zone lit) {
    zone_record *zone = &world->zones.items[lit.zone];
    const uint32_t leaf = zone->lights.items[lit.entry].leaf;
    const zone_light last = zone->lights.items[--zone->lights.count];
    zone->lights.items[lit.entry] = last;
    world->lights.items[last.light].zones.items[last.lit].entry = lit.entry;
    if (leaf != NONE) {
        box_tree_set_value(&zone->light_tree, last.leaf, lit.entry);
        box_tree_remove(&zone->light_tree, leaf);
    }
}

static bool join(pcz_world *world, uint32_t index, uint32_t first_path) {
    light_record *light = &world->lights.items[index];
    const uint32_t number = light->paths.items[first_path].zone;
    zone_record *zone = &world->zones.items[number];
    box_tree *tree = &zone->light_tree;
    const bool has_tree = tree->leaf_count > 0 || zone->lights.count >= MOST_WITHOUT_TREE;
    if (!array_reserve(&world->allocator, &light->zones, 1) ||
        !array_reserve(&world->allocator, &zone->lights, 1) ||
        (light->gate != NONE && !key_map_reserve(&world->allocator, &world->shaft_counts, 1)) ||
        (has_tree &&
         !box_tree_reserve(&world->allocator, tree, zone->lights.count + 1 - tree->leaf_count))) {
        return false;
    }
    count_shaft(world, light, number, true);
    array_put(&zone->lights, (zone_light){index, first_path, light->zones.count, NONE});
    array_put(&light->zones, (lit_zone){number, zone->lights.count - 1});
    for (uint32_t at = tree->leaf_count; has_tree && at < zone->lights.count; at++) {
        zone_light *entry = &zone->lights.items[at];
        /* One that waits in the queue has new paths, so its entry is out of date. */
        const bool waits =
            entry->light != index && (world->lights.items[entry->light].head.state & DIRTY);
        const pcz_box bounds = waits ? (pcz_box){0} : bounds_of(world, entry);
        entry->leaf = box_tree_insert(tree, &bounds, at);
    }
    return true;
}

static void refit(pcz_world *world, lit_zone lit, uint32_t first_path) {
    zone_record *zone = &world->zones.items[lit.zone];
    zone_light *entry = &zone->lights.items[lit.entry];
    entry->first_path = first_path;
    if (entry->leaf != NONE) {
        const pcz_box bounds = bounds_of(world, entry);
        box_tree_move(&zone->light_tree, entry->leaf, &bounds);
    }
}

static void leave_from(pcz_world *world, light_record *light, uint32_t count) {
    for (; light->zones.count > count; light->zones.count--) {
        const lit_zone last = light->zones.items[light->zones.count - 1];
        count_shaft(world, light, last.zone, false);
        leave(world, last);
    }
}

/* A light that has moved a little reaches the same zones in the same order, and stays in them. */
bool zone_lights_follow(pcz_world *world, uint32_t index) {
    light_record *light = &world->lights.items[index];
    uint32_t count = 0;
    for (uint32_t i = 0; i < light->paths.count; i++) {
        const light_path *path = &light->paths.items[i];
        if (!path->first_in_zone) {
            continue;
        }
        if (!frames_watch(world, rig_of(world, light->node)->frame,
                          world->zones.items[path->zone].frame, ref_make(REF_LIGHT, index))) {
            return false;
        }
        if (count < light->zones.count && light->zones.items[count].zone == path->zone) {
            refit(world, light->zones.items[count], i);
        } else {
            leave_from(world, light, count);
            if (!join(world, index, i)) {
                return false;
            }
        }
        count++;
    }
    leave_from(world, light, count);
    return true;
}
