/* Making, editing, reading and destroying zones. */
#include "scene/edit.h"
#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/warp.h"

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

static uint32_t carrier_of(const pcz_world *world, const zone *place) {
    return world->frames.items[place->frame].carrier;
}

/* Copies a volume, and makes sure that set_volume can attach it. */
static pcz_status prepare_volume(pcz_world *world, const pcz_volume *desc, uint32_t carrier,
                                 volume **out, uint32_t *holder) {
    TRY(node_resolve_optional(world, desc->node, holder, &world->error));
    *holder = desc->kind == PCZ_VOLUME_NONE ? NONE : *holder != NONE ? *holder : carrier;
    if (!rig_reserve_attachments(world, *holder, 1)) {
        return FAIL_MEMORY(&world->error);
    }
    return volume_create(&world->allocator, desc, out, &world->error);
}

static void set_volume(pcz_world *world, uint32_t index, volume *space, uint32_t holder) {
    zone *place = &world->zones.items[index];
    if (place->set.volume != place->volume) {
        volume_destroy(&world->allocator, place->set.volume);
    }
    if (place->set.volume_node != carrier_of(world, place)) {
        rig_detach(world, place->set.volume_node, ref_make(REF_ZONE, index));
    }
    place->set.volume = space;
    place->set.volume_node = holder;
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
    rig *gear = rig_of(world, carrier);
    if (gear->frame == NONE) {
        gear->frame = pool_take(&world->frames);
        world->frames.items[gear->frame] = (frame){.head = pool_born(&world->frames, gear->frame),
                                                   .carrier = carrier,
                                                   .world = affine_identity(),
                                                   .residual = affine_identity()};
        rig_touch(world, carrier, RIG_NEW_FRAME);
    }
    return gear->frame;
}

/* What a new zone owns, gathered first so that a failure can give it all back. */
typedef struct zone_parts {
    uint32_t carrier, volume_node;
    char *name;
    volume *space;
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
    TRY(prepare_volume(world, &desc->volume, parts->carrier, &parts->space, &parts->volume_node));
    TRY(zone_index_create(type, desc->options, desc->option_count, false, &world->allocator,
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
        volume_destroy(&world->allocator, parts.space);
        zone_index_destroy(parts.index);
        message_prepend(&world->error, "zone '%.200s': ", desc->name ? desc->name : "(unnamed)");
        return status;
    }
    const uint32_t index = pool_take(&world->zones);
    world->zones.items[index] = (zone){.head = pool_born(&world->zones, index),
                                       .frame = frame_for(world, parts.carrier),
                                       .index = parts.index,
                                       .first_motion = NONE,
                                       .first_slide = NONE,
                                       .first_change = NONE,
                                       .first_free_seat = NONE,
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
    set_volume(world, index, parts.space, parts.volume_node);
    if (out) {
        *out = zone_handle(world, index);
    }
    return PCZ_OK;
}

void zone_kill(pcz_world *world, uint32_t index) {
    zone *place = &world->zones.items[index];
    pool_kill(&world->zones, index);
    zone_drop_volume(world, index);
    rig_detach(world, carrier_of(world, place), ref_make(REF_ZONE, index));
    if (place->set.name) {
        name_map_remove(&world->zone_names, place->set.name);
    }
    ID_SET_EACH (&place->set.sides, half) {
        side_forget_zone(world, half, index);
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
    const zone *place = &world->zones.items[index];
    volume *space = NULL;
    uint32_t holder = NONE;
    const pcz_status status =
        desc ? prepare_volume(world, desc, carrier_of(world, place), &space, &holder) : PCZ_OK;
    if (status != PCZ_OK) {
        message_prepend(&world->error, "zone '%.200s': ", zone_label(place));
        return status;
    }
    set_volume(world, index, space, holder);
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
    const zone *place = &world->zones.items[index];
    *out = (pcz_zone_desc){.name = place->set.name,
                           .type = place->index->type->info.name,
                           .options = place->index->options,
                           .option_count = place->index->option_count,
                           .flags = place->set.flags,
                           .priority = place->set.priority,
                           .carrier = node_handle(world, carrier_of(world, place)),
                           .id = place->set.id,
                           .air = place->set.air};
    if (place->set.volume) {
        out->volume = place->set.volume->desc;
    }
    return PCZ_OK;
}

static pcz_status find_readable(const pcz_world *world, pcz_zone handle, const void *out,
                                const zone **place) {
    uint32_t index;
    TRY(out ? zone_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    *place = &world->zones.items[index];
    return world_check_readable(world, NULL);
}

pcz_status pcz_zone_bounds(const pcz_world *world, pcz_zone handle, pcz_box *out) {
    const zone *place;
    TRY(find_readable(world, handle, out, &place));
    const bool bounded = place->volume && !box_is_unbounded(&place->volume->bounds);
    *out = bounded ? place->bounds : box_around(vec_splat(0), vec_splat(INFINITY));
    return PCZ_OK;
}

pcz_status pcz_zone_contains(const pcz_world *world, pcz_zone handle, pcz_vec3 point, bool *out) {
    const zone *place;
    TRY(find_readable(world, handle, out, &place));
    TRY(node_check_position(point, "point", NULL));
    const pcz_vec3 local = frame_point(world, WORLD_FRAME, place->frame, point);
    *out = place->volume && volume_holds(place->volume, affine_point(&place->to_volume, local));
    return PCZ_OK;
}

pcz_status pcz_zone_nodes(const pcz_world *world, pcz_zone handle, pcz_object *out,
                          uint32_t capacity, uint32_t *count) {
    const zone *place;
    TRY(find_readable(world, handle, count, &place));
    *count = 0;
    for (uint32_t slot = 0; slot < place->seats.count; slot++) {
        if (place->seats.items[slot].state & SEAT_TAKEN) {
            LIST_PUT(out, capacity, *count, seat_object(world, &place->seats.items[slot]));
        }
    }
    return PCZ_OK;
}

pcz_status pcz_zone_portals(const pcz_world *world, pcz_zone handle, pcz_portal *out,
                            uint32_t capacity, uint32_t *count) {
    const zone *place;
    TRY(find_readable(world, handle, count, &place));
    *count = 0;
    for (uint32_t i = 0; i < place->gates.count; i++) {
        const gate *door = &world->gates.items[place->gates.items[i].gate];
        if (!door->secondary) {
            LIST_PUT(out, capacity, *count, side_handle(world, door->side));
        }
    }
    EACH_WARP (world, place, door) {
        LIST_PUT(out, capacity, *count, side_handle(world, door->side));
    }
    return PCZ_OK;
}

pcz_status pcz_zone_get_versions(const pcz_world *world, pcz_zone handle, pcz_zone_versions *out) {
    const zone *place;
    TRY(find_readable(world, handle, out, &place));
    *out = place->versions;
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
    const zone *place;
    TRY(find_readable(world, handle, count, &place));
    const pcz_transform shift = affine_shift(place->origin);
    cell_list list = {affine_compose(frame_world(world, place->frame), &shift), out, capacity, 0};
    if (place->index->state && place->index->type->cells) {
        place->index->type->cells->list(place->index->state, take_cell, &list);
    }
    *count = list.count;
    return PCZ_OK;
}
