/* Giving back what destroyed records own. Each function leaves its record safe to release again. */
#include "scene/edit.h"

static void node_release(pcz_world *world, node *item) {
    if (node_is_rigged(item)) {
        rig *gear = &world->rigs.items[item->extra];
        id_set_release(&world->allocator, &gear->attached);
        gear->next = world->first_free_rig;
        world->first_free_rig = item->extra;
        state_clear(&item->head, NODE_RIGGED);
    }
}

static void zone_release(pcz_world *world, zone *place) {
    const pcz_allocator *allocator = &world->allocator;
    world->stopped_indexes -= place->index && !place->index->state;
    zone_index_destroy(place->index);
    array_release(allocator, &place->seats);
    array_release(allocator, &place->gates);
    array_release(allocator, &place->warps);
    array_release(allocator, &place->lights);
    array_release(allocator, &place->brought);
    box_tree_release(allocator, &place->gate_tree);
    box_tree_release(allocator, &place->markers);
    if (place->set.volume != place->volume) {
        volume_destroy(allocator, place->set.volume);
    }
    volume_destroy(allocator, place->volume);
    memory_release_text(allocator, place->set.name);
    id_set_release(allocator, &place->set.sides);
    *place = (zone){.head = place->head};
}

static void frame_release(pcz_world *world, frame *space) {
    id_set_release(&world->allocator, &space->straddlers);
    id_set_release(&world->allocator, &space->outer_sides);
}

static void light_release(pcz_world *world, light *lamp) {
    array_release(&world->allocator, &lamp->zones);
    array_release(&world->allocator, &lamp->paths);
    array_release(&world->allocator, &lamp->planes);
}

#define RECYCLE(pool, release)                                                                     \
    while ((pool)->lists.reusable < (pool)->lists.vacant.count) {                                  \
        const uint32_t index = (pool)->lists.vacant.items[(pool)->lists.reusable];                 \
        release(world, &(pool)->items[index]);                                                     \
        pool_lists_recycle(&(pool)->lists, &(pool)->items[index].head);                            \
    }                                                                                              \
    pool_lists_compact(&(pool)->lists)

void scene_recycle(pcz_world *world) {
    RECYCLE(&world->nodes, node_release);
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

void scene_release(pcz_world *world) {
    const pcz_allocator *allocator = &world->allocator;
    RELEASE_ALL(&world->nodes, node_release);
    RELEASE_ALL(&world->zones, zone_release);
    RELEASE_ALL(&world->frames, frame_release);
    RELEASE_ALL(&world->sides, side_release);
    RELEASE_ALL(&world->lights, light_release);
    for (uint32_t i = 0; i < world->gates.count; i++) {
        opening_release(allocator, &world->gates.items[i].way);
    }
    array_release(allocator, &world->gates);
    array_release(allocator, &world->rigs);
    array_release(allocator, &world->visits);
    box_tree_release(allocator, &world->volumes);
    id_set_release(allocator, &world->globals);
    id_set_release(allocator, &world->spanners);
    name_map_release(allocator, &world->zone_names);
    name_map_release(allocator, &world->portal_names);

    array_release(allocator, &world->moves);
    array_release(allocator, &world->relocations);
    array_release(allocator, &world->rebased);
    id_set_release(allocator, &world->unresolved);
    array_release(allocator, &world->motions);
    array_release(allocator, &world->changes);
    array_release(allocator, &world->slides);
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
