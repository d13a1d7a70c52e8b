/* Making, destroying and listing a world. */
#include "light/lighting.h"
#include "occlusion/blockers.h"
#include "trace/locate.h"
#include "update/update.h"
#include "world/gates.h"
#include "world/values.h"
#include "zone/zone.h"

static pcz_status furnish(pcz_world *world, const pcz_world_desc *desc) {
    if (!array_fit_zeroed(&world->allocator, &world->workers, 1) ||
        !pool_reserve(&world->allocator, &world->frames, 1) ||
        !pool_reserve(&world->allocator, &world->nodes, desc->node_capacity)) {
        return FAIL_MEMORY(&world->error);
    }
    world->frames.items[world->frames.count++] = (frame_record){.head = {.state = ALIVE},
                                                                .carrier = NONE,
                                                                .world = affine_identity(),
                                                                .residual = affine_identity()};
    const pcz_zone_desc outside = {.name = "default",
                                   .type = desc->zone_type ? desc->zone_type : "default",
                                   .options = desc->options,
                                   .option_count = desc->option_count};
    return pcz_zone_create(world, &outside, NULL);
}

static pcz_status check_desc(const pcz_world_desc *desc, pcz_error *error) {
    CHECK_RESERVED(desc, error);
    if (!memory_allocator_is_whole(&desc->allocator)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "an allocator needs both of its functions");
    }
    return desc->node_capacity > PCZ_MAX_NODES
               ? FAIL(error, PCZ_ERROR_LIMIT, "a world holds at most %u nodes", PCZ_MAX_NODES)
               : PCZ_OK;
}

pcz_status pcz_world_create(pcz_registry *registry, const pcz_world_desc *desc, pcz_world **out) {
    if (!registry) {
        return PCZ_ERROR_ARGUMENT;
    }
    pcz_error *error = registry_error(registry);
    if (!out) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "there is nowhere to put the world");
    }
    *out = NULL;
    const pcz_world_desc defaults = {0};
    desc = desc ? desc : &defaults;
    TRY(check_desc(desc, error));

    const pcz_allocator *allocator =
        desc->allocator.allocate ? &desc->allocator : registry_allocator(registry);
    pcz_world *world = memory_allocate(allocator, sizeof *world);
    if (!world) {
        return FAIL_MEMORY(error);
    }
    *world = (pcz_world){.client = {.prepare = zones_prepare_types, .finish = zones_finish_types},
                         .first_free_gate = NONE,
                         .first_free_turn = NONE,
                         .first_free_rig = NONE,
                         .first_free_visit = NONE,
                         .round = 1,
                         .registry = registry,
                         .allocator = *allocator,
                         .log = desc->log.write ? desc->log : *registry_log(registry)};
    world->tag = (uint64_t)registry_attach(registry, &world->client) << HANDLE_TAG_SHIFT;
    const pcz_status status = furnish(world, desc);
    if (status != PCZ_OK) {
        *error = world->error;
        pcz_world_destroy(world);
        return status;
    }
    *out = world;
    return PCZ_OK;
}

void pcz_world_destroy(pcz_world *world) {
    if (!world) {
        return;
    }
    const pcz_allocator allocator = world->allocator;
    registry_detach(world->registry, &world->client);
    lighting_release(world);
    blockers_release(world);
    world_release(world);
    memory_release(&allocator, world, sizeof *world);
}

const char *pcz_world_error(const pcz_world *world) {
    return world ? world->error.message : "the world is null";
}

const pcz_registry *pcz_world_registry(const pcz_world *world) {
    return world ? world->registry : NULL;
}

pcz_allocator pcz_world_allocator(const pcz_world *world) {
    return memory_allocator_or_default(world ? &world->allocator : NULL);
}

pcz_log pcz_world_log(const pcz_world *world) {
    return world ? world->log : (pcz_log){0};
}

pcz_status pcz_world_hide_bits(pcz_world *world, uint32_t bits) {
    if (!world || (world->hidden_bits | bits) == UINT32_MAX) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT, "that would hide every bit");
    }
    world->hidden_bits |= bits;
    return PCZ_OK;
}

pcz_zone pcz_world_default_zone(const pcz_world *world) {
    return zone_handle(world, world ? DEFAULT_ZONE : NONE);
}

pcz_status pcz_world_locate(const pcz_world *world, pcz_vec3 point, pcz_zone *out) {
    TRY(out ? world_check_readable(world, NULL) : PCZ_ERROR_ARGUMENT);
    TRY(node_check_position(point, "point", NULL));
    *out = zone_handle(world, locate_or_default(world, point, NONE));
    return PCZ_OK;
}

pcz_status pcz_world_relocate(pcz_world *world, pcz_box region) {
    if (!world || !box_is_ordered(&region)) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT, "the region " NOT_A_REGION);
    }
    const pcz_box bounded = box_intersection(region, box_everything());
    return box_is_empty(&bounded) || array_push(&world->allocator, &world->relocations, bounded)
               ? PCZ_OK
               : FAIL_MEMORY(&world->error);
}

#define LIST_ALIVE(pool, kind)                                                                     \
    uint32_t count = 0;                                                                            \
    for (uint32_t i = 0; world && i < world->pool.count; i++) {                                    \
        if (world->pool.items[i].head.state & ALIVE) {                                             \
            LIST_PUT(out, capacity, count, kind##_handle(world, i));                               \
        }                                                                                          \
    }                                                                                              \
    return count

uint32_t pcz_world_zones(const pcz_world *world, pcz_zone *out, uint32_t capacity) {
    LIST_ALIVE(zones, zone);
}

uint32_t pcz_world_nodes(const pcz_world *world, pcz_node *out, uint32_t capacity) {
    LIST_ALIVE(nodes, node);
}

uint32_t pcz_world_portals(const pcz_world *world, pcz_portal *out, uint32_t capacity) {
    LIST_ALIVE(sides, side);
}

uint32_t pcz_world_lights(const pcz_world *world, pcz_light *out, uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t i = 0; world && i < world->lights.count; i++) {
        if ((world->lights.items[i].head.state & ALIVE) && world->lights.items[i].gate == NONE) {
            LIST_PUT(out, capacity, count, light_handle(world, i));
        }
    }
    return count;
}

uint32_t pcz_world_warps(const pcz_world *world, pcz_portal *out, uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t i = 0; world && out && i < world->zones.count; i++) {
        EACH_GATE (world, &world->zones.items[i].warps, &all_space, gate) {
            if (!gate->secondary) {
                LIST_PUT(out, capacity, count, side_handle(world, gate->side));
            }
        }
    }
    return world ? world->warp_count : 0;
}
