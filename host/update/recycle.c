/* Giving back what destroyed records own. Each function leaves its record safe to release again. */
#include "portal/side.h"
#include "update/update.h"
#include "world/gates.h"
#include "world/rig.h"
#include "zone/patches.h"

static void zone_release(pcz_world *world, zone_record *zone) {
    const pcz_allocator *allocator = &world->allocator;
    world->stopped_indexes -= zone->index && !zone->index->state;
    zone_index_destroy(zone->index);
    array_release(allocator, &zone->slots);
    gates_release(allocator, zone);
    array_release(allocator, &zone->lights);
    box_tree_release(allocator, &zone->light_tree);
    array_release(allocator, &zone->brought);
    patches_forget(allocator, &zone->patches);
    box_tree_release(allocator, &zone->point_tree);
    if (zone->set.volume != zone->volume) {
        volume_destroy(allocator, zone->set.volume);
    }
    volume_destroy(allocator, zone->volume);
    memory_release_text(allocator, zone->set.name);
    id_set_release(allocator, &zone->set.sides);
    *zone = (zone_record){.head = zone->head};
}

static void frame_release(pcz_world *world, frame_record *frame) {
    id_set_release(&world->allocator, &frame->straddlers);
    id_set_release(&world->allocator, &frame->outer_sides);
}

static void light_release(pcz_world *world, light_record *light) {
    array_release(&world->allocator, &light->zones);
    array_release(&world->allocator, &light->paths);
    array_release(&world->allocator, &light->planes);
}

#define RECYCLE(pool, release)                                                                     \
    while ((pool)->lists.reusable < (pool)->lists.vacant.count) {                                  \
        const uint32_t index = (pool)->lists.vacant.items[(pool)->lists.reusable];                 \
        release(world, &(pool)->items[index]);                                                     \
        pool_lists_recycle(&(pool)->lists, &(pool)->items[index].head);                            \
    }                                                                                              \
    pool_lists_compact(&(pool)->lists)

void world_recycle(pcz_world *world) {
    RECYCLE(&world->nodes, node_release_parts);
    RECYCLE(&world->zones, zone_release);
    RECYCLE(&world->frames, frame_release);
    RECYCLE(&world->sides, side_release);
    RECYCLE(&world->lights, light_release);
}

#define RELEASE_ALL(pool, release)                                                                 \
    for (uint32_t index = 0; index < (pool)->count; index++) {                                     \
        release(world, &(pool)->items[index]);                                                     \
    }                                                                                              \
    pool_release(&world->allocator, pool)

void world_release(pcz_world *world) {
    const pcz_allocator *allocator = &world->allocator;
    RELEASE_ALL(&world->nodes, node_release_parts);
    RELEASE_ALL(&world->zones, zone_release);
    RELEASE_ALL(&world->frames, frame_release);
    RELEASE_ALL(&world->sides, side_release);
    RELEASE_ALL(&world->lights, light_release);
    for (uint32_t i = 0; i < world->gates.count; i++) {
        opening_release(allocator, &world->gates.items[i].opening);
    }
    array_release(allocator, &world->gates);
    array_release(allocator, &world->turns);
    array_release(allocator, &world->rigs);
    id_set_release(allocator, &world->beyond_nodes);
    array_release(allocator, &world->visits);
    box_tree_release(allocator, &world->volumes);
    id_set_release(allocator, &world->boundless_zones);
    id_set_release(allocator, &world->globals);
    box_tree_release(allocator, &world->volume_visitors);
    name_map_release(allocator, &world->zone_names);
    name_map_release(allocator, &world->portal_names);

    array_release(allocator, &world->edits);
    array_release(allocator, &world->relocations);
    array_release(allocator, &world->rebased);
    id_set_release(allocator, &world->unresolved);
    array_release(allocator, &world->motions);
    array_release(allocator, &world->changes);
    array_release(allocator, &world->local_moves);
    array_release(allocator, &world->next_moves);
    array_release(allocator, &world->changed_zones);
    array_release(allocator, &world->events);
    array_release(allocator, &world->event_warps);
    array_release(allocator, &world->stack);
    array_release(allocator, &world->touched);
    for (uint32_t i = 0; i < world->workers.count; i++) {
        array_release(allocator, &world->workers.items[i].removed);
        array_release(allocator, &world->workers.items[i].moved);
        array_release(allocator, &world->workers.items[i].added);
    }
    array_release(allocator, &world->workers);
}
