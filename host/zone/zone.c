/* Making, editing, reading and destroying zones. */
#include "zone/zone.h"

#include "portal/side.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/rig.h"

#define MAX_ZONES (1u << 24)

static pcz_status check_flags(uint32_t flags, pcz_error *error) {
    const uint32_t unknown =
        flags & ~(uint32_t)(PCZ_ZONE_SKY | PCZ_ZONE_ROUGH_VOLUME | PCZ_ZONE_UNLOADED);
    return unknown ? FAIL(error, PCZ_ERROR_ARGUMENT, "0x%x is not a zone flag", unknown) : PCZ_OK;
}

static pcz_status check_air(const pcz_air *air, pcz_error *error) {
    CHECK_RESERVED(air, error);
    const pcz_vec3 least = vec_min(air->ambient, air->fog_color);
    return vec_is_valid(air->ambient) && vec_is_valid(air->fog_color) &&
                   is_coordinate(air->fog_density) &&
                   lesser(lesser(least.x, least.y), lesser(least.z, air->fog_density)) >= 0
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_ARGUMENT,
                      "ambient light and fog must be finite and not negative");
}

static uint32_t carrier_of(const pcz_world *world, const zone_record *zone) {
    return world->frames.items[zone->frame].carrier;
}

/* Copies a volume, and makes sure that set_volume can attach it. */
static pcz_status prepare_volume(pcz_world *world, const pcz_volume *desc, uint32_t carrier,
                                 zone_volume **out, uint32_t *holder) {
    TRY(node_resolve_optional(world, desc->node, holder, &world->error));
    *holder = desc->kind == PCZ_VOLUME_NONE ? NONE : *holder != NONE ? *holder : carrier;
    if (!rig_reserve_attachments(world, *holder, 1)) {
        return FAIL_MEMORY(&world->error);
    }
    return volume_create(&world->allocator, desc, out, &world->error);
}

static void set_volume(pcz_world *world, uint32_t index, zone_volume *volume, uint32_t holder) {
    zone_record *zone = &world->zones.items[index];
    if (zone->set.volume != zone->volume) {
        volume_destroy(&world->allocator, zone->set.volume);
    }
    if (zone->set.volume_node != carrier_of(world, zone)) {
        rig_detach(world, zone->set.volume_node, ref_make(REF_ZONE, index));
    }
    zone->set.volume = volume;
    zone->set.volume_node = holder;
    rig_attach(world, holder, ref_make(REF_ZONE, index));
    pool_queue(&world->zones, index);
}

void zone_drop_volume(pcz_world *world, uint32_t index) {
    set_volume(world, index, NULL, NONE);
}

/* Room for a frame is reserved. */
static uint32_t frame_for(pcz_world *world, uint32_t carrier) {
    if (carrier == NONE) {
        return WORLD_FRAME;
    }
    rig_record *rig = rig_of(world, carrier);
    if (rig->carried == NONE) {
        rig->carried = pool_take(&world->frames);
        world->frames.items[rig->carried] =
            (frame_record){.head = pool_born(&world->frames, rig->carried),
                           .carrier = carrier,
                           .world = affine_identity(),
                           .residual = affine_identity()};
        rig_touch(world, carrier, RIG_NEW_FRAME);
        world->nodes.items[carrier].head.state |= NODE_RESTATED;
    }
    return rig->carried;
}

/* What a new zone owns, gathered first so that a failure can give it all back. */
typedef struct zone_parts {
    uint32_t carrier, volume_node;
    char *name;
    zone_volume *frame_index;
    zone_index *index;
} zone_parts;

static pcz_status gather_parts(pcz_world *world, const pcz_zone_desc *desc, zone_parts *parts) {
    pcz_error *error = &world->error;
    CHECK_RESERVED(desc, error);
    TRY(check_flags(desc->flags, error));
    TRY(check_air(&desc->air, error));
    TRY(name_check(&world->zone_names, desc->name, "zone", error));
    TRY(node_resolve_optional(world, desc->carrier, &parts->carrier, error));
    if (world->zones.count - world->zones.lists.reusable >= MAX_ZONES) {
        return FAIL(error, PCZ_ERROR_LIMIT, "a world holds at most %u zones", MAX_ZONES);
    }
    const loaded_type *type = NULL;
    if (desc->type) {
        TRY(registry_find_type(world->registry, desc->type, &type, error));
    } else {
        type = world->zones.items[DEFAULT_ZONE].index->type;
    }
    TRY(prepare_volume(world, &desc->volume, parts->carrier, &parts->frame_index,
                       &parts->volume_node));
    TRY(zone_index_create(type, desc->options, desc->option_count, NULL, &world->allocator,
                          &world->log, &parts->index, error));

    const pcz_allocator *allocator = &world->allocator;
    parts->name = desc->name ? memory_copy_text(allocator, desc->name) : NULL;
    const bool room =
        (parts->name || !desc->name) && name_map_reserve(allocator, &world->zone_names) &&
        rig_reserve_attachments(world, parts->carrier, 1) &&
        pool_reserve(allocator, &world->frames, 1) && pool_reserve(allocator, &world->zones, 1) &&
        array_reserve(allocator, &world->changed_zones,
                      world->zones.capacity - world->changed_zones.count);
    return room ? PCZ_OK : FAIL_MEMORY(error);
}

pcz_status pcz_zone_create(pcz_world *world, const pcz_zone_desc *desc, pcz_zone *out) {
    if (!world || !desc) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT, "the zone descriptor is null");
    }
    zone_parts parts = {0};
    const pcz_status status = gather_parts(world, desc, &parts);
    if (status != PCZ_OK) {
        memory_release_text(&world->allocator, parts.name);
        volume_destroy(&world->allocator, parts.frame_index);
        zone_index_destroy(parts.index);
        message_prepend(&world->error, "zone '%.200s': ", desc->name ? desc->name : "(unnamed)");
        return status;
    }
    const uint32_t index = pool_take(&world->zones);
    world->zones.items[index] = (zone_record){.head = pool_born(&world->zones, index),
                                              .frame = frame_for(world, parts.carrier),
                                              .index = parts.index,
                                              .safe = box_nothing(),
                                              .first_move = NONE,
                                              .first_change = NONE,
                                              .first_free_slot = NONE,
                                              .volume_leaf = NONE,
                                              .set = {.name = parts.name,
                                                      .id = desc->id,
                                                      .air = desc->air,
                                                      .serial = world->zones_made++,
                                                      .flags = desc->flags,
                                                      .priority = desc->priority,
                                                      .volume_node = NONE}};
    gates_find_clear_box(world, &world->zones.items[index]);
    if (parts.name) {
        name_map_put(&world->zone_names, parts.name, index);
    }
    rig_attach(world, parts.carrier, ref_make(REF_ZONE, index));
    set_volume(world, index, parts.frame_index, parts.volume_node);
    if (out) {
        *out = zone_handle(world, index);
    }
    return PCZ_OK;
}

void zone_kill(pcz_world *world, uint32_t index) {
    zone_record *zone = &world->zones.items[index];
    pool_kill(&world->zones, index);
    zone_drop_volume(world, index);
    rig_detach(world, carrier_of(world, zone), ref_make(REF_ZONE, index));
    if (zone->set.name) {
        name_map_remove(&world->zone_names, zone->set.name);
    }
    for (uint32_t i = 0; i < zone->warps.count; i++) { /* it may be a cabin in one of them */
        ref_queue(world, ref_make(REF_SIDE, world->gates.items[zone->warps.items[i].gate].side));
    }
    ID_SET_EACH (&zone->set.sides, side) {
        side_forget_zone(world, side, index);
    }
}

pcz_status pcz_zone_destroy(pcz_world *world, pcz_zone handle) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    if (index == DEFAULT_ZONE) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT, "the default zone cannot be destroyed");
    }
    zone_kill(world, index);
    return PCZ_OK;
}

pcz_status pcz_zone_set_flags(pcz_world *world, pcz_zone handle, uint32_t flags) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    TRY(check_flags(flags, &world->error));
    world->zones.items[index].set.flags = flags;
    pool_queue(&world->zones, index);
    return PCZ_OK;
}

pcz_status pcz_zone_set_priority(pcz_world *world, pcz_zone handle, int32_t priority) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    world->zones.items[index].set.priority = priority;
    pool_queue(&world->zones, index);
    return PCZ_OK;
}

pcz_status pcz_zone_set_air(pcz_world *world, pcz_zone handle, const pcz_air *air) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    TRY(air ? check_air(air, &world->error)
            : FAIL(&world->error, PCZ_ERROR_ARGUMENT, "the air is null"));
    world->zones.items[index].set.air = *air;
    return PCZ_OK;
}

pcz_status pcz_zone_set_volume(pcz_world *world, pcz_zone handle, const pcz_volume *desc) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    const zone_record *zone = &world->zones.items[index];
    zone_volume *volume = NULL;
    uint32_t holder = NONE;
    const pcz_status status =
        desc ? prepare_volume(world, desc, carrier_of(world, zone), &volume, &holder) : PCZ_OK;
    if (status != PCZ_OK) {
        message_prepend(&world->error, "zone '%.200s': ", zone_label(zone));
        return status;
    }
    set_volume(world, index, volume, holder);
    return PCZ_OK;
}

pcz_status pcz_zone_find(const pcz_world *world, const char *name, pcz_zone *out) {
    if (!world || !name || !out) {
        return PCZ_ERROR_ARGUMENT;
    }
    *out = zone_handle(world, name_map_find(&world->zone_names, name));
    return out->bits ? PCZ_OK : PCZ_ERROR_NOT_FOUND;
}

pcz_status pcz_zone_get(const pcz_world *world, pcz_zone handle, pcz_zone_desc *out) {
    uint32_t index;
    TRY(out ? zone_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    const zone_record *zone = &world->zones.items[index];
    *out = (pcz_zone_desc){.name = zone->set.name,
                           .type = zone->index->type->info.name,
                           .options = zone->index->options,
                           .option_count = zone->index->option_count,
                           .flags = zone->set.flags,
                           .priority = zone->set.priority,
                           .carrier = node_handle(world, carrier_of(world, zone)),
                           .id = zone->set.id,
                           .air = zone->set.air};
    if (zone->set.volume) {
        out->volume = zone->set.volume->desc;
    }
    return PCZ_OK;
}

static pcz_status find_readable(const pcz_world *world, pcz_zone handle, const void *out,
                                const zone_record **zone) {
    uint32_t index;
    TRY(out ? zone_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    *zone = &world->zones.items[index];
    return world_check_readable(world, NULL);
}

pcz_status pcz_zone_bounds(const pcz_world *world, pcz_zone handle, pcz_box *out) {
    const zone_record *zone;
    TRY(find_readable(world, handle, out, &zone));
    const bool bounded = zone->volume && !box_is_unbounded(&zone->volume->bounds);
    *out = bounded ? zone->bounds : box_around(vec_splat(0), vec_splat(INFINITY));
    return PCZ_OK;
}

pcz_status pcz_zone_contains(const pcz_world *world, pcz_zone handle, pcz_vec3 point, bool *out) {
    const zone_record *zone;
    TRY(find_readable(world, handle, out, &zone));
    TRY(node_check_position(point, "point", NULL));
    const pcz_vec3 local = frame_point(world, WORLD_FRAME, zone->frame, point);
    *out = zone->volume && volume_holds(zone->volume, affine_point(&zone->to_volume, local));
    return PCZ_OK;
}

pcz_status pcz_zone_nodes(const pcz_world *world, pcz_zone handle, pcz_object *out,
                          uint32_t capacity, uint32_t *count) {
    const zone_record *zone;
    TRY(find_readable(world, handle, count, &zone));
    *count = 0;
    for (uint32_t slot = 0; slot < zone->slots.count; slot++) {
        if (zone->slots.items[slot].state & SLOT_TAKEN) {
            LIST_PUT(out, capacity, *count, slot_object(world, &zone->slots.items[slot]));
        }
    }
    return PCZ_OK;
}

pcz_status pcz_zone_portals(const pcz_world *world, pcz_zone handle, pcz_portal *out,
                            uint32_t capacity, uint32_t *count) {
    const zone_record *zone;
    TRY(find_readable(world, handle, count, &zone));
    *count = 0;
    const gate_list *lists[] = {&zone->gates, &zone->anti_portals, &zone->warps};
    for (size_t kind = 0; kind < sizeof lists / sizeof lists[0]; kind++) {
        for (uint32_t i = 0; i < lists[kind]->count; i++) {
            const placed_portal *gate = &world->gates.items[lists[kind]->items[i].gate];
            if (!gate->secondary) {
                LIST_PUT(out, capacity, *count, side_handle(world, gate->side));
            }
        }
    }
    return PCZ_OK;
}

pcz_status pcz_zone_get_versions(const pcz_world *world, pcz_zone handle, pcz_zone_versions *out) {
    const zone_record *zone;
    TRY(find_readable(world, handle, out, &zone));
    *out = zone->versions;
    return PCZ_OK;
}

typedef struct cell_list {
    pcz_transform to_world; /* from the index's coordinates */
    pcz_cell *out;
    uint32_t capacity, count;
} cell_list;

static void take_cell(void *user, const pcz_index_box *floats, uint32_t depth) {
    cell_list *list = user;
    const pcz_box box = box_of_floats(floats);
    const pcz_transform own = affine_make(box_center(&box), QUAT_IDENTITY, box_half_size(&box));
    if (box_is_ordered(&box)) {
        LIST_PUT(list->out, list->capacity, list->count,
                 ((pcz_cell){affine_compose(&list->to_world, &own), depth}));
    }
}

pcz_status pcz_zone_cells(const pcz_world *world, pcz_zone handle, pcz_cell *out, uint32_t capacity,
                          uint32_t *count) {
    const zone_record *zone;
    TRY(find_readable(world, handle, count, &zone));
    const pcz_transform shift = affine_shift(zone->origin);
    cell_list list = {affine_compose(frame_world(world, zone->frame), &shift), out, capacity, 0};
    if (zone->index->state && zone->index->type->cells) {
        zone->index->type->cells->list(zone->index->state, take_cell, &list);
    }
    *count = list.count;
    return PCZ_OK;
}
